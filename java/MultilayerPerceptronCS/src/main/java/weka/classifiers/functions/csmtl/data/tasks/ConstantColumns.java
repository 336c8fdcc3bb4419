package weka.classifiers.functions.csmtl.data.tasks;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;

/** The inputs that have one value on all primary rows, which are the candidates for contexts. */
record ConstantColumns(List<Column> columns, double[] values) {
  static ConstantColumns find(ConcatenatedTable table, List<Column> inputs) {
    Rows rows = table.createView(inputs);
    double[] values = new double[inputs.size()];
    double[] row = new double[inputs.size()];
    rows.read(0, values);
    for (int i = 1; i < table.getPrimaryRowCount(); i++) {
      rows.read(i, row);
      Arrays.setAll(values, j -> values[j] == row[j] ? values[j] : Double.NaN);
    }
    return new ConstantColumns(inputs, values).filterColumns(j -> !Double.isNaN(values[j]));
  }

  int size() {
    return values.length;
  }

  ConstantColumns filterColumns(IntPredicate indexPredicate) {
    int[] kept = IntStream.range(0, size()).filter(indexPredicate).toArray();
    return new ConstantColumns(
        Arrays.stream(kept).mapToObj(columns::get).toList(),
        Arrays.stream(kept).mapToDouble(j -> values[j]).toArray());
  }
}
