package weka.classifiers.functions.csmtl.data.schema;

import java.io.File;
import java.util.BitSet;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.io.values.DateAttributes;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;
import weka.core.ProtectedProperties;

/**
 * Rows as the user supplied them.
 *
 * @param name identifies the table in messages, such as its path
 * @param header the columns; its own rows are ignored
 */
public record Table(String name, Instances header, Cells cells) {
  public static Table of(String name, Instances data) {
    return new Table(name, data, Cells.of(data));
  }

  public int size() {
    return cells.size();
  }

  /** Copies the rows into {@code newHeader}, whose columns this table must have in any order. */
  public Instances toInstances(Instances newHeader) {
    int columnCount = newHeader.numAttributes();
    Limits.checkMemory((columnCount + 8L) * size() * Double.BYTES, "A copy of " + name);
    List<Column> columns =
        IntStream.range(0, columnCount).mapToObj(newHeader::attribute).map(Column::of).toList();
    ColumnReader[] readers = ColumnReader.createRequired(this, columns);
    int classIndex = newHeader.classIndex();
    for (int column = 0; column < columnCount; column++) {
      if (column != classIndex) {
        UnknownLabels.find(this, readers[column]).ifPresent(UnknownLabels::checkNotRecoded);
      }
    }
    int[] dates = IntStream.range(0, columnCount).filter(i -> columns.get(i).date()).toArray();
    Rows rows = ColumnReader.createView(this, readers);
    Instances data = new Instances(newHeader, size());
    for (int row = 0; row < size(); row++) {
      double[] values = new double[columnCount];
      rows.read(row, values);
      for (int column : dates) {
        values[column] = DateAttributes.fromUtc(newHeader.attribute(column), values[column]);
      }
      if (classIndex >= 0) {
        readers[classIndex].readTarget(this, row);
      }
      data.add(new DenseInstance(cells.getWeight(row), values));
    }
    return data;
  }

  public List<String> getColumnNames() {
    return Headers.getNames(header);
  }

  /** Returns the index of the column that {@code columnName} matches, or -1. */
  public int findColumn(String columnName) {
    return new NameIndex(getColumnNames()).findIndex(columnName);
  }

  /** Returns the distinct values of a column as text: labels in the header's order. */
  public List<String> getDistinctValues(int index) {
    Column column = Column.of(header.attribute(index));
    DoubleStream values =
        IntStream.range(0, size())
            .mapToDouble(row -> cells.getValue(row, index))
            .filter(value -> !Double.isNaN(value));
    if (column.isNumeric()) {
      return values.distinct().mapToObj(column::formatValue).toList();
    }
    BitSet used = new BitSet();
    values.forEach(value -> used.set((int) value));
    return used.stream().mapToObj(column::formatValue).toList();
  }

  /** Returns whether the user declared the column's labels, as in ARFF. */
  public boolean isDeclaredNominal(int index) {
    Attribute attribute = header.attribute(index);
    ProtectedProperties metadata = attribute.getMetadata();
    return attribute.isNominal()
        && (metadata == null || !"true".equals(metadata.getProperty(Headers.INFERRED_PROPERTY)));
  }

  public boolean isAllMissing(int index) {
    return IntStream.range(0, size()).allMatch(row -> Double.isNaN(cells.getValue(row, index)));
  }

  /** Returns the file name without its directory and extensions. */
  public String getBaseName() {
    return new File(name).getName().replaceFirst("(?i)(?<=.)\\.[a-z]\\w*(\\.gz)?$", "");
  }
}
