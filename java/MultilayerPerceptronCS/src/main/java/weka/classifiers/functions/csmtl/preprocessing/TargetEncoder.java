package weka.classifiers.functions.csmtl.preprocessing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Shape;

/**
 * Cross-fitted target encoding (Micci-Barreca, 2001) of a column with too many categories for
 * indicators. A category's value is Σ w z / (Σ w + SMOOTHING_ROWS), where z is the standardized
 * target of one score.
 */
public final class TargetEncoder {
  private static final int MAX_SCORES = 10;
  private static final double SMOOTHING_ROWS = 5;

  /** A category with fewer rows is encoded as 0, so that no value reveals one row's target. */
  private static final double MIN_CATEGORY_ROWS = 3;

  /**
   * A training row's encoding excludes its whole fold. A leave-one-out encoding decreases as the
   * row's own target increases, and trees learn to read that.
   */
  private static final int FOLD_COUNT = 10;

  public final int column;
  private final double[] sums;
  private final double[] counts;
  private final double[] outOfFoldEncodings;

  /** The categories are -1 where missing, and the rows in random order. */
  private TargetEncoder(Examples examples, int column, int[] categories, double[] targets) {
    this.column = column;
    double[] weights = examples.weights();
    double[] deviations =
        Arrays.stream(targets).map(StandardScaler.fit(targets, weights)::standardize).toArray();
    sums = new double[examples.shape().levels()[column]];
    counts = new double[sums.length];
    outOfFoldEncodings = new double[targets.length];
    for (int i = 0; i < outOfFoldEncodings.length; i++) {
      accumulate(categories[i], weights[i], deviations[i]);
    }
    for (int fold = 0; fold < FOLD_COUNT; fold++) {
      Parallel.stopIfInterrupted();
      for (int i = fold; i < outOfFoldEncodings.length; i += FOLD_COUNT) {
        accumulate(categories[i], -weights[i], deviations[i]);
      }
      for (int i = fold; i < outOfFoldEncodings.length; i += FOLD_COUNT) {
        outOfFoldEncodings[i] = categories[i] < 0 ? 0 : encodeCategory(categories[i]);
      }
      for (int i = fold; i < outOfFoldEncodings.length; i += FOLD_COUNT) {
        accumulate(categories[i], weights[i], deviations[i]);
      }
    }
  }

  public static List<TargetEncoder> fitAll(Examples examples) {
    Likelihood likelihood = new Likelihood(examples.shape().classes());
    int[] levels = examples.shape().levels();
    int[] columns =
        IntStream.range(0, levels.length)
            .filter(j -> levels[j] > FeatureEncoder.MAX_INDICATORS)
            .toArray();
    int scores = Math.min(likelihood.getScoreCount(), MAX_SCORES);
    Limits.checkMemory(
        (4L + 8L * scores) * columns.length * examples.size(), "Averaging the categories");
    int[][] categories = new int[columns.length][examples.size()];
    double[] row = new double[levels.length];
    for (int i = 0; i < examples.size() && columns.length > 0; i++) {
      Parallel.stopIfInterrupted();
      examples.rows().read(i, row);
      for (int c = 0; c < columns.length; c++) {
        categories[c][i] = Double.isNaN(row[columns[c]]) ? -1 : (int) row[columns[c]];
      }
    }
    List<TargetEncoder> encoders = new ArrayList<>();
    for (int c = 0; c < columns.length; c++) {
      for (int k = 0; k < scores; k++) {
        double[] scoreTargets = likelihood.encodeTarget(examples.targets(), k);
        encoders.add(new TargetEncoder(examples, columns[c], categories[c], scoreTargets));
      }
    }
    return encoders;
  }

  private void accumulate(int category, double weight, double deviation) {
    if (category >= 0) {
      sums[category] += weight * deviation;
      counts[category] += weight;
    }
  }

  /** Returns the examples with one more column per encoder, which holds its out-of-fold values. */
  public static Examples appendColumns(List<TargetEncoder> encoders, Examples examples) {
    Shape shape = examples.shape();
    int[] levels = Arrays.copyOf(shape.levels(), shape.getColumnCount() + encoders.size());
    return examples.withReader(
        new Shape(levels, shape.classes(), shape.tasks()),
        (row, destination) -> {
          examples.rows().read(row, destination);
          for (int e = 0; e < encoders.size(); e++) {
            destination[shape.getColumnCount() + e] = encoders.get(e).outOfFoldEncodings[row];
          }
        });
  }

  public double[] getTable() {
    return IntStream.range(0, sums.length).mapToDouble(this::encodeCategory).toArray();
  }

  private double encodeCategory(int category) {
    // Adding and removing weights leaves rounding errors.
    return counts[category] < MIN_CATEGORY_ROWS - 1e-6
        ? 0
        : sums[category] / (counts[category] + SMOOTHING_ROWS);
  }
}
