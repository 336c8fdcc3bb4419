package weka.classifiers.functions.csmtl.ensemble.importance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SensitivityEstimatorTest {
  private static double[][] addInputs(double[][] inputs, int first, int second, double factor) {
    double[] sums = new double[inputs[0].length];
    Arrays.setAll(sums, i -> inputs[first][i] + factor * inputs[second][i]);
    return new double[][] {sums};
  }

  @Test
  void theInputsOfOneColumnArePermutedTogether() {
    float[][] rows = {{0, 1, 5}, {1, 3, 7}};
    double[] effects =
        SensitivityEstimator.estimate(
            inputs -> addInputs(inputs, 0, 1, 1), rows, new int[] {2, 2, 0}, 3, 100);
    assertThat(effects).containsExactly(0, 0, 9);
  }

  @Test
  void bifurcationFindsTwoColumnsOfThousandsWithFewPredictions() {
    Random random = new Random(0);
    float[][] rows = new float[100][5000];
    for (float[] row : rows) {
      for (int j = 0; j < row.length; j++) {
        row[j] = (float) random.nextGaussian();
      }
    }
    AtomicInteger predictionCount = new AtomicInteger();
    double[] effects =
        SensitivityEstimator.estimate(
            inputs -> {
              predictionCount.addAndGet(inputs[0].length);
              return addInputs(inputs, 1234, 4999, 3);
            },
            rows,
            IntStream.range(0, 5000).toArray(),
            5000,
            2000);
    assertThat(IntStream.range(0, 5000).filter(j -> effects[j] > 0)).containsExactly(1234, 4999);
    assertThat(effects[4999]).isCloseTo(2 * 9, withinPercentage(50));
    assertThat(predictionCount).hasValueLessThan(8000);
  }
}
