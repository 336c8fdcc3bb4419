package weka.classifiers.functions.csmtl.ensemble;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/** Generated problems, and a model's error on them. */
public final class Domains {
  private Domains() {}

  /** Gives a row's target. It may also change the row, which starts as standard normal numbers. */
  public interface Rule {
    double target(int task, double[] x, Random random);
  }

  public record Domain(int[] levels, int classes, Rule rule) {
    public Domain(int inputs, int classes, Rule rule) {
      this(new int[inputs], classes, rule);
    }

    public Examples sample(long seed, int... sizes) {
      Random random = new Random(seed);
      int[] tasks =
          IntStream.range(0, sizes.length)
              .flatMap(t -> IntStream.range(0, sizes[t]).map(i -> t))
              .toArray();
      double[][] rows = new double[tasks.length][levels.length];
      double[] targets = new double[tasks.length];
      for (int i = 0; i < rows.length; i++) {
        Arrays.setAll(
            rows[i], j -> levels[j] > 0 ? random.nextInt(levels[j]) : random.nextGaussian());
        targets[i] = rule.target(tasks[i], rows[i], random);
      }
      return new Examples(
          new Shape(levels, classes, sizes.length),
          Rows.of(rows),
          targets,
          DoubleVectors.createFilled(rows.length, 1),
          tasks);
    }

    /** The error on new rows of the primary, when predicted as rows of the given task. */
    public double computeError(Predictor model, int task) {
      Examples test = sample(-1, 1000);
      double[] predicted = predict(model, test, task);
      double sum = 0;
      for (int i = 0; i < test.size(); i++) {
        double target = test.targets()[i];
        if (classes == 0) {
          sum += (predicted[i] - target) * (predicted[i] - target);
        } else {
          double best =
              Arrays.stream(predicted, i * classes, (i + 1) * classes).max().orElseThrow();
          sum += predicted[i * classes + (int) target] < best ? 1 : 0;
        }
      }
      return sum / test.size();
    }

    public double trainAndEvaluate(long seed, int... sizes) {
      return computeError(EnsembleTrainer.train(sample(seed, sizes), 0, 0), 0);
    }
  }

  public static double[] predict(Predictor model, Examples rows, int task) {
    return model.predict(rows.rows(), IntStream.range(0, rows.size()).map(i -> task).toArray());
  }

  /** Tasks that weigh the same two curved features differently. */
  public static final Domain SMOOTH =
      new Domain(
          6,
          0,
          (task, x, random) ->
              Math.cos(task) * Math.sin(x[0] + x[1])
                  + (1 + Math.sin(task)) * Math.abs(x[2] - x[3])
                  + 0.1 * random.nextGaussian());

  /** Tasks that each need two of four shared clauses. */
  public static final Domain CLAUSES =
      new Domain(
          8,
          2,
          (task, x, random) -> {
            int a = 2 * (task % 4);
            int b = 2 * ((task + 1 + task / 4) % 4);
            return (x[a] > 0 || x[a + 1] > 0) && (x[b] > 0 || x[b + 1] > 0) ? 1 : 0;
          });

  /** The class is the sector of the plane, and each task turns the sectors a little. */
  public static Domain createSectors(int classes) {
    return new Domain(
        3,
        classes,
        (task, x, random) ->
            Math.floorMod(
                (int) Math.floor((Math.atan2(x[0], x[1]) + 0.02 * task) / (2 * Math.PI) * classes),
                classes));
  }

  public static TrainingSet encode(Examples examples) {
    return TrainingSet.encode(examples, EnsembleConfig.DEFAULT, 0, 1);
  }
}
