package weka.classifiers.functions.csmtl.data.tasks;

import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ColumnReader;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Table;

/** Reads the task of each row of a table from its context columns. */
public final class TaskReader {
  private final TaskSet tasks;
  private final ColumnReader[] readers;
  private final Map<DoubleBuffer, Integer> tasksByKey = new HashMap<>();

  /** Throws if the table lacks a context column that {@code tasks} requires. */
  public TaskReader(TaskSet tasks, Table table) {
    this.tasks = tasks;
    if (tasks.implicit() && !hasContext(tasks, table)) {
      readers = new ColumnReader[0];
    } else if (tasks.form() == TaskSet.Form.ATTRIBUTE) {
      readers =
          new ColumnReader[] {ColumnReader.createForTaskNames(table, tasks.contexts().get(0))};
    } else {
      readers = ColumnReader.createRequired(table, tasks.contexts());
    }
    for (int task = 0; task < tasks.keys().size(); task++) {
      tasksByKey.put(toKey(tasks.keys().get(task).clone()), task);
    }
  }

  public static boolean hasContext(TaskSet tasks, Table table) {
    int[] found =
        new NameIndex(table.getColumnNames()).findLabels(Column.getNames(tasks.contexts()));
    return Arrays.stream(found).anyMatch(index -> index >= 0);
  }

  /** Wraps a context as a map key. It overwrites -0.0 with 0.0, so that both hash equally. */
  static DoubleBuffer toKey(double[] context) {
    Arrays.setAll(context, i -> context[i] + 0.0);
    return DoubleBuffer.wrap(context);
  }

  /** Returns each row's task, or {@link Predictor#UNSEEN_TASK}. */
  public int[] readTasks(Table table) {
    Rows rows = ColumnReader.createView(table, readers);
    double[] context = new double[readers.length];
    int[] rowTasks = new int[table.size()];
    Arrays.fill(rowTasks, tasks.primary());
    for (int row = 0; readers.length > 0 && row < rowTasks.length; row++) {
      rows.read(row, context);
      rowTasks[row] = findTask(context);
    }
    return rowTasks;
  }

  private int findTask(double[] context) {
    int defaultTask = tasks.implicit() ? tasks.primary() : Predictor.UNSEEN_TASK;
    return switch (tasks.form()) {
      case ATTRIBUTE -> Double.isNaN(context[0]) ? Predictor.UNSEEN_TASK : (int) context[0];
      case ONE_HOT -> decodeOneHot(context, defaultTask);
      default -> tasksByKey.getOrDefault(toKey(context), defaultTask);
    };
  }

  private static int decodeOneHot(double[] context, int defaultTask) {
    int task = -1;
    for (int i = 0; i < context.length; i++) {
      if (context[i] != 0 && (context[i] != 1 || task >= 0)) {
        return Predictor.UNSEEN_TASK;
      }
      task = context[i] == 1 ? i : task;
    }
    return task < 0 ? defaultTask : task;
  }

  /** Formats a row's context as the table has it, for a message. */
  public String formatContext(Table table, int row) {
    return NameIndex.formatList(
        Stream.of(readers)
            .map(reader -> reader.getColumn().name() + "=" + reader.formatCell(table, row))
            .toList());
  }
}
