package weka.classifiers.functions.csmtl.data.schema;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Rows;

/** Several tables as one sequence of rows. */
public final class ConcatenatedTable {
  private final List<Table> tables;

  /** The first row of each table, and then the total row count. */
  private final int[] offsets;

  public ConcatenatedTable(List<Table> tables) {
    this.tables = tables;
    offsets = new int[tables.size() + 1];
    for (int i = 0; i < tables.size(); i++) {
      if (tables.get(i).size() == 0) {
        throw new InputException("There are no rows in %s.", tables.get(i).name());
      }
      offsets[i + 1] = Math.addExact(offsets[i], tables.get(i).size());
    }
  }

  public List<Table> getTables() {
    return tables;
  }

  public int size() {
    return offsets[tables.size()];
  }

  /** Returns the number of rows in the first table. */
  public int getPrimaryRowCount() {
    return offsets[1];
  }

  public int getTableIndex(int row) {
    int found = Arrays.binarySearch(offsets, row);
    return found >= 0 ? found : -found - 2;
  }

  /** Returns a view of {@code columns}, with NaN in the rows of a table that lacks one. */
  public Rows createView(List<Column> columns) {
    Rows[] views =
        tables.stream()
            .map(
                table ->
                    ColumnReader.createView(table, ColumnReader.createOptional(table, columns)))
            .toArray(Rows[]::new);
    if (views.length == 1) {
      return views[0];
    }
    return new Rows() {
      @Override
      public int size() {
        return ConcatenatedTable.this.size();
      }

      @Override
      public void read(int row, double[] destination) {
        int table = getTableIndex(row);
        views[table].read(row - offsets[table], destination);
      }
    };
  }

  /** Returns each row's class index or numeric target, or NaN. */
  public double[] readTargets(Column target) {
    double[] targets = new double[size()];
    for (int i = 0; i < tables.size(); i++) {
      Table table = tables.get(i);
      ColumnReader reader = ColumnReader.createRequired(table, List.of(target))[0];
      for (int row = 0; row < table.size(); row++) {
        targets[offsets[i] + row] = reader.readTarget(table, row);
      }
    }
    return targets;
  }

  public double[] readWeights() {
    double[] weights = new double[size()];
    for (int i = 0; i < tables.size(); i++) {
      Table table = tables.get(i);
      for (int row = 0; row < table.size(); row++) {
        double weight = table.cells().getWeight(row);
        if (!(weight >= 0 && Double.isFinite(weight))) {
          throw new InputException(
              "Row %d of %s has the weight %s. Weights must be finite and not negative.",
              row + 1, table.name(), weight);
        }
        weights[offsets[i] + row] = weight;
      }
    }
    return weights;
  }

  /** Returns the rows that have a target. Only the first of several tables may have none. */
  public BitSet findLabelledRows(Column target) {
    BitSet labelled = new BitSet(size());
    for (int i = 0; i < tables.size(); i++) {
      Table table = tables.get(i);
      ColumnReader reader = ColumnReader.createRequired(table, List.of(target))[0];
      for (int row = 0; row < table.size(); row++) {
        labelled.set(offsets[i] + row, !reader.isMissing(table, row));
      }
      if (labelled.nextSetBit(offsets[i]) < 0 && (i > 0 || tables.size() == 1)) {
        throw new InputException("No row of %s has a value for '%s'.", table.name(), target.name());
      }
    }
    return labelled;
  }
}
