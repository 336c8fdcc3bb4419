package weka.classifiers.functions.csmtl.data.groups;

import java.util.List;
import java.util.Optional;

/**
 * Links rows that differ in only a few of many columns, as one person's answers in two tasks do.
 *
 * <p>By chance, the number of pairs rises with their Hamming distance. The rule applies only if
 * that histogram first has a peak of its own and then a valley, which becomes the threshold.
 */
final class NearDuplicateRule {
  private static final int MIN_COLUMNS = 12;

  /** All pairs are compared, so the cost is quadratic. */
  private static final int MAX_ROWS = 3000;

  private static final int MIN_PEAK_PAIRS = 15;
  private static final double MAX_VALLEY_TO_PEAK_RATIO = 0.25;

  private NearDuplicateRule() {}

  /** Tests {@code inputs}, which are ordered by ascending collision probability. */
  static Optional<RowLinks> apply(List<double[]> inputs) {
    int rowCount = inputs.get(0).length;
    if (inputs.size() < MIN_COLUMNS || rowCount > MAX_ROWS) {
      return Optional.empty();
    }
    int[][] rows = new int[rowCount][inputs.size()];
    for (int j = 0; j < inputs.size(); j++) {
      int[] codes = ValueCounts.findFirstOccurrences(ValueCounts.hashRows(List.of(inputs.get(j))));
      for (int row = 0; row < rowCount; row++) {
        rows[row][j] = codes[row];
      }
    }
    int maxDistance = inputs.size() / 4;
    int[] pairCounts = new int[maxDistance + 2];
    for (int row = 0; row < rowCount; row++) {
      for (int other = 0; other < row; other++) {
        pairCounts[computeDistance(rows[row], rows[other], maxDistance)]++;
      }
    }
    int threshold = findValley(pairCounts, maxDistance);
    if (threshold == 0) {
      return Optional.empty();
    }
    DisjointSets sets = new DisjointSets(rowCount);
    for (int row = 0; row < rowCount; row++) {
      for (int other = 0; other < row; other++) {
        if (computeDistance(rows[row], rows[other], threshold) <= threshold) {
          sets.union(row, other);
        }
      }
    }
    String reason =
        "inputs that differ in at most " + threshold + " of " + inputs.size() + " columns";
    return Optional.of(new RowLinks(sets.toRoots(), reason, RowLinks.DEFAULT_MAX_TASK_SHARE));
  }

  /** Returns the Hamming distance, or {@code limit + 1} if it is larger than {@code limit}. */
  private static int computeDistance(int[] first, int[] second, int limit) {
    int distance = 0;
    for (int j = 0; j < first.length && distance <= limit; j++) {
      distance += first[j] == second[j] ? 0 : 1;
    }
    return distance;
  }

  /**
   * Returns the first distance of a valley after a peak, or 0. Two distances are summed, since
   * one-hot columns differ in pairs. Distance 0 is left to {@link DuplicateRule}.
   */
  private static int findValley(int[] pairCounts, int maxDistance) {
    int peak = 0;
    for (int distance = 1; distance < maxDistance; distance++) {
      int count = pairCounts[distance] + pairCounts[distance + 1];
      if (peak >= MIN_PEAK_PAIRS && count <= MAX_VALLEY_TO_PEAK_RATIO * peak) {
        return distance;
      }
      peak = Math.max(peak, count);
    }
    return 0;
  }
}
