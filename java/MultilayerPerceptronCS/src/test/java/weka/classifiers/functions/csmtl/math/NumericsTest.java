package weka.classifiers.functions.csmtl.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Random;
import org.junit.jupiter.api.Test;
import weka.core.Statistics;

class NumericsTest {
  @Test
  void functionsMatchTheLibraries() {
    for (double x = -30; x < 30; x += 0.137) {
      assertThat(SpecialFunctions.exp(x)).isCloseTo(Math.exp(x), withinPercentage(1e-8));
      assertThat(SpecialFunctions.log(Math.exp(x))).isCloseTo(x, within(1e-10));
      assertThat(SpecialFunctions.logNormalCdf(x, SpecialFunctions.inverseMillsRatio(x)))
          .isCloseTo(Math.log(Statistics.normalProbability(x)), within(1e-4));
    }
  }

  @Test
  void blocksOfScoresBecomeTheProbabilitiesThatSingleOnesDo() {
    double[] scores = new Random(0).doubles(100, -40, 40).toArray();
    double[] second = scores.clone();
    SpecialFunctions.applySigmoid(second);
    double[][] both = {new double[scores.length], scores.clone()};
    SpecialFunctions.applySoftmax(both);
    for (int i = 0; i < scores.length; i++) {
      assertThat(second[i]).isCloseTo(1 / (1 + Math.exp(-scores[i])), withinPercentage(1e-8));
      assertThat(both[1][i]).isCloseTo(second[i], withinPercentage(1e-8));
    }
  }

  @Test
  void choleskySolvesAndInverts() {
    double[][] matrix = {{4, 2, 0}, {2, 5, 1}, {0, 1, 3}};
    Cholesky factored = new Cholesky(matrix);
    double[] right = {8, 15, 11};
    assertThat(factored.logDeterminant()).isCloseTo(Math.log(44), within(1e-9));
    assertThat(factored.solve(right)).containsExactly(new double[] {1, 2, 3}, within(1e-12));
    assertThat(DoubleVectors.multiply(factored.invert(), right))
        .containsExactly(new double[] {1, 2, 3}, within(1e-12));
    assertThat(factored.computeQuadraticForms(new double[][] {{8}, {15}, {11}})[0])
        .isCloseTo(71, within(1e-12));
  }
}
