package weka.classifiers.functions.csmtl.ensemble.data;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.IntFunction;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.preprocessing.FeatureEncoder;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/** Predicts raw rows of mixed tasks, a block at a time. */
public final class BatchPredictor {
  private static final int BLOCK_ROWS = 256;

  private BatchPredictor() {}

  /** {@code model} returns standardized numbers or probabilities, as one array per score. */
  public static double[] predict(
      Shape shape,
      FeatureEncoder encoder,
      Rows rows,
      int[] tasks,
      IntFunction<StandardScaler> scalers,
      Function<FeatureBlock, double[][]> model) {
    int outputs = shape.getOutputCount();
    double[] result = new double[Math.multiplyExact(rows.size(), outputs)];
    long[] order = new long[rows.size()];
    Arrays.setAll(order, i -> (long) tasks[i] << 32 | i);
    Arrays.sort(order);
    double[][] inputs = null;
    for (int start = 0; start < order.length; start += BLOCK_ROWS) {
      Parallel.stopIfInterrupted();
      int[] indices = new int[Math.min(BLOCK_ROWS, order.length - start)];
      for (int i = 0; i < indices.length; i++) {
        indices[i] = (int) order[start + i];
      }
      if (inputs == null || indices.length < BLOCK_ROWS) {
        inputs = new double[encoder.getWidth()][indices.length];
      }
      encoder.encode(rows.select(indices), shape.getColumnCount(), inputs);
      double[][] predictions = model.apply(createBlock(inputs, indices, tasks));
      for (int i = 0; i < indices.length; i++) {
        writeRow(
            shape, scalers.apply(tasks[indices[i]]), predictions, i, result, indices[i] * outputs);
      }
    }
    return result;
  }

  private static FeatureBlock createBlock(double[][] inputs, int[] indices, int[] tasks) {
    int[] runTasks = new int[indices.length];
    int[] starts = new int[indices.length + 1];
    int runs = 0;
    for (int i = 0; i < indices.length; i++) {
      if (i == 0 || tasks[indices[i]] != runTasks[runs - 1]) {
        runTasks[runs++] = tasks[indices[i]];
      }
      starts[runs] = i + 1;
    }
    return new FeatureBlock(inputs, Arrays.copyOf(runTasks, runs), starts);
  }

  private static void writeRow(
      Shape shape,
      StandardScaler scaler,
      double[][] predictions,
      int row,
      double[] result,
      int offset) {
    if (shape.isNumeric()) {
      result[offset] = scaler.unstandardize(predictions[0][row]);
    } else if (shape.classes() == 2) {
      result[offset + 1] = Math.min(1, predictions[0][row]);
      result[offset] = 1 - result[offset + 1];
    } else if (shape.classes() == 1) {
      result[offset] = 1;
    } else {
      double sum = 0;
      for (int k = 0; k < predictions.length; k++) {
        result[offset + k] = predictions[k][row];
        sum += predictions[k][row];
      }
      for (int k = offset; k < offset + predictions.length; k++) {
        result[k] /= sum;
      }
    }
  }
}
