package weka.classifiers.functions.csmtl.evaluation.result;

import java.util.List;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.evaluation.statistics.PredictionSet;
import weka.classifiers.functions.csmtl.model.MetricAccumulator;

/**
 * What was run, for the reader of a result.
 *
 * @param method one sentence on the learner, the target and the test rows
 * @param taskRows the number of labelled training rows of each task, the primary first
 * @param classCounts the primary's rows of each class; empty for a numeric target
 * @param testRows the number of test rows in each fold of each repeat
 * @param tableRows for each row of a {@link PredictionSet}, its index in its own table
 * @param notes sentences on what was grouped or left out
 * @param sharesFit whether the folds shared one fit of the secondary tasks
 */
public record ExperimentSummary(
    String learner,
    String method,
    ModelSchema schema,
    List<String> taskNames,
    int[] taskRows,
    int[] classCounts,
    int[] testRows,
    int repeats,
    int[] tableRows,
    List<String> notes,
    boolean sharesFit) {

  public int getFoldCount() {
    return testRows.length / repeats;
  }

  /** Returns the names of the metrics that each fold has. */
  public List<String> getFoldMetricNames() {
    return MetricAccumulator.getMetricNames(schema.target().isNumeric());
  }

  /** Returns the name of the loss that decides the verdict. */
  public String getLossName() {
    return PredictionSet.getLossName(schema.target().isNumeric());
  }
}
