package weka.classifiers.functions.csmtl.preprocessing;

import java.util.List;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/** Standardization to z-scores: (x - mean) / standardDeviation. */
public record StandardScaler(double mean, double standardDeviation) {
  public static StandardScaler fit(double[] values) {
    return fit(values, DoubleVectors.createFilled(values.length, 1));
  }

  /** The weighted mean and standard deviation of the values that are not NaN; 0 if none are. */
  public static StandardScaler fit(double[] values, double[] weights) {
    double total = 0;
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < values.length; i++) {
      if (!Double.isNaN(values[i])) {
        total += weights[i];
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
      }
    }
    if (low >= high) {
      return new StandardScaler(total > 0 ? low : 0, 0);
    }
    // In units of the largest value, no square overflows or vanishes.
    double unit = Math.max(-low, high);
    double scaledMean = 0;
    for (int i = 0; i < values.length; i++) {
      scaledMean += Double.isNaN(values[i]) ? 0 : weights[i] / total * (values[i] / unit);
    }
    double variance = 0;
    for (int i = 0; i < values.length; i++) {
      double deviation = Double.isNaN(values[i]) ? 0 : values[i] / unit - scaledMean;
      variance += weights[i] / total * deviation * deviation;
    }
    return new StandardScaler(
        SpecialFunctions.clamp(scaledMean, -1, 1) * unit, Math.sqrt(Math.min(1, variance)) * unit);
  }

  /**
   * Returns the median of the groups' means and of their standard deviations, or {@code pooled} if
   * half of the groups are constant.
   */
  public static StandardScaler fitMedian(List<StandardScaler> groups, StandardScaler pooled) {
    List<StandardScaler> varying =
        groups.stream().filter(group -> group.standardDeviation > 0).toList();
    int middle = varying.size() / 2;
    return 2 * varying.size() <= groups.size()
        ? pooled
        : new StandardScaler(
            varying.stream().mapToDouble(StandardScaler::mean).sorted().toArray()[middle],
            varying.stream()
                .mapToDouble(StandardScaler::standardDeviation)
                .sorted()
                .toArray()[middle]);
  }

  public double standardize(double value) {
    // Halves, since the difference of two huge values can overflow.
    return standardDeviation == 0 ? 0 : (value / 2 - mean / 2) / standardDeviation * 2;
  }

  public double unstandardize(double zScore) {
    return SpecialFunctions.clamp(
        2 * (mean / 2 + zScore * (standardDeviation / 2)), -Double.MAX_VALUE, Double.MAX_VALUE);
  }
}
