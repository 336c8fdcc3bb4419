package weka.classifiers.functions.csmtl.data.outcomes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.classifiers.functions.csmtl.math.IntArrays;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * Wide rows in long form: one example for each measured outcome of a row.
 *
 * @param examples in the outcomes' own units; the examples of one wide row share a group
 * @param wideRows each example's index among the wide rows
 * @param outcomes each example's outcome
 */
public record OutcomeRows(Examples examples, int[] wideRows, int[] outcomes) {
  private static final StandardScaler IDENTITY = new StandardScaler(0, 1);

  /** Selects the columns {@code sourceRows} of {@code values}, which is by outcome and row. */
  public static double[][] selectValues(double[][] values, int[] sourceRows) {
    return Arrays.stream(values)
        .map(outcome -> Arrays.stream(sourceRows).mapToDouble(row -> outcome[row]).toArray())
        .toArray(double[][]::new);
  }

  /**
   * Makes a task of each site and outcome that has a value, with the primary pair first.
   *
   * @param wide examples whose tasks are {@code sites}
   * @param values by outcome and by row of {@code wide}
   */
  public static Outcomes createTasks(
      OutcomeColumns columns, TaskSet sites, Examples wide, double[][] values) {
    List<String> names = columns.names();
    List<Outcomes.Task> tasks = new ArrayList<>();
    tasks.add(Outcomes.createTask(sites, 0, names, columns.primary()));
    int[][] siteRows = IntArrays.groupIndices(wide.tasks(), sites.size());
    for (int site = 0; site < siteRows.length; site++) {
      for (int outcome = 0; outcome < values.length; outcome++) {
        double[] column = values[outcome];
        if ((site > 0 || outcome != columns.primary())
            && Arrays.stream(siteRows[site]).anyMatch(row -> !Double.isNaN(column[row]))) {
          tasks.add(Outcomes.createTask(sites, site, names, outcome));
        }
      }
    }
    Limits.check(tasks.size(), Limits.TASKS, "pairs of task and target");
    return new Outcomes(names, Collections.nCopies(names.size(), IDENTITY), List.copyOf(tasks), 0);
  }

  /** Expands {@code wide} in its order, and omits the values of pairs that are no task. */
  public static OutcomeRows fromWideRows(Examples wide, double[][] values, Outcomes outcomes) {
    int[][] taskTable = outcomes.createTaskTable(wide.shape().tasks());
    IntStream.Builder rows = IntStream.builder();
    IntStream.Builder tasks = IntStream.builder();
    for (int row = 0; row < wide.size(); row++) {
      int site = wide.tasks()[row];
      for (int outcome = 0; outcome < values.length; outcome++) {
        int task = taskTable[site][outcome];
        if (!Double.isNaN(values[outcome][row]) && outcomes.tasks().get(task).site() == site) {
          rows.add(row);
          tasks.add(task);
        }
      }
    }
    int[] wideRows = rows.build().toArray();
    int[] rowTasks = tasks.build().toArray();
    int[] rowOutcomes =
        Arrays.stream(rowTasks).map(task -> outcomes.tasks().get(task).outcome()).toArray();
    Examples selected = wide.select(wideRows);
    Arrays.setAll(selected.targets(), i -> values[rowOutcomes[i]][wideRows[i]]);
    return new OutcomeRows(
        new Examples(
            wide.shape().withTasks(outcomes.tasks().size()),
            selected.rows(),
            selected.targets(),
            selected.weights(),
            rowTasks,
            wide.groups() == null ? wideRows : selected.groups()),
        wideRows,
        rowOutcomes);
  }

  /** Returns the indices of the examples of {@code outcome}. */
  public int[] findRows(int outcome) {
    return IntStream.range(0, outcomes.length).filter(row -> outcomes[row] == outcome).toArray();
  }

  /** Fits the scaler of {@code outcome} on its examples among {@code rows}. */
  public StandardScaler fitScaler(int[] rows, int outcome) {
    return fitScaler(
        examples.select(Arrays.stream(rows).filter(row -> outcomes[row] == outcome).toArray()));
  }

  /** Returns the standardization of numeric targets, or the identity for classes. */
  public static StandardScaler fitScaler(Examples rows) {
    return rows.shape().isNumeric() ? StandardScaler.fit(rows.targets(), rows.weights()) : IDENTITY;
  }

  /** Returns the examples {@code rows}, with each outcome standardized on these rows alone. */
  public Examples selectStandardized(int[] rows) {
    int outcomeCount = Arrays.stream(outcomes).max().orElse(0) + 1;
    StandardScaler[] scalers = new StandardScaler[outcomeCount];
    Arrays.setAll(scalers, outcome -> fitScaler(rows, outcome));
    Examples selected = examples.select(rows);
    double[] targets = selected.targets();
    Arrays.setAll(targets, i -> scalers[outcomes[rows[i]]].standardize(targets[i]));
    return selected;
  }
}
