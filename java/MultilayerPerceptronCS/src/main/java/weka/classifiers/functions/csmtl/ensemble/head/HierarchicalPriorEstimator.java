package weka.classifiers.functions.csmtl.ensemble.head;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.EVIDENCE_ITERATIONS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.VARIANCE_SHRINKAGE_TASKS;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.math.Cholesky;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.Gaussian;

/**
 * Empirical Bayes for a hierarchical linear model (a random-slopes mixed model): task t has the
 * weights wₜ = μ + dₜ, with μ ~ N(0, diag(sharedVariances)) and dₜ ~ N(0, diag(taskVariances)).
 * Both variances are estimated per weight by MacKay's evidence updates (MacKay, 1992).
 */
final class HierarchicalPriorEstimator {
  private final double varianceShrinkage;
  private final BayesianRegression[] tasks;
  private final int width;
  private final double unitVariance;
  private double[] sharedVariances;
  private double[] taskVariances;
  private double[] mean;
  private double noiseVariance = 0.5;

  // Each task's Gaussian message about μ, and their product with its prior, in natural parameters.
  private final double[][][] messagePrecisions;
  private final double[][] messageShifts;
  private double[][] precision;
  private double[] shift;
  private final double[][] heads;
  private final double[] headSum;
  private final double[][] headSquares;

  HierarchicalPriorEstimator(
      BayesianRegression[] tasks, int width, double unitVariance, EnsembleConfig config) {
    int iterationCount = config.getInt(EVIDENCE_ITERATIONS);
    varianceShrinkage = config.get(VARIANCE_SHRINKAGE_TASKS);
    this.tasks = tasks;
    this.width = width;
    this.unitVariance = unitVariance;
    sharedVariances = DoubleVectors.createFilled(width, unitVariance);
    taskVariances = DoubleVectors.createFilled(width, 0.3 * unitVariance);
    sharedVariances[width - 1] = 4;
    taskVariances[width - 1] = 0.5;
    mean = new double[width];
    messagePrecisions = new double[tasks.length][][];
    messageShifts = new double[tasks.length][];
    heads = new double[tasks.length][];
    for (int iteration = 1; iteration <= iterationCount; iteration++) {
      collectMessages(iteration <= 2 || iteration % 4 == 0);
      Cholesky factored = new Cholesky(DoubleVectors.copyMatrix(precision));
      mean = factored.solve(shift);
      for (int t = 0; t < tasks.length; t++) {
        double[] expected = DoubleVectors.multiply(messagePrecisions[t], mean);
        double[] taskShift = messageShifts[t];
        heads[t] = new double[width];
        Arrays.setAll(heads[t], j -> mean[j] + taskVariances[j] * (taskShift[j] - expected[j]));
      }
      if (iteration < iterationCount) {
        updateVariances(factored.invert());
      }
    }
    headSum = new double[width];
    headSquares = new double[width][width];
    for (double[] head : heads) {
      DoubleVectors.addScaled(head, 1, headSum);
      DoubleVectors.addOuterProduct(head, head, 1, headSquares);
    }
  }

  /** Skips the EP site update for overdetermined tasks unless {@code updateAllSites} is true. */
  private void collectMessages(boolean updateAllSites) {
    Gaussian prior = Gaussian.fromVariances(mean, taskVariances);
    precision = Gaussian.fromVariances(mean, sharedVariances).precision();
    shift = new double[width];
    double error = 0;
    double residualDegreesOfFreedom = 0;
    for (int t = 0; t < tasks.length; t++) {
      if (updateAllSites || !tasks[t].canSkipSiteUpdate()) {
        tasks[t].iterate(prior, noiseVariance);
      } else {
        tasks[t].solve(prior);
      }
      error += tasks[t].squaredError;
      residualDegreesOfFreedom += tasks[t].residualDegreesOfFreedom;
      double[][] message = tasks[t].precision.invert();
      for (int j = 0; j < width; j++) {
        double[] row = message[j];
        double factor = -1 / taskVariances[j];
        for (int k = 0; k < width; k++) {
          row[k] *= factor / taskVariances[k];
        }
        row[j] -= factor;
        DoubleVectors.addScaled(row, 1, precision[j]);
      }
      messagePrecisions[t] = message;
      messageShifts[t] = DoubleVectors.multiply(message, mean);
      for (int j = 0; j < width; j++) {
        messageShifts[t][j] += (tasks[t].mean[j] - mean[j]) / taskVariances[j];
      }
      DoubleVectors.addScaled(messageShifts[t], 1, shift);
    }
    noiseVariance = (error + noiseVariance) / (Math.max(0, residualDegreesOfFreedom) + 1) + 1e-7;
  }

  private void updateVariances(double[][] meanCovariance) {
    double[] squares = new double[width];
    double[] effectiveCounts = new double[width];
    for (int t = 0; t < tasks.length; t++) {
      for (int j = 0; j < width; j++) {
        double message = messagePrecisions[t][j][j];
        squares[j] += (heads[t][j] - mean[j]) * (heads[t][j] - mean[j]);
        effectiveCounts[j] += taskVariances[j] * message * (1 - message / precision[j][j]);
      }
    }
    taskVariances = shrinkVariances(squares, effectiveCounts);
    Arrays.setAll(squares, j -> mean[j] * mean[j]);
    Arrays.setAll(effectiveCounts, j -> 1 - meanCovariance[j][j] / sharedVariances[j]);
    sharedVariances = shrinkVariances(squares, effectiveCounts);
    sharedVariances[width - 1] = 4;
  }

  /** Returns squares / effectiveCounts for each weight, shrunk towards the mean over weights. */
  private double[] shrinkVariances(double[] squares, double[] effectiveCounts) {
    int bias = width - 1;
    double average =
        (Arrays.stream(squares, 0, bias).sum() + 0.02 * unitVariance)
            / (Math.max(0, Arrays.stream(effectiveCounts, 0, bias).sum()) + 0.5);
    double[] shrunk = new double[width];
    for (int j = 0; j < width; j++) {
      double priorVariance = j == bias ? 0.1 : average;
      shrunk[j] =
          Math.min(
              1e4,
              (squares[j] + varianceShrinkage * priorVariance)
                  / (Math.max(0, effectiveCounts[j]) + varianceShrinkage));
    }
    return shrunk;
  }

  /** Returns the hyperparameters for a new task, estimated from all tasks. */
  HeadHyperparameters getHyperparameters() {
    return createHyperparameters(
        DoubleVectors.copyMatrix(precision), shift, new double[width], tasks.length);
  }

  /** Returns the leave-one-task-out hyperparameters; the variances are not estimated again. */
  HeadHyperparameters getHyperparametersWithout(int task) {
    double[][] remainingPrecision = DoubleVectors.copyMatrix(precision);
    for (int j = 0; j < width; j++) {
      DoubleVectors.addScaled(messagePrecisions[task][j], -1, remainingPrecision[j]);
    }
    double[] remainingShift = shift.clone();
    DoubleVectors.addScaled(messageShifts[task], -1, remainingShift);
    return createHyperparameters(remainingPrecision, remainingShift, heads[task], tasks.length - 1);
  }

  private HeadHyperparameters createHyperparameters(
      double[][] meanPrecision, double[] meanShift, double[] leftOut, int count) {
    Cholesky factored = new Cholesky(meanPrecision);
    double[] sharedMean = factored.solve(meanShift);
    double[] sum = headSum.clone();
    DoubleVectors.addScaled(leftOut, -1, sum);
    double normalizer = 1.0 / Math.max(1, count - 1);
    double[][] taskCovariance = new double[width][];
    Arrays.setAll(taskCovariance, j -> DoubleVectors.copyScaled(headSquares[j], normalizer));
    DoubleVectors.addOuterProduct(leftOut, leftOut, -normalizer, taskCovariance);
    DoubleVectors.addOuterProduct(sum, sum, -normalizer / Math.max(1, count), taskCovariance);
    return new HeadHyperparameters(
        sharedMean, factored.invert(), taskVariances, taskCovariance, unitVariance, noiseVariance);
  }
}
