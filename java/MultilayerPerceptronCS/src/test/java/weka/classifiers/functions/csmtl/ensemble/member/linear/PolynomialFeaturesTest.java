package weka.classifiers.functions.csmtl.ensemble.member.linear;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PolynomialFeaturesTest {
  @Test
  void anOutlierIsClampedInProducts() {
    double[][] features =
        new PolynomialFeatures(1, true, 4).transform(new double[][] {{2, 100, -100}}, 3);
    assertThat(features).isDeepEqualTo(new double[][] {{2, 100, -100}, {2, 8, 8}});
  }
}
