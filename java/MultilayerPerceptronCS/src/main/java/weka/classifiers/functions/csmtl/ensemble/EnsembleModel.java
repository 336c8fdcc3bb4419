package weka.classifiers.functions.csmtl.ensemble;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MAX_HEAD_ROWS;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.ensemble.data.BatchPredictor;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureBlock;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.preprocessing.RowCanonicalizer;

/** The trained stacked ensemble: shared parameters, and each task's parameters and weights. */
public final class EnsembleModel implements Predictor {
  private static final int BORROWED_IMPORTANCE_ROWS = 120;

  private final Shape shape;
  private final SharedParameters shared;
  private final TaskModel unseen;
  private final TaskModel[] tasks;

  /** Null for classes, and in formats 1 and 2. */
  private final ResidualPrior residualPrior;

  /** Tasks by columns; null in formats 1 and 2, and if training skipped them. */
  private final double[][] importances;

  EnsembleModel(
      Shape shape,
      SharedParameters shared,
      TaskModel unseen,
      TaskModel[] tasks,
      ResidualPrior residualPrior) {
    this(shape, shared, unseen, tasks, residualPrior, null);
  }

  private EnsembleModel(
      Shape shape,
      SharedParameters shared,
      TaskModel unseen,
      TaskModel[] tasks,
      ResidualPrior residualPrior,
      double[][] importances) {
    this.importances = importances;
    this.residualPrior = residualPrior;
    this.shape = shape;
    this.shared = shared;
    this.unseen = unseen;
    this.tasks = tasks;
  }

  @Override
  public Shape shape() {
    return shape;
  }

  @Override
  public double[] predict(Rows rows, int[] rowTasks) {
    return BatchPredictor.predict(
        shape,
        shared.encoder(),
        rows,
        rowTasks,
        task -> getTask(task).scaler(),
        this::predictBlock);
  }

  /** Returns one array of predictions per score, with numbers still standardized. */
  double[][] predictBlock(FeatureBlock block) {
    TaskModel[] runs =
        Arrays.stream(block.tasks()).mapToObj(this::getTask).toArray(TaskModel[]::new);
    double[][] predictions = new double[shared.likelihood().getScoreCount()][block.size()];
    for (int m = 0; m < shared.members().size(); m++) {
      shared.members().get(m).addPredictions(block, runs, m, predictions);
    }
    return predictions;
  }

  /** Predicts a block, which has one array per input, for one task. */
  double[][] predictBlock(double[][] inputs, int rowCount, int task) {
    return predictBlock(new FeatureBlock(inputs, new int[] {task}, new int[] {0, rowCount}));
  }

  public boolean hasIntervals() {
    return residualPrior != null;
  }

  /** Returns each row's mean, standard deviation, and the bounds of its central interval. */
  public double[] predictIntervals(Rows rows, int[] rowTasks, double coverage) {
    if (!hasIntervals()) {
      throw new InputException(
          shape.isNumeric()
              ? "This model was saved before intervals existed. Train it again to get them."
              : "Intervals need a numeric target; for classes, use the probabilities.");
    }
    if (!(coverage > 0 && coverage < 1)) {
      throw new InputException("The coverage must be above 0 and below 1, not %s.", coverage);
    }
    double[] means = predict(rows, rowTasks);
    double[] result = new double[Math.multiplyExact(4, means.length)];
    Map<Integer, double[]> widths = new HashMap<>();
    for (int i = 0; i < means.length; i++) {
      double[] width =
          widths.computeIfAbsent(
              rowTasks[i],
              task -> {
                ResidualPrior.Predictive predictive = residualPrior.getPredictive(getTask(task));
                return DoubleVectors.copyScaled(
                    new double[] {
                      predictive.getStandardDeviation(), predictive.getHalfWidth(coverage)
                    },
                    getTask(task).scaler().standardDeviation());
              });
      result[4 * i] = means[i];
      result[4 * i + 1] = width[0];
      result[4 * i + 2] = means[i] - width[1];
      result[4 * i + 3] = means[i] + width[1];
    }
    return result;
  }

  /** Returns this model with the prior that its training rows imply. */
  EnsembleModel withResidualPrior(TrainingSet data) {
    return new EnsembleModel(
        shape, shared, unseen, tasks, ResidualPrior.estimate(this, tasks, data));
  }

  /** Returns each task's importance of each column, or null if the model has none. */
  public double[][] getImportances() {
    return importances == null ? null : DoubleVectors.copyMatrix(importances);
  }

  /** Returns this model with importances. A task with under two rows borrows the others' inputs. */
  EnsembleModel withImportances(TrainingSet data, int threads) {
    ImportanceEstimator estimator = new ImportanceEstimator(this, shared, tasks);
    float[][] pooled = data.subsample(BORROWED_IMPORTANCE_ROWS).getRowInputs();
    List<double[]> values =
        Parallel.map(
            "Estimating importances",
            tasks.length,
            threads,
            t ->
                estimator.estimate(
                    t,
                    data.tasks()[t].size() > 1 ? data.tasks()[t].inputs() : pooled,
                    ImportanceEstimator.getBudget(t, tasks.length)));
    return new EnsembleModel(
        shape, shared, unseen, tasks, residualPrior, values.toArray(double[][]::new));
  }

  /**
   * Returns this model with the importances of {@code base}, and new ones for task {@code index}.
   */
  private EnsembleModel withImportances(double[][] base, int index, TaskData rows) {
    double[] own =
        new ImportanceEstimator(this, shared, tasks)
            .estimate(index, rows.inputs(), ImportanceEstimator.PRIMARY_BUDGET / 2);
    double[][] values = new double[tasks.length][];
    Arrays.setAll(values, t -> t == index ? own : Arrays.copyOf(base[t], shape.getColumnCount()));
    return new EnsembleModel(shape, shared, unseen, tasks, residualPrior, values);
  }

  private TaskModel getTask(int task) {
    return task == UNSEEN_TASK ? unseen : tasks[task];
  }

  /** Returns this model and one more task, fitted on its rows alone. No other task changes. */
  public EnsembleModel withTask(Examples taskRows, long seed, int threads) {
    return withTask(tasks.length, taskRows, seed, threads);
  }

  /** Refits task {@code index} on the given rows alone, or adds it if that is the task count. */
  public EnsembleModel withTask(int index, Examples taskRows, long seed, int threads) {
    Limits.check(index + 1L, Limits.TASKS, "tasks");
    Examples rows = RowCanonicalizer.canonicalize(taskRows.poolTasks(), seed);
    SharedParameters extended =
        shared.withEncoder(shared.encoder().extend(rows, shape.getColumnCount()));
    TaskData task =
        TaskData.encode(
                rows, extended.encoder(), unseen.scaler(), TaskData.needsGroupedValidation(rows))
            .selectFirst(EnsembleConfig.DEFAULT.getInt(MAX_HEAD_ROWS));
    TaskModel[] updated = Arrays.copyOf(tasks, Math.max(tasks.length, index + 1));
    updated[index] = extended.fitTask(task, seed, 1, threads);
    EnsembleModel model =
        new EnsembleModel(
            rows.shape().withTasks(updated.length), extended, unseen, updated, residualPrior);
    return importances == null ? model : model.withImportances(importances, index, task);
  }

  /** See {@link PredictionCorrelation}. */
  public double[] computeRelatedness(int task) {
    return new PredictionCorrelation(this, shared.encoder().getWidth()).compute(task, tasks);
  }

  /** Lists the members and their weights in the primary task. */
  public String describe(int primary) {
    StringJoiner lines = new StringJoiner("\n");
    if (shared.primaryOnly() && primary == 0) {
      lines.add("The secondary tasks looked like noise, so the primary was learned alone.");
    }
    lines.add("The primary task's ensemble weights, chosen on held-out rows:");
    for (int m = 0; m < shared.members().size(); m++) {
      EnsembleMember member = shared.members().get(m);
      lines.add(
          String.format(
              Locale.ROOT,
              "%5.0f%%  %-9s  %s",
              100 * tasks[primary].weights()[m],
              member.name(),
              member.description()));
    }
    return lines.toString();
  }

  @Override
  public Map<String, Object> export() {
    return new EnsembleExporter(shared).export(tasks, unseen);
  }

  public ModelNode toModelNode() {
    return new ModelNode("ensemble", 1)
        .put("shared", shared.toModelNode())
        .put("unseen", unseen.toModelNode())
        .put("tasks", Arrays.stream(tasks).map(TaskModel::toModelNode).toList())
        .put("residual_prior", residualPrior == null ? null : residualPrior.toModelNode())
        .put("importances", importances);
  }

  public static EnsembleModel read(ModelNode node, Shape shape) {
    node.requireType("ensemble", 1);
    SharedParameters shared = SharedParameters.read(node.getNode("shared"), shape);
    return new EnsembleModel(
        shape,
        shared,
        TaskModel.read(node.getNode("unseen"), shared.members()),
        node.getNodes("tasks", shape.tasks()).stream()
            .map(task -> TaskModel.read(task, shared.members()))
            .toArray(TaskModel[]::new),
        node.has("residual_prior") ? ResidualPrior.read(node.getNode("residual_prior")) : null,
        node.has("importances")
            ? node.getMatrix("importances", shape.tasks(), shape.getColumnCount())
            : null);
  }
}
