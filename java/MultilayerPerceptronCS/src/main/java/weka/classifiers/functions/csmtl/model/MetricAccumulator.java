package weka.classifiers.functions.csmtl.model;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.core.Utils;

/** Accumulates the weighted RMSE and MAE, or the error rate and log loss, of predictions. */
public final class MetricAccumulator implements Serializable {
  private static final long serialVersionUID = 2L;

  /** Keeps one confident mistake from making the log loss infinite. */
  private static final double MIN_PROBABILITY = 1e-15;

  private final boolean isNumeric;
  private final double[] lossSums = new double[2];
  private int rowCount;
  private double totalWeight;

  public MetricAccumulator(boolean isNumeric) {
    this.isNumeric = isNumeric;
  }

  /** Predicts {@code examples} as rows of {@code task}, and accumulates the results. */
  public static MetricAccumulator evaluate(Predictor predictor, Examples examples, int task) {
    MetricAccumulator accumulator = new MetricAccumulator(predictor.shape().isNumeric());
    int[] tasks = new int[examples.size()];
    Arrays.fill(tasks, task);
    double[] predictions = predictor.predict(examples.rows(), tasks);
    int width = predictor.shape().getOutputCount();
    for (int row = 0; row < tasks.length; row++) {
      double[] prediction = Arrays.copyOfRange(predictions, row * width, (row + 1) * width);
      accumulator.add(prediction, examples.targets()[row], examples.weights()[row]);
    }
    return accumulator;
  }

  /** Returns the names of the two metrics. Lower is better for both. */
  public static List<String> getMetricNames(boolean isNumeric) {
    return isNumeric ? List.of("RMSE", "MAE") : List.of("error", "log loss");
  }

  public void add(double[] prediction, double target, double weight) {
    rowCount++;
    totalWeight += weight;
    if (isNumeric) {
      double residual = prediction[0] - target;
      lossSums[0] += weight * residual * residual;
      lossSums[1] += weight * Math.abs(residual);
    } else {
      lossSums[0] += Utils.maxIndex(prediction) == target ? 0 : weight;
      lossSums[1] -= weight * Math.log(Math.max(MIN_PROBABILITY, prediction[(int) target]));
    }
  }

  public int getRowCount() {
    return rowCount;
  }

  /** Returns the metrics of {@link #getMetricNames}; NaN if the total weight is 0. */
  public double[] getMetricValues() {
    double firstMean = lossSums[0] / totalWeight;
    return new double[] {isNumeric ? Math.sqrt(firstMean) : firstMean, lossSums[1] / totalWeight};
  }
}
