package weka.classifiers.functions.csmtl.data.groups;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.Binomial;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.IntArrays;

/**
 * Links rows that are far closer to each other than to any other row, as copies are after noise,
 * truncation or the loss of some values.
 *
 * <p>For independent rows of intrinsic dimension D, the distances to a row's two nearest neighbours
 * have P(d1 / d2 < r) = r^D (Facco et al., 2017). So for any D of at least 1, at most 0.4 of the
 * ratios below 0.5 are also below 0.2. The rule applies only if significantly more are, and then
 * links all rows below 0.3, since a needless group costs little.
 */
final class NearestNeighbourRule {
  private static final int MIN_COLUMNS = 3;
  private static final int MAX_COLUMNS = 12;
  private static final double MAX_COLLISION_PROBABILITY = 0.05;
  private static final int MAX_COPIES = 4;
  private static final double NARROW_RATIO = 0.2;
  private static final double LINKING_RATIO = 0.3;
  private static final double WIDE_RATIO = 0.5;
  private static final double SIGNIFICANCE_LEVEL = 0.001;
  private static final int SAMPLE_SIZE = 100;

  /** Bounds the pairs of rows that are compared to link them. Task 0 comes first. */
  private static final long MAX_COMPARISONS = 100_000_000;

  /** Each row's ranks within the columns; NaN if missing. */
  private final float[][] ranks;

  /** A row's nearest neighbours, and the ratio of their largest distance to the next row's. */
  private record Cluster(int[] neighbours, double ratio) {}

  private NearestNeighbourRule(List<double[]> columns) {
    ranks = new float[columns.get(0).length][columns.size()];
    for (int j = 0; j < columns.size(); j++) {
      double[] column = columns.get(j);
      double[] distinct = Arrays.stream(column).sorted().distinct().toArray();
      for (int row = 0; row < ranks.length; row++) {
        ranks[row][j] =
            Double.isNaN(column[row])
                ? Float.NaN
                : (float) Arrays.binarySearch(distinct, column[row]) / distinct.length;
      }
    }
  }

  /** Tests {@code inputs}, which are ordered by ascending collision probability. */
  static Optional<RowLinks> apply(List<StackedColumns.Values> inputs, int[] tasks) {
    List<double[]> columns =
        inputs.stream()
            .filter(input -> !input.isNominal())
            .limit(MAX_COLUMNS)
            .map(StackedColumns.Values::values)
            .filter(NearestNeighbourRule::isContinuous)
            .toList();
    if (columns.size() < MIN_COLUMNS) {
      return Optional.empty();
    }
    NearestNeighbourRule rule = new NearestNeighbourRule(columns);
    int[] primaryRows = IntStream.range(0, tasks.length).filter(row -> tasks[row] == 0).toArray();
    int[] otherRows = IntStream.range(0, tasks.length).filter(row -> tasks[row] != 0).toArray();
    if (!rule.exceedsChance(primaryRows) && !rule.exceedsChance(otherRows)) {
      return Optional.empty();
    }
    DisjointSets sets = new DisjointSets(tasks.length);
    IntStream.concat(Arrays.stream(primaryRows), Arrays.stream(otherRows))
        .limit(MAX_COMPARISONS / tasks.length)
        .forEach(
            row -> {
              Cluster cluster = rule.findCluster(row);
              if (cluster.ratio() < LINKING_RATIO) {
                Arrays.stream(cluster.neighbours()).forEach(other -> sets.union(row, other));
              }
            });
    return Optional.of(
        new RowLinks(sets.toRoots(), "nearly equal inputs", RowLinks.DEFAULT_MAX_TASK_SHARE));
  }

  private static boolean isContinuous(double[] column) {
    double[] present = Arrays.stream(column).filter(value -> !Double.isNaN(value)).toArray();
    return 2 * present.length > column.length
        && ValueCounts.count(present).getCollisionProbability() <= MAX_COLLISION_PROBABILITY;
  }

  private boolean exceedsChance(int[] rows) {
    double[] ratios =
        Arrays.stream(IntArrays.sampleEvenly(rows, SAMPLE_SIZE))
            .mapToDouble(row -> findCluster(row).ratio())
            .filter(ratio -> ratio < WIDE_RATIO)
            .toArray();
    long narrowCount = Arrays.stream(ratios).filter(ratio -> ratio < NARROW_RATIO).count();
    return Binomial.computeUpperTail(narrowCount, ratios.length, NARROW_RATIO / WIDE_RATIO)
        < SIGNIFICANCE_LEVEL;
  }

  /** Returns the neighbours before the widest gap in distance. Equal rows are left out. */
  private Cluster findCluster(int row) {
    Parallel.stopIfInterrupted();
    int[] neighbours = new int[MAX_COPIES + 1];
    double[] distances = DoubleVectors.createFilled(neighbours.length, Double.POSITIVE_INFINITY);
    for (int other = 0; other < ranks.length; other++) {
      double distance = computeDistance(ranks[row], ranks[other]);
      if (distance < distances[MAX_COPIES] && !Arrays.equals(ranks[row], ranks[other])) {
        int index = MAX_COPIES;
        for (; index > 0 && distances[index - 1] > distance; index--) {
          distances[index] = distances[index - 1];
          neighbours[index] = neighbours[index - 1];
        }
        distances[index] = distance;
        neighbours[index] = other;
      }
    }
    Cluster best = new Cluster(new int[0], 1);
    for (int count = 1; count <= MAX_COPIES && Double.isFinite(distances[count]); count++) {
      double ratio = distances[count - 1] / distances[count];
      best = ratio < best.ratio() ? new Cluster(Arrays.copyOf(neighbours, count), ratio) : best;
    }
    return best;
  }

  /** Returns the mean difference over the columns that both have; infinite if those are few. */
  private static double computeDistance(float[] first, float[] second) {
    double sum = 0;
    int count = 0;
    for (int j = 0; j < first.length; j++) {
      float difference = Math.abs(first[j] - second[j]);
      if (!Float.isNaN(difference)) {
        sum += difference;
        count++;
      }
    }
    return count < MIN_COLUMNS ? Double.POSITIVE_INFINITY : sum / count;
  }
}
