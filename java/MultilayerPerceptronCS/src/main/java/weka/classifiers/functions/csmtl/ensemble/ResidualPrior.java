package weka.classifiers.functions.csmtl.ensemble;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.FloatVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;
import weka.classifiers.functions.csmtl.math.StudentT;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * A scaled inverse chi-squared prior on a task's squared prediction error, estimated from the
 * training tasks' out-of-fold errors. With the task's own, it gives a Student t predictive
 * distribution (Gelman et al., 2013, section 3.3). Variances are in standardized units.
 *
 * @param variance the typical out-of-fold mean squared error of a task
 * @param degreesOfFreedom the strength of the prior, which falls as the tasks' errors differ
 * @param betweenVariance what an unseen task adds: the mean squared difference between a task's
 *     predictions and the unseen task's
 */
record ResidualPrior(double variance, double degreesOfFreedom, double betweenVariance) {
  /** The error that n rows leave in a task's own parameters is about this times variance / n. */
  private static final double TASK_PARAMETER_COUNT = 4;

  private static final int MAX_COMPARED_TASKS = 24;
  private static final int COMPARED_ROWS = 240;
  private static final double UNSEEN_DEGREES_OF_FREEDOM = 6;

  /** The predictive distribution is {@code scale} times a Student t variable. */
  record Predictive(double scale, double degreesOfFreedom) {
    double getStandardDeviation() {
      return scale * Math.sqrt(degreesOfFreedom / (degreesOfFreedom - 2));
    }

    /** The half-width of the central interval with the given coverage. */
    double getHalfWidth(double coverage) {
      return scale * StudentT.computeCriticalValue(coverage, degreesOfFreedom);
    }
  }

  static ResidualPrior estimate(EnsembleModel model, TaskModel[] tasks, TrainingSet data) {
    List<TaskModel> fitted = Arrays.stream(tasks).filter(task -> task.rowCount() > 1).toList();
    if (fitted.size() < 2) {
      return new ResidualPrior(
          fitted.isEmpty() ? 1 : fitted.get(0).loss() / fitted.get(0).rowCount(), 0, 1);
    }
    double[] logErrors =
        fitted.stream()
            .mapToDouble(task -> SpecialFunctions.log(task.loss() / task.rowCount() + 1e-12))
            .toArray();
    StandardScaler moments =
        StandardScaler.fit(
            logErrors,
            fitted.stream().mapToDouble(task -> Math.min(task.rowCount(), 30)).toArray());
    // The logarithm of a chi-squared variable has a variance of about 2 / degrees of freedom.
    double logVariance =
        moments.standardDeviation() * moments.standardDeviation() + 1.0 / fitted.size();
    return new ResidualPrior(
        SpecialFunctions.exp(moments.mean()),
        SpecialFunctions.clamp(1 / logVariance, 0.2, 8),
        estimateBetweenVariance(model, tasks, data));
  }

  private static double estimateBetweenVariance(
      EnsembleModel model, TaskModel[] tasks, TrainingSet data) {
    int[] sampled =
        IntStream.range(0, tasks.length)
            .filter(t -> data.tasks()[t].size() > 0)
            .limit(MAX_COMPARED_TASKS)
            .toArray();
    double sum = 0;
    for (int task : sampled) {
      TaskData rows = data.tasks()[task].selectFirst(COMPARED_ROWS / sampled.length);
      double[][] inputs = FloatVectors.toColumns(rows.inputs());
      double[] own = model.predictBlock(inputs, rows.size(), task)[0];
      double[] average = model.predictBlock(inputs, rows.size(), Predictor.UNSEEN_TASK)[0];
      for (int i = 0; i < own.length; i++) {
        double difference =
            SpecialFunctions.clamp(
                data.scaler().standardize(tasks[task].scaler().unstandardize(own[i])) - average[i],
                -1e6,
                1e6);
        sum += difference * difference / own.length;
      }
    }
    // The unseen task's predictions were fitted on these tasks, which understates the differences.
    return sum / sampled.length * (sampled.length + 1) / Math.max(1, sampled.length - 1.5);
  }

  Predictive getPredictive(TaskModel task) {
    double rows = task.rowCount();
    double priorVariance =
        variance + 1 / (1 / betweenVariance + rows / (TASK_PARAMETER_COUNT * variance + 1e-300));
    if (rows == 0) {
      double squaredScale = priorVariance * (1 - 2 / UNSEEN_DEGREES_OF_FREEDOM);
      return new Predictive(Math.sqrt(squaredScale), UNSEEN_DEGREES_OF_FREEDOM);
    }
    // With fewer than three rows the prior supplies the missing degrees of freedom.
    double priorRows = Math.max(degreesOfFreedom, 3 - rows);
    return new Predictive(
        Math.sqrt((priorRows * priorVariance + task.loss()) / (priorRows + rows)),
        Math.min(priorRows + rows, 200));
  }

  ModelNode toModelNode() {
    return new ModelNode("residual_prior", 1)
        .put("variance", variance)
        .put("degrees_of_freedom", degreesOfFreedom)
        .put("between_variance", betweenVariance);
  }

  static ResidualPrior read(ModelNode node) {
    node.requireType("residual_prior", 1);
    return new ResidualPrior(
        node.getDouble("variance"),
        node.getDouble("degrees_of_freedom"),
        node.getDouble("between_variance"));
  }
}
