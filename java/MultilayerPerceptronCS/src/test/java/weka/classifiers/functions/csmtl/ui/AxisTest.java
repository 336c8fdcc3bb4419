package weka.classifiers.functions.csmtl.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AxisTest {
  @Test
  void threeToSixStepsCoverAnyValue() {
    Random random = new Random(0);
    for (int i = 0; i < 5000; i++) {
      double maxValue = Math.pow(10, i < 600 ? i - 300 : 600 * random.nextDouble() - 300);
      Axis axis = Axis.createUpTo(maxValue);
      assertThat(axis.steps()).isBetween(3, 6);
      assertThat(axis.getFraction(maxValue)).isBetween(0.6, 1 + 1e-12);
      assertThat(axis.formatTick(axis.steps())).hasSizeLessThan(9);
    }
  }

  @Test
  void labelsHaveNoRoundingError() {
    Axis axis = Axis.createUpTo(0.47);
    assertThat(IntStream.rangeClosed(0, axis.steps()).mapToObj(axis::formatTick))
        .containsExactly("0", "0.1", "0.2", "0.3", "0.4", "0.5");
    assertThat(Axis.createUpTo(0))
        .isEqualTo(Axis.createUpTo(1))
        .isEqualTo(Axis.createUpTo(Double.NaN));
  }
}
