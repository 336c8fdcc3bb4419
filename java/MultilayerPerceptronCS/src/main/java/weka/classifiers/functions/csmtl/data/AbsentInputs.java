package weka.classifiers.functions.csmtl.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.TableSchema;

/**
 * Finds and describes the inputs that a task lacks: those in which none of its rows has a value.
 */
final class AbsentInputs {
  private static final int MAX_NOTICES = 5;

  private AbsentInputs() {}

  /**
   * Returns the ascending indices of the columns of {@code rows} that are NaN in all {@code
   * indices}.
   */
  static int[] findIndices(Rows rows, int columnCount, int[] indices) {
    BitSet absent = new BitSet();
    absent.set(0, columnCount);
    double[] values = new double[columnCount];
    for (int i = 0; i < indices.length && !absent.isEmpty(); i++) {
      Parallel.stopIfInterrupted();
      rows.read(indices[i], values);
      for (int j = absent.nextSetBit(0); j >= 0; j = absent.nextSetBit(j + 1)) {
        absent.set(j, Double.isNaN(values[j]));
      }
    }
    return absent.stream().toArray();
  }

  /** Returns the names of the undeclared inputs that have no value in any row. */
  static List<String> findEmptyColumns(ConcatenatedTable table, TableSchema schema) {
    List<Column> inputs = schema.inputs();
    int[] allRows = IntStream.range(0, table.size()).toArray();
    return Arrays.stream(findIndices(table.createView(inputs), inputs.size(), allRows))
        .mapToObj(index -> inputs.get(index).name())
        .filter(name -> !schema.declared().contains(name))
        .toList();
  }

  /** Returns one notice for each group of tasks that lack the same inputs. */
  static List<String> formatNotices(
      List<Column> inputs, List<String> taskNames, List<int[]> absentInputs) {
    Map<List<String>, List<String>> tasksByColumns = new LinkedHashMap<>();
    for (int task = 0; task < taskNames.size(); task++) {
      List<String> columns =
          Arrays.stream(absentInputs.get(task)).mapToObj(j -> inputs.get(j).name()).toList();
      if (!columns.isEmpty()) {
        tasksByColumns.computeIfAbsent(columns, key -> new ArrayList<>()).add(taskNames.get(task));
      }
    }
    List<String> notices = new ArrayList<>();
    int otherTaskCount = 0;
    for (var group : tasksByColumns.entrySet()) {
      if (notices.size() < MAX_NOTICES) {
        notices.add(
            (group.getValue().size() == 1 ? "Task %s has" : "Tasks %s have")
                    .formatted(NameIndex.formatList(group.getValue()))
                + " no value in column "
                + NameIndex.formatList(group.getKey())
                + ", which counts as missing there.");
      } else {
        otherTaskCount += group.getValue().size();
      }
    }
    if (otherTaskCount > 0) {
      notices.add("Further tasks that lack columns: " + otherTaskCount + ".");
    }
    return notices;
  }
}
