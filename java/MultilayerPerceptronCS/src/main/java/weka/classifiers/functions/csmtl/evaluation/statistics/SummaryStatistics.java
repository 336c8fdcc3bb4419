package weka.classifiers.functions.csmtl.evaluation.statistics;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.math.StudentT;
import weka.core.Utils;

/** The mean of some metric values, their standard deviation, and a 95% interval for the mean. */
public record SummaryStatistics(double mean, double deviation, double low, double high) {
  /**
   * Summarizes the values that are not NaN, with Student's t interval.
   *
   * @param repeats how often the same rows were cross-validated; repeats do not narrow the interval
   * @param upperBound the largest value that the metric can take; none is below 0
   */
  public static SummaryStatistics summarizeValues(double[] values, int repeats, double upperBound) {
    double[] present = Arrays.stream(values).filter(value -> !Double.isNaN(value)).toArray();
    double mean = Arrays.stream(present).average().orElse(Double.NaN);
    int sampleSize = present.length / repeats;
    if (sampleSize < 2) {
      return new SummaryStatistics(mean, Double.NaN, Double.NaN, Double.NaN);
    }
    double deviation = Math.sqrt(Utils.variance(present));
    double margin =
        StudentT.computeCriticalValue(0.95, sampleSize - 1) * deviation / Math.sqrt(sampleSize);
    return new SummaryStatistics(
        mean, deviation, Math.max(0, mean - margin), Math.min(upperBound, mean + margin));
  }

  /** Returns these statistics with Wilson's score interval for a proportion of so many trials. */
  public SummaryStatistics withWilsonInterval(int trialCount) {
    double pseudoCount = 1.96 * 1.96 / trialCount;
    double centre = (mean + pseudoCount / 2) / (1 + pseudoCount);
    double margin =
        Math.sqrt(pseudoCount * (mean * (1 - mean) + pseudoCount / 4)) / (1 + pseudoCount);
    return new SummaryStatistics(
        mean, deviation, Math.max(0, centre - margin), Math.min(1, centre + margin));
  }
}
