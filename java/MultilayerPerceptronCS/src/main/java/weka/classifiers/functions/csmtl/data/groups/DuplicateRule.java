package weka.classifiers.functions.csmtl.data.groups;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.math.Binomial;

/**
 * Links equal rows if there are far more of them than chance gives.
 *
 * <p>With p_j the collision probability of column j, the expected number of equal pairs is the
 * largest of (all pairs) * prod p_j and, for each j, N_j * p_j / (1 - p_j), where N_j pairs differ
 * in column j alone. The second form allows for dependence between the other columns, and equals
 * the observed number on a full factorial design.
 */
final class DuplicateRule {
  private static final double MIN_EXCESS_RATIO = 3;
  private static final double SIGNIFICANCE_LEVEL = 0.02;
  private static final double MAX_HELD_OUT_COLLISION_PROBABILITY = 0.9;
  private static final int MAX_DESIGN_POINTS = 64;
  private static final double MAX_DESIGN_IMBALANCE = 1.25;

  private DuplicateRule() {}

  static Optional<RowLinks> apply(List<double[]> inputs, double[] targets) {
    long[] hashes = ValueCounts.hashRows(inputs);
    ValueCounts rows = ValueCounts.count(hashes);
    if (rows.equalPairs() == 0) {
      return Optional.empty();
    }
    if (exceedsChance(inputs, hashes) && !isFractionalDesign(inputs, rows.distinctCount())) {
      return Optional.of(link(hashes, "equal inputs"));
    }
    List<double[]> labelled = Stream.concat(inputs.stream(), Stream.of(targets)).toList();
    long[] labelledHashes = ValueCounts.hashRows(labelled);
    // Targets that the inputs determine agree on a shared design too, in every task.
    boolean areCopies = rows.getMeanRowsPerValue() <= 4 && exceedsChance(labelled, labelledHashes);
    return areCopies
        ? Optional.of(link(labelledHashes, "equal inputs and targets"))
        : Optional.empty();
  }

  private static RowLinks link(long[] hashes, String reason) {
    return new RowLinks(
        ValueCounts.findFirstOccurrences(hashes), reason, RowLinks.DEFAULT_MAX_TASK_SHARE);
  }

  private static boolean exceedsChance(List<double[]> columns, long[] hashes) {
    double observed = ValueCounts.count(hashes).equalPairs();
    double pairCount = hashes.length * (hashes.length - 1.0) / 2;
    double expectedIfIndependent = pairCount;
    double expected = 0;
    long[] partialHashes = new long[hashes.length];
    for (int j = 0; j < columns.size() && observed > MIN_EXCESS_RATIO * expected; j++) {
      double[] column = columns.get(j);
      double probability = ValueCounts.count(column).getCollisionProbability();
      expectedIfIndependent *= probability;
      if (probability <= MAX_HELD_OUT_COLLISION_PROBABILITY) {
        for (int row = 0; row < hashes.length; row++) {
          partialHashes[row] = hashes[row] - ValueCounts.hashValue(column[row], j);
        }
        double nearPairs = ValueCounts.count(partialHashes).equalPairs() - observed;
        expected = Math.max(expected, nearPairs * probability / (1 - probability));
      }
    }
    expected = Math.max(expected, expectedIfIndependent);
    return observed > MIN_EXCESS_RATIO * expected
        && Binomial.computeUpperTail(observed, pairCount, expected / pairCount)
            < SIGNIFICANCE_LEVEL;
  }

  /** Whether the rows are a few points whose columns have few, equally frequent levels. */
  private static boolean isFractionalDesign(List<double[]> inputs, int pointCount) {
    if (pointCount > MAX_DESIGN_POINTS) {
      return false;
    }
    List<ValueCounts> columns = inputs.stream().map(ValueCounts::count).toList();
    long balancedCount =
        columns.stream()
            .filter(
                column ->
                    column.getCollisionProbability() * column.distinctCount()
                        <= MAX_DESIGN_IMBALANCE)
            .count();
    return columns.stream().allMatch(column -> 3 * column.distinctCount() <= pointCount)
        && 2 * balancedCount > columns.size();
  }
}
