package weka.classifiers.functions.csmtl.model;

import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.ensemble.EnsembleModel;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;

/** Predicts encoded rows, with or without intervals, in parallel blocks. */
record BatchPredictor(Predictor predictor, int inputCount, int taskCount) {
  /** A prediction is split between threads in jobs of about this many values. */
  private static final int VALUES_PER_JOB = 50_000;

  private static final int MIN_ROWS_PER_JOB = 256;

  /** The number of values that {@link EnsembleModel#predictIntervals} gives for a row. */
  static final int INTERVAL_WIDTH = 4;

  double[] predictTasks(Rows rows, int[] tasks, PredictionOptions options) {
    if (options.coverage() == 0) {
      int width = predictor.shape().getOutputCount();
      return mapRows(rows, tasks, width, options.threads(), this::predictRows);
    }
    if (!(predictor instanceof EnsembleModel ensemble)) {
      throw new InputException(
          "Only the tuning-free learner gives prediction intervals, and this is the paper's"
              + " perceptron.");
    }
    return mapRows(
        rows,
        tasks,
        INTERVAL_WIDTH,
        options.threads(),
        (block, blockTasks) -> ensemble.predictIntervals(block, blockTasks, options.coverage()));
  }

  private double[] predictRows(Rows rows, int[] tasks) {
    return predictor instanceof Perceptron perceptron && perceptron.getContextCount() > 0
        ? TaskAveraging.predict(predictor, rows, tasks)
        : predictor.predict(rows, tasks);
  }

  /** Applies {@code function}, which gives {@code width} values a row, to blocks in parallel. */
  private double[] mapRows(
      Rows rows, int[] tasks, int width, int threads, BiFunction<Rows, int[], double[]> function) {
    // Each job groups its rows by task, so it needs enough of each.
    int minRows = Math.max(MIN_ROWS_PER_JOB, 8 * taskCount);
    int jobRows = Math.max(minRows, VALUES_PER_JOB / (inputCount + width));
    if (tasks.length <= jobRows || threads == 1) {
      return function.apply(rows, tasks);
    }
    double[] all = new double[Math.multiplyExact(tasks.length, width)];
    Parallel.map(
        (tasks.length - 1) / jobRows + 1,
        threads,
        job -> {
          int from = job * jobRows;
          int to = Math.min(tasks.length, from + jobRows);
          Rows block = rows.select(IntStream.range(from, to).toArray());
          double[] values = function.apply(block, Arrays.copyOfRange(tasks, from, to));
          System.arraycopy(values, 0, all, from * width, values.length);
          return job;
        });
    return all;
  }
}
