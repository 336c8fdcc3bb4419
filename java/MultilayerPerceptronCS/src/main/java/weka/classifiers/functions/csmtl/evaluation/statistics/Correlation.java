package weka.classifiers.functions.csmtl.evaluation.statistics;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Pearson's correlation of predictions with their targets, pooled over the classes.
 *
 * @param coefficient NaN if the targets are constant, and 0 if only the predictions are
 */
public record Correlation(double coefficient, int subjectCount) {
  public static final Correlation UNKNOWN = new Correlation(Double.NaN, 0);

  /** {@code predictions} has a number, or each class's probability, for one row after another. */
  public static Correlation correlatePredictions(double[] predictions, Examples rows) {
    return new Correlation(
        computeCoefficient(predictions.clone(), rows),
        (int) Arrays.stream(rows.groups()).distinct().count());
  }

  private static double computeCoefficient(double[] predictions, Examples rows) {
    if (rows.size() < 2) {
      return Double.NaN;
    }
    double[] targets = encodeTargets(rows);
    centreColumns(targets, rows);
    centreColumns(predictions, rows);
    double predictionVariance = DoubleVectors.dot(predictions, predictions);
    double targetVariance = DoubleVectors.dot(targets, targets);
    if (!(targetVariance > 0)) {
      return Double.NaN;
    }
    return predictionVariance == 0
        ? 0
        : DoubleVectors.dot(predictions, targets) / Math.sqrt(predictionVariance * targetVariance);
  }

  /** Returns the targets in the layout of predictions: one-hot for classes. */
  private static double[] encodeTargets(Examples rows) {
    if (rows.shape().isNumeric()) {
      return rows.targets().clone();
    }
    int width = rows.shape().getOutputCount();
    double[] encoded = new double[rows.size() * width];
    for (int row = 0; row < rows.size(); row++) {
      encoded[row * width + (int) rows.targets()[row]] = 1;
    }
    return encoded;
  }

  /** Subtracts each output's weighted mean and scales by the root of the weight, in place. */
  private static void centreColumns(double[] values, Examples rows) {
    int width = rows.shape().getOutputCount();
    double[] weights = rows.weights();
    for (int output = 0; output < width; output++) {
      // Offsets from the first value make a constant column exactly 0.
      double origin = values[output];
      double sum = 0;
      for (int row = 0; row < weights.length; row++) {
        sum += weights[row] * (values[row * width + output] - origin);
      }
      double mean = sum / DoubleVectors.sum(weights);
      for (int row = 0; row < weights.length; row++) {
        values[row * width + output] =
            (values[row * width + output] - origin - mean) * Math.sqrt(weights[row]);
      }
    }
  }

  /** Returns Fisher's z = atanh(coefficient), which is about normal. */
  double computeFisherZ() {
    double bounded = SpecialFunctions.clamp(coefficient, -1 + 1e-12, 1 - 1e-12);
    return Math.log((1 + bounded) / (1 - bounded)) / 2;
  }

  /** Returns the standard error of z, which is infinite for under 4 subjects. */
  double computeStandardError() {
    return 1 / Math.sqrt(Math.max(0, subjectCount - 3));
  }
}
