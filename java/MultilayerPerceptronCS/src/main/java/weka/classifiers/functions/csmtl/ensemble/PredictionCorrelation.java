package weka.classifiers.functions.csmtl.ensemble;

import java.util.Arrays;
import java.util.Random;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * The relatedness of two tasks that a model can give without any row: the correlation of their
 * predictions on standard normal inputs, times the other task's skill.
 */
final class PredictionCorrelation {
  private static final int PROBE_COUNT = 256;

  private final EnsembleModel model;
  private final double[][] probes;

  PredictionCorrelation(EnsembleModel model, int inputCount) {
    this.model = model;
    Random random = new Random(0);
    probes = new double[inputCount][PROBE_COUNT];
    for (int i = 0; i < PROBE_COUNT; i++) {
      for (double[] input : probes) {
        input[i] = (float) random.nextGaussian();
      }
    }
  }

  /** Returns each task's relatedness to {@code task}, in [-1, 1]. */
  double[] compute(int task, TaskModel[] tasks) {
    double[] own = predictNormalized(task);
    double[] values = new double[tasks.length];
    Arrays.setAll(
        values,
        t ->
            t == task
                ? 1
                : SpecialFunctions.clamp(
                    tasks[t].getSkill() * DoubleVectors.dot(own, predictNormalized(t)), -1, 1));
    return values;
  }

  /** Returns a task's predictions, centred and scaled to unit norm, or zeros if constant. */
  private double[] predictNormalized(int task) {
    Parallel.stopIfInterrupted();
    double[][] predictions = model.predictBlock(probes, PROBE_COUNT, task);
    for (double[] score : predictions) {
      DoubleVectors.addScaled(
          DoubleVectors.createFilled(PROBE_COUNT, 1),
          -DoubleVectors.sum(score) / PROBE_COUNT,
          score);
    }
    double[] flat = Arrays.stream(predictions).flatMapToDouble(Arrays::stream).toArray();
    return DoubleVectors.copyScaled(flat, 1 / Math.sqrt(DoubleVectors.dot(flat, flat) + 1e-9));
  }
}
