package weka.classifiers.functions.csmtl.model;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.classifiers.functions.csmtl.ensemble.EnsembleModel;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;

/** Formats a fitted model as text. */
public final class ModelText {
  /** A longer task list is printed as its head and tail of this length. */
  private static final int EDGE_TASK_COUNT = 10;

  private static final int MAX_IMPORTANCE_INPUTS = 12;
  private static final int MAX_IMPORTANCE_TASKS = 6;

  private ModelText() {}

  public static String format(FittedModel model, int decimals) {
    ModelSchema schema = model.getSchema();
    TaskSet tasks = schema.getLearnerTasks();
    String notices =
        schema.notices().isEmpty() ? "" : "\n" + String.join("\n", schema.notices()) + "\n";
    if (model.getPredictor() instanceof Perceptron network) {
      return formatTarget(schema)
          + formatTasks(schema, model.getTaskRowCounts(), null)
          + notices
          + PerceptronText.format(schema, network, decimals);
    }
    EnsembleModel ensemble = (EnsembleModel) model.getPredictor();
    return formatTarget(schema)
        + formatTasks(
            schema, model.getTaskRowCounts(), ensemble.computeRelatedness(tasks.primary()))
        + notices
        + "\n"
        + ensemble.describe(tasks.primary()).stripTrailing()
        + "\n"
        + formatImportances(schema, ensemble.getImportances())
        + formatValidation(model);
  }

  /** Names the target, which by default is the last column. Several are named with the tasks. */
  private static String formatTarget(ModelSchema schema) {
    if (schema.outcomes() != null) {
      return "";
    }
    Column target = schema.target();
    int classCount = target.getLabelCount();
    String type =
        target.isNumeric() ? "numeric" : classCount + (classCount == 1 ? " class" : " classes");
    return "Target: '" + target.name() + "' (" + type + ")\n\n";
  }

  /** Lists the most important inputs of the primary, and of each other task if they are few. */
  private static String formatImportances(ModelSchema schema, double[][] importances) {
    if (importances == null || schema.inputs().isEmpty()) {
      return "";
    }
    TaskSet tasks = schema.getLearnerTasks();
    double[] own = importances[tasks.primary()];
    int[] others = IntStream.range(0, tasks.size()).filter(t -> t != tasks.primary()).toArray();
    Map<String, double[]> columns = new LinkedHashMap<>();
    columns.put(tasks.getPrimaryName(), own);
    double[] mean = new double[own.length];
    for (int task : others) {
      DoubleVectors.addScaled(importances[task], 1.0 / others.length, mean);
    }
    if (others.length > MAX_IMPORTANCE_TASKS) {
      columns.put("(mean of " + others.length + " others)", mean);
    } else {
      Arrays.stream(others).forEach(t -> columns.put(tasks.names().get(t), importances[t]));
    }
    TextTable table = new TextTable().addRow("Input", columns.keySet().stream());
    IntStream.range(0, own.length)
        .boxed()
        .sorted(Comparator.comparingDouble(input -> -own[input] - mean[input] / 4))
        .limit(MAX_IMPORTANCE_INPUTS)
        .forEach(
            input ->
                table.addRow(
                    schema.inputs().get(input).name(),
                    columns.values().stream()
                        .map(values -> String.format(Locale.ROOT, "%.3f", values[input]))));
    if (own.length > MAX_IMPORTANCE_INPUTS) {
      table.addRow("(" + (own.length - MAX_IMPORTANCE_INPUTS) + " more)");
    }
    return "\nInput importances, as fractions of the held-out loss that the model removes:\n\n"
        + table;
  }

  private static String formatValidation(FittedModel model) {
    if (model.getValidationRowCount() == 0) {
      return "";
    }
    return String.format(
        Locale.ROOT,
        "\nValidation %s on %d rows: %s\n",
        MetricAccumulator.getMetricNames(model.getSchema().target().isNumeric()).get(0),
        model.getValidationRowCount(),
        TextTable.formatNumber(model.getValidationError(), 4));
  }

  /** Formats a table of the tasks, sorted by {@code relatedness} unless that is null. */
  private static String formatTasks(ModelSchema schema, int[] rowCounts, double[] relatedness) {
    TaskSet tasks = schema.getLearnerTasks();
    if (tasks.size() == 1) {
      return "One task, '" + tasks.getPrimaryName() + "', with " + rowCounts[0] + " rows.\n";
    }
    TextTable table =
        new TextTable().addRow("Task", "Rows", relatedness == null ? "" : "Relatedness");
    String primary = tasks.getPrimaryName();
    table.addRow(
        primary.equals(TaskSet.PRIMARY) ? primary : primary + " (primary)",
        "" + rowCounts[tasks.primary()]);
    List<Integer> others =
        IntStream.range(0, tasks.size())
            .filter(task -> task != tasks.primary())
            .boxed()
            .sorted(
                Comparator.comparingDouble(task -> relatedness == null ? 0 : -relatedness[task]))
            .toList();
    int hiddenCount = others.size() - 2 * EDGE_TASK_COUNT;
    for (int i = 0; i < others.size(); i++) {
      int task = others.get(i);
      if (hiddenCount < 2 || i < EDGE_TASK_COUNT || i >= EDGE_TASK_COUNT + hiddenCount) {
        String cell =
            relatedness == null ? "" : String.format(Locale.ROOT, "%+.2f", relatedness[task]);
        table.addRow(tasks.names().get(task), "" + rowCounts[task], cell);
      } else if (i == EDGE_TASK_COUNT) {
        table.addRow("(" + hiddenCount + " more)");
      }
    }
    String origin =
        schema.outcomes() == null
            ? tasks.describeOrigin()
            : "for the targets " + NameIndex.formatList(schema.getTargetNames());
    return tasks.size() + " tasks, " + origin + ":\n\n" + table;
  }

  /** Returns a name for each of the network's inputs, the task indicators first. */
  public static List<String> getInputNames(ModelSchema schema, Perceptron network) {
    List<String> names = new ArrayList<>();
    for (int task = 0; task < network.getContextCount(); task++) {
      names.add("task " + schema.tasks().names().get(task));
    }
    for (int i = 0; i < schema.inputs().size(); i++) {
      Column column = schema.inputs().get(i);
      if (network.getColumnWidth(i) == 1) {
        // A column of two labels is one input, which is 1 for the second.
        names.add(
            column.name() + (column.getLabelCount() == 2 ? "=" + column.labels().get(1) : ""));
      } else {
        column.labels().forEach(label -> names.add(column.name() + "=" + label));
      }
    }
    return names;
  }

  /** Returns a name for each of the network's outputs. */
  public static List<String> getOutputNames(ModelSchema schema) {
    Column target = schema.target();
    return target.isNumeric() ? List.of(target.name()) : target.labels();
  }
}
