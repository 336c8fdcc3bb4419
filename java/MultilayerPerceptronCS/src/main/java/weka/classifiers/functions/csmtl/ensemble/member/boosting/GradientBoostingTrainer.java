package weka.classifiers.functions.csmtl.ensemble.member.boosting;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_EARLY_STOPPING_TREES;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_INTERCEPT_RIDGE;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_LEAF_RIDGE;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_LEARNING_RATE;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_MAX_DEPTH;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_MAX_SPLIT_ROWS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_ROWS_PER_LEAF;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_ROW_FRACTION;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_SLOPE_RIDGE;

import java.util.Arrays;
import java.util.SplittableRandom;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Stochastic gradient boosting (Friedman, 2002) of oblivious trees with Newton leaf values, as in
 * CatBoost (Prokhorenkova et al., 2018). Task t's score is bₜ g(x) + aₜ: the trees g are shared,
 * and the intercepts aₜ and, for numbers, the slopes bₜ are refitted after each tree. With several
 * scores, splits follow a random projection of the gradients (Iosipoi and Vakhrushev, 2022).
 */
final class GradientBoostingTrainer {

  /** The log loss has a smaller Hessian than the squared error, so its leaf penalty is smaller. */
  private static final double CLASS_RIDGE_FACTOR = 0.3;

  private final EnsembleConfig config;
  private final Likelihood likelihood;
  private final BinnedInputs binned;
  private final TaskData pooled;
  private final int[] rowTasks;
  private final int[] trainingRows;
  private final SplittableRandom random;
  private final int depth;
  private final int scoreCount;
  private final double leafRidge;
  private final SplitFinder splitFinder;

  /** For each score, g on all rows. */
  private final double[][] scores;

  private final double[][] intercepts;
  private final double[] slopes;
  private final double[][] gradients;
  private final double[][] hessians;

  /** The trees, and their scores on all rows. */
  record Result(ObliviousTrees trees, double[][] scores) {}

  GradientBoostingTrainer(TrainingSet data, BinnedInputs binned, int[] trainingRows, long seed) {
    config = data.config();
    likelihood = data.likelihood();
    this.binned = binned;
    this.trainingRows = trainingRows;
    pooled = data.poolTasks();
    rowTasks = data.getRowTasks();
    random = new SplittableRandom(seed);
    scoreCount = likelihood.getScoreCount();
    depth =
        (int)
            SpecialFunctions.clamp(
                SpecialFunctions.log(data.size() / config.get(BOOSTING_ROWS_PER_LEAF))
                    / SpecialFunctions.log(2),
                2,
                config.get(BOOSTING_MAX_DEPTH));

    int size = pooled.size();
    scores = new double[scoreCount][size];
    intercepts = new double[scoreCount][data.tasks().length];
    slopes = DoubleVectors.createFilled(data.tasks().length, 1);
    gradients = new double[scoreCount][size];
    hessians = new double[scoreCount][size];

    leafRidge = config.get(BOOSTING_LEAF_RIDGE) * (likelihood.isNumeric() ? 1 : CLASS_RIDGE_FACTOR);
    splitFinder = new SplitFinder(binned, config, depth, leafRidge, random);
  }

  /** Stops early on the rows that do not train, if {@code validate} is true. */
  Result train(int maxTrees, boolean validate) {
    TaskData training = pooled.select(trainingRows);
    double[] baseScores = likelihood.fitConstantScores(training.targets(), training.weights());
    for (int k = 0; k < scoreCount; k++) {
      Arrays.fill(scores[k], baseScores[k]);
    }
    double[] validationWeights = pooled.weights().clone();
    Arrays.stream(trainingRows).forEach(i -> validationWeights[i] = 0);
    int[] inputs = new int[maxTrees * depth];
    float[] thresholds = new float[inputs.length];
    float[] values = new float[(maxTrees << depth) * scoreCount];
    double bestLoss = Double.POSITIVE_INFINITY;
    int bestCount = 0;
    int count = 0;
    updateTaskEffects();
    for (; count < maxTrees && splitFinder.hasInputs(); count++) {
      Parallel.stopIfInterrupted();
      double[][] predictions = updateTaskEffects();
      if (validate && count % 5 == 0) {
        double loss =
            likelihood.computeLoss(
                likelihood.computeOutcomes(predictions, pooled.targets()), validationWeights);
        bestCount = loss < bestLoss * 0.999 ? count : bestCount;
        bestLoss = loss < bestLoss * 0.999 ? loss : bestLoss;
        if (count - bestCount >= config.getInt(BOOSTING_EARLY_STOPPING_TREES)) {
          break;
        }
      }
      startTree();
      for (int level = 0; level < depth; level++) {
        SplitFinder.Split split = splitFinder.addLevel(level);
        inputs[count * depth + level] = split.input();
        thresholds[count * depth + level] = binned.thresholds()[split.input()][split.bin()];
      }
      fitLeaves(values, (count << depth) * scoreCount);
    }
    return new Result(
        new ObliviousTrees(
            depth,
            Arrays.copyOf(inputs, count * depth),
            Arrays.copyOf(thresholds, count * depth),
            Arrays.copyOf(values, (count << depth) * scoreCount),
            baseScores),
        scores);
  }

  /**
   * Computes the derivatives, takes a Newton step on each task's effects, and returns the
   * predictions.
   */
  private double[][] updateTaskEffects() {

    double[] targets = pooled.targets();
    double[] weights = pooled.weights();
    double[][] predictions = new double[scoreCount][targets.length];
    for (int k = 0; k < scoreCount; k++) {
      for (int i = 0; i < targets.length; i++) {
        predictions[k][i] = slopes[rowTasks[i]] * scores[k][i] + intercepts[k][rowTasks[i]];
      }
    }
    likelihood.applyLink(predictions);
    boolean numeric = likelihood.isNumeric();
    int taskCount = slopes.length;
    for (int k = 0; k < scoreCount; k++) {
      // For each task: the gradient and Hessian of its intercept, then the terms of its slope.
      double[] sums = new double[5 * taskCount];
      for (int i : trainingRows) {
        double p = predictions[k][i];
        double gradient = weights[i] * (likelihood.encodeTarget(targets[i], k) - p);
        double hessian = numeric ? weights[i] : weights[i] * p * (1 - p);
        int offset = 5 * rowTasks[i];
        sums[offset] += gradient;
        sums[offset + 1] += hessian;
        if (numeric) {
          sums[offset + 2] += gradient * scores[k][i];
          sums[offset + 3] += hessian * scores[k][i];
          sums[offset + 4] += hessian * scores[k][i] * scores[k][i];
        }
        double slope = slopes[rowTasks[i]];
        gradients[k][i] = slope * gradient;
        hessians[k][i] = slope * slope * hessian;
      }
      double interceptRidge = config.get(BOOSTING_INTERCEPT_RIDGE) * (numeric ? 1 : 5);
      double slopeRidge = numeric ? config.get(BOOSTING_SLOPE_RIDGE) : 1;
      for (int t = 0; t < taskCount; t++) {
        double interceptGradient = sums[5 * t] - interceptRidge * intercepts[k][t];
        double slopeGradient = sums[5 * t + 2] - slopeRidge * (slopes[t] - 1);
        double interceptHessian = sums[5 * t + 1] + interceptRidge;
        double crossHessian = sums[5 * t + 3];
        double slopeHessian = sums[5 * t + 4] + slopeRidge;
        double damping =
            (numeric ? 1 : 0.5) / (interceptHessian * slopeHessian - crossHessian * crossHessian);
        intercepts[k][t] +=
            damping * (slopeHessian * interceptGradient - crossHessian * slopeGradient);
        slopes[t] +=
            damping * (interceptHessian * slopeGradient - crossHessian * interceptGradient);
      }
    }
    return predictions;
  }

  /** Draws the rows that choose the splits, and projects their gradients. */
  private void startTree() {
    double fraction =
        Math.min(
            config.get(BOOSTING_ROW_FRACTION),
            config.get(BOOSTING_MAX_SPLIT_ROWS) / trainingRows.length);
    double[] signs = new double[scoreCount];
    Arrays.setAll(signs, k -> random.nextBoolean() ? 1 : -1);
    int[] rows = new int[trainingRows.length];
    int sampleSize = 0;
    for (int i : trainingRows) {
      rows[sampleSize] = i;
      sampleSize += random.nextDouble() < fraction ? 1 : 0;
    }
    double[] sampleGradients = new double[sampleSize];
    double[] sampleHessians = new double[sampleSize];
    for (int k = 0; k < scoreCount; k++) {
      for (int s = 0; s < sampleSize; s++) {
        sampleGradients[s] += signs[k] * gradients[k][rows[s]];
        sampleHessians[s] += hessians[k][rows[s]];
      }
    }
    splitFinder.startTree(Arrays.copyOf(rows, sampleSize), sampleGradients, sampleHessians);
  }

  private void fitLeaves(float[] values, int offset) {
    int[] leaves = splitFinder.leaves;
    int[] counts = new int[1 << depth];
    for (int i : trainingRows) {
      counts[leaves[i]]++;
    }

    double rate = config.get(BOOSTING_LEARNING_RATE) * (scoreCount > 1 ? 2 : 1);
    for (int k = 0; k < scoreCount; k++) {
      double[] sums = new double[2 * counts.length];
      for (int i : trainingRows) {
        sums[2 * leaves[i]] += gradients[k][i];
        sums[2 * leaves[i] + 1] += hessians[k][i];
      }
      for (int leaf = 0; leaf < counts.length; leaf++) {
        values[offset + leaf * scoreCount + k] =
            counts[leaf] < Limits.MIN_AVERAGED_ROWS
                ? 0
                : (float) (rate * sums[2 * leaf] / (sums[2 * leaf + 1] + leafRidge));
      }
      for (int i = 0; i < leaves.length; i++) {
        scores[k][i] += values[offset + leaves[i] * scoreCount + k];
      }
    }
  }
}
