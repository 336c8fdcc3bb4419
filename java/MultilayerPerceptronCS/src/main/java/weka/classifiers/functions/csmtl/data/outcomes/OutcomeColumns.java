package weka.classifiers.functions.csmtl.data.outcomes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.io.values.NameNormalizer;
import weka.classifiers.functions.csmtl.data.schema.Cells;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.core.Attribute;
import weka.core.Instances;

/**
 * The outcome columns of wide tables. A table may lack some of them.
 *
 * @param primary the index of the primary outcome in {@code names}
 * @param target the type that all outcomes share, under the name of the model's target
 */
public record OutcomeColumns(List<String> names, int primary, Column target) {
  /** Finds the columns {@code requested} and the class attribute, which is the primary outcome. */
  public static OutcomeColumns find(Sources sources, List<String> requested) {
    List<String> names = listNames(sources, List.of(), requested);
    String primaryName = sources.primary().header().classAttribute().name();
    List<Column> columns = names.stream().map(name -> inferColumn(sources, name)).toList();
    Column widest =
        columns.stream().max(Comparator.comparingInt(Column::getLabelCount)).orElseThrow();
    columns.forEach(column -> checkCompatible(column, widest));
    return new OutcomeColumns(
        names, names.indexOf(primaryName), new Column(primaryName, widest.labels()));
  }

  /** As {@link #find}, for rows that extend a model with the outcomes {@code known}. */
  public static OutcomeColumns findForUpdate(
      Sources sources, List<String> requested, List<String> known, Column target) {
    List<String> names = listNames(sources, known, requested);
    String primaryName = sources.primary().header().classAttribute().name();
    return new OutcomeColumns(names, new NameIndex(names).findIndex(primaryName), target);
  }

  private static List<String> listNames(
      Sources sources, List<String> known, List<String> requested) {
    List<String> names = new ArrayList<>(known);
    for (String name : requested) {
      if (name.equals(sources.grouping().column())) {
        throw new InputException("'%s' cannot be both the group and a target.", name);
      }
      Table table =
          sources.getTrainingTables().stream()
              .filter(one -> one.findColumn(name) >= 0)
              .findFirst()
              .orElseThrow(
                  () ->
                      new InputException(
                          "There is no target '%s' in %s, whose columns are %s.",
                          name,
                          sources.primary().name(),
                          NameIndex.formatList(sources.primary().getColumnNames())));
      int index = table.findColumn(name);
      if (index == sources.findTaskColumn(table)) {
        throw new InputException("'%s' cannot be both the task attribute and a target.", name);
      }
      appendIfNew(names, table.header().attribute(index).name());
    }
    appendIfNew(names, sources.primary().header().classAttribute().name());
    return List.copyOf(names);
  }

  private static void appendIfNew(List<String> names, String name) {
    if (new NameIndex(names).findIndex(name) < 0) {
      names.add(name);
    }
  }

  /** The first table with a value decides the type. The labels are those that rows have. */
  private static Column inferColumn(Sources sources, String name) {
    List<String> labels = new ArrayList<>();
    for (Table table : sources.getTrainingTables()) {
      int index = table.findColumn(name);
      if (index < 0 || table.isAllMissing(index)) {
        continue;
      }
      if (labels.isEmpty() && table.header().attribute(index).isNumeric()) {
        return new Column(name, null);
      }
      List<String> values =
          table.getDistinctValues(index).stream()
              .filter(
                  label -> table.isDeclaredNominal(index) || !NameNormalizer.isMissingValue(label))
              .toList();
      labels.addAll(NameIndex.getUnmatched(values, new NameIndex(labels).findLabels(values)));
    }
    if (labels.isEmpty()) {
      throw new InputException("No row has a value for the target '%s'.", name);
    }
    return new Column(name, NameIndex.sortByName(labels, label -> label));
  }

  private static void checkCompatible(Column column, Column widest) {
    if (column.isNumeric() != widest.isNumeric()) {
      throw new InputException(
          "The target '%s' holds numbers and '%s' holds classes, but several targets must be all"
              + " numbers or all classes. Train a model for each kind, or code the classes as"
              + " numbers and turn classification off (--no-classify).",
          column.name(), widest.name());
    }
    if (!column.isNumeric()
        && Arrays.stream(new NameIndex(widest.labels()).findLabels(column.labels()))
            .anyMatch(index -> index < 0)) {
      throw new InputException(
          "Several targets must share their classes, but '%s' has %s and '%s' has %s.",
          widest.name(),
          NameIndex.formatList(widest.labels()),
          column.name(),
          NameIndex.formatList(column.labels()));
    }
  }

  /** Returns the values by outcome and by row of the concatenated tables, NaN if unmeasured. */
  public double[][] readValues(List<Table> tables) {
    double[][] values = new double[names.size()][];
    Arrays.setAll(
        values,
        outcome ->
            tables.stream()
                .flatMapToDouble(table -> Arrays.stream(readOutcome(table, outcome)))
                .toArray());
    return values;
  }

  private double[] readOutcome(Table table, int outcome) {
    if (table.findColumn(names.get(outcome)) < 0) {
      return IntStream.range(0, table.size()).mapToDouble(row -> Double.NaN).toArray();
    }
    return new ConcatenatedTable(List.of(table))
        .readTargets(new Column(names.get(outcome), target.labels()));
  }

  /**
   * Replaces the outcomes by one target column, so that no outcome is an input and a row is
   * labelled if it has any. Validation rows keep only the primary outcome.
   */
  public Sources coalesceTargets(Sources sources) {
    return new Sources(
        coalesceTargets(sources.primary()),
        sources.secondary().stream().map(this::coalesceTargets).toList(),
        sources.validation().stream()
            .map(table -> replaceOutcomes(table, readOutcome(table, primary)))
            .toList(),
        sources.taskAttribute(),
        sources.primaryTask(),
        sources.grouping());
  }

  /** Returns a view whose target is each row's first measured outcome. */
  public Table coalesceTargets(Table table) {
    double[] first = readOutcome(table, 0);
    for (int outcome = 1; outcome < names.size(); outcome++) {
      double[] values = readOutcome(table, outcome);
      Arrays.setAll(first, row -> Double.isNaN(first[row]) ? values[row] : first[row]);
    }
    return replaceOutcomes(table, first);
  }

  private Table replaceOutcomes(Table table, double[] targets) {
    List<Integer> outcomeIndices = names.stream().map(table::findColumn).toList();
    int[] kept =
        IntStream.range(0, table.header().numAttributes())
            .filter(index -> !outcomeIndices.contains(index))
            .toArray();
    ArrayList<Attribute> attributes = new ArrayList<>();
    Arrays.stream(kept)
        .forEach(index -> attributes.add((Attribute) table.header().attribute(index).copy()));
    attributes.add(
        target.isNumeric()
            ? new Attribute(target.name())
            : new Attribute(target.name(), target.labels()));
    Instances header = new Instances(table.header().relationName(), attributes, 0);
    header.setClassIndex(kept.length);
    return new Table(table.name(), header, new CoalescedCells(table.cells(), kept, targets));
  }

  private record CoalescedCells(Cells source, int[] columns, double[] targets) implements Cells {
    @Override
    public int size() {
      return source.size();
    }

    @Override
    public double getValue(int row, int column) {
      return column == columns.length ? targets[row] : source.getValue(row, columns[column]);
    }

    @Override
    public double getWeight(int row) {
      return source.getWeight(row);
    }
  }
}
