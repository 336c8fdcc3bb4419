package weka.classifiers.functions.csmtl.math;

import weka.core.Statistics;

/** The binomial distribution. */
public final class Binomial {
  private Binomial() {}

  /**
   * Returns P(X >= k) = I_p(k, n - k + 1) for k {@code successes} in n {@code trials}, where I is
   * the regularized incomplete beta function.
   */
  public static double computeUpperTail(double successes, double trials, double probability) {
    return successes < 1
        ? 1
        : Statistics.incompleteBeta(successes, trials - successes + 1, probability);
  }
}
