package weka.classifiers.functions.csmtl.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;
import weka.classifiers.functions.csmtl.data.schema.TableSchema;

/**
 * Selects the labels that a model stores. In a column of high cardinality, a label with few rows
 * may be an identifier, and its parameter would reveal those rows' targets. Such a label is read as
 * missing, and a column with no other label is dropped. A declared column keeps all its labels,
 * unless they are mostly unique: WEKA's CSV loader declares every text column.
 */
final class LabelSelector {
  private static final int MIN_ROWS_PER_LABEL = 10;
  private static final int MAX_LOW_CARDINALITY_IF_MOSTLY_UNIQUE = 5;

  /**
   * The fraction of rows with a unique label estimates the probability of a new one (Good 1953).
   */
  private static final double MAX_SINGLETON_FRACTION = 0.05;

  private final List<Column> inputs = new ArrayList<>();
  private final List<String> unusedColumns = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  /**
   * Selects the labels of each nominal input in {@code schema}.
   *
   * @param contexts the inputs whose labels identify tasks, which stay unchanged
   * @param taskRows the indices of each task's training rows in {@code table}
   */
  LabelSelector(
      TableSchema schema, List<Column> contexts, ConcatenatedTable table, int[][] taskRows) {
    List<Column> nominal =
        schema.inputs().stream().filter(c -> !c.isNumeric() && !contexts.contains(c)).toList();
    LabelCounts[] counts = countLabels(nominal, table, taskRows);
    int next = 0;
    for (Column column : schema.inputs()) {
      if (next < nominal.size() && nominal.get(next) == column) {
        selectLabels(column, counts[next++], schema.declared().contains(column.name()), taskRows);
      } else {
        inputs.add(column);
      }
    }
  }

  List<Column> getInputs() {
    return inputs;
  }

  List<String> getUnusedColumns() {
    return unusedColumns;
  }

  List<String> getNotices() {
    return notices;
  }

  private static LabelCounts[] countLabels(
      List<Column> columns, ConcatenatedTable table, int[][] taskRows) {
    LabelCounts[] counts = columns.stream().map(LabelCounts::new).toArray(LabelCounts[]::new);
    Rows rows = table.createView(columns);
    double[] values = new double[counts.length];
    for (int task = 0; task < taskRows.length && counts.length > 0; task++) {
      for (int row : taskRows[task]) {
        Parallel.stopIfInterrupted();
        rows.read(row, values);
        for (int j = 0; j < values.length; j++) {
          if (!Double.isNaN(values[j])) {
            counts[j].add((int) values[j], task);
          }
        }
      }
    }
    return counts;
  }

  private void selectLabels(Column column, LabelCounts counts, boolean declared, int[][] taskRows) {
    int labelCount = counts.countLabels(1);
    int rowCount = Arrays.stream(counts.rowCounts).sum();
    boolean mostlyUnique =
        labelCount > MAX_LOW_CARDINALITY_IF_MOSTLY_UNIQUE && 2 * labelCount > rowCount;
    boolean keepAll = declared && !mostlyUnique;
    int minRows = mostlyUnique || labelCount > Column.MAX_LOW_CARDINALITY ? MIN_ROWS_PER_LABEL : 1;
    int rareCount = labelCount - counts.countLabels(minRows);
    List<String> labels =
        IntStream.range(0, column.getLabelCount())
            .filter(label -> keepAll || counts.rowCounts[label] >= minRows)
            .mapToObj(column.labels()::get)
            .toList();
    if (rareCount > 0) {
      notices.add(formatNotice(column.name(), rareCount, labelCount, keepAll, mostlyUnique));
    }
    if (labels.isEmpty()) {
      unusedColumns.add(column.name());
      return;
    }
    boolean singleTask = Arrays.stream(taskRows).filter(rows -> rows.length > 0).count() == 1;
    // A new site brings new labels in a column that is nested in, or describes, the site.
    boolean crossesTasks = counts.variesWithinTask && 2 * counts.shared.cardinality() >= labelCount;
    boolean closed =
        labelCount > 1
            && rareCount == 0
            && labelCount - counts.countLabels(2) <= MAX_SINGLETON_FRACTION * rowCount
            && (singleTask || crossesTasks);
    inputs.add(new Column(column.name(), labels, false, closed));
  }

  private static String formatNotice(
      String name, int rareCount, int labelCount, boolean stored, boolean mostlyUnique) {
    String reason =
        "a label with fewer than " + MIN_ROWS_PER_LABEL + " rows could identify a person";
    String part = rareCount + " of the " + labelCount + " labels of column '" + name + "'";
    if (stored) {
      return "Stored "
          + part
          + " only because it is declared nominal: "
          + reason
          + ". Remove the column before you share the model.";
    }
    return "Left out "
        + (rareCount < labelCount ? part + ", which count as missing" : "column '" + name + "'")
        + ": "
        + reason
        + (mostlyUnique
            ? "."
            : ". To use every label, declare the column nominal (--nominal, or X.attrs['nominal']).");
  }

  /** The occurrences of one column's labels, added in ascending order of task. */
  private static final class LabelCounts {
    private final int[] rowCounts;
    private final int[] lastTasks;

    /** The labels that occur in more than one task. */
    private final BitSet shared = new BitSet();

    private boolean variesWithinTask;
    private int previousLabel;
    private int previousTask = -1;

    LabelCounts(Column column) {
      rowCounts = new int[column.getLabelCount()];
      lastTasks = new int[column.getLabelCount()];
    }

    void add(int label, int task) {
      if (rowCounts[label]++ > 0 && lastTasks[label] != task) {
        shared.set(label);
      }
      lastTasks[label] = task;
      variesWithinTask |= task == previousTask && label != previousLabel;
      previousLabel = label;
      previousTask = task;
    }

    int countLabels(int minRows) {
      return (int) Arrays.stream(rowCounts).filter(count -> count >= minRows).count();
    }
  }
}
