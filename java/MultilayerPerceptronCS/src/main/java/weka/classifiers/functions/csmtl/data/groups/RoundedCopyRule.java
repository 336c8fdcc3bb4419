package weka.classifiers.functions.csmtl.data.groups;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import weka.classifiers.functions.csmtl.math.Binomial;

/**
 * Links rows that are equal after rounding to the coarser one's precision.
 *
 * <p>Widening the tolerance threefold in m columns multiplies chance matches by 3^m and adds no
 * true copy, so the rule applies only if most matches at the wide tolerance are also narrow ones.
 */
final class RoundedCopyRule {
  private static final int MAX_DECIMALS = 7;
  private static final int MAX_COLUMNS = 12;
  private static final long MAX_COMPARISONS = 20_000_000;
  private static final double WIDENING = 3;
  private static final double SIGNIFICANCE_LEVEL = 0.002;
  private static final double MIN_NARROW_SHARE = 0.7;
  private static final double[] POWERS_OF_TEN = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};

  private final List<double[]> fractionalColumns = new ArrayList<>();
  private final List<double[]> exactColumns = new ArrayList<>();
  private final List<byte[]> precisions = new ArrayList<>();

  private RoundedCopyRule(List<StackedColumns.Values> inputs, int[] tasks) {
    for (StackedColumns.Values input : inputs) {
      if (Arrays.stream(input.values()).noneMatch(value -> Math.abs(value % 1) > 0)) {
        exactColumns.add(input.values());
      } else if (fractionalColumns.size() < MAX_COLUMNS) {
        fractionalColumns.add(input.values());
      }
    }
    // A value's decimals are bounded both by those of its row and by those of its task's column.
    byte[] rowDecimals = new byte[tasks.length];
    byte[][] taskDecimals =
        new byte[fractionalColumns.size()][Arrays.stream(tasks).max().orElse(0) + 1];
    for (int j = 0; j < taskDecimals.length; j++) {
      for (int row = 0; row < tasks.length; row++) {
        int decimals = countDecimals(fractionalColumns.get(j)[row]);
        rowDecimals[row] = (byte) Math.max(rowDecimals[row], decimals);
        taskDecimals[j][tasks[row]] = (byte) Math.max(taskDecimals[j][tasks[row]], decimals);
      }
    }
    for (byte[] decimals : taskDecimals) {
      byte[] precision = new byte[tasks.length];
      for (int row = 0; row < tasks.length; row++) {
        precision[row] = (byte) Math.min(rowDecimals[row], decimals[tasks[row]]);
      }
      precisions.add(precision);
    }
  }

  /** Tests {@code inputs}, which are ordered by ascending collision probability. */
  static Optional<RowLinks> apply(List<StackedColumns.Values> inputs, int[] tasks) {
    RoundedCopyRule rule = new RoundedCopyRule(inputs, tasks);
    return rule.fractionalColumns.isEmpty() ? Optional.empty() : rule.findLinks();
  }

  private static int countDecimals(double value) {
    int decimals = 0;
    while (decimals < MAX_DECIMALS
        && !Double.isNaN(value)
        && (float) (Math.rint(value * POWERS_OF_TEN[decimals]) / POWERS_OF_TEN[decimals])
            != (float) value) {
      decimals++;
    }
    return decimals;
  }

  /** Half a unit in the last decimal, or in the sixth significant digit if that is larger. */
  private double getTolerance(int column, int row) {
    return Math.max(
        0.5001 / POWERS_OF_TEN[precisions.get(column)[row]],
        5e-6 * Math.abs(fractionalColumns.get(column)[row]));
  }

  private Optional<RowLinks> findLinks() {
    double[] key = fractionalColumns.get(0);
    int[] order = ValueCounts.sortRows(key);
    long maxWindow = MAX_COMPARISONS / Math.max(1, order.length);
    DisjointSets sets = new DisjointSets(key.length);
    BitSet narrowRows = new BitSet();
    BitSet wideRows = new BitSet();
    for (int i = 0; i < order.length; i++) {
      int row = order[i];
      double reach = WIDENING * getTolerance(0, row);
      for (int step = -1; step <= 1; step += 2) {
        for (int k = i + step;
            k >= 0
                && k < order.length
                && Math.abs(k - i) <= maxWindow
                && Math.abs(key[order[k]] - key[row]) <= reach;
            k += step) {
          double distance = computeDistance(row, order[k]);
          if (distance > 0 && distance <= WIDENING) {
            // Rows are counted, as the pairs within a cluster are not independent.
            (distance <= 1 ? narrowRows : wideRows).set(Math.min(row, order[k]));
            if (distance <= 1) {
              sets.union(row, order[k]);
            }
          }
        }
      }
    }
    int narrowCount = narrowRows.cardinality();
    int totalCount = narrowCount + wideRows.cardinality();
    double chance = Math.pow(WIDENING, -Math.min(4, fractionalColumns.size()));
    boolean areCopies =
        narrowCount >= MIN_NARROW_SHARE * totalCount
            && Binomial.computeUpperTail(narrowCount, totalCount, chance) < SIGNIFICANCE_LEVEL;
    return areCopies
        ? Optional.of(
            new RowLinks(
                sets.toRoots(),
                "inputs that are equal up to rounding",
                RowLinks.DEFAULT_MAX_TASK_SHARE))
        : Optional.empty();
  }

  /** Returns the largest difference between two rows, in units of the tolerance. */
  private double computeDistance(int first, int second) {
    double distance = 0;
    for (int j = fractionalColumns.size() - 1; j >= 0 && distance <= WIDENING; j--) {
      double[] column = fractionalColumns.get(j);
      if (Float.compare((float) column[first], (float) column[second]) != 0) {
        double tolerance = Math.max(getTolerance(j, first), getTolerance(j, second));
        distance = Math.max(distance, Math.abs(column[first] - column[second]) / tolerance);
      }
    }
    for (int j = 0; j < exactColumns.size() && distance <= WIDENING; j++) {
      if (Double.compare(exactColumns.get(j)[first] + 0.0, exactColumns.get(j)[second] + 0.0)
          != 0) {
        return Double.POSITIVE_INFINITY;
      }
    }
    return distance;
  }
}
