package weka.classifiers.functions.csmtl.perceptron;

import java.util.function.Function;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Parallel;

/**
 * Examples as network inputs. Small sets are cached whole. Large sets are packed into one array
 * without their indicators if memory allows, and otherwise read from their table on demand.
 */
final class ScaledRows {
  private static final int ARRAY_OVERHEAD = 4;
  private static final int HEAP_DIVISOR = 4;
  private static final long MAX_CACHED_VALUES = 1 << 22;

  private final Examples examples;
  private final MinMaxScaling scaling;
  private final InputEncoder inputEncoder;
  private final double[] raw;
  private final double[] packed;
  private final double[][] rows;
  private final boolean stored;
  private int step;

  ScaledRows(Examples examples, MinMaxScaling scaling) {
    this(examples, IntStream.range(0, examples.size()).toArray(), unused -> scaling);
  }

  /**
   * Learns the scaling too, so that the table is read only once.
   *
   * @param readOrder the order to read the examples in, which changes only the speed
   */
  ScaledRows(Examples examples, int[] readOrder, Function<Examples, MinMaxScaling> scalingFitter) {
    this.examples = examples;
    raw = new double[examples.shape().getColumnCount()];
    packed = fitsInMemory((long) size() * raw.length) ? packRows(readOrder) : null;
    scaling = scalingFitter.apply(packed == null ? examples : fromPacked());
    inputEncoder = new InputEncoder(scaling);
    for (int row = 0; packed != null && row < size(); row++) {
      inputEncoder.scaleRow(packed, row * raw.length);
    }
    stored = isAlwaysCached(size());
    rows = new double[stored ? size() : 2][scaling.getInputCount()];
    for (int row = 0; stored && row < rows.length; row++) {
      encodeRow(row, rows[row]);
    }
  }

  private static boolean fitsInMemory(long values) {
    Runtime runtime = Runtime.getRuntime();
    long free = runtime.maxMemory() - runtime.totalMemory() + runtime.freeMemory();
    return values
        < Math.min(Integer.MAX_VALUE - ARRAY_OVERHEAD, free / HEAP_DIVISOR / Double.BYTES);
  }

  private double[] packRows(int[] readOrder) {
    double[] all = new double[size() * raw.length];
    for (int row : readOrder) {
      Parallel.stopIfInterrupted();
      examples.rows().read(row, raw);
      System.arraycopy(raw, 0, all, row * raw.length, raw.length);
    }
    return all;
  }

  private Examples fromPacked() {
    return examples.withReader(
        examples.shape(),
        (row, destination) ->
            System.arraycopy(packed, row * raw.length, destination, 0, raw.length));
  }

  MinMaxScaling getScaling() {
    return scaling;
  }

  /**
   * Whether {@code count} rows are cached on any heap, so that no result depends on the heap size.
   */
  boolean isAlwaysCached(int count) {
    return (long) count * (scaling.getInputCount() + ARRAY_OVERHEAD) <= MAX_CACHED_VALUES;
  }

  /** A row's inputs, which stay valid until the call after next. */
  double[] getInputs(int row) {
    if (stored) {
      return rows[row];
    }
    step = 1 - step;
    return encodeRow(row, rows[step]);
  }

  /** The inputs of the rows in {@code order}, for which {@link #isAlwaysCached} must hold. */
  double[][] getCachedInputs(int[] order) {
    return IntStream.of(order).mapToObj(this::getInputs).toArray(double[][]::new);
  }

  private double[] encodeRow(int row, double[] destination) {
    if (packed == null) {
      examples.rows().read(row, raw);
      inputEncoder.scaleRow(raw, 0);
      inputEncoder.expandIndicators(raw, 0, examples.tasks()[row], destination);
    } else {
      inputEncoder.expandIndicators(packed, row * raw.length, examples.tasks()[row], destination);
    }
    return destination;
  }

  int size() {
    return examples.size();
  }

  double getWeight(int row) {
    return examples.weights()[row];
  }

  /** Writes the targets less the outputs to {@code errors}, and returns their mean square. */
  double computeErrors(int row, double[] outputs, double[] errors) {
    double target = examples.targets()[row];
    if (examples.shape().isNumeric()) {
      errors[0] = scaling.scaleTarget(target) - outputs[0];
      return errors[0] * errors[0];
    }
    double sum = 0;
    for (int unit = 0; unit < outputs.length; unit++) {
      errors[unit] = (unit == (int) target ? 1 : 0) - outputs[unit];
      sum += errors[unit] * errors[unit];
    }
    return sum / outputs.length;
  }
}
