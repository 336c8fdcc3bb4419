package weka.classifiers.functions.csmtl.perceptron;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.math.SigmoidTable;

class StochasticGradientDescentTest {
  @ParameterizedTest
  @CsvSource({"0,0", "0,3", "3,'12,1'", "2,'3,9'", "9,10"})
  void aStepFollowsTheGradientOfTheSquaredError(int classes, String hidden) {
    PerceptronConfig settings =
        new PerceptronConfig(
            HiddenLayers.parse(hidden), 1, 0, 1, 0, 1, 0, true, false, false, false, false);
    Shape shape = new Shape(new int[] {0, 3, 0}, classes, 1);
    Examples one =
        new Examples(
            shape,
            Rows.of(new double[] {2, 1, -3}),
            new double[] {1},
            new double[] {1},
            new int[1]);
    ScaledRows rows = new ScaledRows(one, MinMaxScaling.fit(one, 0, settings));
    int[] sizes =
        Arrays.stream(settings.hidden().resolveSizes(5, shape.getOutputCount()))
            .mapToInt(n -> (int) n)
            .toArray();
    SigmoidNetwork before = SigmoidNetwork.createRandom(sizes, shape.isNumeric(), new Random(1));
    SigmoidNetwork after = before.copy();
    new StochasticGradientDescent(after).runEpoch(rows, new int[1], 1, 0);
    for (int i = 0; i < before.layers().length; i++) {
      DenseLayer layer = before.layers()[i];
      for (int input = 0; input < layer.getInputCount(); input++) {
        for (int unit = 0; unit < layer.getUnitCount(); unit++) {
          double weight = layer.getWeight(input, unit);
          layer.setWeight(input, unit, weight + 1e-5);
          double above = new StochasticGradientDescent(before).computeError(rows);
          layer.setWeight(input, unit, weight - 1e-5);
          double below = new StochasticGradientDescent(before).computeError(rows);
          layer.setWeight(input, unit, weight);
          double slope = (above - below) / 2e-5 * shape.getOutputCount() / 2;
          assertThat(after.layers()[i].getWeight(input, unit) - weight)
              .isCloseTo(-slope, within(1e-9));
        }
      }
    }
  }

  @Test
  void theSigmoidMatchesTheExponential() {
    for (double x = -44.9; x < 45; x += 0.0137) {
      assertThat(SigmoidTable.evaluate(x) * (1 + Math.exp(-x))).isCloseTo(1, within(3e-14));
    }
  }

  @Test
  void anEpochAllocatesNothingForEachExample() {
    int count = 50_000;
    double[][] values = new double[count][];
    Arrays.setAll(values, i -> new double[] {i % 7, i % 3});
    double[] ones = DoubleStream.generate(() -> 1).limit(count).toArray();
    Examples all =
        new Examples(new Shape(new int[2], 2, 1), Rows.of(values), ones, ones, new int[count]);
    PerceptronConfig settings =
        new PerceptronConfig(
            HiddenLayers.parse("9,2"), 1, 0, 1, 30, 1, 0, true, true, true, true, false);
    PerceptronTrainer training = new PerceptronTrainer(all, all.select(new int[0]), true, settings);
    training.runEpoch(0.1, 0.2);
    var threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    training.runEpoch(0.1, 0.2);
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(count / 10);
  }
}
