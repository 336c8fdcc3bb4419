package weka.classifiers.functions.csmtl.ensemble;

import weka.classifiers.functions.csmtl.ensemble.importance.SensitivityEstimator;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * Attributes a task's held-out performance to the columns. The importances sum to the fraction of a
 * constant prediction's out-of-fold loss that the model removes, and are proportional to the
 * columns' effects on the prediction. No target is compared with a prediction that was fitted to
 * it, so memorizing a row makes no column important.
 */
record ImportanceEstimator(EnsembleModel model, SharedParameters shared, TaskModel[] tasks) {
  /** The number of rows to predict for the primary task. */
  static final int PRIMARY_BUDGET = 2000;

  private static final int MIN_BUDGET = 100;

  /** A task with fewer rows fills the difference with the other tasks' performance. */
  private static final double MIN_ROWS = 30;

  /** The secondary tasks together cost about as much as the primary. */
  static int getBudget(int task, int taskCount) {
    return task == 0 ? PRIMARY_BUDGET : Math.max(MIN_BUDGET, PRIMARY_BUDGET / (taskCount - 1));
  }

  double[] estimate(int task, float[][] rows, int budget) {
    double[] effects =
        SensitivityEstimator.estimate(
            inputs -> model.predictBlock(inputs, inputs[0].length, task),
            rows,
            shared.encoder().columns(),
            model.shape().getColumnCount(),
            budget);
    double total = DoubleVectors.sum(effects);
    return total > 0 ? DoubleVectors.copyScaled(effects, estimateReduction(task) / total) : effects;
  }

  private double estimateReduction(int task) {
    double otherSum = 0;
    double otherRows = 0;
    for (int t = 0; t < tasks.length; t++) {
      if (t != task) {
        otherSum += tasks[t].rowCount() * getReduction(tasks[t]);
        otherRows += tasks[t].rowCount();
      }
    }
    double rowCount = tasks[task].rowCount();
    double priorRows = Math.min(Math.max(0, MIN_ROWS - rowCount), otherRows);
    double priorSum = otherRows > 0 ? priorRows * otherSum / otherRows : 0;
    return Math.max(0, (rowCount * getReduction(tasks[task]) + priorSum) / (rowCount + priorRows));
  }

  /** The relative reduction in out-of-fold squared error or log loss, at least -1. */
  private double getReduction(TaskModel task) {
    if (task.rowCount() == 0) {
      return 0;
    }
    double gain = task.getCorrectedGain();
    double ratio =
        shared.likelihood().isNumeric()
            ? Math.exp(-2 * gain / task.rowCount())
            : task.loss() / Math.max(1e-12, task.loss() + gain);
    return Math.max(-1, Math.min(1, 1 - ratio));
  }
}
