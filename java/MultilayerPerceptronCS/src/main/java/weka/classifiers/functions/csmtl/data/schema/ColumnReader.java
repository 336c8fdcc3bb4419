package weka.classifiers.functions.csmtl.data.schema;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.io.values.DateAttributes;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.io.values.NameNormalizer;
import weka.core.Attribute;

/**
 * Converts one column of a table to a model's column. An unknown label is read as missing, and so
 * is every cell of an absent column.
 */
public final class ColumnReader {
  private final int index;
  private final Attribute attribute;
  private final Column column;

  /** The model's value for each of the table's labels; null unless the table holds labels. */
  private final double[] valuesByLabel;

  /** The model's label index for each number; null unless numbers are read as labels. */
  private final Map<Double, Double> labelsByNumber;

  /** {@code index} is -1 if the table lacks the column. */
  private ColumnReader(Table table, int index, Column column, boolean taskNames) {
    this.index = index;
    this.column = column;
    attribute = index < 0 ? null : table.header().attribute(index);
    boolean hasNumbers = attribute != null && attribute.isNumeric();
    valuesByLabel =
        attribute == null || hasNumbers
            ? null
            : mapLabels(Headers.getLabels(attribute), column, taskNames);
    labelsByNumber = hasNumbers && !column.isNumeric() ? mapNumbers(column.labels()) : null;
  }

  /** Creates a reader for each column, whether or not the table has it. */
  public static ColumnReader[] createOptional(Table table, List<Column> columns) {
    int[] found = new NameIndex(table.getColumnNames()).findColumns(Column.getNames(columns));
    ColumnReader[] readers = new ColumnReader[found.length];
    Arrays.setAll(readers, i -> new ColumnReader(table, found[i], columns.get(i), false));
    return readers;
  }

  /** Creates a reader for each column, and throws if the table lacks one. */
  public static ColumnReader[] createRequired(Table table, List<Column> columns) {
    ColumnReader[] readers = createOptional(table, columns);
    List<String> absent = getAbsentNames(readers);
    if (!absent.isEmpty()) {
      throw createAbsentColumnError(table, absent, "");
    }
    return readers;
  }

  /** Creates a reader for a required column whose labels are task names. */
  public static ColumnReader createForTaskNames(Table table, Column column) {
    return new ColumnReader(table, createRequired(table, List.of(column))[0].index, column, true);
  }

  public static InputException createAbsentColumnError(
      Table table, List<String> absent, String explanation) {
    return new InputException(
        "There is no column %s in %s, whose columns are %s.%s",
        NameIndex.formatList(absent),
        table.name(),
        NameIndex.formatList(table.getColumnNames()),
        explanation);
  }

  public static List<String> getAbsentNames(ColumnReader... readers) {
    return Stream.of(readers).filter(ColumnReader::isAbsent).map(r -> r.column.name()).toList();
  }

  private static double[] mapLabels(List<String> labels, Column column, boolean taskNames) {
    if (column.isNumeric()) {
      return labels.stream().mapToDouble(NameIndex::parseNumber).toArray();
    }
    NameIndex known = new NameIndex(column.labels());
    return Arrays.stream(taskNames ? known.findTasks(labels) : known.findLabels(labels))
        .mapToDouble(found -> found < 0 ? Double.NaN : found)
        .toArray();
  }

  private static Map<Double, Double> mapNumbers(List<String> labels) {
    Map<Double, Double> indices = new HashMap<>();
    for (int i = 0; i < labels.size(); i++) {
      // Adding 0.0 turns -0.0 into 0.0. Of 1.10 and 1.1, the canonical spelling takes the number.
      double number = NameIndex.parseNumber(labels.get(i)) + 0.0;
      if (!indices.containsKey(number) || labels.get(i).equals(NameIndex.formatNumber(number))) {
        indices.put(number, (double) i);
      }
    }
    return indices;
  }

  public Column getColumn() {
    return column;
  }

  /** Returns the column's index in the table, or -1. */
  public int getIndex() {
    return index;
  }

  public boolean isAbsent() {
    return index < 0;
  }

  /** Returns whether the header allows a value that is none of the model's labels. */
  public boolean mayHaveUnknownLabels() {
    return labelsByNumber != null
        || valuesByLabel != null
            && !column.isNumeric()
            && Arrays.stream(valuesByLabel).anyMatch(Double::isNaN);
  }

  /** Returns whether the header has labels, none of which the model knows. */
  public boolean hasDisjointLabels() {
    return valuesByLabel != null && Arrays.stream(valuesByLabel).allMatch(Double::isNaN);
  }

  public double read(Table table, int row) {
    return isAbsent() ? Double.NaN : convertValue(table.cells().getValue(row, index), table, row);
  }

  private double convertValue(double value, Table table, int row) {
    if (isAbsent() || Double.isNaN(value)) {
      return Double.NaN;
    }
    if (labelsByNumber != null) {
      return labelsByNumber.getOrDefault(value + 0.0, Double.NaN);
    }
    double result =
        valuesByLabel == null ? DateAttributes.toUtc(attribute, value) : valuesByLabel[(int) value];
    if (!Double.isFinite(result)
        && column.isNumeric()
        && !NameNormalizer.isMissingValue(formatCell(table, row))) {
      throw new InputException(
          "Column '%s' of %s must hold %s, but row %d has '%s'.",
          attribute.name(),
          table.name(),
          column.date() ? "dates" : "finite numbers",
          row + 1,
          formatCell(table, row));
    }
    return result;
  }

  /** As {@link #read}, but throws for a class that the model lacks. */
  double readTarget(Table table, int row) {
    double value = read(table, row);
    if (Double.isNaN(value) && !isMissing(table, row)) {
      throw new InputException(
          "Row %d of %s has the class '%s', but the model's classes are %s.",
          row + 1, table.name(), formatCell(table, row), NameIndex.formatList(column.labels()));
    }
    return value;
  }

  /** Returns whether the cell is empty, or has a text such as "NA" that is no label. */
  public boolean isMissing(Table table, int row) {
    double value = isAbsent() ? Double.NaN : table.cells().getValue(row, index);
    return Double.isNaN(value)
        || valuesByLabel != null
            && Double.isNaN(valuesByLabel[(int) value])
            && NameNormalizer.isMissingValue(attribute.value((int) value));
  }

  /** Returns the cell as the table has it, for a message. */
  public String formatCell(Table table, int row) {
    double value = table.cells().getValue(row, index);
    if (Double.isNaN(value)) {
      return "?";
    }
    return attribute.isNumeric() ? NameIndex.formatNumber(value) : attribute.value((int) value);
  }

  /** Returns a view of the table with one value for each reader. */
  public static Rows createView(Table table, ColumnReader... readers) {
    int[] columns = new int[readers.length];
    boolean[] identity = new boolean[readers.length];
    for (int i = 0; i < readers.length; i++) {
      ColumnReader reader = readers[i];
      // An absent column reads column 0, and convert discards the value.
      columns[i] = Math.max(0, reader.index);
      identity[i] =
          !reader.isAbsent()
              && reader.attribute.type() == Attribute.NUMERIC
              && reader.labelsByNumber == null;
    }
    return new ConvertedRows(table, readers, columns, identity);
  }

  /** An {@code identity} column is converted only to report an infinite value. */
  private record ConvertedRows(
      Table table, ColumnReader[] readers, int[] columns, boolean[] identity) implements Rows {
    @Override
    public int size() {
      return table.size();
    }

    @Override
    public void read(int row, double[] destination) {
      table.cells().read(row, columns, destination);
      for (int i = 0; i < identity.length; i++) {
        if (!identity[i] || Double.isInfinite(destination[i])) {
          destination[i] = readers[i].convertValue(destination[i], table, row);
        }
      }
    }

    @Override
    public void read(int firstRow, int rowCount, double[][] destination) {
      table.cells().read(firstRow, rowCount, columns, destination);
      for (int j = 0; j < identity.length; j++) {
        double[] values = destination[j];
        if (!identity[j] || hasInfiniteValue(values, rowCount)) {
          for (int i = 0; i < rowCount; i++) {
            values[i] = readers[j].convertValue(values[i], table, firstRow + i);
          }
        }
      }
    }

    private static boolean hasInfiniteValue(double[] values, int count) {
      for (int i = 0; i < count; i++) {
        if (Math.abs(values[i]) > Double.MAX_VALUE) {
          return true;
        }
      }
      return false;
    }
  }
}
