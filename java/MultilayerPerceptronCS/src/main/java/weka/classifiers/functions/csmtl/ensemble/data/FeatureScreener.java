package weka.classifiers.functions.csmtl.ensemble.data;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Sure independence screening (Fan and Lv, 2008): ranks inputs by a chi-squared test of the
 * correlation of their value or magnitude with the target, pooled over tasks or per task.
 */
public final class FeatureScreener {
  private static final int MIN_SELECTED = 12;
  private static final int MAX_SELECTED = 64;
  private static final int MAX_ROWS = 10_000;

  /** Sets the significance threshold: the expected number of irrelevant inputs that pass it. */
  private static final double EXPECTED_FALSE_POSITIVES = 30;

  private FeatureScreener() {}

  /** Returns the selected inputs' indices in ascending order. */
  public static int[] selectInputs(TrainingSet allRows) {
    TrainingSet data = allRows.subsample(MAX_ROWS);
    double[] evidence = computeEvidence(data, false);
    double[] magnitudeEvidence = computeEvidence(data, true);
    Arrays.setAll(evidence, j -> Math.max(evidence[j], magnitudeEvidence[j] - 1));
    double threshold = SpecialFunctions.log(evidence.length / EXPECTED_FALSE_POSITIVES);
    long significantCount = Arrays.stream(evidence).filter(value -> value > threshold).count();
    return IntStream.range(0, evidence.length)
        .boxed()
        .sorted(Comparator.comparingDouble(j -> -evidence[j]))
        .limit((long) SpecialFunctions.clamp(significantCount, MIN_SELECTED, MAX_SELECTED))
        .mapToInt(j -> j)
        .sorted()
        .toArray();
  }

  /** Returns each input's approximate negative log p-value. */
  private static double[] computeEvidence(TrainingSet data, boolean useMagnitudes) {
    int width = data.getWidth();
    int scoreCount = data.likelihood().getScoreCount();
    float[][] pooled = new float[scoreCount][width];
    double[] pooledSquares = DoubleVectors.createFilled(scoreCount, 1e-9);
    double[] perTaskStatistics = new double[width];
    int testCount = 0;
    float[] sums = new float[width];
    float[] squares = new float[width];
    float[][] products = new float[scoreCount][width];
    float[] absolute = new float[width];
    for (TaskData task : data.tasks()) {
      float[][] residuals = computeResiduals(data.likelihood(), task);
      FloatVectors.clear(products);
      for (int i = 0; i < task.size(); i++) {
        Parallel.stopIfInterrupted();
        float[] feature = task.inputs()[i];
        if (useMagnitudes) {
          for (int j = 0; j < width; j++) {
            absolute[j] = Math.abs(feature[j]);
          }
          feature = absolute;
        }
        for (int j = 0; j < width; j++) {
          sums[j] += feature[j];
          squares[j] += feature[j] * feature[j];
        }
        for (int k = 0; k < scoreCount; k++) {
          FloatVectors.addScaled(feature, residuals[k][i], products[k], 0, width);
        }
      }
      for (int k = 0; k < scoreCount; k++) {
        double[] values = FloatVectors.toDoubles(residuals[k]);
        double square = DoubleVectors.dot(values, values);
        for (int j = 0; square > 1e-9 && j < width; j++) {
          perTaskStatistics[j] += products[k][j] * products[k][j] / square;
        }
        testCount += square > 1e-9 ? 1 : 0;
        pooledSquares[k] += square;
        FloatVectors.addScaled(products[k], 1, pooled[k], 0, width);
      }
    }
    int rows = data.size();
    double[] evidence = new double[width];
    for (int j = 0; j < width; j++) {
      double variance = squares[j] / rows - sums[j] * sums[j] / rows / rows + 0.01;
      double pooledStatistic = 0;
      for (int k = 0; k < scoreCount; k++) {
        pooledStatistic += pooled[k][j] * pooled[k][j] / pooledSquares[k];
      }
      evidence[j] =
          Math.max(
              boundNegativeLogPValue(pooledStatistic / variance, scoreCount),
              boundNegativeLogPValue(perTaskStatistics[j] / variance, testCount));
    }
    return evidence;
  }

  /** Chernoff's bound for a chi-squared statistic. */
  private static double boundNegativeLogPValue(double statistic, int degreesOfFreedom) {
    double ratio = Math.max(1, statistic / Math.max(1, degreesOfFreedom));
    return degreesOfFreedom * (ratio - 1 - SpecialFunctions.log(ratio)) / 2;
  }

  /** For each score, the targets less the task's mean, times the square root of the row weight. */
  private static float[][] computeResiduals(Likelihood likelihood, TaskData task) {
    float[][] residuals = new float[likelihood.getScoreCount()][task.size()];
    for (int k = 0; k < residuals.length; k++) {
      double[] targets = likelihood.encodeTarget(task.targets(), k);
      double mean = DoubleVectors.dot(targets, task.weights()) / task.getTotalWeight();
      for (int i = 0; i < targets.length; i++) {
        residuals[k][i] = (float) (Math.sqrt(task.weights()[i]) * (targets[i] - mean));
      }
    }
    return residuals;
  }
}
