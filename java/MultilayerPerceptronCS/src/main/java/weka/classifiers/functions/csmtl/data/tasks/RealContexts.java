package weka.classifiers.functions.csmtl.data.tasks;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;

/**
 * Finds real-valued contexts: columns that are constant on the primary rows, never have those
 * values together on a secondary row, and partition the secondary rows into groups large enough to
 * be tasks.
 */
final class RealContexts {
  private static final int MIN_PRIMARY_ROWS = 3;
  private static final int MIN_ROWS_PER_TASK = 5;
  private static final double SIGNIFICANCE_LEVEL = 1e-4;

  private RealContexts() {}

  static Optional<TaskAssignment> assignTasks(ConcatenatedTable table, ConstantColumns constants) {
    if (table.getPrimaryRowCount() < MIN_PRIMARY_ROWS || constants.size() == 0) {
      return Optional.empty();
    }
    double[] fractions = computeMatchFractions(table, constants);
    // The first attempt excludes columns that may be constant on the primary rows by chance.
    return groupByContext(
            table,
            constants.filterColumns(
                j -> Math.pow(fractions[j], table.getPrimaryRowCount()) < SIGNIFICANCE_LEVEL))
        .or(() -> groupByContext(table, constants.filterColumns(j -> fractions[j] < 1)));
  }

  private static int getMaxTaskCount(ConcatenatedTable table) {
    return Math.min(
        Limits.TASKS - 1, (table.size() - table.getPrimaryRowCount()) / MIN_ROWS_PER_TASK);
  }

  /**
   * Returns each column's fraction of secondary rows with the primary value, or NaN if no context.
   */
  private static double[] computeMatchFractions(
      ConcatenatedTable table, ConstantColumns constants) {
    Rows rows = table.createView(constants.columns());
    double[] row = new double[constants.size()];
    double[] matchCounts = new double[row.length];
    List<Set<Double>> distinctValues =
        Stream.<Set<Double>>generate(HashSet::new).limit(row.length).toList();
    int maxTaskCount = getMaxTaskCount(table);
    for (int i = table.getPrimaryRowCount(); i < table.size(); i++) {
      Parallel.stopIfInterrupted();
      rows.read(i, row);
      for (int j = 0; j < row.length; j++) {
        if (row[j] == constants.values()[j]) {
          matchCounts[j]++;
        } else if (Double.isNaN(row[j] + matchCounts[j])
            || distinctValues.get(j).add(row[j]) && distinctValues.get(j).size() > maxTaskCount) {
          matchCounts[j] = Double.NaN;
        }
      }
    }
    return Arrays.stream(matchCounts)
        .map(count -> count / (table.size() - table.getPrimaryRowCount()))
        .toArray();
  }

  private static Optional<TaskAssignment> groupByContext(
      ConcatenatedTable table, ConstantColumns contexts) {
    Rows rows = table.createView(contexts.columns());
    Map<DoubleBuffer, Integer> files = new TreeMap<>();
    DoubleBuffer primary = TaskReader.toKey(contexts.values().clone());
    double[] row = new double[contexts.size()];
    for (int i = table.getPrimaryRowCount(); i < table.size(); i++) {
      rows.read(i, row);
      int file = table.getTableIndex(i);
      DoubleBuffer key = TaskReader.toKey(row.clone());
      // Two files with one context are plain files, with a column that describes their site.
      if (key.equals(primary)
          || files.computeIfAbsent(key, unused -> file) != file
          || files.size() > getMaxTaskCount(table)) {
        return Optional.empty();
      }
    }
    List<double[]> keys =
        Stream.concat(Stream.of(primary), files.keySet().stream())
            .map(DoubleBuffer::array)
            .toList();
    List<String> names = keys.stream().map(key -> formatName(contexts.columns(), key)).toList();
    boolean mayBePlainFiles = keys.size() == table.getTables().size();
    TaskSet tasks =
        new TaskSet(TaskSet.Form.REAL, names, 0, contexts.columns(), keys, mayBePlainFiles);
    int[] rowTasks =
        table.getTables().stream()
            .flatMapToInt(one -> Arrays.stream(new TaskReader(tasks, one).readTasks(one)))
            .toArray();
    return Optional.of(new TaskAssignment(tasks, rowTasks));
  }

  static String formatName(List<Column> columns, double[] key) {
    return IntStream.range(0, key.length)
        .mapToObj(j -> columns.get(j).name() + "=" + columns.get(j).formatValue(key[j]))
        .collect(Collectors.joining(" "));
  }
}
