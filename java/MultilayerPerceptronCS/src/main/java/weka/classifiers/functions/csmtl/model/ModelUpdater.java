package weka.classifiers.functions.csmtl.model;

import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.DatasetBuilder;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.data.groups.SubjectDetector;
import weka.classifiers.functions.csmtl.data.outcomes.OutcomeColumns;
import weka.classifiers.functions.csmtl.data.outcomes.OutcomeRows;
import weka.classifiers.functions.csmtl.data.outcomes.Outcomes;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.tasks.TaskUpdate;
import weka.classifiers.functions.csmtl.ensemble.EnsembleModel;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/** Adds or replaces tasks of a tuning-free model, each from its own rows alone. */
public final class ModelUpdater {
  private final FittedModel base;
  private final UnaryOperator<Dataset> applyClassWeights;
  private final long seed;
  private final int threads;
  private EnsembleModel ensemble;
  private int[] taskRows;

  /** Creates an updater for one call of {@link #updateModel}. {@code base} is never modified. */
  public ModelUpdater(
      FittedModel base, UnaryOperator<Dataset> applyClassWeights, long seed, int threads) {
    if (!(base.getPredictor() instanceof EnsembleModel baseEnsemble)) {
      throw new InputException(
          "Only a model of MultilayerPerceptronCSAuto can take a new task, and this is the paper's"
              + " perceptron.");
    }
    this.base = base;
    this.applyClassWeights = applyClassWeights;
    this.seed = seed;
    this.threads = threads;
    ensemble = baseEnsemble;
    taskRows = base.getTaskRowCounts();
  }

  /**
   * Returns the base model with the task of {@code sources}.
   *
   * @param targets the outcome columns of {@code sources}, besides its class attribute
   * @param replace whether the model has that task already
   */
  public FittedModel updateModel(Sources sources, List<String> targets, boolean replace) {
    ModelSchema schema = base.getSchema();
    if (schema.outcomes() != null) {
      return updateOutcomes(sources, targets, replace);
    }
    if (targets.size() > 1) {
      throw new InputException(
          "The model has the one target '%s', so it cannot take the targets %s.",
          schema.target().name(), NameIndex.formatList(targets));
    }
    TaskUpdate update = TaskUpdate.resolve(schema.tasks(), sources, replace);
    checkReplacement(update.getName(), update.index() < schema.tasks().size(), replace, sources);
    Dataset dataset = createDataset(sources, update);
    fitTask(update.index(), dataset);
    return FittedModel.create(dataset, ensemble, taskRows);
  }

  /** Fits each outcome that the rows have at their site. The site's other outcomes are kept. */
  private FittedModel updateOutcomes(Sources sources, List<String> targets, boolean replace) {
    ModelSchema schema = base.getSchema();
    Outcomes outcomes = schema.outcomes();
    OutcomeColumns columns =
        OutcomeColumns.findForUpdate(sources, targets, outcomes.names(), schema.target());
    Sources coalesced = columns.coalesceTargets(sources);
    // Rows that name no site are of the primary one, so a new outcome needs no name.
    TaskUpdate site = TaskUpdate.resolve(schema.tasks(), coalesced, true);
    Dataset wide = createDataset(coalesced, site);
    double[][] values =
        OutcomeRows.selectValues(columns.readValues(List.of(sources.primary())), wide.sourceRows());
    int[] measured =
        IntStream.range(0, values.length)
            .filter(outcome -> selectMeasured(wide, values[outcome]).size() > 0)
            .toArray();
    int[] existing =
        Arrays.stream(measured)
            .map(outcome -> schema.outcomes().findTask(site.index(), outcome))
            .filter(task -> task >= 0)
            .toArray();
    String taskName =
        existing.length > 0
            ? outcomes.tasks().get(existing[0]).name()
            : Outcomes.formatTaskName(site.tasks(), site.index(), columns.names().get(measured[0]));
    checkReplacement(taskName, existing.length > 0, replace, sources);

    for (int column : measured) {
      String name = columns.names().get(column);
      Examples rows = selectMeasured(wide, values[column]);
      if (!isOutcomeOfOtherSites(outcomes, column, site.index())) {
        outcomes = outcomes.withScaler(name, OutcomeTrainer.fitScaler(rows, name));
      }
      int outcome = outcomes.names().indexOf(name);
      if (outcomes.findTask(site.index(), outcome) < 0) {
        outcomes = outcomes.appendTask(site.tasks(), site.index(), outcome);
      }
      int task = outcomes.findTask(site.index(), outcome);
      StandardScaler scaler = outcomes.getTaskScaler(task);
      Arrays.setAll(rows.targets(), row -> scaler.standardize(rows.targets()[row]));
      fitTask(task, wide.withExamples(rows));
      if (column == measured[0] || column == columns.primary()) {
        outcomes = outcomes.withPrimary(task);
      }
    }
    return FittedModel.create(wide.withOutcomes(outcomes), ensemble, taskRows);
  }

  /** Returns whether another task depends on the outcome's scaler, which then must not change. */
  private static boolean isOutcomeOfOtherSites(Outcomes outcomes, int outcome, int site) {
    return outcomes.tasks().stream()
        .anyMatch(task -> task.outcome() == outcome && task.site() != site);
  }

  private static Examples selectMeasured(Dataset wide, double[] values) {
    int[] rows = IntStream.range(0, values.length).filter(i -> !Double.isNaN(values[i])).toArray();
    Examples selected = wide.examples().select(rows);
    Arrays.setAll(selected.targets(), i -> values[rows[i]]);
    return selected;
  }

  private void checkReplacement(String task, boolean exists, boolean replace, Sources sources) {
    if (exists && !replace) {
      throw new InputException(
          "The model already has the task '%s', so %s cannot add it. To refit it from these rows"
              + " alone, give replace=True (--replace).",
          task, sources.primary().name());
    }
    if (replace && !exists) {
      throw new InputException(
          "The model has no task '%s' to replace. Its tasks are %s. To add it, omit replace.",
          task, NameIndex.formatList(base.getSchema().getLearnerTasks().names()));
    }
  }

  private Dataset createDataset(Sources sources, TaskUpdate update) {
    return SubjectDetector.addGroups(
        sources, DatasetBuilder.ofTaskUpdate(sources, base.getSchema(), update));
  }

  private void fitTask(int task, Dataset rows) {
    ensemble = ensemble.withTask(task, applyClassWeights.apply(rows).examples(), seed, threads);
    taskRows = Arrays.copyOf(taskRows, ensemble.shape().tasks());
    taskRows[task] = rows.examples().size();
  }
}
