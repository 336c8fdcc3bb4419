package weka.classifiers.functions.csmtl.ensemble.data;

import java.util.Arrays;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;
import weka.classifiers.functions.csmtl.preprocessing.FeatureEncoder;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * One task's encoded training rows, in random order.
 *
 * @param inputs each row's encoded inputs
 * @param targets class indices, or numbers standardized by {@code scaler}
 * @param folds a number for each row, whose remainder by a fold count is its fold
 * @param grouped whether some rows share a subject, so that leaving one row out would leak
 */
public record TaskData(
    float[][] inputs,
    double[] targets,
    double[] weights,
    int[] folds,
    boolean grouped,
    StandardScaler scaler) {
  /** The number of cross-fitting folds. */
  public static final int FOLD_COUNT = 4;

  /** A task whose target's scale differs from the common one by more gets its own scaler. */
  private static final double MAX_SCALE_RATIO = 3;

  private static final double MAX_SUBJECTS_PER_ROW = 0.85;
  private static final int MIN_ROWS_FOR_DEVIATION = 5;
  private static final int MIN_ROWS_FOR_OWN_SCALER = 10;

  /** Whether so many rows repeat a subject that leave-one-out errors would be misleading. */
  public static boolean needsGroupedValidation(Examples rows) {
    return rows.groups() != null
        && Arrays.stream(rows.groups()).distinct().count() < MAX_SUBJECTS_PER_ROW * rows.size();
  }

  public static TaskData encode(
      Examples rows, FeatureEncoder encoder, StandardScaler common, boolean grouped) {
    float[][] inputs = new float[rows.size()][];
    double[] row = new double[rows.shape().getColumnCount()];
    for (int i = 0; i < inputs.length; i++) {
      Parallel.stopIfInterrupted();
      rows.rows().read(i, row);
      inputs[i] = encoder.encode(row);
    }
    TaskData raw =
        new TaskData(
            inputs,
            rows.targets(),
            rows.weights(),
            rows.groups() == null ? IntStream.range(0, inputs.length).toArray() : rows.groups(),
            grouped,
            common);
    return rows.shape().isNumeric() ? raw.withRawTargets(rows.targets(), common) : raw;
  }

  /**
   * Returns the rows with other numeric targets, standardized by {@code common} if it suits them.
   */
  public TaskData withRawTargets(double[] values, StandardScaler common) {
    StandardScaler own = size() == 0 ? common : fitTargetScaler(common, values);
    return new TaskData(
        inputs,
        Arrays.stream(values).map(own::standardize).toArray(),
        weights,
        folds,
        grouped,
        own);
  }

  /** Returns the numeric targets in their original units. */
  public double[] getRawTargets() {
    return Arrays.stream(targets).map(scaler::unstandardize).toArray();
  }

  /**
   * Keeps the common scaler where possible, since only then can tasks share weights. A task with
   * too few rows for its own gets the nearest scaler within the ratio.
   */
  private StandardScaler fitTargetScaler(StandardScaler common, double[] values) {
    StandardScaler own = StandardScaler.fit(values, weights);
    double ratio = own.standardDeviation() / common.standardDeviation();
    if (size() >= MIN_ROWS_FOR_OWN_SCALER
        && ratio > 0
        && Math.max(ratio, 1 / ratio) > MAX_SCALE_RATIO) {
      return own;
    }
    double deviation =
        Math.max(common.standardDeviation(), own.standardDeviation() / MAX_SCALE_RATIO);
    if (size() >= MIN_ROWS_FOR_DEVIATION && own.standardDeviation() > 0) {
      deviation = Math.min(deviation, own.standardDeviation() * MAX_SCALE_RATIO);
    }
    double maxOffset = MAX_SCALE_RATIO * deviation;
    return new StandardScaler(
        SpecialFunctions.clamp(common.mean(), own.mean() - maxOffset, own.mean() + maxOffset),
        deviation);
  }

  public int getFold(int row) {
    return folds[row] % FOLD_COUNT;
  }

  public int size() {
    return targets.length;
  }

  public double getTotalWeight() {
    return DoubleVectors.sum(weights);
  }

  /** The first rows, which are a random sample. */
  public TaskData selectFirst(int count) {
    return size() <= count ? this : select(IntStream.range(0, count).toArray());
  }

  /** The rows outside a fold, or all rows if that would leave none. */
  public TaskData excludeFold(int fold) {
    int[] remaining = IntStream.range(0, size()).filter(i -> getFold(i) != fold).toArray();
    return remaining.length == 0 ? this : select(remaining);
  }

  /** The rows that {@link #selectFirst} omits. */
  public TaskData skipFirst(int skipped) {
    return select(IntStream.range(skipped, size()).toArray());
  }

  public int[] findFoldRows(int fold) {
    return IntStream.range(0, size()).filter(i -> getFold(i) == fold).toArray();
  }

  public TaskData selectFold(int fold) {
    return select(findFoldRows(fold));
  }

  public TaskData selectInputs(int[] inputIndices) {
    float[][] selected = new float[size()][inputIndices.length];
    for (int i = 0; i < selected.length; i++) {
      for (int j = 0; j < inputIndices.length; j++) {
        selected[i][j] = inputs[i][inputIndices[j]];
      }
    }
    return new TaskData(selected, targets, weights, folds, grouped, scaler);
  }

  public TaskData select(int[] rows) {
    return new TaskData(
        Arrays.stream(rows).mapToObj(i -> inputs[i]).toArray(float[][]::new),
        Arrays.stream(rows).mapToDouble(i -> targets[i]).toArray(),
        Arrays.stream(rows).mapToDouble(i -> weights[i]).toArray(),
        Arrays.stream(rows).map(i -> folds[i]).toArray(),
        grouped,
        scaler);
  }

  public static TaskData createEmpty(StandardScaler scaler) {
    return new TaskData(new float[0][], new double[0], new double[0], new int[0], false, scaler);
  }

  TaskData appendInputs(double[][] columns) {
    float[][] extended = new float[size()][];
    for (int i = 0; i < extended.length; i++) {
      extended[i] = Arrays.copyOf(inputs[i], inputs[i].length + columns.length);
      for (int j = 0; j < columns.length; j++) {
        extended[i][inputs[i].length + j] = (float) columns[j][i];
      }
    }
    return new TaskData(extended, targets, weights, folds, grouped, scaler);
  }

  public TaskData withTargets(double[] newTargets) {
    return new TaskData(inputs, newTargets, weights, folds, grouped, scaler);
  }
}
