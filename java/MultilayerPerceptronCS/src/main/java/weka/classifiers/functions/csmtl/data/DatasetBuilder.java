package weka.classifiers.functions.csmtl.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.data.schema.TableSchema;
import weka.classifiers.functions.csmtl.data.tasks.TaskAssignment;
import weka.classifiers.functions.csmtl.data.tasks.TaskReader;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.classifiers.functions.csmtl.data.tasks.TaskUpdate;
import weka.core.Instances;

/**
 * Builds a {@link Dataset} from the user's tables, in one direction: match the columns ({@link
 * TableSchema}), assign the tasks ({@link TaskAssignment}), select the labels ({@link
 * LabelSelector}), and encode the rows.
 */
public final class DatasetBuilder {
  private DatasetBuilder() {}

  /**
   * Builds the dataset of all tasks, or throws an {@link InputException} that names the cause.
   *
   * @param keepOrder whether a single task keeps its table's columns and labels in their order
   */
  public static Dataset build(Sources sources, boolean keepOrder) {
    ConcatenatedTable table = new ConcatenatedTable(sources.getTrainingTables());
    TableSchema matched = TableSchema.matchColumns(sources);
    boolean singleTask = sources.secondary().isEmpty() && sources.taskAttribute().isEmpty();
    List<String> emptyColumns = List.of();
    if (!singleTask || !keepOrder) {
      // The type of an empty column is unknown, and a later task may add it as its own.
      emptyColumns = AbsentInputs.findEmptyColumns(table, matched);
      matched = matched.removeInputs(emptyColumns).sortColumns();
    }
    BitSet labelled = table.findLabelledRows(matched.target());

    TaskAssignment assignment = TaskAssignment.assignTasks(sources, table, matched);
    TaskSet tasks = assignment.tasks();
    if (tasks.form() == TaskSet.Form.ONE_HOT) {
      matched = matched.removeInputs(Column.getNames(tasks.contexts()));
    }
    int[][] taskRows = assignment.groupRows(labelled.stream());

    ModelSchema schema = createSchema(matched, table, assignment, labelled, emptyColumns);
    Examples allRows = encodeRows(table, schema.inputs(), schema, assignment.rowTasks());
    int[] sourceRows = Arrays.stream(taskRows).flatMapToInt(Arrays::stream).toArray();
    // A primary task without labelled rows is predicted from the other tasks.
    checkWeights(
        allRows.select(taskRows[0].length > 0 ? taskRows[0] : sourceRows), sources.primary());
    Dataset dataset = createDataset(sources, schema, allRows, sourceRows);
    CopyGuard.checkNoPrimaryCopies(table, matched.inputs(), schema, taskRows);
    return dataset;
  }

  private static ModelSchema createSchema(
      TableSchema matched,
      ConcatenatedTable table,
      TaskAssignment assignment,
      BitSet labelled,
      List<String> emptyColumns) {
    TaskSet tasks = assignment.tasks();
    double[] weights = table.readWeights();
    int[][] trainingRows = assignment.groupRows(labelled.stream().filter(row -> weights[row] > 0));
    LabelSelector selector = new LabelSelector(matched, tasks.contexts(), table, trainingRows);
    // A rare label is still a value, so this reads the columns as they were before the selection.
    List<Column> inputs = matched.removeInputs(selector.getUnusedColumns()).inputs();
    Rows rows = table.createView(inputs);
    List<int[]> absentInputs =
        Arrays.stream(assignment.groupRows(IntStream.range(0, table.size())))
            .map(indices -> AbsentInputs.findIndices(rows, inputs.size(), indices))
            .toList();
    List<String> notices = new ArrayList<>(selector.getNotices());
    if (!emptyColumns.isEmpty()) {
      notices.add(
          "Left out column " + NameIndex.formatList(emptyColumns) + ", which has no value.");
    }
    notices.addAll(AbsentInputs.formatNotices(inputs, tasks.names(), absentInputs));
    return new ModelSchema(
        selector.getInputs(),
        matched.target(),
        tasks,
        absentInputs,
        selector.getUnusedColumns(),
        List.copyOf(notices),
        null);
  }

  /**
   * Builds the dataset of one added or replaced task. Columns that only it has are appended to the
   * inputs.
   */
  public static Dataset ofTaskUpdate(Sources sources, ModelSchema base, TaskUpdate update) {
    if (!sources.secondary().isEmpty()) {
      throw new InputException(
          "A task is added to a model from its own rows alone, so there is no use for %s.",
          sources.secondary().get(0).name());
    }
    ConcatenatedTable table = new ConcatenatedTable(List.of(sources.primary()));
    int[] labelled = table.findLabelledRows(base.target()).stream().toArray();
    ModelSchema schema = SchemaExtender.updateTask(base, sources, update, labelled);
    Examples allRows = encodeRows(table, schema.inputs(), schema, new int[table.size()]);
    checkWeights(allRows.select(labelled), sources.primary());
    return createDataset(sources, schema, allRows, labelled);
  }

  /** Returns whether contexts show that the primary table is one task and the others are not it. */
  public static boolean declaresOtherTasks(Sources sources) {
    ConcatenatedTable table = new ConcatenatedTable(sources.getTrainingTables());
    TaskAssignment assignment =
        TaskAssignment.assignTasks(sources, table, TableSchema.matchColumns(sources).sortColumns());
    return switch (assignment.tasks().form()) {
      case FILES -> false;
      case ONE_HOT -> true;
      // A single other context could equally be the year of a test set.
      case REAL -> assignment.tasks().size() > 2;
      case ATTRIBUTE ->
          table.getTables().stream().allMatch(one -> sources.findTaskColumn(one) >= 0)
              && Arrays.stream(assignment.rowTasks(), 0, table.getPrimaryRowCount())
                  .allMatch(task -> task == 0);
    };
  }

  /** Encodes every row of a test table. Without a context column, all are of the primary task. */
  public static Examples encodeTestRows(Table table, ModelSchema schema) {
    TaskSet tasks = schema.tasks();
    ColumnMapping mapping = new ColumnMapping(schema, table);
    String task = TaskReader.hasContext(tasks, table) ? null : tasks.getPrimaryName();
    int[] rowTasks = mapping.readTasks(table, task, true);
    mapping.checkLabels(table);
    return encodeRows(new ConcatenatedTable(List.of(table)), schema.inputs(), schema, rowTasks);
  }

  private static Dataset createDataset(
      Sources sources, ModelSchema schema, Examples allRows, int[] sourceRows) {
    Examples examples = allRows.select(sourceRows);
    Examples validation = examples.select(new int[0]);
    for (Table table : sources.validation()) {
      checkValidationTable(table, schema);
      validation = encodeLabelled(table, schema.inputs(), schema);
      checkWeights(validation, table);
      LeakageDetector detector = new LeakageDetector(examples.select(examples.getTaskRows(0)));
      CopyGuard.checkNoCopies(detector, validation, 1, table, "primary");
    }
    Instances header = StoredHeader.create(sources.primary(), schema);
    return new Dataset(schema, examples, validation, header, sourceRows);
  }

  /** Encodes every row, with NaN for a missing target. */
  static Examples encodeRows(
      ConcatenatedTable table, List<Column> inputs, ModelSchema schema, int[] rowTasks) {
    return new Examples(
        new ModelSchema(inputs, schema.target(), schema.tasks()).getShape(),
        table.createView(inputs),
        table.readTargets(schema.target()),
        table.readWeights(),
        rowTasks);
  }

  /** Encodes the labelled rows of one table as task 0. */
  static Examples encodeLabelled(Table source, List<Column> inputs, ModelSchema schema) {
    ConcatenatedTable table = new ConcatenatedTable(List.of(source));
    return encodeRows(table, inputs, schema, new int[source.size()])
        .select(table.findLabelledRows(schema.target()).stream().toArray());
  }

  private static void checkWeights(Examples rows, Table table) {
    if (Arrays.stream(rows.weights()).noneMatch(weight -> weight > 0)) {
      throw new InputException("The weights of the primary rows in %s are all zero.", table.name());
    }
  }

  private static void checkValidationTable(Table table, ModelSchema schema) {
    TaskSet tasks = schema.tasks();
    ColumnMapping mapping = new ColumnMapping(schema, table);
    mapping.readTasks(table, tasks.getPrimaryName(), false);
    mapping.checkLabels(table);
    if (!TaskReader.hasContext(tasks, table)) {
      return;
    }
    TaskReader reader = new TaskReader(tasks, table);
    int[] rowTasks = reader.readTasks(table);
    for (int row = 0; row < rowTasks.length; row++) {
      if (rowTasks[row] != tasks.primary()) {
        throw new InputException(
            "Row %d of %s has %s. Validation data must hold the primary task, '%s', only.",
            row + 1, table.name(), reader.formatContext(table, row), tasks.getPrimaryName());
      }
    }
  }
}
