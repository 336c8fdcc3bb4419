package weka.classifiers.functions.csmtl.model;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.outcomes.OutcomeColumns;
import weka.classifiers.functions.csmtl.data.outcomes.OutcomeRows;
import weka.classifiers.functions.csmtl.data.outcomes.Outcomes;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.classifiers.functions.csmtl.ensemble.EnsembleModel;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * Trains the tuning-free learner on several targets, each standardized over all its rows.
 *
 * @param trainEnsemble trains on a dataset, and applies the class weights itself
 */
public record OutcomeTrainer(
    Function<Dataset, EnsembleModel> trainEnsemble,
    UnaryOperator<Dataset> applyClassWeights,
    long seed,
    int threads) {

  /**
   * Fits a task for each site and outcome, and one on all sites for each outcome that several have.
   *
   * @param wide the dataset of the coalesced tables
   * @param tableValues by outcome and by row of the concatenated tables
   */
  public FittedModel fit(Dataset wide, OutcomeColumns columns, double[][] tableValues) {
    TaskSet sites = wide.schema().tasks();
    double[][] values = OutcomeRows.selectValues(tableValues, wide.sourceRows());
    Outcomes outcomes = OutcomeRows.createTasks(columns, sites, wide.examples(), values);
    OutcomeRows rows = OutcomeRows.fromWideRows(wide.examples(), values, outcomes);
    for (int outcome = 0; outcome < outcomes.size(); outcome++) {
      String name = outcomes.names().get(outcome);
      outcomes =
          outcomes.withScaler(
              name, fitScaler(rows.examples().select(rows.findRows(outcome)), name));
    }
    Dataset dataset =
        wide.withExamples(
            rows.selectStandardized(IntStream.range(0, rows.examples().size()).toArray()));
    EnsembleModel ensemble = trainEnsemble.apply(dataset);

    int[] taskRows = dataset.examples().countTaskRows();
    Examples weighted = applyClassWeights.apply(dataset).examples();
    // The learner's average task would mix the outcomes.
    if (taskRows[0] == 0) {
      ensemble =
          ensemble.withTask(0, weighted.select(rows.findRows(columns.primary())), seed, threads);
    }
    for (int outcome = 0; outcome < outcomes.size(); outcome++) {
      Examples pooled = weighted.select(rows.findRows(outcome));
      if (Arrays.stream(pooled.tasks()).distinct().count() > 1) {
        outcomes = outcomes.appendTask(sites, Outcomes.ALL_SITES, outcome);
        ensemble = ensemble.withTask(pooled, seed, threads);
        taskRows = IntStream.concat(Arrays.stream(taskRows), IntStream.of(pooled.size())).toArray();
      }
    }
    return FittedModel.create(wide.withOutcomes(outcomes), ensemble, taskRows);
  }

  /** Fits the scaler of the outcome {@code name}, and throws if its rows give it no scale. */
  static StandardScaler fitScaler(Examples rows, String name) {
    StandardScaler scaler = OutcomeRows.fitScaler(rows);
    if (!(scaler.standardDeviation() > 0)) {
      throw new InputException(
          "The target '%s' needs at least two different values, since each of several targets is"
              + " standardized.",
          name);
    }
    return scaler;
  }
}
