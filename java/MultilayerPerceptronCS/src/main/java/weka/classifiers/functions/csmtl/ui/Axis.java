package weka.classifiers.functions.csmtl.ui;

import java.math.BigDecimal;
import java.util.stream.IntStream;

/** A linear axis from 0, whose tick step is 1, 2 or 5 times a power of ten. */
public record Axis(BigDecimal step, int steps) {
  private static final int MAX_STEPS = 6;

  /** Returns the shortest axis that includes {@code maxValue}. */
  public static Axis createUpTo(double maxValue) {
    double upperBound = maxValue > 0 && Double.isFinite(maxValue) ? maxValue : 1;
    int exponent = (int) Math.floor(Math.log10(upperBound)) - 1;
    BigDecimal step =
        IntStream.of(1, 2, 5, 10, 20)
            .mapToObj(mantissa -> BigDecimal.valueOf(mantissa, -exponent))
            .filter(candidate -> upperBound / candidate.doubleValue() <= MAX_STEPS)
            .findFirst()
            .orElseThrow();
    return new Axis(step, (int) Math.ceil(upperBound / step.doubleValue()));
  }

  /** Returns the position of {@code value} as a fraction of the axis length. */
  public double getFraction(double value) {
    return value / step.doubleValue() / steps;
  }

  public String formatTick(int tick) {
    BigDecimal value = step.multiply(BigDecimal.valueOf(tick)).stripTrailingZeros();
    return value.toPlainString().length() > 7 ? value.toString() : value.toPlainString();
  }
}
