package weka.classifiers.functions.csmtl.math;

/**
 * Elementary and normal-distribution functions that return the same bits on every JVM. Those of
 * {@link Math} need not, and on Java 17 those of {@link StrictMath} are slow native calls.
 */
public final class SpecialFunctions {
  private static final double LOG_2 = 0.6931471805599453;
  private static final double SQRT_2_PI = 2.5066282746310002;

  private SpecialFunctions() {}

  /** Has a relative error below 1e-10, and is finite and positive for any argument. */
  public static double exp(double x) {
    double bounded = clamp(x, -700, 700);
    double exponent = Math.rint(bounded * (1 / LOG_2));
    double r = bounded - exponent * LOG_2;
    double tail = 1 / 120.0 + r * (1 / 720.0 + r * (1 / 5040.0 + r * (1 / 40320.0 + r / 362880)));
    double series = 1 + r * (1 + r * (0.5 + r * (1 / 6.0 + r * (1 / 24.0 + r * tail))));
    return series * Double.longBitsToDouble((long) exponent + 1023 << 52);
  }

  /** Has an absolute error below 1e-10 for a positive argument. */
  public static double log(double x) {
    int exponent = Math.getExponent(x * 1.4142135623730951);
    double fraction = x * Double.longBitsToDouble(1023L - exponent << 52);
    double r = (fraction - 1) / (fraction + 1);
    double s = r * r;
    double series = 1 + s * (1 / 3.0 + s * (0.2 + s * (1 / 7.0 + s * (1 / 9.0 + s * (1 / 11.0)))));
    return exponent * LOG_2 + 2 * r * series;
  }

  public static double clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
  }

  public static double sigmoid(double x) {
    return 1 / (1 + exp(-x));
  }

  /** Applies the softmax in place, and returns the array. */
  public static double[] applySoftmax(double[] values) {
    double maximum = Double.NEGATIVE_INFINITY;
    for (double value : values) {
      maximum = Math.max(maximum, value);
    }
    for (int k = 0; k < values.length; k++) {
      values[k] = exp(values[k] - maximum);
    }
    double scale = 1 / DoubleVectors.sum(values);
    for (int k = 0; k < values.length; k++) {
      values[k] *= scale;
    }
    return values;
  }

  public static void applySigmoid(double[] values) {
    applyExp(values, -1);
    for (int i = 0; i < values.length; i++) {
      values[i] = 1 / (1 + values[i]);
    }
  }

  /** Applies the softmax to each column, in place. */
  public static void applySoftmax(double[][] scores) {
    double[] maximum = scores[0].clone();
    for (double[] score : scores) {
      for (int i = 0; i < maximum.length; i++) {
        maximum[i] = Math.max(maximum[i], score[i]);
      }
    }
    double[] total = new double[maximum.length];
    for (double[] score : scores) {
      DoubleVectors.addScaled(maximum, -1, score);
      applyExp(score, 1);
      DoubleVectors.addScaled(score, 1, total);
    }
    for (double[] score : scores) {
      for (int i = 0; i < total.length; i++) {
        score[i] /= total[i];
      }
    }
  }

  /**
   * Replaces each x with exp(factor * x) by scaling and squaring; the exponent is clamped to ±60.
   */
  public static void applyExp(double[] values, double factor) {
    for (int i = 0; i < values.length; i++) {
      values[i] = Math.max(-60, Math.min(60, factor * values[i])) * 0x1p-12;
    }
    for (int i = 0; i < values.length; i++) {
      double r = values[i];
      values[i] = 1 + r * (1 + r * (0.5 + r * (1 / 6.0 + r * (1 / 24.0 + r * (1 / 120.0)))));
    }
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < values.length; i++) {
        double second = values[i] * values[i];
        double fourth = second * second;
        double eighth = fourth * fourth;
        double sixteenth = eighth * eighth;
        double next = sixteenth * sixteenth;
        values[i] = next * next;
      }
    }
  }

  /** The standard normal density divided by the distribution function: φ(z) / Φ(z). */
  public static double inverseMillsRatio(double z) {
    if (z < 0) {
      return 1 / millsRatio(-z);
    }
    double density = exp(-z * z / 2) / SQRT_2_PI;
    return density / (1 - density * millsRatio(z));
  }

  /** Returns log Φ(z), given {@link #inverseMillsRatio} at z. */
  public static double logNormalCdf(double z, double ratio) {
    return z > 8 ? 0 : -z * z / 2 - log(ratio * SQRT_2_PI);
  }

  /** Mills' ratio (1 - Φ(z)) / φ(z), by Abramowitz and Stegun's formulas 26.2.17 and 26.2.14. */
  private static double millsRatio(double z) {
    if (z > 3) {
      return 1 / (z + 1 / (z + 2 / (z + 3 / (z + 4 / (z + 5 / (z + 6 / (z + 1.6)))))));
    }
    double t = 1 / (1 + 0.2316419 * z);
    double tail = 1.781477937 + t * (-1.821255978 + t * 1.330274429);
    return t * (0.319381530 + t * (-0.356563782 + t * tail));
  }
}
