package weka.classifiers.functions.csmtl.math;

/**
 * The scalar logistic function from a table of Taylor series: no division, and an error below
 * 3e-14. It serves online backpropagation, whose layers are too short for vectorized loops.
 */
public final class SigmoidTable {
  /** Beyond this magnitude the value is exactly 0 or 1, as in WEKA's perceptron. */
  private static final int SATURATION = 45;

  private static final int STEPS = 32;
  private static final int TERMS = 6;

  /** Adding this rounds a small number to an integer, which lands in the low bits. */
  private static final double ROUNDING_OFFSET = 0x1.8p52 + SATURATION * STEPS;

  private static final double[] SERIES = new double[(2 * SATURATION * STEPS + 1) * TERMS];

  static {
    for (int offset = 0; offset < SERIES.length; offset += TERMS) {
      Series.write(SERIES, offset);
    }
  }

  private SigmoidTable() {}

  /** A class of its own, because the JIT's code is slow in one that is still being initialised. */
  private static final class Series {
    static void write(double[] series, int offset) {
      series[offset] = 1 / (1 + StrictMath.exp(SATURATION - (double) offset / TERMS / STEPS));
      // The recurrence follows from the derivative s' = s - s².
      for (int n = 0; n + 1 < TERMS; n++) {
        double derivative = series[offset + n];
        for (int k = 0; k <= n; k++) {
          derivative -= series[offset + k] * series[offset + n - k];
        }
        series[offset + n + 1] = derivative / (n + 1) / STEPS;
      }
    }
  }

  public static double evaluate(double x) {
    if (!(Math.abs(x) <= SATURATION)) {
      return Math.max(0, Math.signum(x));
    }
    double steps = x * STEPS;
    double rounded = steps + ROUNDING_OFFSET;
    int offset = (int) Double.doubleToRawLongBits(rounded) * TERMS;
    double r = steps - (rounded - ROUNDING_OFFSET);
    double r2 = r * r;
    double tail = SERIES[offset + 4] + r * SERIES[offset + 5];
    return SERIES[offset]
        + r * SERIES[offset + 1]
        + r2 * (SERIES[offset + 2] + r * SERIES[offset + 3] + r2 * tail);
  }
}
