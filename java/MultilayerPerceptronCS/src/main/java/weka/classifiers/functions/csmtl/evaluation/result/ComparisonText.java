package weka.classifiers.functions.csmtl.evaluation.result;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.evaluation.statistics.GainEstimate;
import weka.classifiers.functions.csmtl.evaluation.statistics.Relatedness;
import weka.classifiers.functions.csmtl.model.TextTable;

/** Formats results for a terminal. */
final class ComparisonText {
  private static final int LINE_WIDTH = 100;
  private static final int TASKS_AT_EACH_END = 5;
  private static final int DECIMALS = 3;
  private static final Pattern LINE = Pattern.compile("(.{1," + LINE_WIDTH + "})(?: +|$)");

  private ComparisonText() {}

  static String formatComparison(Comparison comparison) {
    return joinSections(
        wrapLines(
            Stream.concat(
                Stream.of(comparison.summary().method()), comparison.summary().notes().stream())),
        formatTasks(comparison),
        formatMetrics(comparison),
        formatCurve(comparison),
        comparison.formatVerdict()
            + "\n"
            + wrapLines(
                Stream.of(
                    comparison.describeGain(), Recommendation.fromComparison(comparison).text())));
  }

  static String formatAllTasks(ExperimentResult result) {
    String lossName = result.comparisons().get(0).summary().getLossName();
    TextTable table =
        new TextTable()
            .addRow("Task", "Rows", "Gain in " + lossName, "90% interval", "Finding", "What to do");
    for (Comparison comparison : result.comparisons()) {
      GainEstimate gain = comparison.gain();
      table.addRow(
          comparison.summary().taskNames().get(0),
          String.valueOf(comparison.summary().taskRows()[0]),
          Comparison.formatGain(gain.estimate()),
          Comparison.formatGain(gain.low()) + " to " + Comparison.formatGain(gain.high()),
          comparison.getFinding(),
          Recommendation.fromComparison(comparison).action());
    }
    return joinSections(
        wrapLines(result.getCommonNotes().stream()),
        table.toString(),
        result.formatVerdict() + "\n");
  }

  private static String joinSections(String... sections) {
    return Stream.of(sections)
        .filter(section -> !section.isEmpty())
        .collect(Collectors.joining("\n"));
  }

  private static String wrapLines(Stream<String> paragraphs) {
    return paragraphs
        .map(paragraph -> LINE.matcher(paragraph).replaceAll("$1\n"))
        .collect(Collectors.joining());
  }

  private static String formatTasks(Comparison comparison) {
    ExperimentSummary summary = comparison.summary();
    TextTable table = new TextTable().addRow("Task", "Rows", "Relatedness", "95% interval", "");
    table.addRow(
        summary.taskNames().get(0), String.valueOf(summary.taskRows()[0]), "", "", "primary");
    List<Integer> tasks = comparison.rankSecondaryTasks();
    int hiddenCount = tasks.size() - 2 * TASKS_AT_EACH_END;
    for (int rank = 0; rank < tasks.size(); rank++) {
      int task = tasks.get(rank);
      Relatedness relatedness = comparison.relatedness().get(task);
      if (hiddenCount < 2 || rank < TASKS_AT_EACH_END || rank >= TASKS_AT_EACH_END + hiddenCount) {
        boolean isKnown = !Double.isNaN(relatedness.estimate());
        table.addRow(
            summary.taskNames().get(task),
            String.valueOf(summary.taskRows()[task]),
            isKnown ? String.format(Locale.ROOT, "%+.2f", relatedness.estimate()) : "",
            isKnown
                ? String.format(
                    Locale.ROOT, "%+.2f to %+.2f", relatedness.low(), relatedness.high())
                : "",
            relatedness.getLabel());
      } else if (rank == TASKS_AT_EACH_END) {
        table.addRow("(" + hiddenCount + " more)");
      }
    }
    return table.toString();
  }

  private static String formatMetrics(Comparison comparison) {
    List<ArmResult> arms = comparison.getArmsWithConstant();
    TextTable table =
        new TextTable()
            .addRow("On the test rows", arms.stream().map(arm -> arm.getArm().getTitle()));
    List<Map<String, Double>> metrics = arms.stream().map(ArmResult::computeMetrics).toList();
    for (String name : metrics.get(0).keySet()) {
      if (!metrics.get(1).get(name).isNaN()) {
        table.addRow(name, metrics.stream().map(values -> formatNumber(values.get(name))));
      }
    }
    return table.toString();
  }

  private static String formatCurve(Comparison comparison) {
    LearningCurve curve = comparison.curve();
    if (curve.getPoints().isEmpty()) {
      return "For a learning curve, which takes longer, give --sizes auto, or sizes=\"auto\" in Python.\n";
    }
    TextTable table =
        new TextTable()
            .addRow(
                comparison.summary().getFoldMetricNames().get(0) + " by labels",
                Arm.SINGLE.getTitle(),
                Arm.CSMTL.getTitle());
    curve
        .getPoints()
        .forEach(
            (size, arms) ->
                table.addRow(
                    String.valueOf(size),
                    arms.size() > 1 ? formatNumber(arms.get(0).summarizeAllRows(0).mean()) : "",
                    formatNumber(arms.get(arms.size() - 1).summarizeAllRows(0).mean())));
    return table + wrapLines(Stream.of(curve.describeLabelsSaved()));
  }

  private static String formatNumber(double value) {
    return Double.isNaN(value) ? "" : TextTable.formatNumber(value, DECIMALS);
  }
}
