package weka.classifiers.functions.csmtl.data;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import weka.classifiers.functions.csmtl.core.ModelNode;

/** Converts the columns and tasks of formats 1 and 2. */
public final class LegacySchemaReader {
  private LegacySchemaReader() {}

  public static ModelNode convert(Object stored) {
    Encoding encoding = (Encoding) stored;
    Tasks tasks = encoding.tasks();
    return new ModelNode("schema", 1)
        .put("inputs", convertColumns(encoding.inputs()))
        .put("target", convertColumns(List.of(encoding.target())))
        .put("task_form", tasks.form().name().toLowerCase(Locale.ROOT))
        .put("task_names", tasks.names())
        .put("primary", tasks.primary())
        .put("contexts", convertColumns(tasks.contexts()))
        .put("context_values", tasks.keys())
        .put("implicit_primary", tasks.implicit());
  }

  private static ModelNode convertColumns(List<Column> columns) {
    return new ModelNode("columns", 1)
        .put("names", columns.stream().map(Column::name).toList())
        .put(
            "level_counts",
            columns.stream()
                .mapToInt(column -> column.labels() == null ? -1 : column.labels().size())
                .toArray())
        .put(
            "labels",
            columns.stream()
                .map(Column::labels)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .toList());
  }
}

record Encoding(List<Column> inputs, Column target, Tasks tasks) implements Serializable {}

record Column(String name, List<String> labels) implements Serializable {}

record Tasks(
    Form form,
    List<String> names,
    int primary,
    List<Column> contexts,
    List<double[]> keys,
    boolean implicit)
    implements Serializable {
  enum Form {
    FILES,
    ATTRIBUTE,
    ONE_HOT,
    REAL
  }
}
