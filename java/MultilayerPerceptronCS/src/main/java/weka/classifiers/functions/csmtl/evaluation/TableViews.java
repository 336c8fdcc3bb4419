package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.schema.Cells;
import weka.classifiers.functions.csmtl.data.schema.Grouping;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.core.Attribute;
import weka.core.Instances;

/** Views of a user's tables with changed columns. No cell is copied. */
public final class TableViews {
  private TableViews() {}

  /** Makes a numeric target nominal if the training tables hold exactly two values of it. */
  public static Sources classifyBinaryTarget(Sources sources) {
    Table primary = sources.primary();
    Attribute target = primary.header().classAttribute();
    if (target.type() != Attribute.NUMERIC) {
      return sources;
    }
    double[] values =
        sources.getTrainingTables().stream()
            .flatMapToDouble(table -> streamNumbers(table, target.name()))
            .distinct()
            .limit(3)
            .sorted()
            .toArray();
    if (values.length != 2) {
      return sources;
    }
    Instances header = new Instances(primary.header(), 0);
    header.setClassIndex(-1);
    header.replaceAttributeAt(
        new Attribute(
            target.name(), Arrays.stream(values).mapToObj(NameIndex::formatNumber).toList()),
        target.index());
    header.setClassIndex(target.index());
    Cells cells =
        new CellView(
            primary.cells(),
            (row, column) -> {
              double value = primary.cells().getValue(row, column);
              return column != target.index() || Double.isNaN(value)
                  ? value
                  : value == values[0] ? 0 : 1;
            });
    return new Sources(
        new Table(primary.name(), header, cells),
        sources.secondary(),
        sources.validation(),
        sources.taskAttribute(),
        sources.primaryTask(),
        sources.grouping());
  }

  private static DoubleStream streamNumbers(Table table, String name) {
    int column = table.findColumn(name);
    boolean isNumeric = column >= 0 && table.header().attribute(column).isNumeric();
    return IntStream.range(0, isNumeric ? table.size() : 0)
        .mapToDouble(row -> table.cells().getValue(row, column) + 0.0)
        .filter(value -> !Double.isNaN(value));
  }

  /** Makes the first task of the task column the primary, if none is named. */
  static Sources withAnyPrimary(Sources sources) {
    int column = sources.findTaskColumn(sources.primary());
    if (column < 0 || !sources.primaryTask().isEmpty()) {
      return sources;
    }
    String task = sources.primary().getDistinctValues(column).stream().findFirst().orElse("");
    return new Sources(
        sources.primary(),
        sources.secondary(),
        sources.validation(),
        sources.taskAttribute(),
        task,
        sources.grouping());
  }

  /** Moves the columns {@code names} and any group column from the inputs to the ignored ones. */
  public static Sources ignoreColumns(Sources sources, List<String> names) {
    Grouping grouping = sources.grouping();
    Table primary = sources.primary();
    List<String> ignoredNames = new ArrayList<>(names);
    if (!grouping.column().isEmpty() && !grouping.isDisabled()) {
      ignoredNames.add(grouping.column());
    }
    for (String name : ignoredNames) {
      int column = primary.findColumn(name);
      if (column >= 0
          && (column == primary.header().classIndex()
              || column == sources.findTaskColumn(primary))) {
        throw new InputException(
            "'%s' is the target or the task column, so it cannot be the group or be ignored.",
            name);
      }
    }
    if (ignoredNames.isEmpty()) {
      return sources;
    }
    List<Table> tables = sources.getTrainingTables();
    List<Table> ignoredTables = new ArrayList<>();
    for (int i = 0; i < tables.size(); i++) {
      Table moved = selectColumns(tables.get(i), ignoredNames, true);
      ignoredTables.add(
          grouping.ignoredColumns().isEmpty()
              ? moved
              : joinColumns(grouping.ignoredColumns().get(i), moved));
    }
    Function<Table, Table> keepInputs = table -> selectColumns(table, ignoredNames, false);
    return new Sources(
        keepInputs.apply(primary),
        sources.secondary().stream().map(keepInputs).toList(),
        sources.validation().stream().map(keepInputs).toList(),
        sources.taskAttribute(),
        sources.primaryTask(),
        new Grouping(grouping.column(), ignoredTables));
  }

  /** Returns the columns that are among {@code names}, or else all the others. */
  private static Table selectColumns(Table table, List<String> names, boolean areNamed) {
    List<Integer> named = names.stream().map(table::findColumn).toList();
    int[] columns =
        IntStream.range(0, table.header().numAttributes())
            .filter(column -> named.contains(column) == areNamed)
            .toArray();
    Instances header =
        createHeader(table, Arrays.stream(columns).mapToObj(table.header()::attribute));
    header.setClassIndex(Math.max(-1, Arrays.binarySearch(columns, table.header().classIndex())));
    return new Table(
        table.name(),
        header,
        new CellView(table.cells(), (row, column) -> table.cells().getValue(row, columns[column])));
  }

  private static Table joinColumns(Table left, Table right) {
    int leftCount = left.header().numAttributes();
    Stream<Attribute> attributes =
        Stream.of(left.header(), right.header())
            .flatMap(
                header -> IntStream.range(0, header.numAttributes()).mapToObj(header::attribute));
    return new Table(
        right.name(),
        createHeader(right, attributes),
        new CellView(
            right.cells(),
            (row, column) ->
                column < leftCount
                    ? left.cells().getValue(row, column)
                    : right.cells().getValue(row, column - leftCount)));
  }

  private static Instances createHeader(Table table, Stream<Attribute> attributes) {
    return new Instances(
        table.header().relationName(),
        new ArrayList<>(attributes.map(attribute -> (Attribute) attribute.copy()).toList()),
        0);
  }

  private interface CellReader {
    double read(int row, int column);
  }

  /** The rows and weights of {@code source}, with the values of {@code reader}. */
  private record CellView(Cells source, CellReader reader) implements Cells {
    @Override
    public int size() {
      return source.size();
    }

    @Override
    public double getValue(int row, int column) {
      return reader.read(row, column);
    }

    @Override
    public double getWeight(int row) {
      return source.getWeight(row);
    }
  }
}
