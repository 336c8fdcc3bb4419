package weka.classifiers.functions.csmtl.bridge;

import com.grack.nanojson.JsonWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.data.io.values.DateAttributes;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.schema.Cells;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.model.FittedModel;
import weka.classifiers.functions.csmtl.model.PredictionOptions;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.ProtectedProperties;

/** Wraps Python's arrays as tables, without a copy or a call for each row. */
public final class Buffers {
  private Buffers() {}

  /**
   * Creates the header of a table.
   *
   * @param labels each column's labels, null for numbers and empty for dates
   * @param declared the names of the nominal columns whose type was not inferred
   * @param target the target's index, or -1
   */
  public static Instances createHeader(
      String relation, String[] names, String[][] labels, String[] declared, int target) {
    Set<String> declaredNames = Set.of(declared);
    Limits.check(names.length, Limits.COLUMNS, "columns");
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int i = 0; i < names.length; i++) {
      attributes.add(createAttribute(names[i], labels[i], declaredNames.contains(names[i])));
    }
    Instances header = new Instances(relation, attributes, 0);
    header.setClassIndex(target);
    return header;
  }

  private static Attribute createAttribute(String name, String[] labels, boolean declared) {
    if (labels == null) {
      return new Attribute(name);
    }
    if (labels.length == 0) {
      return DateAttributes.create(name, DateAttributes.ISO_PATTERN);
    }
    Properties metadata = new Properties();
    if (!declared) {
      metadata.setProperty(Headers.INFERRED_PROPERTY, "true");
    }
    return new Attribute(name, List.of(labels), new ProtectedProperties(metadata));
  }

  /**
   * Returns a view of doubles in native byte order.
   *
   * @param rowMajor whether the layout is row-major, and not column-major
   * @param weights one for each row, or null
   */
  public static Table wrapDense(
      String name,
      Instances header,
      ByteBuffer bytes,
      int rows,
      boolean rowMajor,
      double[] weights) {
    DoubleBuffer values = bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer();
    return new Table(
        name,
        header,
        new DenseCells(
            values, rows, rowMajor ? header.numAttributes() : 1, rowMajor ? 1 : rows, weights));
  }

  /** Returns a view of a CSR matrix whose column indices are sorted. */
  public static Table wrapSparse(
      String name,
      Instances header,
      int[] rowStarts,
      int[] columns,
      double[] values,
      double[] weights) {
    return new Table(name, header, new SparseCells(rowStarts, columns, values, weights));
  }

  private record DenseCells(
      DoubleBuffer values, int size, int rowStride, int columnStride, double[] weights)
      implements Cells {
    @Override
    public double getValue(int row, int column) {
      return values.get(row * rowStride + column * columnStride);
    }

    @Override
    public void read(int firstRow, int rowCount, int[] columns, double[][] destination) {
      if (rowStride > 1) {
        Cells.super.read(firstRow, rowCount, columns, destination);
        return;
      }
      for (int j = 0; j < columns.length; j++) {
        values.get(firstRow + columns[j] * columnStride, destination[j], 0, rowCount);
      }
    }

    @Override
    public double getWeight(int row) {
      return weights == null ? 1 : weights[row];
    }
  }

  private record SparseCells(int[] rowStarts, int[] columns, double[] values, double[] weights)
      implements Cells {
    @Override
    public int size() {
      return rowStarts.length - 1;
    }

    @Override
    public double getValue(int row, int column) {
      int found = Arrays.binarySearch(columns, rowStarts[row], rowStarts[row + 1], column);
      return found < 0 ? 0 : values[found];
    }

    @Override
    public double getWeight(int row) {
      return weights == null ? 1 : weights[row];
    }
  }

  /** Predicts a few rows in one call, since a call from Python costs as much as a row. */
  public static double[] predict(
      FittedModel model,
      String name,
      Instances header,
      double[] values,
      PredictionOptions options) {
    int columnCount = header.numAttributes();
    Cells cells =
        new DenseCells(
            DoubleBuffer.wrap(values), values.length / columnCount, columnCount, 1, null);
    return model.predict(new Table(name, header, cells), options);
  }

  /** Nested maps, lists, arrays, strings and numbers as UTF-8 JSON, with null for NaN. */
  public static byte[] toJson(Object value) {
    return JsonWriter.string(value).getBytes(StandardCharsets.UTF_8);
  }
}
