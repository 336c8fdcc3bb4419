package weka.classifiers.functions.csmtl.math;

import weka.core.Statistics;

/** Student's t distribution. WEKA has neither its quantiles nor its density. */
public final class StudentT {
  private static final int BISECTION_STEPS = 50;

  private StudentT() {}

  /** Returns the t for which P(|T| <= t) is {@code coverage}. */
  public static double computeCriticalValue(double coverage, double degreesOfFreedom) {
    double low = 0;
    double high = 1;
    // Bisects x = df / (df + t²), for which P(|T| > t) is the incomplete beta function.
    for (int i = 0; i < BISECTION_STEPS; i++) {
      double middle = (low + high) / 2;
      if (Statistics.incompleteBeta(degreesOfFreedom / 2, 0.5, middle) < 1 - coverage) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return Math.sqrt(degreesOfFreedom * (1 - high) / high);
  }

  /** Returns the density of {@code location + scale * T} at {@code x}. */
  public static double computeDensity(
      double x, double location, double scale, double degreesOfFreedom) {
    double t = (x - location) / scale;
    double exponent = (degreesOfFreedom + 1) / 2;
    return Math.exp(
            Statistics.lnGamma(exponent)
                - Statistics.lnGamma(degreesOfFreedom / 2)
                - exponent * Math.log1p(t * t / degreesOfFreedom))
        / (scale * Math.sqrt(degreesOfFreedom * Math.PI));
  }
}
