package weka.classifiers.functions.csmtl.evaluation.statistics;

/**
 * The correlation of one task's predictions with another's targets, with Fisher's 95% interval.
 *
 * @param estimate NaN if it is undefined
 */
public record Relatedness(double estimate, double low, double high) {
  public static final Relatedness UNKNOWN = new Relatedness(Double.NaN, Double.NaN, Double.NaN);

  private static final double Z_95 = 1.96;

  /** An interval within this distance of 0 shows that the tasks are unrelated. */
  private static final double NEGLIGIBLE_CORRELATION = 0.3;

  /** A model of fewer rows may fail on another task only because it is poorly fitted. */
  private static final int MIN_SOURCE_ROWS = 15;

  /** {@code sourceRowCount} rows trained the task whose predictions were correlated. */
  public static Relatedness fromCorrelation(Correlation correlation, int sourceRowCount) {
    if (sourceRowCount == 0) {
      return UNKNOWN;
    }
    Relatedness result = computeInterval(correlation);
    return sourceRowCount < MIN_SOURCE_ROWS && result.isNegligible()
        ? computeInterval(new Correlation(correlation.coefficient(), sourceRowCount))
        : result;
  }

  private static Relatedness computeInterval(Correlation correlation) {
    double z = correlation.computeFisherZ();
    double margin = Z_95 * correlation.computeStandardError();
    return new Relatedness(correlation.coefficient(), Math.tanh(z - margin), Math.tanh(z + margin));
  }

  /**
   * Returns the weaker of two directions (an intersection-union test). A small task's model follows
   * the shared prior, so one direction alone can show a relation that its own rows do not have.
   */
  public static Relatedness selectWeaker(Relatedness first, Relatedness second) {
    if (first.isNegligible() || second.isNegligible()) {
      return first.isNegligible() ? first : second;
    }
    if (Double.isNaN(first.estimate + second.estimate)) {
      return UNKNOWN;
    }
    if (first.getMargin() > 0 && second.getMargin() > 0 && first.estimate * second.estimate < 0) {
      return new Relatedness(0, Math.min(first.low, second.low), Math.max(first.high, second.high));
    }
    return first.getMargin() < second.getMargin() ? first : second;
  }

  private boolean isNegligible() {
    return low > -NEGLIGIBLE_CORRELATION && high < NEGLIGIBLE_CORRELATION;
  }

  /** Returns how far the interval is from containing 0; negative if it does. */
  private double getMargin() {
    return Math.max(low, -high);
  }

  public String getLabel() {
    if (isNegligible()) {
      return "unrelated";
    }
    return low > 0 ? "related" : high < 0 ? "opposed" : "too few rows to say";
  }
}
