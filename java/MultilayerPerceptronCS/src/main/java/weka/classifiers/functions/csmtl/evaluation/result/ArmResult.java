package weka.classifiers.functions.csmtl.evaluation.result;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;
import weka.classifiers.functions.csmtl.evaluation.statistics.Metrics;
import weka.classifiers.functions.csmtl.evaluation.statistics.PredictionSet;
import weka.classifiers.functions.csmtl.evaluation.statistics.SummaryStatistics;
import weka.classifiers.functions.csmtl.model.MetricAccumulator;
import weka.experiment.PairedStatsCorrected;

/** One arm's out-of-fold predictions, and the statistics of its per-fold metrics. */
public final class ArmResult {
  private final Arm arm;
  private final PredictionSet predictions;
  private final int repeats;
  private final List<double[]> foldMetrics;

  public ArmResult(Arm arm, PredictionSet predictions, int repeats) {
    this.arm = arm;
    this.predictions = predictions;
    this.repeats = repeats;
    foldMetrics = predictions.computeMetricsBy(predictions.folds());
  }

  public Arm getArm() {
    return arm;
  }

  public PredictionSet getPredictions() {
    return predictions;
  }

  /** Returns the value in each fold of one of {@link MetricAccumulator#getMetricNames}. */
  public double[] getFoldValues(int metric) {
    return foldMetrics.stream().mapToDouble(values -> values[metric]).toArray();
  }

  /** Returns the metrics of all folds' predictions together. */
  public Map<String, Double> computeMetrics() {
    Map<String, Double> metrics = Metrics.compute(predictions);
    if (arm == Arm.CONSTANT) {
      // A constant ranks nothing, but its small changes between folds would give less than 0.5.
      metrics.computeIfPresent(Metrics.AUC, (name, value) -> value.isNaN() ? value : 0.5);
    }
    return metrics;
  }

  /** Returns the confusion matrix of one cross-validation, averaged over the repeats. */
  public double[][] computeConfusionMatrix() {
    return Arrays.stream(Metrics.computeConfusionMatrix(predictions))
        .map(row -> Arrays.stream(row).map(weight -> weight / repeats).toArray())
        .toArray(double[][]::new);
  }

  public List<Metrics.CalibrationBin> computeCalibration() {
    return Metrics.computeCalibration(predictions, repeats);
  }

  /** Summarizes a metric over the folds, or over the rows if there is a single test set. */
  public SummaryStatistics summarizeMetric(int metric) {
    if (foldMetrics.size() == 1) {
      return summarizeAllRows(metric);
    }
    SummaryStatistics folds =
        SummaryStatistics.summarizeValues(
            getFoldValues(metric), repeats, isErrorRate(metric) ? 1 : Double.POSITIVE_INFINITY);
    return isErrorRate(metric) && !(folds.high() - folds.low() > 1e-6)
        ? folds.withWilsonInterval(predictions.countSubjects())
        : folds;
  }

  /**
   * Returns a metric of all test rows together, with an interval from their subjects. The mean of
   * small folds' RMSEs is lower than this RMSE.
   */
  public SummaryStatistics summarizeAllRows(int metric) {
    double value = predictions.computeMetricsBy(new int[predictions.size()]).get(0)[metric];
    if (isErrorRate(metric)) {
      return new SummaryStatistics(value, Double.NaN, value, value)
          .withWilsonInterval(predictions.countSubjects());
    }
    SummaryStatistics subjects =
        SummaryStatistics.summarizeValues(
            computeSubjectLosses(metric), 1, Double.POSITIVE_INFINITY);
    DoubleUnaryOperator rescale =
        bound -> value * Math.pow(bound / subjects.mean(), isRootMeanSquare(metric) ? 0.5 : 1);
    return new SummaryStatistics(
        value,
        Double.NaN,
        rescale.applyAsDouble(subjects.low()),
        rescale.applyAsDouble(subjects.high()));
  }

  private boolean isErrorRate(int metric) {
    return !predictions.isNumeric() && metric == 0;
  }

  private boolean isRootMeanSquare(int metric) {
    return predictions.isNumeric() && metric == 0;
  }

  private double[] computeSubjectLosses(int metric) {
    return predictions.computeMetricsBy(predictions.rows().groups()).stream()
        .mapToDouble(values -> Math.pow(values[metric], isRootMeanSquare(metric) ? 2 : 1))
        .toArray();
  }

  /**
   * Returns the two-sided p-value against {@code reference}, or NaN if that is this arm: by Nadeau
   * and Bengio's corrected paired t-test over the folds, or for one test set a paired t-test over
   * its subjects.
   */
  public double computePValue(ArmResult reference, int metric) {
    if (reference.arm == arm) {
      return Double.NaN;
    }
    boolean hasFolds = foldMetrics.size() > 1;
    double[] values = hasFolds ? getFoldValues(metric) : computeSubjectLosses(metric);
    double[] referenceValues =
        hasFolds ? reference.getFoldValues(metric) : reference.computeSubjectLosses(metric);
    double testToTrainingRatio = hasFolds ? 1.0 / (foldMetrics.size() / repeats - 1) : 0;
    PairedStatsCorrected test = new PairedStatsCorrected(0.05, testToTrainingRatio);
    // WEKA treats any difference below 1e-6 as zero, whatever the target's units are.
    double mean = Arrays.stream(values).filter(Double::isFinite).average().orElse(0);
    double unit = mean > 0 ? mean : 1;
    for (int i = 0; i < values.length; i++) {
      if (!Double.isNaN(values[i] + referenceValues[i])) {
        test.add(values[i] / unit, referenceValues[i] / unit);
      }
    }
    test.calculateDerived();
    return test.count < 2 ? Double.NaN : test.differencesProbability;
  }
}
