package weka.classifiers.functions.csmtl.model;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.ColumnMapping;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.data.outcomes.Outcomes;
import weka.classifiers.functions.csmtl.data.schema.Cells;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** A predictor with its schema. It is immutable and holds no training rows. */
public final class FittedModel {
  /** The version of saved and exported models. A change to what they hold needs a migration. */
  public static final int FORMAT = 3;

  private final ModelSchema schema;
  private final Instances header;
  private final Predictor predictor;
  private final BatchPredictor batchPredictor;
  private final int[] taskRows;
  private final int validationRows;
  private final double validationError;

  /** The result of {@link Outcomes#createTaskTable}, or null for one target. */
  private final int[][] taskTable;

  /** A cache: matching columns by name costs more than predicting a row. */
  private volatile ColumnMapping cachedMapping;

  public FittedModel(
      ModelSchema schema,
      Instances header,
      Predictor predictor,
      int[] taskRows,
      int validationRows,
      double validationError) {
    this.schema = schema;
    this.header = header;
    this.predictor = predictor;
    batchPredictor = new BatchPredictor(predictor, schema.inputs().size(), taskRows.length);
    this.taskRows = taskRows;
    this.validationRows = validationRows;
    this.validationError = validationError;
    Outcomes outcomes = schema.outcomes();
    taskTable = outcomes == null ? null : outcomes.createTaskTable(schema.tasks().size());
  }

  /** Keeps the dataset's schema and row counts, but not its rows. */
  public static FittedModel create(Dataset dataset, Predictor predictor) {
    return create(dataset, predictor, dataset.examples().countTaskRows());
  }

  /** {@code taskRows} has the row count of each of the learner's tasks. */
  static FittedModel create(Dataset dataset, Predictor predictor, int[] taskRows) {
    ModelSchema schema = dataset.schema();
    int primary = schema.getLearnerTasks().primary();
    StandardScaler scaler =
        schema.outcomes() == null
            ? new StandardScaler(0, 1)
            : schema.outcomes().getTaskScaler(primary);
    Examples validation =
        dataset.validation().select(IntStream.range(0, dataset.validation().size()).toArray());
    Arrays.setAll(validation.targets(), row -> scaler.standardize(validation.targets()[row]));
    double error = MetricAccumulator.evaluate(predictor, validation, primary).getMetricValues()[0];
    return new FittedModel(
        schema,
        dataset.header(),
        predictor,
        taskRows,
        validation.size(),
        error * scaler.standardDeviation());
  }

  public ModelSchema getSchema() {
    return schema;
  }

  /** Returns the columns of the primary table, without the labels that the model lacks. */
  public Instances getHeader() {
    return new Instances(header, 0);
  }

  /** Returns the names of the header's columns, without the target. */
  public List<String> getColumnNames() {
    return Collections.list(header.enumerateAttributes()).stream().map(Attribute::name).toList();
  }

  /** Returns the names of the header's date columns, which the model reads as milliseconds. */
  public List<String> getDateColumnNames() {
    return getColumnNames().stream().filter(name -> header.attribute(name).isDate()).toList();
  }

  public Predictor getPredictor() {
    return predictor;
  }

  /** Returns the number of labelled rows of each task. */
  public int[] getTaskRowCounts() {
    return taskRows.clone();
  }

  /** The number of rows in the validation file. */
  public int getValidationRowCount() {
    return validationRows;
  }

  /** The model's error on the validation file, or NaN. */
  public double getValidationError() {
    return validationError;
  }

  /**
   * Predicts in the model's order of classes. Call {@link #listNotices} first to check the labels.
   *
   * @return the predictions by row and then by target; with a coverage, each is a mean, standard
   *     deviation, lower bound and upper bound. If the options name one of the learner's tasks,
   *     only its target is predicted.
   */
  public double[] predict(Table table, PredictionOptions options) {
    ColumnMapping mapping = getMapping(table);
    Rows rows = mapping.createView(table);
    Outcomes outcomes = schema.outcomes();
    if (outcomes != null && options.task() != null && schema.tasks().findTask(options.task()) < 0) {
      int task = outcomes.getTaskNames().indexOf(options.task());
      if (task >= 0) {
        int site = Math.max(0, outcomes.tasks().get(task).site());
        int[] tasks = mapping.readTasks(table, schema.tasks().names().get(site), false);
        Arrays.fill(tasks, task);
        return predictOutcome(rows, tasks, outcomes.tasks().get(task).outcome(), options);
      }
    }
    int[] tasks = mapping.readTasks(table, options.task(), options.averageUnknownTask());
    return outcomes == null
        ? batchPredictor.predictTasks(rows, tasks, options)
        : predictAllOutcomes(rows, tasks, options);
  }

  private double[] predictAllOutcomes(Rows rows, int[] sites, PredictionOptions options) {
    int outcomeCount = schema.outcomes().size();
    int width =
        options.coverage() == 0
            ? predictor.shape().getOutputCount()
            : BatchPredictor.INTERVAL_WIDTH;
    double[] all = new double[Math.multiplyExact(sites.length, outcomeCount * width)];
    for (int outcome = 0; outcome < outcomeCount; outcome++) {
      double[] values = predictOutcome(rows, findOutcomeTasks(sites, outcome), outcome, options);
      for (int row = 0; row < sites.length; row++) {
        System.arraycopy(values, row * width, all, (row * outcomeCount + outcome) * width, width);
      }
    }
    return all;
  }

  private int[] findOutcomeTasks(int[] sites, int outcome) {
    return Arrays.stream(sites)
        .map(site -> taskTable[site < 0 ? taskTable.length - 1 : site][outcome])
        .toArray();
  }

  /** Predicts tasks of one outcome, in that outcome's units. */
  private double[] predictOutcome(Rows rows, int[] tasks, int outcome, PredictionOptions options) {
    StandardScaler scaler = schema.outcomes().scalers().get(outcome);
    double[] values = batchPredictor.predictTasks(rows, tasks, options);
    for (int i = 0; i < values.length; i++) {
      boolean isDeviation = options.coverage() > 0 && i % BatchPredictor.INTERVAL_WIDTH == 1;
      values[i] =
          isDeviation ? values[i] * scaler.standardDeviation() : scaler.unstandardize(values[i]);
    }
    return values;
  }

  /** Predicts the one target that is the class of WEKA's rows. */
  private double[] predictClass(Table table, int[] tasks, PredictionOptions options) {
    ColumnMapping mapping = getMapping(table);
    Rows rows = mapping.createView(table);
    if (schema.outcomes() == null) {
      return batchPredictor.predictTasks(rows, tasks, options);
    }
    int outcome = mapping.findClassOutcome();
    return predictOutcome(rows, findOutcomeTasks(tasks, outcome), outcome, options);
  }

  /** Returns the lower and upper bound of a prediction interval for one of WEKA's rows. */
  public double[] predictInterval(Instance row, double coverage) {
    if (!(coverage > 0 && coverage < 1)) {
      throw new InputException("The coverage must be above 0 and below 1, not %s.", coverage);
    }
    Table table = toTable(List.of(row));
    ColumnMapping mapping = getMapping(table);
    double[] values =
        predictClass(
            table,
            mapping.readTasks(table, null, true),
            new PredictionOptions(null, true, coverage, 1));
    return new double[] {
      mapping.toDistribution(values, 2)[0], mapping.toDistribution(values, 3)[0]
    };
  }

  /**
   * Describes the columns and labels of {@code table} that count as missing, and throws if a column
   * has only labels that the model does not know.
   */
  public List<String> listNotices(Table table) {
    return getMapping(table).listNotices(table);
  }

  /** Returns false if no table with {@code tableHeader} can have a notice. */
  public boolean mayHaveNotices(Instances tableHeader) {
    return getMapping(Table.of("", tableHeader)).mayHaveNotices();
  }

  /**
   * Predicts for WEKA, in the order of classes in the rows' header. A task that the header declares
   * but that had no training row is predicted as the average task.
   */
  public double[][] predictDistributions(List<Instance> rows, int threads) {
    if (rows.isEmpty()) {
      return new double[0][];
    }
    Table table = toTable(rows);
    ColumnMapping mapping = getMapping(table);
    int[] tasks = mapping.readTasks(table, null, true);
    // A single instance is part of a larger table, which only its header describes.
    if (rows.size() > 1 || mapping.hasDisjointLabels()) {
      mapping.checkLabels(table);
    }
    int width = predictor.shape().getOutputCount();
    double[] flat = predictClass(table, tasks, new PredictionOptions(null, true, 0, threads));
    PredictionContext.recordBatch(this, tasks, schema.tasks().primary());
    double[][] result = new double[rows.size()][];
    Arrays.setAll(result, row -> mapping.toDistribution(flat, row * width));
    return result;
  }

  private Table toTable(List<Instance> rows) {
    Instances rowHeader = Objects.requireNonNullElse(rows.get(0).dataset(), header);
    return new Table("the data to predict", rowHeader, Cells.of(rows));
  }

  private ColumnMapping getMapping(Table table) {
    ColumnMapping mapping = cachedMapping;
    if (mapping == null || !mapping.isValidFor(table.header())) {
      mapping = new ColumnMapping(schema, table);
      cachedMapping = mapping;
    }
    return mapping;
  }

  /** The columns, tasks and weights, as maps, lists, arrays, strings and numbers. */
  public Map<String, Object> export() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("format", FORMAT);
    fields.put("kind", predictor instanceof Perceptron ? "perceptron" : "auto");
    fields.putAll(schema.export());
    fields.put("learner", predictor.export());
    return fields;
  }
}
