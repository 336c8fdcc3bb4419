package weka.classifiers.functions.csmtl.evaluation.statistics;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.model.MetricAccumulator;
import weka.core.Utils;

/** Metrics of all of an arm's out-of-fold predictions together, with the rows' weights. */
public final class Metrics {
  public static final String AUC = "AUC";

  private static final int MAX_CALIBRATION_BINS = 10;
  private static final int MIN_ROWS_PER_BIN = 10;

  private Metrics() {}

  /** One point of a reliability diagram: the mean probability and the observed frequency. */
  public record CalibrationBin(double predicted, double observed, int rowCount) {}

  /** Returns each metric by name; NaN if it is undefined. */
  public static Map<String, Double> compute(PredictionSet predictions) {
    Map<String, Double> metrics = new LinkedHashMap<>();
    double[] basicValues = predictions.computeMetricsBy(new int[predictions.size()]).get(0);
    List<String> basicNames = MetricAccumulator.getMetricNames(predictions.isNumeric());
    IntStream.range(0, basicValues.length)
        .forEach(i -> metrics.put(basicNames.get(i), basicValues[i]));
    double[] squaredErrors = predictions.computeSquaredErrors();
    double meanSquaredError = predictions.computeMean(row -> squaredErrors[row]);
    double[] targets = predictions.rows().targets();
    double[][] values = predictions.values();
    if (predictions.isNumeric()) {
      double mean = predictions.computeMean(row -> targets[row]);
      double variance =
          predictions.computeMean(row -> (targets[row] - mean) * (targets[row] - mean));
      metrics.put("R2", variance > 0 ? 1 - meanSquaredError / variance : Double.NaN);
      metrics.put(
          "90% coverage",
          predictions.computeMean(
              row ->
                  Double.isNaN(values[row][1])
                      ? Double.NaN
                      : values[row][1] <= targets[row] && targets[row] <= values[row][2] ? 1 : 0));
      return metrics;
    }
    int classCount = predictions.rows().shape().classes();
    double[][] confusion = computeConfusionMatrix(predictions);
    metrics.put("Brier score", meanSquaredError / (classCount == 2 ? 2 : 1));
    metrics.put(AUC, averageDefined(classCount, label -> computeAuc(predictions, label)));
    metrics.put(
        "balanced accuracy",
        averageDefined(
            classCount, label -> confusion[label][label] / DoubleVectors.sum(confusion[label])));
    return metrics;
  }

  private static double averageDefined(int classCount, IntToDoubleFunction metric) {
    return IntStream.range(0, classCount)
        .mapToDouble(metric)
        .filter(value -> !Double.isNaN(value))
        .average()
        .orElse(Double.NaN);
  }

  /** Returns the weight of the rows of each actual class (first index) and predicted class. */
  public static double[][] computeConfusionMatrix(PredictionSet predictions) {
    Examples rows = predictions.rows();
    double[][] matrix = new double[rows.shape().classes()][rows.shape().classes()];
    for (int row = 0; row < rows.size(); row++) {
      matrix[(int) rows.targets()[row]][Utils.maxIndex(predictions.values()[row])] +=
          rows.weights()[row];
    }
    return matrix;
  }

  /** The one-against-rest area under the ROC curve, as the Mann-Whitney statistic. */
  private static double computeAuc(PredictionSet predictions, int label) {
    Examples rows = predictions.rows();
    Map<Double, double[]> weightsByScore = new TreeMap<>();
    for (int row = 0; row < rows.size(); row++) {
      double[] weights =
          weightsByScore.computeIfAbsent(predictions.values()[row][label], unused -> new double[2]);
      weights[rows.targets()[row] == label ? 1 : 0] += rows.weights()[row];
    }
    double negatives = 0;
    double positives = 0;
    double concordant = 0;
    for (double[] weights : weightsByScore.values()) {
      concordant += weights[1] * (negatives + weights[0] / 2);
      negatives += weights[0];
      positives += weights[1];
    }
    return concordant / (negatives * positives);
  }

  /**
   * Bins the rows by quantiles of a probability: that of the second of two classes, or else that of
   * the predicted class.
   */
  public static List<CalibrationBin> computeCalibration(PredictionSet predictions, int repeats) {
    double[][] values = predictions.values();
    Examples rows = predictions.rows();
    IntUnaryOperator getLabel = row -> values[row].length == 2 ? 1 : Utils.maxIndex(values[row]);
    double[] probabilities =
        IntStream.range(0, rows.size())
            .mapToDouble(row -> values[row][getLabel.applyAsInt(row)])
            .toArray();
    double[] sorted = Arrays.stream(probabilities).sorted().toArray();
    int binCount =
        Math.max(2, Math.min(MAX_CALIBRATION_BINS, rows.size() / repeats / MIN_ROWS_PER_BIN));
    // For each bin: the weight, the weighted probability, the weighted outcome and the row count.
    double[][] sums = new double[binCount][4];
    for (int row = 0; row < rows.size(); row++) {
      int bin = 0;
      while (bin + 1 < binCount
          && probabilities[row] >= sorted[(bin + 1) * sorted.length / binCount]) {
        bin++;
      }
      double weight = rows.weights()[row];
      sums[bin][0] += weight;
      sums[bin][1] += weight * probabilities[row];
      sums[bin][2] += rows.targets()[row] == getLabel.applyAsInt(row) ? weight : 0;
      sums[bin][3]++;
    }
    return Arrays.stream(sums)
        .filter(sum -> sum[0] > 0)
        .map(
            sum ->
                new CalibrationBin(
                    sum[1] / sum[0], sum[2] / sum[0], (int) Math.round(sum[3] / repeats)))
        .toList();
  }
}
