package weka.classifiers.functions.csmtl.data.tasks;

import java.util.Arrays;
import java.util.List;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ColumnReader;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;

/**
 * The task that a table adds to a model or replaces in it.
 *
 * @param tasks the model's tasks after the update
 * @param index the task's index, which is the earlier task count if the task is new
 */
public record TaskUpdate(TaskSet tasks, int index) {
  /**
   * Identifies the task of the primary table in {@code sources}.
   *
   * @param defaultToPrimary whether rows with no name and no context are of the primary task, and
   *     not of a new one
   */
  public static TaskUpdate resolve(TaskSet tasks, Sources sources, boolean defaultToPrimary) {
    Table table = sources.primary();
    boolean hasContext = TaskReader.hasContext(tasks, table);
    String name = sources.primaryTask();
    double[] key = null;
    if (hasContext && tasks.form() == TaskSet.Form.ATTRIBUTE) {
      name = readName(table, tasks.contexts().get(0).name(), name);
    } else if (hasContext) {
      key = readContext(table, tasks);
      name = resolveContextName(tasks, table, key, name, defaultToPrimary);
    } else if (name.isEmpty() && defaultToPrimary) {
      if (!tasks.implicit()) {
        throw new InputException(
            "There is no column %s in %s. Add it, or name the task of its rows.",
            NameIndex.formatList(Column.getNames(tasks.contexts())), table.name());
      }
      name = tasks.getPrimaryName();
    }
    name = name.isEmpty() ? "task " + (tasks.size() + 1) : name;
    int index = tasks.findTask(name);
    return index < 0
        ? new TaskUpdate(tasks.appendTask(name, key, hasContext), tasks.size())
        : new TaskUpdate(tasks.withPrimary(index, hasContext), index);
  }

  public String getName() {
    return tasks.names().get(index);
  }

  /** Returns the name of the task with the context {@code key}, or a name for a new one. */
  private static String resolveContextName(
      TaskSet tasks, Table table, double[] key, String name, boolean defaultToPrimary) {
    boolean isOneHot = tasks.form() == TaskSet.Form.ONE_HOT;
    boolean isKnown =
        isOneHot
            ? Arrays.stream(key).anyMatch(value -> value != 0)
            : tasks.keys().stream().anyMatch(other -> Arrays.equals(other, key));
    if (!isKnown) {
      if (!name.isEmpty()) {
        return name;
      }
      if (isOneHot) {
        return defaultToPrimary && tasks.implicit() ? tasks.getPrimaryName() : "";
      }
      return RealContexts.formatName(tasks.contexts(), key);
    }
    TaskReader reader = new TaskReader(tasks, table);
    int index = reader.readTasks(table)[0];
    if (index < 0 || !name.isEmpty() && tasks.findTask(name) != index) {
      throw new InputException(
          "The rows of %s have %s, which is not the context of %s.",
          table.name(),
          reader.formatContext(table, 0),
          name.isEmpty() ? "one task" : "the task '" + name + "'");
    }
    return tasks.names().get(index);
  }

  private static String readName(Table table, String column, String expected) {
    List<String> names = table.getDistinctValues(table.findColumn(column));
    if (names.size() != 1 || !expected.isEmpty() && new NameIndex(names).findIndex(expected) < 0) {
      throw new InputException(
          "Every row of %s must be of one task%s, but its column '%s' holds %s.",
          table.name(),
          expected.isEmpty() ? "" : " '" + expected + "'",
          column,
          NameIndex.formatList(names));
    }
    return names.get(0);
  }

  private static double[] readContext(Table table, TaskSet tasks) {
    ColumnReader.createRequired(table, tasks.contexts());
    ConstantColumns constants =
        ConstantColumns.find(new ConcatenatedTable(List.of(table)), tasks.contexts());
    if (constants.size() < tasks.contexts().size()) {
      throw new InputException("The rows of %s must all have one context.", table.name());
    }
    return constants.values();
  }
}
