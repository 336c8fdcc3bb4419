package weka.classifiers.functions.csmtl.evaluation.result;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.evaluation.statistics.GainEstimate;
import weka.classifiers.functions.csmtl.evaluation.statistics.PredictionSet;
import weka.classifiers.functions.csmtl.evaluation.statistics.Relatedness;
import weka.classifiers.functions.csmtl.evaluation.statistics.SummaryStatistics;

/** Converts a comparison to maps, lists, arrays, strings and numbers, for JSON. */
final class ComparisonExporter {
  private ComparisonExporter() {}

  static Map<String, Object> export(Comparison comparison) {
    ExperimentSummary summary = comparison.summary();
    ModelSchema schema = summary.schema();
    Recommendation recommendation = Recommendation.fromComparison(comparison);
    List<Relatedness> relatedness = comparison.relatedness();
    Map<String, Object> parts = new LinkedHashMap<>();
    parts.put("verdict", comparison.formatVerdict());
    parts.put("gain", exportGain(comparison));
    parts.put(
        "recommendation",
        createMap(
            "action",
            recommendation.action(),
            "additional_labels",
            recommendation.additionalLabels(),
            "text",
            recommendation.text()));
    parts.put("method", summary.method());
    parts.put("notes", summary.notes());
    parts.put("learner", summary.learner());
    parts.put("target", schema.target().name());
    parts.put("inputs", schema.inputs().stream().map(Column::name).toList());
    parts.put("classes", schema.target().isNumeric() ? List.of() : schema.target().labels());
    parts.put("class_counts", summary.classCounts());
    parts.put("measures", summary.getFoldMetricNames());
    parts.put("folds", summary.getFoldCount());
    parts.put("repeats", summary.repeats());
    parts.put("shared_fit", summary.sharesFit());
    parts.put("test_rows", summary.testRows());
    parts.put(
        "tasks",
        createMap(
            "name", summary.taskNames(),
            "rows", summary.taskRows(),
            "relatedness", relatedness.stream().map(Relatedness::estimate).toList(),
            "ci_low", relatedness.stream().map(Relatedness::low).toList(),
            "ci_high", relatedness.stream().map(Relatedness::high).toList(),
            "relation",
                Stream.concat(
                        Stream.of("primary"),
                        relatedness.stream().skip(1).map(Relatedness::getLabel))
                    .toList()));
    parts.put("arms", exportArms(comparison.arms(), summary.getFoldMetricNames()));
    parts.put("metrics", mapArms(comparison.getArmsWithConstant(), ArmResult::computeMetrics));
    List<ArmResult> classifiers = schema.target().isNumeric() ? List.of() : comparison.arms();
    parts.put(
        "confusion", mapArms(classifiers, arm -> Arrays.asList(arm.computeConfusionMatrix())));
    parts.put(
        "calibration",
        mapArms(
            classifiers,
            arm ->
                arm.computeCalibration().stream()
                    .map(
                        bin ->
                            createMap(
                                "predicted",
                                bin.predicted(),
                                "observed",
                                bin.observed(),
                                "rows",
                                bin.rowCount()))
                    .toList()));
    parts.put(
        "learning_curve",
        comparison.curve().getPoints().entrySet().stream()
            .map(
                point ->
                    createMap(
                        "rows",
                        point.getKey(),
                        "arms",
                        exportArms(point.getValue(), summary.getFoldMetricNames())))
            .toList());
    parts.put(
        "labels_saved",
        createMap(
            "count",
            comparison.curve().computeLabelsSaved(),
            "text",
            comparison.curve().describeLabelsSaved()));
    return parts;
  }

  private static Map<String, Object> exportGain(Comparison comparison) {
    GainEstimate gain = comparison.gain();
    return createMap(
        "loss",
        comparison.summary().getLossName(),
        "estimate",
        gain.estimate(),
        "ci_low",
        gain.low(),
        "ci_high",
        gain.high(),
        "probability",
        gain.probability(),
        "observed",
        -Math.expm1(comparison.observed().logRatio()),
        "subjects",
        comparison.observed().subjectCount(),
        "log_ratio_se",
        comparison.observed().standardError(),
        "secondary",
        comparison.secondaryRatios().entrySet().stream()
            .map(
                task ->
                    createMap(
                        "task",
                        comparison.summary().taskNames().get(task.getKey()),
                        "observed",
                        -Math.expm1(task.getValue())))
            .toList(),
        "text",
        comparison.describeGain());
  }

  private static Map<String, Object> exportArms(List<ArmResult> arms, List<String> metricNames) {
    return mapArms(
        arms,
        arm -> {
          Map<String, Object> byMetric = new LinkedHashMap<>();
          for (int metric = 0; metric < metricNames.size(); metric++) {
            SummaryStatistics statistics = arm.summarizeMetric(metric);
            SummaryStatistics overall = arm.summarizeAllRows(metric);
            byMetric.put(
                metricNames.get(metric),
                createMap(
                    "folds",
                    arm.getFoldValues(metric),
                    "mean",
                    statistics.mean(),
                    "sd",
                    statistics.deviation(),
                    "ci_low",
                    statistics.low(),
                    "ci_high",
                    statistics.high(),
                    "p_value",
                    arm.computePValue(arms.get(0), metric),
                    "overall",
                    createMap(
                        "mean",
                        overall.mean(),
                        "ci_low",
                        overall.low(),
                        "ci_high",
                        overall.high())));
          }
          return byMetric;
        });
  }

  /** Exports the text, and the predictions, which hold the targets and so stay out of reports. */
  static Map<String, Object> exportDetails(Comparison comparison) {
    PredictionSet predictions = comparison.constant().getPredictions();
    return createMap(
        "text",
        ComparisonText.formatComparison(comparison),
        "notices",
        comparison.summary().schema().notices(),
        "rows",
        comparison.summary().tableRows(),
        "folds",
        predictions.folds(),
        "subjects",
        predictions.rows().groups(),
        "targets",
        predictions.rows().targets(),
        "values",
        mapArms(
            comparison.getArmsWithConstant(), arm -> Arrays.asList(arm.getPredictions().values())));
  }

  private static Map<String, Object> mapArms(
      List<ArmResult> arms, Function<ArmResult, Object> export) {
    Map<String, Object> byArm = new LinkedHashMap<>();
    arms.forEach(arm -> byArm.put(arm.getArm().getTitle(), export.apply(arm)));
    return byArm;
  }

  private static Map<String, Object> createMap(Object... keysAndValues) {
    Map<String, Object> map = new LinkedHashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      map.put((String) keysAndValues[i], keysAndValues[i + 1]);
    }
    return map;
  }
}
