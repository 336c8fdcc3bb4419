package weka.classifiers.functions.csmtl.ui.transfer;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.evaluation.result.ArmResult;
import weka.classifiers.functions.csmtl.evaluation.result.Comparison;
import weka.classifiers.functions.csmtl.evaluation.result.ExperimentResult;
import weka.classifiers.functions.csmtl.evaluation.result.ExperimentSummary;
import weka.classifiers.functions.csmtl.evaluation.result.Recommendation;
import weka.classifiers.functions.csmtl.evaluation.statistics.GainEstimate;
import weka.classifiers.functions.csmtl.evaluation.statistics.PredictionSet;
import weka.classifiers.functions.csmtl.evaluation.statistics.Relatedness;
import weka.classifiers.functions.csmtl.evaluation.statistics.SummaryStatistics;
import weka.core.Utils;

/** Builds the tables that the tab shows and saves. */
final class ResultTables {
  private ResultTables() {}

  /** Returns the tables to show, by the title of their page. */
  static Map<String, ResultTable> createPages(Comparison comparison) {
    Map<String, ResultTable> pages = new LinkedHashMap<>();
    pages.put("Measures", createMetricTable(comparison));
    pages.put("Tasks", createTaskTable(comparison));
    pages.put("Folds", createFoldTable(comparison));
    pages.put("Summary", createSummaryTable(comparison));
    if (!comparison.summary().schema().target().isNumeric()) {
      pages.put("Confusion", createConfusionTable(comparison));
    }
    return pages;
  }

  /** Returns the tables to save, by the suffix of their file name. */
  static Map<String, ResultTable> createFileTables(ExperimentResult result, Comparison comparison) {
    Map<String, ResultTable> tables = new LinkedHashMap<>();
    createPages(comparison)
        .forEach(
            (title, table) ->
                tables.put(
                    "Folds".equals(title) ? "" : "-" + title.toLowerCase(Locale.ROOT), table));
    tables.put("-gain", createGainTable(result));
    tables.put("-predictions", createPredictionTable(comparison));
    return tables;
  }

  private static ResultTable createMetricTable(Comparison comparison) {
    List<ArmResult> arms = comparison.getArmsWithConstant();
    List<Map<String, Double>> metrics = arms.stream().map(ArmResult::computeMetrics).toList();
    ResultTable table =
        new ResultTable(arms.stream().map(arm -> arm.getArm().getTitle()), "Measure");
    metrics
        .get(0)
        .keySet()
        .forEach(name -> table.addRow(metrics.stream().map(values -> values.get(name)), name));
    return table;
  }

  private static ResultTable createTaskTable(Comparison comparison) {
    ExperimentSummary summary = comparison.summary();
    ResultTable table =
        new ResultTable("Task", "Rows", "Relatedness", "CI_low", "CI_high", "Relation");
    table.addRow(summary.taskNames().get(0), summary.taskRows()[0], null, null, null, "primary");
    for (int task : comparison.rankSecondaryTasks()) {
      Relatedness relatedness = comparison.relatedness().get(task);
      table.addRow(
          summary.taskNames().get(task),
          summary.taskRows()[task],
          relatedness.estimate(),
          relatedness.low(),
          relatedness.high(),
          relatedness.getLabel());
    }
    return table;
  }

  private static ResultTable createFoldTable(Comparison comparison) {
    ExperimentSummary summary = comparison.summary();
    ResultTable table =
        new ResultTable(summary.getFoldMetricNames().stream(), "Arm", "Repeat", "Fold", "Rows");
    for (ArmResult arm : comparison.arms()) {
      double[] firstValues = arm.getFoldValues(0);
      double[] secondValues = arm.getFoldValues(1);
      for (int fold = 0; fold < firstValues.length; fold++) {
        table.addRow(
            arm.getArm().getTitle(),
            fold / summary.getFoldCount() + 1,
            fold % summary.getFoldCount() + 1,
            summary.testRows()[fold],
            firstValues[fold],
            secondValues[fold]);
      }
    }
    return table;
  }

  private static ResultTable createSummaryTable(Comparison comparison) {
    List<String> names = comparison.summary().getFoldMetricNames();
    ResultTable table =
        new ResultTable("Arm", "Measure", "Mean", "SD", "CI_low", "CI_high", "p_value");
    for (ArmResult arm : comparison.arms()) {
      for (int metric = 0; metric < names.size(); metric++) {
        SummaryStatistics statistics = arm.summarizeMetric(metric);
        table.addRow(
            arm.getArm().getTitle(),
            names.get(metric),
            statistics.mean(),
            statistics.deviation(),
            statistics.low(),
            statistics.high(),
            arm.computePValue(comparison.arms().get(0), metric));
      }
    }
    return table;
  }

  private static ResultTable createConfusionTable(Comparison comparison) {
    List<String> classes = comparison.summary().schema().target().labels();
    ResultTable table =
        new ResultTable(classes.stream().map(label -> "Predicted " + label), "Arm", "Actual");
    for (ArmResult arm : comparison.arms()) {
      double[][] matrix = arm.computeConfusionMatrix();
      for (int actual = 0; actual < matrix.length; actual++) {
        Stream<Object> counts =
            Arrays.stream(matrix[actual])
                .mapToObj(weight -> weight % 1 == 0 ? (Object) (long) weight : (Object) weight);
        table.addRow(counts, arm.getArm().getTitle(), classes.get(actual));
      }
    }
    return table;
  }

  static ResultTable createGainTable(ExperimentResult result) {
    ResultTable table =
        new ResultTable("Task", "Rows", "Gain", "CI_low", "CI_high", "Finding", "Advice");
    for (Comparison comparison : result.comparisons()) {
      GainEstimate gain = comparison.gain();
      ExperimentSummary summary = comparison.summary();
      table.addRow(
          summary.taskNames().get(0),
          summary.taskRows()[0],
          gain.estimate(),
          gain.low(),
          gain.high(),
          comparison.getFinding(),
          Recommendation.fromComparison(comparison).action());
    }
    return table;
  }

  private static ResultTable createPredictionTable(Comparison comparison) {
    ExperimentSummary summary = comparison.summary();
    Column target = summary.schema().target();
    Stream<String> valueTitles =
        target.isNumeric()
            ? Stream.of("lower", "upper")
            : target.labels().stream().map(label -> "p(" + label + ")");
    ResultTable table =
        new ResultTable(valueTitles, "arm", "repeat", "fold", "row", "actual", "predicted");
    DoubleFunction<Object> formatTarget =
        value -> target.isNumeric() ? value : target.formatValue(value);
    for (ArmResult arm : comparison.getArmsWithConstant()) {
      PredictionSet predictions = arm.getPredictions();
      for (int row = 0; row < predictions.size(); row++) {
        double[] values = predictions.values()[row];
        int fold = predictions.folds()[row];
        table.addRow(
            Arrays.stream(values).skip(target.isNumeric() ? 1 : 0).boxed(),
            arm.getArm().getTitle(),
            fold / summary.getFoldCount() + 1,
            fold % summary.getFoldCount() + 1,
            summary.tableRows()[row],
            formatTarget.apply(predictions.rows().targets()[row]),
            formatTarget.apply(target.isNumeric() ? values[0] : Utils.maxIndex(values)));
      }
    }
    return table;
  }
}
