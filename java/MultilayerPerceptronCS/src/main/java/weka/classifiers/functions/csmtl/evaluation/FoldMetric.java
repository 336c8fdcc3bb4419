package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.evaluation.AbstractEvaluationMetric;
import weka.classifiers.evaluation.Evaluation;
import weka.classifiers.evaluation.StandardEvaluationMetric;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.groups.SubjectLeakageDetector;
import weka.classifiers.functions.csmtl.evaluation.statistics.SummaryStatistics;
import weka.classifiers.functions.csmtl.model.MetricAccumulator;
import weka.classifiers.functions.csmtl.model.PredictionContext;
import weka.classifiers.functions.csmtl.model.TextTable;
import weka.core.Instance;

/**
 * Adds each fold's test metrics to WEKA's evaluation summary, and stops an evaluation that leaks. A
 * fold starts whenever another of our models predicts, so the summary is empty for other
 * classifiers and for a single test set.
 */
public class FoldMetric extends AbstractEvaluationMetric implements StandardEvaluationMetric {
  private static final long serialVersionUID = 1L;
  private static final int DECIMALS = 4;

  /** A few duplicates, which many public data sets have, do not stop an evaluation. */
  private static final double MIN_LEAKED_SHARE = 0.25;

  private static final int MIN_LEAKED_ROWS = 6;

  /** Each check repeats subject detection, so only a model's first batches are checked. */
  private static final int MAX_CHECKS_PER_FOLD = 3;

  private final ArrayList<MetricAccumulator> folds = new ArrayList<>();
  private int modelId;
  private boolean isNumeric;
  private boolean hasOtherClassifier;
  private boolean hasOtherTasks;
  private int foldCheckCount;
  private int checkedCount;
  private int leakedCount;
  private int trainingRowCount;

  @Override
  public void setBaseEvaluation(Evaluation evaluation) {
    super.setBaseEvaluation(evaluation);
    PredictionContext.clear();
  }

  @Override
  public void updateStatsForClassifier(double[] distribution, Instance instance) {
    Optional<PredictionContext.PredictedRow> next = PredictionContext.takeNextRow();
    hasOtherClassifier |= next.isEmpty();
    if (hasOtherClassifier) {
      return;
    }
    PredictionContext.PredictedRow row = next.get();
    if (folds.isEmpty() || row.modelId() != modelId) {
      modelId = row.modelId();
      isNumeric = instance.classAttribute().isNumeric();
      folds.add(new MetricAccumulator(isNumeric));
      foldCheckCount = 0;
    }
    if (row.leakageCheck() != null && foldCheckCount++ < MAX_CHECKS_PER_FOLD) {
      checkLeakage(row.leakageCheck().get());
    }
    hasOtherTasks |= !row.isPrimary();
    if (row.isPrimary() && !instance.classIsMissing()) {
      folds.get(folds.size() - 1).add(distribution, instance.classValue(), instance.weight());
    }
  }

  private void checkLeakage(SubjectLeakageDetector.Counts counts) {
    checkedCount += counts.checkedCount();
    leakedCount += counts.leakedCount();
    trainingRowCount += counts.trainingRowCount();
    // One model may be evaluated on its training set, but a second one shows that these are folds.
    int totalCount = leakedCount + (folds.size() > 1 ? trainingRowCount : 0);
    if (totalCount >= Math.max(MIN_LEAKED_ROWS, MIN_LEAKED_SHARE * checkedCount)
        && !counts.reasons().isEmpty()) {
      throw new InputException(
          "The test rows leak: %d of the first %d share a subject with training rows (%s), so the"
              + " scores would be too good. The Transfer tab and csmtl compare keep subjects apart."
              + " To test on subjects that also train, set the option -group none.",
          totalCount, checkedCount, String.join(", or ", counts.reasons()));
    }
  }

  @Override
  public void updateStatsForPredictor(double prediction, Instance instance) {
    updateStatsForClassifier(new double[] {prediction}, instance);
  }

  @Override
  public String toSummaryString() {
    if (hasOtherClassifier || folds.size() < 2) {
      return "";
    }
    Map<String, double[]> columns = new LinkedHashMap<>();
    if (!isNumeric) {
      columns.put(
          "accuracy", folds.stream().mapToDouble(fold -> 1 - fold.getMetricValues()[0]).toArray());
    }
    List<String> names = MetricAccumulator.getMetricNames(isNumeric);
    IntStream.range(0, names.size())
        .forEach(
            metric ->
                columns.put(
                    names.get(metric),
                    folds.stream().mapToDouble(fold -> fold.getMetricValues()[metric]).toArray()));
    return "\n=== Per-fold statistics"
        + (hasOtherTasks ? " (rows of the primary task only)" : "")
        + " ===\n\n"
        + formatTable(columns)
        + "\n";
  }

  private TextTable formatTable(Map<String, double[]> columns) {
    TextTable table =
        new TextTable().addRow("Fold", Stream.concat(Stream.of("Rows"), columns.keySet().stream()));
    for (int i = 0; i < folds.size(); i++) {
      int fold = i;
      addRow(
          table,
          String.valueOf(fold + 1),
          String.valueOf(folds.get(fold).getRowCount()),
          columns.values().stream().map(values -> values[fold]));
    }
    List<SummaryStatistics> summaries = new ArrayList<>();
    for (double[] values : columns.values()) {
      boolean isProportion = !isNumeric && summaries.size() < 2;
      summaries.add(
          SummaryStatistics.summarizeValues(
              values, 1, isProportion ? 1 : Double.POSITIVE_INFINITY));
    }
    addRow(table, "Mean", "", summaries.stream().map(SummaryStatistics::mean));
    addRow(table, "Std. dev.", "", summaries.stream().map(SummaryStatistics::deviation));
    addRow(table, "95% CI from", "", summaries.stream().map(SummaryStatistics::low));
    addRow(table, "95% CI to", "", summaries.stream().map(SummaryStatistics::high));
    return table;
  }

  private static void addRow(
      TextTable table, String title, String rowCount, Stream<Double> values) {
    table.addRow(
        title,
        Stream.concat(
            Stream.of(rowCount), values.map(value -> TextTable.formatNumber(value, DECIMALS))));
  }

  @Override
  public boolean appliesToNominalClass() {
    return true;
  }

  @Override
  public boolean appliesToNumericClass() {
    return true;
  }

  @Override
  public String getMetricName() {
    return "Per-fold statistics";
  }

  @Override
  public String getMetricDescription() {
    return "Each fold's test metrics, with their mean, deviation and confidence interval.";
  }

  /** None, so that the Experimenter's results gain no column for other classifiers. */
  @Override
  public List<String> getStatisticNames() {
    return List.of();
  }

  @Override
  public double getStatistic(String name) {
    throw new UnknownStatisticException(name);
  }
}
