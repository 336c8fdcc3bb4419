package weka.classifiers.functions.csmtl.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.data.schema.TableSchema;
import weka.classifiers.functions.csmtl.data.tasks.TaskUpdate;

/** Adds or replaces one task in a model's schema, and appends the columns that only it has. */
final class SchemaExtender {
  private SchemaExtender() {}

  /** {@code labelledRows} are the indices of the training rows in the primary table. */
  static ModelSchema updateTask(
      ModelSchema base, Sources sources, TaskUpdate update, int[] labelledRows) {
    Table table = sources.primary();
    List<String> taskName = List.of(update.getName());
    ColumnMapping mapping = new ColumnMapping(base, table);
    mapping.checkColumnsOfNewTask(table);
    List<String> notices = new ArrayList<>(base.notices());
    boolean isNew = update.index() == base.tasks().size();
    if (!isNew) {
      List<int[]> replaced = List.of(base.absentInputs().get(update.index()));
      notices.removeAll(AbsentInputs.formatNotices(base.inputs(), taskName, replaced));
    }
    mapping.checkLabels(table).forEach(unknown -> notices.add(unknown.formatNotice(false)));

    int[] extraIndices =
        Arrays.stream(mapping.findExtraColumns(table))
            .filter(index -> !table.isAllMissing(index))
            .toArray();
    TableSchema extra = TableSchema.fromColumns(table, extraIndices, base.target()).sortColumns();
    ConcatenatedTable rows = new ConcatenatedTable(List.of(table));
    LabelSelector selector = new LabelSelector(extra, List.of(), rows, new int[][] {labelledRows});
    notices.addAll(selector.getNotices());
    List<Column> added = selector.getInputs();
    if (!added.isEmpty()) {
      notices.add(
          "Added column %s, which only task '%s' has."
              .formatted(NameIndex.formatList(Column.getNames(added)), update.getName()));
    }

    int baseCount = base.inputs().size();
    List<int[]> absentInputs = new ArrayList<>();
    for (int[] absent : base.absentInputs()) {
      IntStream addedIndices = IntStream.range(baseCount, baseCount + added.size());
      absentInputs.add(IntStream.concat(Arrays.stream(absent), addedIndices).toArray());
    }
    int[] absent = mapping.findEmptyInputs(table);
    if (isNew) {
      absentInputs.add(absent);
    } else {
      absentInputs.set(update.index(), absent);
    }
    notices.addAll(AbsentInputs.formatNotices(base.inputs(), taskName, List.of(absent)));
    return new ModelSchema(
        Stream.concat(base.inputs().stream(), added.stream()).toList(),
        base.target(),
        update.tasks(),
        absentInputs,
        Stream.concat(base.unusedColumns().stream(), selector.getUnusedColumns().stream()).toList(),
        notices.stream().distinct().toList(),
        base.outcomes());
  }
}
