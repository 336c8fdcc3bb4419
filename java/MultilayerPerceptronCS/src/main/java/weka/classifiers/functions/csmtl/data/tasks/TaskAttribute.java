package weka.classifiers.functions.csmtl.data.tasks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;

/** Assigns tasks by a column of task names. A table without that column is one task. */
final class TaskAttribute {
  private TaskAttribute() {}

  static TaskAssignment assignTasks(Sources sources, ConcatenatedTable allRows, Column target) {
    String column = getColumnName(sources);
    List<String> names = listTaskNames(sources);
    List<int[]> tableTasks = new ArrayList<>();
    for (Table table : allRows.getTables()) {
      boolean secondary = !tableTasks.isEmpty();
      int[] tasks = new int[table.size()];
      if (sources.findTaskColumn(table) >= 0) {
        tasks =
            new TaskReader(TaskSet.fromAttribute(column, names, 0, false), table).readTasks(table);
      } else if (secondary) {
        Arrays.fill(tasks, names.size());
        names.add(TaskAssignment.createUniqueName(table, names));
      }
      checkTasks(table, tasks, column, secondary ? names.get(0) : null);
      tableTasks.add(tasks);
    }
    int[] rowTasks = tableTasks.stream().flatMapToInt(Arrays::stream).toArray();

    // A secondary task without a labelled row is dropped, so the model treats it as unknown.
    BitSet used = new BitSet();
    used.set(0);
    allRows.findLabelledRows(target).stream().forEach(row -> used.set(rowTasks[row]));
    int[] kept = used.stream().toArray();
    Arrays.setAll(rowTasks, row -> Math.max(-1, Arrays.binarySearch(kept, rowTasks[row])));
    List<String> keptNames = used.stream().mapToObj(names::get).toList();
    boolean implicit = sources.findTaskColumn(sources.primary()) < 0;
    return new TaskAssignment(TaskSet.fromAttribute(column, keptNames, 0, implicit), rowTasks);
  }

  /** Returns the task attribute's name as the first table with it spells it. */
  private static String getColumnName(Sources sources) {
    for (Table table : sources.getTrainingTables()) {
      int index = sources.findTaskColumn(table);
      if (index >= 0) {
        return table.header().attribute(index).name();
      }
    }
    throw new InputException(
        "There is no task attribute '%s' in %s, whose columns are %s.",
        sources.taskAttribute(),
        sources.primary().name(),
        NameIndex.formatList(sources.primary().getColumnNames()));
  }

  /** Returns the primary task's name, and then the others in sorted order. */
  private static List<String> listTaskNames(Sources sources) {
    String primary = findPrimaryName(sources);
    List<String> names = new ArrayList<>();
    for (Table table : sources.getTrainingTables()) {
      int index = sources.findTaskColumn(table);
      List<String> tableNames = index >= 0 ? table.getDistinctValues(index) : List.of(primary);
      Limits.check(tableNames.size(), Limits.TASKS, "tasks in " + table.name());
      names.addAll(NameIndex.getUnmatched(tableNames, new NameIndex(names).findTasks(tableNames)));
    }
    names.remove(primary);
    List<String> ordered = new ArrayList<>(List.of(primary));
    ordered.addAll(NameIndex.sortByName(names, name -> name));
    return ordered;
  }

  private static String findPrimaryName(Sources sources) {
    String requested = sources.primaryTask();
    int index = sources.findTaskColumn(sources.primary());
    if (index < 0) {
      return requested.isEmpty() ? TaskSet.PRIMARY : requested;
    }
    List<String> names =
        NameIndex.sortByName(sources.primary().getDistinctValues(index), name -> name);
    int found =
        requested.isEmpty() && names.size() == 1
            ? 0
            : new NameIndex(names).findTasks(List.of(requested))[0];
    if (found < 0) {
      throw new InputException(
          "%s. Column '%s' of %s holds %s.",
          requested.isEmpty()
              ? "Name the primary task"
              : "No row is of the task '" + requested + "'",
          sources.taskAttribute(),
          sources.primary().name(),
          names.isEmpty() ? "no value" : NameIndex.formatList(names));
    }
    return names.get(found);
  }

  /** {@code forbiddenPrimary} is the primary task's name if the table must not hold it, or null. */
  private static void checkTasks(Table table, int[] tasks, String column, String forbiddenPrimary) {
    for (int row = 0; row < tasks.length; row++) {
      if (tasks[row] < 0) {
        throw new InputException(
            "Row %d of %s has no task: its '%s' is missing.", row + 1, table.name(), column);
      }
      if (tasks[row] == 0 && forbiddenPrimary != null) {
        throw new InputException(
            "Row %d of %s is of the primary task '%s'. Secondary data must hold other tasks only.",
            row + 1, table.name(), forbiddenPrimary);
      }
    }
  }
}
