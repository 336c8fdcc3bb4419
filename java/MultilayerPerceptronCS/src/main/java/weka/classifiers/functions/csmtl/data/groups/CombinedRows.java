package weka.classifiers.functions.csmtl.data.groups;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.DatasetBuilder;
import weka.classifiers.functions.csmtl.data.schema.Grouping;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.core.Instances;

/**
 * A dataset's examples followed by the rows of a test table, with the subjects of them all.
 *
 * @param columns the same rows as the user gave them
 */
public record CombinedRows(Examples examples, StackedColumns columns, Subjects subjects) {
  /**
   * Appends the test rows of known tasks, and detects subjects.
   *
   * @param test null for no test rows
   * @param ignoredTestColumns the test table's entry of {@link Grouping#ignoredColumns}, or null
   * @param isForScoring whether the rows are split and scored here, so that a test row needs a
   *     target; otherwise WEKA's split is checked
   */
  public static CombinedRows create(
      Sources sources,
      Dataset dataset,
      Table test,
      Table ignoredTestColumns,
      boolean isForScoring) {
    List<Table> tables = new ArrayList<>(sources.getTrainingTables());
    List<Table> ignoredColumns = new ArrayList<>(sources.grouping().ignoredColumns());
    Examples examples = dataset.examples();
    IntStream sourceRows = Arrays.stream(dataset.sourceRows());
    if (test != null) {
      Examples encoded = DatasetBuilder.encodeTestRows(test, dataset.schema());
      int[] kept =
          IntStream.range(0, encoded.size())
              .filter(row -> encoded.tasks()[row] >= 0)
              .filter(row -> !isForScoring || !Double.isNaN(encoded.targets()[row]))
              .toArray();
      int offset = tables.stream().mapToInt(Table::size).sum();
      sourceRows = IntStream.concat(sourceRows, Arrays.stream(kept).map(row -> offset + row));
      examples = concatenate(examples, encoded.select(kept));
      tables.add(test);
      if (!ignoredColumns.isEmpty()) {
        Table noColumns = Table.of(test.name(), new Instances("", new ArrayList<>(), 0));
        ignoredColumns.add(Objects.requireNonNullElse(ignoredTestColumns, noColumns));
      }
    }
    StackedColumns columns = new StackedColumns(tables, ignoredColumns, sourceRows.toArray());
    Subjects subjects =
        SubjectDetector.detect(
            columns,
            sources.grouping(),
            dataset.schema(),
            examples,
            isForScoring ? SubjectDetector.Scope.PROBABLE : SubjectDetector.Scope.CERTAIN);
    return new CombinedRows(examples.withGroups(subjects.groups()), columns, subjects);
  }

  private static Examples concatenate(Examples first, Examples second) {
    return new Examples(
            first.shape(),
            null,
            DoubleStream.concat(Arrays.stream(first.targets()), Arrays.stream(second.targets()))
                .toArray(),
            DoubleStream.concat(Arrays.stream(first.weights()), Arrays.stream(second.weights()))
                .toArray(),
            IntStream.concat(Arrays.stream(first.tasks()), Arrays.stream(second.tasks())).toArray())
        .withReader(
            first.shape(),
            (row, destination) -> {
              if (row < first.size()) {
                first.rows().read(row, destination);
              } else {
                second.rows().read(row - first.size(), destination);
              }
            });
  }
}
