package weka.classifiers.functions.csmtl.evaluation.statistics;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.model.MetricAccumulator;

/**
 * One arm's predictions for test rows. A row appears once in each repeat.
 *
 * @param rows the test rows, whose groups are their subjects
 * @param folds each row's fold, numbered across the repeats
 * @param values for each row, the class probabilities; or the mean and the bounds of the prediction
 *     interval, which are NaN if the model has none
 */
public record PredictionSet(Examples rows, int[] folds, double[][] values) {
  /** The nominal coverage of prediction intervals. */
  public static final double COVERAGE = 0.9;

  public boolean isNumeric() {
    return rows.shape().isNumeric();
  }

  public int size() {
    return folds.length;
  }

  /** Returns the name of the loss of {@link #computeSquaredErrors}. */
  public static String getLossName(boolean isNumeric) {
    return isNumeric ? "squared error" : "Brier score";
  }

  /** Returns each row's squared error, or its Brier score summed over the classes. */
  public double[] computeSquaredErrors() {
    double[] errors = new double[size()];
    for (int row = 0; row < errors.length; row++) {
      double target = rows.targets()[row];
      for (int output = 0; output < rows.shape().getOutputCount(); output++) {
        double expected = isNumeric() ? target : output == target ? 1 : 0;
        errors[row] += (values[row][output] - expected) * (values[row][output] - expected);
      }
    }
    return errors;
  }

  /** Returns the metrics of {@link MetricAccumulator} for each value of {@code partition}. */
  public List<double[]> computeMetricsBy(int[] partition) {
    Map<Integer, MetricAccumulator> accumulators = new TreeMap<>();
    for (int row = 0; row < size(); row++) {
      accumulators
          .computeIfAbsent(partition[row], unused -> new MetricAccumulator(isNumeric()))
          .add(values[row], rows.targets()[row], rows.weights()[row]);
    }
    return accumulators.values().stream().map(MetricAccumulator::getMetricValues).toList();
  }

  /** Returns the mean over the rows of {@code value}, with the rows' weights. */
  public double computeMean(IntToDoubleFunction value) {
    return IntStream.range(0, size())
            .mapToDouble(row -> rows.weights()[row] * value.applyAsDouble(row))
            .sum()
        / DoubleVectors.sum(rows.weights());
  }

  public int countSubjects() {
    return (int) Arrays.stream(rows.groups()).distinct().count();
  }
}
