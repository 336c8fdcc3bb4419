package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.evaluation.statistics.Correlation;
import weka.classifiers.functions.csmtl.evaluation.statistics.Relatedness;
import weka.classifiers.functions.csmtl.math.IntArrays;

/**
 * Measures how each task relates to the primary, by correlating each one's predictions with the
 * other's targets. Shared parameters memorize their rows, so a model is only tested on primary rows
 * that did not train them.
 */
final class RelatednessProbe {
  private static final int MAX_ROWS = 500;

  private final EvaluationData data;
  private final int primaryCount;
  private final BitSet sampledPrimaryRows = new BitSet();

  /**
   * What one model shows.
   *
   * @param predictions for one secondary task after another, its predictions for {@code rows}
   * @param correlations for each secondary task, that of the primary's predictions with its
   *     targets; or empty
   */
  record Measurement(int[] rows, double[] predictions, double[] correlations) {}

  RelatednessProbe(EvaluationData data, int[] primaryRows) {
    this.data = data;
    primaryCount = primaryRows.length;
    Arrays.stream(subsampleRows(primaryRows)).forEach(sampledPrimaryRows::set);
  }

  private static int[] subsampleRows(int[] rows) {
    return IntArrays.sampleEvenly(rows, MAX_ROWS);
  }

  int[] filterSampledRows(int[] primaryRows) {
    return Arrays.stream(primaryRows).filter(sampledPrimaryRows::get).toArray();
  }

  /** Returns the predictions and the correlations of a {@link Measurement}. */
  List<double[]> measureModel(Predictor model, int[] rows, boolean addsCorrelations, int threads) {
    int[][] taskRows = data.groupTrainingRows();
    Examples primary = data.examples().select(rows);
    List<double[]> predictions =
        Parallel.map(taskRows.length - 1, threads, i -> predictAsTask(model, primary, i + 1));
    List<Double> correlations =
        Parallel.map(
            addsCorrelations ? taskRows.length - 1 : 0,
            threads,
            i -> {
              Examples sample = data.examples().select(subsampleRows(taskRows[i + 1]));
              return Correlation.correlatePredictions(predictAsTask(model, sample, 0), sample)
                  .coefficient();
            });
    return List.of(
        predictions.stream().flatMapToDouble(Arrays::stream).toArray(),
        correlations.stream().mapToDouble(Double::doubleValue).toArray());
  }

  private static double[] predictAsTask(Predictor model, Examples rows, int task) {
    int[] tasks = new int[rows.size()];
    Arrays.fill(tasks, task);
    return model.predict(rows.rows(), tasks);
  }

  /** Returns each task's relatedness. The first measurement, if any, has the correlations. */
  List<Relatedness> estimateRelatedness(List<Measurement> measurements) {
    int[][] taskRows = data.groupTrainingRows();
    if (measurements.isEmpty()) {
      return Collections.nCopies(taskRows.length, Relatedness.UNKNOWN);
    }
    Examples primary =
        data.examples()
            .select(measurements.stream().flatMapToInt(one -> Arrays.stream(one.rows())).toArray());
    List<Relatedness> relatedness = new ArrayList<>(List.of(new Relatedness(1, 1, 1)));
    for (int task = 1; task < taskRows.length; task++) {
      Correlation fromPrimary =
          new Correlation(
              measurements.get(0).correlations()[task - 1],
              data.findSubjects(subsampleRows(taskRows[task])).cardinality());
      Correlation toPrimary =
          Correlation.correlatePredictions(collectPredictions(measurements, task), primary);
      relatedness.add(
          Relatedness.selectWeaker(
              Relatedness.fromCorrelation(toPrimary, taskRows[task].length),
              Relatedness.fromCorrelation(fromPrimary, primaryCount)));
    }
    return relatedness;
  }

  private double[] collectPredictions(List<Measurement> measurements, int task) {
    return measurements.stream()
        .flatMapToDouble(
            one -> {
              int length = one.rows().length * data.examples().shape().getOutputCount();
              return Arrays.stream(one.predictions(), (task - 1) * length, task * length);
            })
        .toArray();
  }
}
