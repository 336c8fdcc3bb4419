package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.data.outcomes.OutcomeColumns;
import weka.classifiers.functions.csmtl.data.outcomes.OutcomeRows;
import weka.classifiers.functions.csmtl.data.outcomes.Outcomes;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;

/** Builds an experiment's rows for several targets: one for each measured outcome of a row. */
final class OutcomeExpander {
  private OutcomeExpander() {}

  /** Subjects are detected on the wide rows, and all outcomes of a row then share its subject. */
  static EvaluationData readRows(CsMtlClassifier learner, Sources sources, SplitOptions split) {
    OutcomeColumns columns = OutcomeColumns.find(sources, learner.listTargets());
    Table test = split.test();
    EvaluationData wide =
        EvaluationData.readRows(
            learner,
            columns.coalesceTargets(sources),
            new SplitOptions(
                split.timeColumn(),
                split.ignoredColumns(),
                test == null ? null : columns.coalesceTargets(test),
                split.ignoredTestColumns()));
    List<Table> tables = new ArrayList<>(sources.getTrainingTables());
    int testOffset = tables.stream().mapToInt(Table::size).sum();
    if (test != null) {
      tables.add(test);
    }
    int[] sourceRows =
        IntStream.concat(
                Arrays.stream(wide.dataset().sourceRows()),
                Arrays.stream(wide.tableRows())
                    .skip(wide.trainingCount())
                    .map(row -> testOffset + row))
            .toArray();
    double[][] values = OutcomeRows.selectValues(columns.readValues(tables), sourceRows);
    Outcomes outcomes =
        OutcomeRows.createTasks(
            columns, wide.dataset().schema().tasks(), wide.dataset().examples(), values);
    OutcomeRows rows = OutcomeRows.fromWideRows(wide.examples(), values, outcomes);
    Examples examples = rows.examples();
    int[] wideRows = rows.wideRows();
    List<String> notes = new ArrayList<>(wide.notes());
    notes.add(
        "The targets are %s. No target of a test row is used in training."
            .formatted(NameIndex.formatList(columns.names())));
    return new EvaluationData(
        wide.dataset().withOutcomes(outcomes),
        examples,
        (int) Arrays.stream(wideRows).filter(row -> row < wide.trainingCount()).count(),
        outcomes.getTaskNames(),
        Arrays.stream(wideRows).map(row -> wide.tableRows()[row]).toArray(),
        wide.times() == null
            ? null
            : Arrays.stream(wideRows).mapToDouble(row -> wide.times()[row]).toArray(),
        wide.subjects(),
        notes,
        rows);
  }
}
