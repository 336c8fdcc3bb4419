package weka.classifiers.functions.csmtl.perceptron;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * Turns a row into network inputs: first an indicator for each task, then each column as a number
 * or as an indicator for each category. An input is (value - centre) * factor, or 0 if missing.
 *
 * @param contexts the number of task indicators
 * @param widths the number of inputs that each column becomes
 * @param targetCentre with {@code targetSpread}, maps the output to a numeric target
 */
record MinMaxScaling(
    int contexts,
    int[] widths,
    double[] centres,
    double[] factors,
    double targetCentre,
    double targetSpread) {

  static int[] computeWidths(Shape shape, boolean indicators) {
    return Arrays.stream(shape.levels()).map(n -> indicators && n > 2 ? n : 1).toArray();
  }

  /** Maps the range of the training rows to [-1, 1], where the settings ask for it. */
  static MinMaxScaling fit(Examples rows, int contexts, PerceptronConfig settings) {
    int[] widths = computeWidths(rows.shape(), settings.nominalToBinary());
    int inputs = contexts + Arrays.stream(widths).sum();
    double centre = 0;
    double spread = 1;
    if (rows.shape().isNumeric() && settings.normalizeClass()) {
      var range = Arrays.stream(rows.targets()).summaryStatistics();
      centre = range.getMax() / 2 + range.getMin() / 2;
      spread = range.getMax() / 2 - range.getMin() / 2;
    }
    MinMaxScaling scaling =
        new MinMaxScaling(
            contexts,
            widths,
            new double[inputs],
            DoubleVectors.createFilled(inputs, 1),
            centre,
            spread);
    if (settings.normalizeAttributes()) {
      scaling.fitRanges(rows);
    }
    return scaling;
  }

  private void fitRanges(Examples rows) {
    double[] low = DoubleVectors.createFilled(getInputCount(), Double.POSITIVE_INFINITY);
    double[] high = DoubleVectors.createFilled(getInputCount(), Double.NEGATIVE_INFINITY);
    int[] starts = getColumnStarts();
    int[] counts = new int[getInputCount()];
    System.arraycopy(rows.countTaskRows(), 0, counts, 0, contexts);
    double[] row = new double[widths.length];
    for (int i = 0; i < rows.size(); i++) {
      Parallel.stopIfInterrupted();
      rows.rows().read(i, row);
      for (int column = 0; column < row.length; column++) {
        double value = row[column];
        int offset = starts[column];
        if (widths[column] == 1) {
          // NaN fails both comparisons.
          low[offset] = value < low[offset] ? value : low[offset];
          high[offset] = value > high[offset] ? value : high[offset];
        } else if (!Double.isNaN(value)) {
          counts[offset + (int) value]++;
        }
      }
    }
    setIndicatorRanges(counts, 0, contexts, low, high);
    for (int column = 0; column < widths.length; column++) {
      setIndicatorRanges(counts, starts[column], starts[column] + widths[column], low, high);
    }
    for (int j = 0; j < low.length; j++) {
      boolean seen = low[j] <= high[j];
      double spread = high[j] / 2 - low[j] / 2;
      centres[j] = seen ? high[j] / 2 + low[j] / 2 : 0;
      factors[j] = spread >= Double.MIN_NORMAL ? 1 / spread : seen ? 1 : 0;
    }
  }

  /** The range of each indicator in a group, from how often each is on. */
  private static void setIndicatorRanges(
      int[] counts, int from, int to, double[] low, double[] high) {
    int total = 0;
    for (int j = from; j < to; j++) {
      total += counts[j];
    }
    for (int j = from; total > 0 && j < to; j++) {
      low[j] = counts[j] < total ? 0 : 1;
      high[j] = counts[j] > 0 ? 1 : 0;
    }
  }

  int getInputCount() {
    return centres.length;
  }

  /** Each column's first input. */
  int[] getColumnStarts() {
    int[] starts = new int[widths.length];
    for (int column = 0; column < starts.length; column++) {
      starts[column] = column == 0 ? contexts : starts[column - 1] + widths[column - 1];
    }
    return starts;
  }

  /** The class index, or the output that a numeric target calls for. */
  double scaleTarget(double value) {
    return targetSpread == 0 ? 0 : (value - targetCentre) / targetSpread;
  }
}
