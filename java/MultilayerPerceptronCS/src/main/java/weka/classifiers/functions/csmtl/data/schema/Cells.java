package weka.classifiers.functions.csmtl.data.schema;

import java.util.List;
import weka.core.Instance;

/** The values of a table in WEKA's representation: a number, the index of a label, or NaN. */
public interface Cells {
  int size();

  double getValue(int row, int column);

  double getWeight(int row);

  /** Copies the given columns of one row. */
  default void read(int row, int[] columns, double[] destination) {
    for (int i = 0; i < columns.length; i++) {
      destination[i] = getValue(row, columns[i]);
    }
  }

  /** Copies the given columns of {@code rowCount} rows, each column to its own array. */
  default void read(int firstRow, int rowCount, int[] columns, double[][] destination) {
    for (int j = 0; j < columns.length; j++) {
      for (int i = 0; i < rowCount; i++) {
        destination[j][i] = getValue(firstRow + i, columns[j]);
      }
    }
  }

  /** Returns a view of WEKA's rows. */
  static Cells of(List<Instance> rows) {
    return new Cells() {
      @Override
      public int size() {
        return rows.size();
      }

      @Override
      public double getValue(int row, int column) {
        return rows.get(row).value(column);
      }

      @Override
      public void read(int row, int[] columns, double[] destination) {
        Instance instance = rows.get(row);
        for (int i = 0; i < columns.length; i++) {
          destination[i] = instance.value(columns[i]);
        }
      }

      @Override
      public void read(int firstRow, int rowCount, int[] columns, double[][] destination) {
        for (int i = 0; i < rowCount; i++) {
          Instance instance = rows.get(firstRow + i);
          for (int j = 0; j < columns.length; j++) {
            destination[j][i] = instance.value(columns[j]);
          }
        }
      }

      @Override
      public double getWeight(int row) {
        return rows.get(row).weight();
      }
    };
  }
}
