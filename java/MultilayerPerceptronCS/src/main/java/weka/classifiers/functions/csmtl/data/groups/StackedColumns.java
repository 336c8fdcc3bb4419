package weka.classifiers.functions.csmtl.data.groups;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.io.values.NameNormalizer;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.core.Attribute;

/** Selected rows of concatenated tables, read by column name. Labels are matched across tables. */
public final class StackedColumns {
  private final List<Table> tables;
  private final List<Table> ignoredColumns;
  private final List<NameIndex> nameIndices = new ArrayList<>();
  private final int[] tableIndices;
  private final int[] tableRows;

  /**
   * One column.
   *
   * @param values numbers, or indices into {@code labels}; NaN where missing
   * @param labels null for a numeric column
   */
  public record Values(String name, double[] values, List<String> labels) {
    public boolean isNominal() {
      return labels != null;
    }
  }

  /**
   * Creates the view.
   *
   * @param ignoredColumns further columns of each table, or an empty list
   * @param sourceRows the selected rows, as indices into the concatenation of {@code tables}
   */
  public StackedColumns(List<Table> tables, List<Table> ignoredColumns, int[] sourceRows) {
    this.tables = Stream.concat(tables.stream(), ignoredColumns.stream()).toList();
    this.ignoredColumns = ignoredColumns;
    this.tables.forEach(table -> nameIndices.add(new NameIndex(table.getColumnNames())));
    int[] ends = tables.stream().mapToInt(Table::size).toArray();
    Arrays.parallelPrefix(ends, Integer::sum);
    tableIndices = new int[sourceRows.length];
    tableRows = new int[sourceRows.length];
    for (int i = 0; i < sourceRows.length; i++) {
      int found = Arrays.binarySearch(ends, sourceRows[i]);
      tableIndices[i] = found >= 0 ? found + 1 : -found - 1;
      tableRows[i] = sourceRows[i] - (tableIndices[i] == 0 ? 0 : ends[tableIndices[i] - 1]);
    }
  }

  public int size() {
    return tableRows.length;
  }

  /** Returns each row's index in its own table. */
  public int[] getTableRows() {
    return tableRows.clone();
  }

  /** Returns the names of the first table's columns. */
  public List<String> getNames() {
    return tables.get(0).getColumnNames();
  }

  /** Returns the names of the columns that the user excluded from the inputs. */
  public List<String> getIgnoredNames() {
    return ignoredColumns.stream()
        .flatMap(table -> table.getColumnNames().stream())
        .distinct()
        .toList();
  }

  /** Reads a column, and throws an error that names its {@code role} if no table has it. */
  public Values readRequired(String name, String role) {
    if (nameIndices.stream().allMatch(names -> names.findIndex(name) < 0)) {
      throw new InputException(
          "There is no %s column '%s' in %s, whose columns are %s.",
          role, name, tables.get(0).name(), NameIndex.formatList(getNames()));
    }
    return read(name, size());
  }

  /** Reads a column in {@code count} evenly spaced rows. A table that lacks it gives NaN. */
  Values read(String name, int count) {
    int tableCount = tables.size() - ignoredColumns.size();
    Table[] owners = new Table[tableCount];
    int[] columns = new int[tableCount];
    boolean isNominal = false;
    for (int i = 0; i < tables.size(); i++) {
      int column = nameIndices.get(i).findIndex(name);
      if (column >= 0) {
        owners[i % tableCount] = tables.get(i);
        columns[i % tableCount] = column;
        isNominal |= !tables.get(i).header().attribute(column).isNumeric();
      }
    }
    Map<String, Integer> codes = new LinkedHashMap<>();
    double[] values = new double[count];
    for (int i = 0; i < count; i++) {
      int row = (int) ((long) i * size() / count);
      Table table = owners[tableIndices[row]];
      int column = columns[tableIndices[row]];
      values[i] = table == null ? Double.NaN : table.cells().getValue(tableRows[row], column);
      if (isNominal && !Double.isNaN(values[i])) {
        Attribute attribute = table.header().attribute(column);
        String label =
            attribute.isNumeric()
                ? NameIndex.formatNumber(values[i])
                : attribute.value((int) values[i]);
        values[i] = codes.computeIfAbsent(label, unused -> codes.size());
      }
    }
    return isNominal
        ? mergeLabels(name, values, List.copyOf(codes.keySet()))
        : new Values(name, values, null);
  }

  /** Gives labels that differ only in case or padding one code, and missing-value markers NaN. */
  private static Values mergeLabels(String name, double[] values, List<String> labels) {
    Map<String, Integer> firstCodes = new HashMap<>();
    double[] merged = new double[labels.size()];
    for (int i = 0; i < merged.length; i++) {
      int code = i;
      String label = labels.get(i).strip();
      merged[i] =
          NameNormalizer.isMissingValue(label)
              ? Double.NaN
              : firstCodes.computeIfAbsent(label.toLowerCase(Locale.ROOT), unused -> code);
    }
    Arrays.setAll(values, i -> Double.isNaN(values[i]) ? values[i] : merged[(int) values[i]]);
    return new Values(name, values, labels);
  }
}
