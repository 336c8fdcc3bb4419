package weka.classifiers.functions.csmtl.ensemble.data;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import weka.classifiers.functions.csmtl.ensemble.Domains;
import weka.classifiers.functions.csmtl.ensemble.Domains.Domain;

class FeatureScreenerTest {
  @Test
  void sharedOpposedAndSymmetricEffectsAreSelected() {
    Domain domain =
        new Domain(
            500,
            0,
            (task, x, random) ->
                x[7]
                    + (task % 2 == 0 ? x[123] : -x[123])
                    + 2 * Math.abs(x[400])
                    + random.nextGaussian());
    assertThat(FeatureScreener.selectInputs(Domains.encode(domain.sample(1, 150, 150, 150, 150))))
        .contains(7, 123, 400)
        .hasSizeLessThan(30);
  }
}
