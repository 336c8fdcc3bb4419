package weka.classifiers.functions.csmtl.data.groups;

import java.util.Arrays;
import java.util.List;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * The rows that one rule takes for the same subject.
 *
 * @param linkedRows for each row, a row of the same subject, or the row itself
 * @param reason what linked rows have in common, as a noun phrase
 * @param maxTaskShare the rule is rejected if an average subject holds more of its task's rows
 */
record RowLinks(int[] linkedRows, String reason, double maxTaskShare) {
  /** Larger groups are strata, such as years or batches, and would leave too few folds. */
  static final double DEFAULT_MAX_TASK_SHARE = 0.2;

  private static final double MIN_PANEL_LINKED_SHARE = 0.75;
  private static final double MAX_PANEL_SIZE_DISPERSION = 1.5;

  /**
   * Whether the subjects look like those of repeat visits: most rows have one, and their sizes are
   * similar, with E[size^2] / E[size]^2 near 1. Coincidences give a few large and many small ones.
   */
  boolean isPanel() {
    int[] counts = new int[linkedRows.length];
    Arrays.stream(linkedRows).forEach(row -> counts[row]++);
    double[] sizes = Arrays.stream(counts).filter(size -> size > 0).asDoubleStream().toArray();
    double rowCount = linkedRows.length;
    return Arrays.stream(sizes).filter(size -> size > 1).sum() >= MIN_PANEL_LINKED_SHARE * rowCount
        && DoubleVectors.dot(sizes, sizes) * sizes.length
            <= MAX_PANEL_SIZE_DISPERSION * rowCount * rowCount;
  }

  /** Links rows that are equal in all {@code columns}, unless the first of them is missing. */
  static RowLinks ofEqualValues(List<double[]> columns, String reason, double maxTaskShare) {
    double[] first = columns.get(0);
    int[] linkedRows = ValueCounts.findFirstOccurrences(ValueCounts.hashRows(columns));
    Arrays.setAll(linkedRows, row -> Double.isNaN(first[row]) ? row : linkedRows[row]);
    return new RowLinks(linkedRows, reason, maxTaskShare);
  }
}
