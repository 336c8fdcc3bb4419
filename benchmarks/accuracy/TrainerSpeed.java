package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Random;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/** Prints the batch trainer's CPU microseconds per example. trainer_speed.py runs it. */
final class TrainerSpeed {
  private TrainerSpeed() {}

  /** Takes the rows, epochs, inputs, tasks and classes, then each hidden layer's size. */
  public static void main(String[] arguments) {
    int[] sizes = Arrays.stream(arguments).mapToInt(Integer::parseInt).toArray();
    int rows = sizes[0];
    Shape shape = new Shape(new int[sizes[2]], sizes[4], sizes[3]);
    Random random = new Random(0);
    double[][] inputs = new double[rows][];
    Arrays.setAll(inputs, i -> random.doubles(shape.getColumnCount()).toArray());
    double[] classes = random.ints(rows, 0, shape.classes()).asDoubleStream().toArray();
    int[] tasks = random.ints(rows, 0, shape.tasks()).toArray();
    TrainingSet data =
        TrainingSet.encode(
            new Examples(
                shape, Rows.of(inputs), classes, DoubleVectors.createFilled(rows, 1), tasks),
            EnsembleConfig.DEFAULT,
            0,
            1);
    int steps = rows * sizes[1] / MlpConfig.getBatchSize(data);
    int[] hidden = Arrays.copyOfRange(sizes, 5, sizes.length);
    MlpConfig config = new MlpConfig(hidden, Activation.SQUAREPLUS, 0.1, 0.1, 2, 0.2, steps, 0.01);
    long best = Long.MAX_VALUE;
    for (int run = 0; run < 6; run++) {
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      new MlpTrainer(data, config, run).train();
      best = Math.min(best, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
    }
    System.out.println(best / 1e3 / steps / MlpConfig.getBatchSize(data));
  }
}
