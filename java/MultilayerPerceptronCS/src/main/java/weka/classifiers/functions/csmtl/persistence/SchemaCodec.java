package weka.classifiers.functions.csmtl.persistence;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.data.outcomes.Outcomes;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;
import weka.core.Attribute;
import weka.core.Instances;

/** Converts a model's columns, tasks and WEKA header to nodes and back. */
public final class SchemaCodec {
  private static final int DATE_FLAG = 1;
  private static final int CLOSED_FLAG = 2;

  private SchemaCodec() {}

  static ModelNode encodeSchema(ModelSchema schema) {
    TaskSet tasks = schema.tasks();
    return new ModelNode("schema", 1)
        .put("inputs", encodeColumns(schema.inputs()))
        .put("target", encodeColumns(List.of(schema.target())))
        .put("task_form", tasks.form().name().toLowerCase(Locale.ROOT))
        .put("task_names", tasks.names())
        .put("primary", tasks.primary())
        .put("contexts", encodeColumns(tasks.contexts()))
        .put("context_values", tasks.keys())
        .put("implicit_primary", tasks.implicit())
        .put(
            "absent_input_counts", schema.absentInputs().stream().mapToInt(a -> a.length).toArray())
        .put("absent_inputs", schema.absentInputs().stream().flatMapToInt(Arrays::stream).toArray())
        .put("unused_columns", schema.unusedColumns())
        .put("notices", schema.notices())
        .put("outcomes", schema.outcomes() == null ? null : encodeOutcomes(schema.outcomes()));
  }

  private static ModelNode encodeOutcomes(Outcomes outcomes) {
    List<StandardScaler> scalers = outcomes.scalers();
    return new ModelNode("outcomes", 1)
        .put("names", outcomes.names())
        .put("means", scalers.stream().mapToDouble(StandardScaler::mean).toArray())
        .put(
            "deviations", scalers.stream().mapToDouble(StandardScaler::standardDeviation).toArray())
        .put("task_names", outcomes.getTaskNames())
        .put("task_sites", outcomes.tasks().stream().mapToInt(Outcomes.Task::site).toArray())
        .put("task_outcomes", outcomes.tasks().stream().mapToInt(Outcomes.Task::outcome).toArray())
        .put("primary", outcomes.primary());
  }

  private static Outcomes decodeOutcomes(ModelNode node, int siteCount) {
    node.requireType("outcomes", 1);
    List<String> names = node.getList("names", String.class);
    double[] means = node.getDoubles("means", names.size());
    double[] deviations = node.getDoubles("deviations", names.size());
    List<String> taskNames = node.getList("task_names", String.class);
    int[] sites = node.getInts("task_sites", taskNames.size());
    node.require(
        Arrays.stream(sites).allMatch(site -> site >= Outcomes.ALL_SITES && site < siteCount),
        "task_sites");
    int[] outcomes = node.getIndices("task_outcomes", names.size());
    node.require(
        outcomes.length == sites.length
            && Arrays.stream(outcomes).distinct().count() == names.size(),
        "task_outcomes");
    int primary = node.getInt("primary");
    node.require(primary >= 0 && primary < sites.length, "primary");
    return new Outcomes(
        names,
        IntStream.range(0, means.length)
            .mapToObj(i -> new StandardScaler(means[i], deviations[i]))
            .toList(),
        IntStream.range(0, sites.length)
            .mapToObj(i -> new Outcomes.Task(taskNames.get(i), sites[i], outcomes[i]))
            .toList(),
        primary);
  }

  static ModelSchema decodeSchema(ModelNode node) {
    node.requireType("schema", 1);
    List<String> names = node.getList("task_names", String.class);
    int primary = node.getInt("primary");
    node.require(primary >= 0 && primary < names.size(), "primary");
    List<double[]> keys = new ArrayList<>();
    // The context of a task that was added without one is null.
    for (Object key : node.get("context_values", List.class)) {
      keys.add((double[]) key);
    }
    TaskSet tasks =
        new TaskSet(
            TaskSet.Form.valueOf(node.getString("task_form").toUpperCase(Locale.ROOT)),
            names,
            primary,
            decodeColumns(node.getNode("contexts")),
            keys,
            node.getBoolean("implicit_primary"));
    List<Column> inputs = decodeColumns(node.getNode("inputs"));
    Column target = decodeColumns(node.getNode("target")).get(0);
    // Formats 1 and 2 have none of the remaining fields.
    if (!node.has("notices")) {
      return new ModelSchema(inputs, target, tasks);
    }
    return new ModelSchema(
        inputs,
        target,
        tasks,
        decodeAbsentInputs(node, names.size(), inputs.size()),
        node.getList("unused_columns", String.class),
        node.getList("notices", String.class),
        node.has("outcomes") ? decodeOutcomes(node.getNode("outcomes"), names.size()) : null);
  }

  private static List<int[]> decodeAbsentInputs(ModelNode node, int taskCount, int inputCount) {
    int[] indices = node.getIndices("absent_inputs", inputCount);
    List<int[]> absentInputs = new ArrayList<>();
    int offset = 0;
    for (int count : node.getInts("absent_input_counts", taskCount)) {
      node.require(count >= 0 && count <= indices.length - offset, "absent_input_counts");
      absentInputs.add(Arrays.copyOfRange(indices, offset, offset + count));
      offset += count;
    }
    return absentInputs;
  }

  private static ModelNode encodeColumns(List<Column> columns) {
    return new ModelNode("columns", 1)
        .put("names", columns.stream().map(Column::name).toList())
        .put(
            "level_counts",
            columns.stream()
                .mapToInt(column -> column.isNumeric() ? -1 : column.getLabelCount())
                .toArray())
        .put(
            "labels",
            columns.stream()
                .filter(column -> !column.isNumeric())
                .flatMap(column -> column.labels().stream())
                .toList())
        .put("flags", columns.stream().mapToInt(SchemaCodec::encodeFlags).toArray());
  }

  private static int encodeFlags(Column column) {
    return (column.date() ? DATE_FLAG : 0) | (column.closed() ? CLOSED_FLAG : 0);
  }

  private static List<Column> decodeColumns(ModelNode node) {
    node.requireType("columns", 1);
    List<String> names = node.getList("names", String.class);
    List<String> labels = node.getList("labels", String.class);
    int[] counts = node.getInts("level_counts", names.size());
    int[] flags = node.has("flags") ? node.getInts("flags", names.size()) : null;
    List<Column> columns = new ArrayList<>();
    for (int i = 0, offset = 0; i < counts.length; offset += Math.max(0, counts[i++])) {
      node.require(counts[i] <= labels.size() - offset, "level_counts");
      List<String> columnLabels =
          counts[i] < 0 ? null : List.copyOf(labels.subList(offset, offset + counts[i]));
      columns.add(
          flags == null
              ? new Column(names.get(i), columnLabels)
              : new Column(
                  names.get(i),
                  columnLabels,
                  (flags[i] & DATE_FLAG) != 0,
                  (flags[i] & CLOSED_FLAG) != 0));
    }
    return columns;
  }

  /** A date attribute is stored as a numeric column with a format. */
  public static ModelNode encodeHeader(Instances header) {
    List<Attribute> attributes =
        IntStream.range(0, header.numAttributes()).mapToObj(header::attribute).toList();
    return new ModelNode("header", 1)
        .put("relation", header.relationName())
        .put("class_index", header.classIndex())
        .put("columns", encodeColumns(attributes.stream().map(Column::of).toList()))
        .put("date_formats", attributes.stream().map(Attribute::getDateFormat).toList());
  }

  static Instances decodeHeader(ModelNode node) {
    node.requireType("header", 1);
    List<Column> columns = decodeColumns(node.getNode("columns"));
    List<String> formats = node.getList("date_formats", String.class);
    node.require(formats.size() == columns.size(), "date_formats");
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (Column column : columns) {
      attributes.add(createAttribute(column, formats.get(attributes.size())));
    }
    Instances header = new Instances(node.getString("relation"), attributes, 0);
    header.setClassIndex(node.getInt("class_index"));
    return header;
  }

  /** A column with an empty list of labels is the placeholder of an unused column. */
  private static Attribute createAttribute(Column column, String dateFormat) {
    if (column.isNumeric()) {
      return dateFormat.isEmpty()
          ? new Attribute(column.name())
          : new Attribute(column.name(), dateFormat);
    }
    return column.labels().isEmpty()
        ? new Attribute(column.name(), true)
        : new Attribute(column.name(), column.labels());
  }
}
