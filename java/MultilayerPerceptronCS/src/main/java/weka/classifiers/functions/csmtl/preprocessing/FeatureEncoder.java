package weka.classifiers.functions.csmtl.preprocessing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Encodes a raw row as standardized inputs: z-scores, one-hot and missing-value indicators, and
 * target encodings.
 *
 * @param columns the column that each input reads
 * @param codes each input's kind: {@link #NUMBER}, {@link #MISSING}, or the category that it
 *     indicates
 * @param tables for each input, the target encoding of each category, or an empty array
 */
public record FeatureEncoder(
    int[] columns, int[] codes, double[][] tables, StandardScaler[] scalers) {
  /** The maximum number of indicators for one column. */
  public static final int MAX_INDICATORS = 100;

  private static final int NUMBER = -1;
  private static final int MISSING = -2;

  private static final int SAMPLED_VALUES = 4_000_000;
  private static final int ROWS_IN_CACHE = 16;

  /** Larger z-scores grow as a square root, which bounds the influence of outliers. */
  private static final double COMPRESSION_THRESHOLD = 3;

  private static final double MAX_Z_SCORE = 1000;

  /** Bounds the z-score of a rare indicator. */
  private static final double MIN_INDICATOR_DEVIATION = 0.4;

  private record Input(int column, int code, StandardScaler scaler) {}

  /** Fits the scalers on evenly spaced rows, and drops constant inputs. */
  public static FeatureEncoder fit(Examples examples, int threads) {
    int[] levels = examples.shape().levels();
    int count = Math.min(examples.size(), Math.max(200, SAMPLED_VALUES / (levels.length + 1)));
    Limits.checkMemory(8L * count * levels.length, "Scaling the inputs");
    double[][] values = new double[levels.length][count];
    double[] weights = new double[count];
    double[] row = new double[levels.length];
    for (int i = 0; i < count; i++) {
      Parallel.stopIfInterrupted();
      int rowIndex = (int) ((long) i * examples.size() / count);
      examples.rows().read(rowIndex, row);
      weights[i] = examples.weights()[rowIndex];
      for (int j = 0; j < row.length; j++) {
        values[j][i] = row[j];
      }
    }
    List<Input> inputs =
        Parallel.map(levels.length, threads, j -> createInputs(j, levels[j], values[j], weights))
            .stream()
            .flatMap(List::stream)
            .filter(input -> input.scaler().standardDeviation() > 0)
            .toList();
    return new FeatureEncoder(
        inputs.stream().mapToInt(Input::column).toArray(),
        inputs.stream().mapToInt(Input::code).toArray(),
        new double[inputs.size()][0],
        inputs.stream().map(Input::scaler).toArray(StandardScaler[]::new));
  }

  private static List<Input> createInputs(
      int column, int levels, double[] values, double[] weights) {
    List<Input> inputs = new ArrayList<>();
    if (levels == 0) {
      inputs.add(new Input(column, NUMBER, fitNumericScaler(values, weights)));
    }
    double[] indicators = new double[values.length];
    for (int code : chooseIndicators(values, weights, levels)) {
      Arrays.setAll(indicators, i -> getIndicator(values[i], code));
      inputs.add(
          new Input(
              column,
              code,
              withMinDeviation(StandardScaler.fit(indicators, weights), MIN_INDICATOR_DEVIATION)));
    }
    return inputs;
  }

  /** Returns the encoder for raw rows, given that this one reads appended target encodings. */
  public FeatureEncoder withTargetEncoders(List<TargetEncoder> targetEncoders, int rawColumns) {
    int[] sources = columns.clone();
    double[][] filled = tables.clone();
    for (int j = 0; j < sources.length; j++) {
      if (columns[j] >= rawColumns) {
        sources[j] = targetEncoders.get(columns[j] - rawColumns).column;
        filled[j] = targetEncoders.get(columns[j] - rawColumns).getTable();
      }
    }
    return new FeatureEncoder(sources, codes, filled, scalers);
  }

  /** The encoder of some of these inputs. */
  public FeatureEncoder select(int[] inputs) {
    return new FeatureEncoder(
        Arrays.stream(inputs).map(j -> columns[j]).toArray(),
        Arrays.stream(inputs).map(j -> codes[j]).toArray(),
        Arrays.stream(inputs).mapToObj(j -> tables[j]).toArray(double[][]::new),
        Arrays.stream(inputs).mapToObj(j -> scalers[j]).toArray(StandardScaler[]::new));
  }

  private static StandardScaler fitNumericScaler(double[] values, double[] weights) {
    StandardScaler plain = StandardScaler.fit(values, weights);
    if (plain.standardDeviation() == 0) {
      return plain;
    }
    double minimum = findExtreme(values, 0, -1);
    double maximum = findExtreme(values, 0, 1);
    if (Arrays.stream(values).noneMatch(value -> value > minimum && value < maximum)) {
      return withMinDeviation(
          plain, MIN_INDICATOR_DEVIATION * maximum - MIN_INDICATOR_DEVIATION * minimum);
    }
    // Winsorizing keeps outliers, such as a code of 99999, from inflating the deviation.
    int tail = 1 + (int) Arrays.stream(values).filter(v -> !Double.isNaN(v)).count() / 100;
    double low = findExtreme(values, tail, -1);
    double high = findExtreme(values, tail, 1);
    double[] clamped = new double[values.length];
    Arrays.setAll(clamped, i -> SpecialFunctions.clamp(values[i], low, high));
    StandardScaler winsorized = StandardScaler.fit(clamped, weights);
    return winsorized.standardDeviation() > 0
            && winsorized.standardDeviation() < plain.standardDeviation() / 2
        ? winsorized
        : plain;
  }

  /** Returns the maximum, or for a negative sign the minimum, after skipping that many extremes. */
  private static double findExtreme(double[] values, int skipped, int sign) {
    PriorityQueue<Double> heap = new PriorityQueue<>();
    double cutoff = Double.NEGATIVE_INFINITY;
    for (double value : values) {
      if (sign * value > cutoff) {
        heap.add(sign * value);
        cutoff = heap.size() > skipped ? heap.remove() : cutoff;
      }
    }
    return sign * cutoff;
  }

  private static StandardScaler withMinDeviation(StandardScaler scaler, double deviation) {
    return scaler.standardDeviation() == 0
        ? scaler
        : new StandardScaler(scaler.mean(), Math.max(scaler.standardDeviation(), deviation));
  }

  /** Returns the codes of the most frequent categories, and MISSING if that is frequent enough. */
  private static int[] chooseIndicators(double[] values, double[] weights, int levels) {
    double[] counts = new double[levels + 1];
    for (int i = 0; i < values.length; i++) {
      if (Double.isNaN(values[i])) {
        counts[levels] += weights[i];
      } else if (levels > 0) {
        counts[(int) values[i]] += weights[i];
      }
    }
    double common = Math.max(2, DoubleVectors.sum(counts) / MAX_INDICATORS / 2);
    double minCount = levels > MAX_INDICATORS ? common : levels > 10 || levels == 0 ? 2 : 0;
    return IntStream.rangeClosed(0, levels)
        .filter(level -> counts[level] > 0 && counts[level] >= minCount)
        .filter(level -> levels != 2 || level != 0)
        .boxed()
        .sorted(Comparator.comparingDouble(level -> -counts[level]))
        .limit(MAX_INDICATORS)
        .mapToInt(level -> level == levels ? MISSING : level)
        .toArray();
  }

  private static double getIndicator(double value, int code) {
    return (code == MISSING ? Double.isNaN(value) : value == code) ? 1 : 0;
  }

  public int getWidth() {
    return columns.length;
  }

  public float[] encode(double[] row) {
    float[] inputs = new float[columns.length];
    for (int j = 0; j < inputs.length; j++) {
      inputs[j] = encode(row[columns[j]], codes[j], tables[j], scalers[j]);
    }
    return inputs;
  }

  /** Fills one array per input from rows that have {@code rawColumns} columns. */
  public void encode(Rows rows, int rawColumns, double[][] destination) {
    double[][] raw = new double[Math.min(ROWS_IN_CACHE, rows.size())][rawColumns];
    for (int start = 0; start < rows.size(); start += raw.length) {
      int count = Math.min(raw.length, rows.size() - start);
      for (int i = 0; i < count; i++) {
        rows.read(start + i, raw[i]);
      }
      for (int j = 0; j < columns.length; j++) {
        double[] input = destination[j];
        for (int i = 0; i < count; i++) {
          input[start + i] = encode(raw[i][columns[j]], codes[j], tables[j], scalers[j]);
        }
      }
    }
  }

  private static float encode(double rawValue, int code, double[] table, StandardScaler scaler) {
    double value = table.length > 0 && !Double.isNaN(rawValue) ? table[(int) rawValue] : rawValue;
    double score = scaler.standardize(code == NUMBER ? value : getIndicator(value, code));
    if (Math.abs(score) <= COMPRESSION_THRESHOLD) {
      return (float) score;
    }
    double magnitude = Math.min(Math.abs(score), MAX_Z_SCORE);
    return Double.isNaN(score)
        ? 0
        : (float)
            Math.copySign(
                2 * Math.sqrt(COMPRESSION_THRESHOLD * magnitude) - COMPRESSION_THRESHOLD, score);
  }

  public Map<String, Object> export() {
    return OrderedMap.of(
        "columns",
        columns,
        "codes",
        codes,
        "tables",
        tables,
        "centres",
        Arrays.stream(scalers).mapToDouble(StandardScaler::mean).toArray(),
        "spreads",
        Arrays.stream(scalers).mapToDouble(StandardScaler::standardDeviation).toArray());
  }

  public ModelNode toModelNode() {
    return new ModelNode("feature_encoder", 1)
        .put("columns", columns)
        .put("codes", codes)
        .put("table_lengths", Arrays.stream(tables).mapToInt(table -> table.length).toArray())
        .put("tables", Arrays.stream(tables).flatMapToDouble(Arrays::stream).toArray())
        .put("means", Arrays.stream(scalers).mapToDouble(StandardScaler::mean).toArray())
        .put(
            "deviations",
            Arrays.stream(scalers).mapToDouble(StandardScaler::standardDeviation).toArray());
  }

  public static FeatureEncoder read(ModelNode node, Shape shape) {
    node.requireType("feature_encoder", 1);
    int[] columns = node.getIndices("columns", shape.getColumnCount());
    int width = columns.length;
    int[] lengths = node.getInts("table_lengths", width);
    double[] values = node.getDoubles("tables", Arrays.stream(lengths).sum());
    double[] means = node.getDoubles("means", width);
    double[] deviations = node.getDoubles("deviations", width);
    double[][] tables = new double[width][];
    StandardScaler[] scalers = new StandardScaler[width];
    for (int j = 0, offset = 0; j < width; offset += lengths[j++]) {
      node.require(lengths[j] == 0 || lengths[j] == shape.levels()[columns[j]], "table_lengths");
      tables[j] = Arrays.copyOfRange(values, offset, offset + lengths[j]);
      scalers[j] = new StandardScaler(means[j], deviations[j]);
    }
    return new FeatureEncoder(columns, node.getInts("codes", width), tables, scalers);
  }

  /** Appends inputs for the columns from {@code firstColumn} on, fitted on the examples. */
  public FeatureEncoder extend(Examples examples, int firstColumn) {
    if (firstColumn == examples.shape().getColumnCount()) {
      return this;
    }
    FeatureEncoder all = fit(examples, 1);
    FeatureEncoder added =
        all.select(
            IntStream.range(0, all.getWidth())
                .filter(j -> all.columns[j] >= firstColumn)
                .toArray());
    return new FeatureEncoder(
        IntStream.concat(Arrays.stream(columns), Arrays.stream(added.columns)).toArray(),
        IntStream.concat(Arrays.stream(codes), Arrays.stream(added.codes)).toArray(),
        Stream.concat(Arrays.stream(tables), Arrays.stream(added.tables)).toArray(double[][]::new),
        Stream.concat(Arrays.stream(scalers), Arrays.stream(added.scalers))
            .toArray(StandardScaler[]::new));
  }
}
