package weka.classifiers.functions.csmtl.perceptron;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.core.Rows;

/**
 * Applies a {@link MinMaxScaling} in two steps, so that rows can be stored scaled but without their
 * indicators.
 */
final class InputEncoder {
  /** Keeps the sums finite for values far outside the training range. */
  private static final double MAX_MAGNITUDE = 1e150;

  private final int contexts;
  private final int[] widths;
  private final double[] centres;
  private final double[] factors;

  /** Each column's first input. */
  private final int[] starts;

  /** Each indicator's scaled value when it is 0. */
  private final double[] inactiveValues;

  InputEncoder(MinMaxScaling scaling) {
    contexts = scaling.contexts();
    widths = scaling.widths();
    centres = scaling.centres();
    factors = scaling.factors();
    starts = scaling.getColumnStarts();
    inactiveValues = new double[centres.length];
    for (int input = 0; input < inactiveValues.length; input++) {
      inactiveValues[input] = scaleValue(input, 0);
    }
  }

  private double scaleValue(int input, double value) {
    return scaleValue(value, centres[input], factors[input]);
  }

  private static double scaleValue(double value, double centre, double factor) {
    double scaled = (value - centre) * factor;
    return Math.abs(scaled) <= MAX_MAGNITUDE ? scaled : clampNonFinite(scaled);
  }

  private static double clampNonFinite(double scaled) {
    return Double.isNaN(scaled) ? 0 : Math.copySign(MAX_MAGNITUDE, scaled);
  }

  /** Scales the columns that are one input each, in the row that starts at {@code from}. */
  void scaleRow(double[] rows, int from) {
    for (int column = 0; column < widths.length; column++) {
      if (widths[column] == 1) {
        rows[from + column] = scaleValue(starts[column], rows[from + column]);
      }
    }
  }

  /** Writes the inputs of a row that {@link #scaleRow} has processed. */
  void expandIndicators(double[] rows, int from, int task, double[] inputs) {
    if (contexts > 0) {
      writeIndicators(task, inputs, 0, contexts);
    }
    if (contexts + widths.length == inputs.length) {
      System.arraycopy(rows, from, inputs, contexts, widths.length);
      return;
    }
    for (int column = 0; column < widths.length; column++) {
      double value = rows[from + column];
      if (widths[column] == 1) {
        inputs[starts[column]] = value;
      } else {
        writeIndicators(value, inputs, starts[column], widths[column]);
      }
    }
  }

  /** Makes the inputs of many rows. Each array holds one input of them all. */
  void readBlock(Rows rows, int[] tasks, int first, int count, double[][] inputs) {
    double[][] columns = new double[widths.length][];
    for (int column = 0; column < columns.length; column++) {
      columns[column] = inputs[starts[column]];
    }
    rows.read(first, count, columns);
    if (contexts > 0) {
      double[] values = new double[count];
      Arrays.setAll(values, i -> tasks[first + i]);
      writeIndicatorBlock(values, inputs, 0, contexts);
    }
    for (int column = 0; column < columns.length; column++) {
      if (widths[column] == 1) {
        scaleAll(columns[column], count, starts[column]);
      } else {
        writeIndicatorBlock(
            Arrays.copyOf(columns[column], count), inputs, starts[column], widths[column]);
      }
    }
  }

  private void scaleAll(double[] values, int count, int input) {
    double centre = centres[input];
    double factor = factors[input];
    for (int i = 0; i < count; i++) {
      values[i] = scaleValue(values[i], centre, factor);
    }
  }

  private void writeIndicatorBlock(double[] categories, double[][] inputs, int start, int width) {
    for (int input = start; input < start + width; input++) {
      Arrays.fill(inputs[input], inactiveValues[input]);
    }
    for (int i = 0; i < categories.length; i++) {
      double category = categories[i];
      if (category >= 0 && category < width) {
        inputs[start + (int) category][i] = scaleValue(start + (int) category, 1);
      }
      for (int input = start; Double.isNaN(category) && input < start + width; input++) {
        inputs[input][i] = 0;
      }
    }
  }

  private void writeIndicators(double category, double[] inputs, int start, int width) {
    if (Double.isNaN(category)) {
      Arrays.fill(inputs, start, start + width, 0);
      return;
    }
    System.arraycopy(inactiveValues, start, inputs, start, width);
    if (category >= 0 && category < width) {
      inputs[start + (int) category] = scaleValue(start + (int) category, 1);
    }
  }
}
