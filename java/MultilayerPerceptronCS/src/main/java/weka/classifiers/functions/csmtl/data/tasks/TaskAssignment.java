package weka.classifiers.functions.csmtl.data.tasks;

import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.data.schema.TableSchema;

/**
 * The tasks of a {@link ConcatenatedTable}.
 *
 * @param rowTasks each row's task, or -1 if that is a secondary task with no labelled row
 */
public record TaskAssignment(TaskSet tasks, int[] rowTasks) {
  /** Assigns by the task attribute, else by context columns, else one task for each file. */
  public static TaskAssignment assignTasks(
      Sources sources, ConcatenatedTable table, TableSchema schema) {
    if (!sources.taskAttribute().isEmpty()) {
      return TaskAttribute.assignTasks(sources, table, schema.target());
    }
    if (!sources.primaryTask().isEmpty()) {
      throw new InputException(
          "The primary task '%s' needs a task attribute, the column that names each row's task.",
          sources.primaryTask());
    }
    if (sources.secondary().isEmpty()) {
      return assignByFile(table);
    }
    ConstantColumns constants = ConstantColumns.find(table, schema.inputs());
    return OneHotContexts.assignTasks(table, constants)
        .or(() -> RealContexts.assignTasks(table, constants))
        .orElseGet(() -> assignByFile(table));
  }

  private static TaskAssignment assignByFile(ConcatenatedTable table) {
    Set<String> names = new LinkedHashSet<>(List.of(TaskSet.PRIMARY));
    table.getTables().stream().skip(1).forEach(file -> names.add(createUniqueName(file, names)));
    int[] rowTasks = IntStream.range(0, table.size()).map(table::getTableIndex).toArray();
    return new TaskAssignment(TaskSet.fromFiles(List.copyOf(names)), rowTasks);
  }

  /** Names a task after its file, with a suffix if that name is in {@code existing}. */
  static String createUniqueName(Table table, Collection<String> existing) {
    String name = table.getBaseName();
    for (int suffix = 2; existing.contains(name); suffix++) {
      name = table.getBaseName() + " (" + suffix + ")";
    }
    return name;
  }

  /** Returns the indices of each task's rows among {@code rows}. */
  public int[][] groupRows(IntStream rows) {
    IntStream.Builder[] groups = new IntStream.Builder[tasks.size()];
    Arrays.setAll(groups, task -> IntStream.builder());
    rows.filter(row -> rowTasks[row] >= 0).forEach(row -> groups[rowTasks[row]].add(row));
    return Arrays.stream(groups).map(group -> group.build().toArray()).toArray(int[][]::new);
  }
}
