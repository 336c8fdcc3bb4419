package weka.classifiers.functions.csmtl.data.schema;

import java.util.List;
import java.util.stream.Stream;

/**
 * The user's training input.
 *
 * @param primary the table with the primary task; its class attribute is the target
 * @param validation at most one table of primary rows
 * @param taskAttribute the column that names each row's task, or empty
 * @param primaryTask the name of the primary task, or empty
 */
public record Sources(
    Table primary,
    List<Table> secondary,
    List<Table> validation,
    String taskAttribute,
    String primaryTask,
    Grouping grouping) {

  /** Creates sources whose subjects are detected automatically. */
  public Sources(
      Table primary,
      List<Table> secondary,
      List<Table> validation,
      String taskAttribute,
      String primaryTask) {
    this(primary, secondary, validation, taskAttribute, primaryTask, Grouping.AUTOMATIC);
  }

  /** Returns the primary table and then the secondary tables. */
  public List<Table> getTrainingTables() {
    return Stream.concat(Stream.of(primary), secondary.stream()).toList();
  }

  /** Returns the secondary and validation tables. */
  public List<Table> getOtherTables() {
    return Stream.concat(secondary.stream(), validation.stream()).toList();
  }

  /** Returns the index of the task attribute in {@code table}, or -1. */
  public int findTaskColumn(Table table) {
    return taskAttribute.isEmpty() ? -1 : table.findColumn(taskAttribute);
  }
}
