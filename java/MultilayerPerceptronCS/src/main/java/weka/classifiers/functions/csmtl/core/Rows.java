package weka.classifiers.functions.csmtl.core;

/** A read-only table of unscaled inputs, safe to read from many threads. */
public interface Rows {
  int size();

  /**
   * Copies a row to the start of {@code destination}: for each column a finite number, the index of
   * a category, or NaN where the value is missing.
   */
  void read(int row, double[] destination);

  /** Copies {@code count} rows to the start of an array for each column. */
  default void read(int first, int count, double[][] destination) {
    double[] row = new double[destination.length];
    for (int i = 0; i < count; i++) {
      read(first + i, row);
      for (int column = 0; column < row.length; column++) {
        destination[column][i] = row[column];
      }
    }
  }

  /** A view of the given rows, in the given order. */
  default Rows select(int[] indices) {
    Rows all = this;
    return new Rows() {
      @Override
      public int size() {
        return indices.length;
      }

      @Override
      public void read(int row, double[] destination) {
        all.read(indices[row], destination);
      }
    };
  }

  /** A view of arrays that hold one row each. */
  static Rows of(double[]... values) {
    return new Rows() {
      @Override
      public int size() {
        return values.length;
      }

      @Override
      public void read(int row, double[] destination) {
        System.arraycopy(values[row], 0, destination, 0, values[row].length);
      }
    };
  }
}
