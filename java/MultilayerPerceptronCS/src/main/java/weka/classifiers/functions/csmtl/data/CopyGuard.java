package weka.classifiers.functions.csmtl.data;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;

/** Refuses secondary and validation tables that copy the rows on which a model is scored. */
public final class CopyGuard {
  /** Rows that a context or task column assigns to another task are copies only from this count. */
  private static final int MIN_DECLARED_COPIES = 20;

  private CopyGuard() {}

  /** Throws if rows of {@code test} are also in a secondary or validation table. */
  public static void checkUnseen(Sources sources, Table test) {
    ModelSchema schema = DatasetBuilder.build(sources, true).schema();
    for (Table other : sources.getOtherTables()) {
      // A test table may hold secondary tasks if its task or context columns identify them.
      if (schema.tasks().implicit() || sources.validation().contains(other)) {
        List<Column> shared = findSharedColumns(schema.inputs(), test, other);
        LeakageDetector detector =
            new LeakageDetector(DatasetBuilder.encodeLabelled(test, shared, schema));
        checkNoCopies(
            detector, DatasetBuilder.encodeLabelled(other, shared, schema), 1, other, "test");
      }
    }
  }

  /** Compares each task of a secondary table with the primary rows, in the columns of both. */
  static void checkNoPrimaryCopies(
      ConcatenatedTable table, List<Column> inputs, ModelSchema schema, int[][] taskRows) {
    int minCopies = schema.tasks().form() == TaskSet.Form.FILES ? 1 : MIN_DECLARED_COPIES;
    List<Table> tables = table.getTables();
    List<List<Column>> sharedColumns =
        tables.stream().skip(1).map(one -> findSharedColumns(inputs, tables.get(0), one)).toList();
    for (List<Column> shared : new LinkedHashSet<>(sharedColumns)) {
      Examples allRows = DatasetBuilder.encodeRows(table, shared, schema, new int[table.size()]);
      LeakageDetector detector = new LeakageDetector(allRows.select(taskRows[0]));
      for (int[] rows : taskRows) {
        int index = rows.length == 0 ? 0 : table.getTableIndex(rows[rows.length - 1]);
        if (index > 0 && sharedColumns.get(index - 1).equals(shared)) {
          checkNoCopies(detector, allRows.select(rows), minCopies, tables.get(index), "primary");
        }
      }
    }
  }

  private static List<Column> findSharedColumns(List<Column> columns, Table first, Table second) {
    List<String> names = Column.getNames(columns);
    int[] inFirst = new NameIndex(first.getColumnNames()).findColumns(names);
    int[] inSecond = new NameIndex(second.getColumnNames()).findColumns(names);
    return IntStream.range(0, names.size())
        .filter(i -> inFirst[i] >= 0 && inSecond[i] >= 0)
        .mapToObj(columns::get)
        .toList();
  }

  static void checkNoCopies(
      LeakageDetector detector, Examples rows, int minCopies, Table table, String role) {
    int copyCount = detector.countCopies(rows);
    if (copyCount >= minCopies) {
      throw new InputException(
          "%s holds %d of the %s rows, so the model would be scored on rows that it has seen."
              + " Take them out of it.",
          table.name(), copyCount, role);
    }
  }
}
