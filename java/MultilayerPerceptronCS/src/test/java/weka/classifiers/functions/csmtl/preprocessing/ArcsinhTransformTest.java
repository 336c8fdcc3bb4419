package weka.classifiers.functions.csmtl.preprocessing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArcsinhTransformTest {
  private static double[] sample(DoubleUnaryOperator function) {
    Random random = new Random(0);
    return DoubleStream.generate(random::nextGaussian).limit(500).map(function).toArray();
  }

  @Test
  void appliesTheInverseHyperbolicSine() {
    ArcsinhTransform transform = new ArcsinhTransform(new StandardScaler(1, 2));
    assertThat(transform.apply(1 - 2 * Math.sinh(3))).isCloseTo(-3, within(1e-9));
    assertThat(transform.apply(Double.MAX_VALUE)).isFinite();
  }

  @ParameterizedTest
  @ValueSource(doubles = {1, -1, 1e200, -1e-200})
  void removesTheSkewOfLogNormalValuesInAnyUnit(double unit) {
    double[] values = sample(z -> unit * Math.exp(z));
    ArcsinhTransform transform = ArcsinhTransform.fit(new double[][] {values}, 0.1).orElseThrow();
    double[] transformed = Arrays.stream(values).map(transform::apply).toArray();
    double skewness =
        Arrays.stream(transformed)
            .map(StandardScaler.fit(transformed)::standardize)
            .map(z -> z * z * z)
            .average()
            .orElseThrow();
    assertThat(skewness).isCloseTo(0, within(0.4));
    assertThat(values).doesNotContain(transform.scaler().mean());
  }

  @Test
  void leavesNormalValuesAndIndicatorsAlone() {
    assertThat(ArcsinhTransform.fit(new double[][] {sample(z -> z)}, 0.015)).isEmpty();
    assertThat(ArcsinhTransform.fit(new double[][] {sample(z -> z > 1.5 ? 1 : 0)}, 0.015))
        .isEmpty();
  }

  @Test
  void isChosenForGroupsThatDifferByAFactor() {
    double[][] groups = {sample(z -> 10 + z), sample(z -> 30 + 3 * z), sample(z -> 200 + 20 * z)};
    assertThat(ArcsinhTransform.fit(groups, 0.1)).isPresent();
  }
}
