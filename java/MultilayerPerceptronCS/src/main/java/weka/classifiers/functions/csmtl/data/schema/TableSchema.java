package weka.classifiers.functions.csmtl.data.schema;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.core.Instances;

/**
 * The union of the training tables' columns, each with the union of their labels.
 *
 * @param declared the names of the inputs whose labels the user declared
 */
public record TableSchema(List<Column> inputs, Column target, Set<String> declared) {
  /** Matches the tables' columns by name. The task attribute is not an input. */
  public static TableSchema matchColumns(Sources sources) {
    Table primary = sources.primary();
    Instances header = primary.header();
    Limits.check(header.numAttributes(), Limits.COLUMNS, "columns in " + primary.name());
    int taskIndex = sources.findTaskColumn(primary);
    if (taskIndex == header.classIndex()) {
      throw new InputException(
          "'%s' cannot be both the task attribute and the target.", sources.taskAttribute());
    }
    List<ColumnUnion> columns = new ArrayList<>();
    columns.add(new ColumnUnion(primary, header.classIndex(), true));
    IntStream.range(0, header.numAttributes())
        .filter(index -> index != taskIndex && index != header.classIndex())
        .forEach(index -> columns.add(new ColumnUnion(primary, index, false)));
    int primaryColumnCount = columns.size();
    for (Table other : sources.getOtherTables()) {
      FilterGuard.checkFilters(primary, other);
    }
    for (Table other : sources.secondary()) {
      mergeColumns(columns, primaryColumnCount, other, sources);
    }
    // Validation rows add no input label, but an unknown class would leave a row unscored.
    for (Table other : sources.validation()) {
      columns.get(0).add(other, findTarget(columns, other));
    }
    Column target = columns.get(0).toColumn();
    Limits.check(target.getLabelCount(), Limits.CLASSES, "classes in '" + target.name() + "'");
    Limits.check(columns.size(), Limits.COLUMNS, "columns");
    return create(columns.subList(1, columns.size()), target);
  }

  /** Returns the schema of the given input columns of one table. */
  public static TableSchema fromColumns(Table table, int[] indices, Column target) {
    return create(
        Arrays.stream(indices).mapToObj(index -> new ColumnUnion(table, index, false)).toList(),
        target);
  }

  private static TableSchema create(List<ColumnUnion> inputs, Column target) {
    return new TableSchema(
        inputs.stream().map(ColumnUnion::toColumn).toList(),
        target,
        inputs.stream()
            .filter(ColumnUnion::isDeclared)
            .map(ColumnUnion::getName)
            .collect(Collectors.toSet()));
  }

  private static int findTarget(List<ColumnUnion> columns, Table table) {
    Column target = new Column(columns.get(0).getName(), null);
    return ColumnReader.createRequired(table, List.of(target))[0].getIndex();
  }

  private static void mergeColumns(
      List<ColumnUnion> columns, int primaryColumnCount, Table other, Sources sources) {
    findTarget(columns, other);
    List<String> names = columns.stream().map(ColumnUnion::getName).toList();
    List<String> otherNames = other.getColumnNames();
    int[] found = new NameIndex(otherNames).findColumns(names);
    BitSet extra = new BitSet();
    extra.set(0, otherNames.size());
    IntStream.concat(Arrays.stream(found), IntStream.of(sources.findTaskColumn(other)))
        .filter(index -> index >= 0)
        .forEach(extra::clear);
    List<String> absent = new ArrayList<>(NameIndex.getUnmatched(names, found));
    if (!sources.taskAttribute().isEmpty() && sources.findTaskColumn(other) < 0) {
      absent.add(sources.taskAttribute());
    }
    Misspellings.checkNames(other, absent, extra.stream().mapToObj(otherNames::get).toList());
    if (primaryColumnCount > 1
        && Arrays.stream(found, 1, primaryColumnCount).allMatch(i -> i < 0)) {
      throw new InputException(
          "%s has none of the inputs of %s, which are %s.",
          other.name(),
          sources.primary().name(),
          NameIndex.formatList(names.subList(1, primaryColumnCount)));
    }
    for (int i = 0; i < found.length; i++) {
      if (found[i] >= 0) {
        columns.get(i).add(other, found[i]);
      }
    }
    // A column that a filter removed from the primary table is unwanted in the others too.
    if (!FilterGuard.hasRemovedColumns(sources.primary())) {
      extra.stream().forEach(index -> columns.add(new ColumnUnion(other, index, false)));
    }
  }

  /** Sorts columns and labels, so that their order in the files changes no result. */
  public TableSchema sortColumns() {
    List<Column> columns = inputs.stream().map(Column::sortLabels).toList();
    return new TableSchema(
        NameIndex.sortByName(columns, Column::name), target.sortLabels(), declared);
  }

  public TableSchema removeInputs(List<String> columns) {
    Set<String> names = Set.copyOf(columns);
    return new TableSchema(
        inputs.stream().filter(input -> !names.contains(input.name())).toList(), target, declared);
  }
}
