package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.groups.CombinedRows;
import weka.classifiers.functions.csmtl.data.groups.StackedColumns;
import weka.classifiers.functions.csmtl.data.groups.Subjects;
import weka.classifiers.functions.csmtl.data.outcomes.OutcomeRows;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.IntArrays;
import weka.classifiers.functions.csmtl.model.TextTable;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * The labelled rows of an experiment, with one task as the primary.
 *
 * @param examples the training rows, then those of any test table; its groups are never null
 * @param trainingCount the number of training rows
 * @param taskNames the tasks in the order of their indices, the primary first
 * @param tableRows each row's index in its own table
 * @param times each row's time, NaN if missing; null if there is no time column
 * @param notes sentences on what was left out
 * @param outcomeRows each row's outcome if there are several targets, and otherwise null
 */
record EvaluationData(
    Dataset dataset,
    Examples examples,
    int trainingCount,
    List<String> taskNames,
    int[] tableRows,
    double[] times,
    Subjects subjects,
    List<String> notes,
    OutcomeRows outcomeRows) {

  /** Builds the rows of {@code sources}, from which the ignored columns were already moved. */
  static EvaluationData fromSources(CsMtlClassifier learner, Sources sources, SplitOptions split) {
    EvaluationData data =
        learner.listTargets().isEmpty()
            ? readRows(learner, sources, split)
            : OutcomeExpander.readRows(learner, sources, split);
    if (data.taskNames.size() == 1) {
      throw new InputException(
          "There is no other task to transfer from. Give secondary data, or the task column of %s"
              + " and the primary task.",
          sources.primary().name());
    }
    if (Arrays.stream(data.examples.targets()).distinct().limit(2).count() == 1) {
      throw new InputException(
          "The target '%s' has the same value in every labelled row. Name another target column.",
          data.dataset.schema().target().name());
    }
    return data;
  }

  /** Builds the rows of sources with one target. */
  static EvaluationData readRows(CsMtlClassifier learner, Sources sources, SplitOptions split) {
    Dataset dataset = learner.buildDataset(sources);
    CombinedRows rows =
        CombinedRows.create(sources, dataset, split.test(), split.ignoredTestColumns(), true);
    Examples examples = rows.examples();
    int trainingCount = dataset.examples().size();
    List<String> notes = new ArrayList<>();
    addCountNote(
        notes,
        sources.getTrainingTables().stream().mapToInt(Table::size).sum() - trainingCount,
        "with no target");
    if (split.test() != null) {
      addCountNote(
          notes,
          split.test().size() + trainingCount - examples.size(),
          "of the test data with no target or an unknown task");
    }
    double[] times =
        split.timeColumn().isEmpty() ? null : readTimes(rows.columns(), split.timeColumn());
    if (times != null) {
      addCountNote(notes, Arrays.stream(times).filter(Double::isNaN).count(), "with no time");
    }
    List<String> ignoredNames = rows.columns().getIgnoredNames();
    if (!ignoredNames.isEmpty()) {
      notes.add("Left out of the inputs: " + NameIndex.formatList(ignoredNames) + ".");
    }
    notes.addAll(dataset.schema().notices());
    return new EvaluationData(
        dataset,
        examples.groups() == null
            ? examples.withGroups(IntStream.range(0, examples.size()).toArray())
            : examples,
        trainingCount,
        dataset.schema().tasks().names(),
        rows.columns().getTableRows(),
        times,
        rows.subjects(),
        notes,
        null);
  }

  private static void addCountNote(List<String> notes, long rowCount, String description) {
    if (rowCount > 0) {
      notes.add("Left out: " + TextTable.formatCount(rowCount, "row") + " " + description + ".");
    }
  }

  private static double[] readTimes(StackedColumns columns, String name) {
    StackedColumns.Values column = columns.readRequired(name, "time");
    if (column.isNominal()) {
      throw new InputException(
          "The time column '%s' must hold dates or numbers, not labels such as '%s'.",
          name, column.labels().isEmpty() ? "" : column.labels().get(0));
    }
    return column.values();
  }

  /** Returns the same rows with {@code task} as the primary, and the others in order of name. */
  EvaluationData withPrimary(int task) {
    if (task == 0) {
      return this;
    }
    List<Integer> order =
        new ArrayList<>(
            NameIndex.sortByName(
                IntStream.range(0, taskNames.size()).boxed().toList(), taskNames::get));
    order.remove(Integer.valueOf(task));
    order.add(0, task);
    int[] newIndices = new int[order.size()];
    IntStream.range(0, order.size()).forEach(index -> newIndices[order.get(index)] = index);
    return new EvaluationData(
        outcomeRows == null
            ? dataset
            : dataset.withPrimaryOutcome(dataset.schema().outcomes().tasks().get(task).outcome()),
        withTasks(examples, Arrays.stream(examples.tasks()).map(old -> newIndices[old]).toArray()),
        trainingCount,
        order.stream().map(taskNames::get).toList(),
        tableRows,
        times,
        subjects,
        notes,
        outcomeRows);
  }

  private static Examples withTasks(Examples rows, int[] tasks) {
    return new Examples(
        rows.shape(), rows.rows(), rows.targets(), rows.weights(), tasks, rows.groups());
  }

  boolean hasTestRows() {
    return examples.size() > trainingCount;
  }

  /** Returns each task's training rows. */
  int[][] groupTrainingRows() {
    return IntArrays.groupIndices(Arrays.copyOf(examples.tasks(), trainingCount), taskNames.size());
  }

  /** Returns the training rows whose task satisfies {@code isSelected}, task after task. */
  int[] findTrainingRows(IntPredicate isSelected) {
    int[][] taskRows = groupTrainingRows();
    return IntStream.range(0, taskRows.length)
        .filter(isSelected)
        .flatMap(task -> Arrays.stream(taskRows[task]))
        .toArray();
  }

  /** Returns the inputs that have several values in {@code rows}. */
  BitSet findVaryingColumns(int[] rows) {
    int columnCount = examples.shape().getColumnCount();
    double[] first = DoubleVectors.createFilled(columnCount, Double.NaN);
    double[] values = new double[columnCount];
    BitSet varying = new BitSet();
    for (int i = 0; i < rows.length && varying.cardinality() < columnCount; i++) {
      examples.rows().read(rows[i], values);
      for (int j = 0; j < columnCount; j++) {
        first[j] = Double.isNaN(first[j]) ? values[j] : first[j];
        if (Math.abs(values[j] - first[j]) > 0) {
          varying.set(j);
        }
      }
    }
    return varying;
  }

  /** Returns the subjects of {@code rows}. */
  BitSet findSubjects(int[] rows) {
    BitSet found = new BitSet();
    Arrays.stream(rows).forEach(row -> found.set(examples.groups()[row]));
    return found;
  }

  /**
   * Returns rows for the learner, with {@code primaryRows} as task 0, whatever their own task.
   * Several targets are standardized on these rows, which {@link #unstandardizePredictions}
   * reverses.
   */
  Examples selectTraining(int[] primaryRows, int[] secondaryRows) {
    int[] indices = concatenateRows(primaryRows, secondaryRows);
    Examples rows = examples.select(indices);
    if (outcomeRows != null) {
      double[] targets = outcomeRows.selectStandardized(indices).targets();
      System.arraycopy(targets, 0, rows.targets(), 0, targets.length);
    }
    Arrays.fill(rows.tasks(), 0, primaryRows.length, 0);
    return subjects.groups() == null && outcomeRows == null ? rows.withGroups(null) : rows;
  }

  /** Converts the predictions of a model that was trained on these rows to the primary's units. */
  double[] unstandardizePredictions(double[] predictions, int[] primaryRows, int[] secondaryRows) {
    if (outcomeRows == null) {
      return predictions;
    }
    // Without primary rows, the learner's average task would mix the targets.
    if (primaryRows.length == 0) {
      return DoubleVectors.createFilled(predictions.length, Double.NaN);
    }
    StandardScaler scaler =
        outcomeRows.fitScaler(
            concatenateRows(primaryRows, secondaryRows), outcomeRows.outcomes()[primaryRows[0]]);
    return Arrays.stream(predictions)
        .map(value -> Double.isNaN(value) ? value : scaler.unstandardize(value))
        .toArray();
  }

  private static int[] concatenateRows(int[] first, int[] second) {
    return IntStream.concat(Arrays.stream(first), Arrays.stream(second)).toArray();
  }
}
