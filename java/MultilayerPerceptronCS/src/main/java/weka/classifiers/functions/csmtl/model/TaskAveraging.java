package weka.classifiers.functions.csmtl.model;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.core.Rows;

/**
 * Predicts an unknown task as the mean prediction over the known tasks. A perceptron needs this,
 * since it was never trained on a row with no task indicator set.
 */
final class TaskAveraging {
  private TaskAveraging() {}

  static double[] predict(Predictor predictor, Rows rows, int[] rowTasks) {
    double[] predictions = predictor.predict(rows, rowTasks);
    if (!hasUnknownTask(rowTasks)) {
      return predictions;
    }
    int[] unknown = IntStream.range(0, rowTasks.length).filter(row -> rowTasks[row] < 0).toArray();
    int outputCount = predictor.shape().getOutputCount();
    int taskCount = predictor.shape().tasks();
    double[] means = new double[unknown.length * outputCount];
    int[] tasks = new int[unknown.length];
    for (int task = 0; task < taskCount; task++) {
      Arrays.fill(tasks, task);
      double[] taskPredictions = predictor.predict(rows.select(unknown), tasks);
      Arrays.setAll(means, i -> means[i] + taskPredictions[i] / taskCount);
    }
    for (int i = 0; i < unknown.length; i++) {
      System.arraycopy(means, i * outputCount, predictions, unknown[i] * outputCount, outputCount);
    }
    return predictions;
  }

  private static boolean hasUnknownTask(int[] rowTasks) {
    for (int task : rowTasks) {
      if (task == Predictor.UNSEEN_TASK) {
        return true;
      }
    }
    return false;
  }
}
