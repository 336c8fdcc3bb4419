package weka.classifiers.functions.csmtl.bridge;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.classifiers.functions.csmtl.model.FittedModel;
import weka.classifiers.functions.csmtl.model.Learner;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;

/** Encodes a trained classifier's metadata as JSON for Python. */
public final class ModelMetadata {
  private ModelMetadata() {}

  /** Returns the names that every use of the model needs. */
  public static byte[] getSummary(Learner classifier) {
    return Buffers.toJson(collectSummary(classifier));
  }

  static Map<String, Object> collectSummary(Learner classifier) {
    FittedModel model = classifier.requireModel();
    TaskSet tasks = model.getSchema().tasks();
    boolean hasTaskColumn = tasks.form() == TaskSet.Form.ATTRIBUTE;
    Map<String, Object> fields = new HashMap<>();
    fields.put("classifier", classifier.getClass().getSimpleName());
    fields.put("relation", model.getHeader().relationName());
    fields.put("columns", model.getColumnNames());
    fields.put("target", model.getSchema().target().name());
    fields.put("classes", model.getSchema().target().labels());
    fields.put("tasks", model.getSchema().getLearnerTasks().names());
    fields.put("targets", model.getSchema().getTargetNames());
    fields.put("primary", model.getSchema().getLearnerTasks().getPrimaryName());
    fields.put("primary_site", tasks.getPrimaryName());
    fields.put("task_column", hasTaskColumn ? tasks.contexts().get(0).name() : null);
    fields.put("needs_task_column", hasTaskColumn && !tasks.implicit());
    fields.put("notices", model.getSchema().notices());
    return fields;
  }

  /** Returns the type of each known column: "numeric", "date", "unused" or a list of labels. */
  public static byte[] getColumnTypes(FittedModel model) {
    return Buffers.toJson(collectColumnTypes(model));
  }

  static Map<String, Object> collectColumnTypes(FittedModel model) {
    ModelSchema schema = model.getSchema();
    Map<String, Object> types = new LinkedHashMap<>();
    for (List<Column> columns : List.of(schema.tasks().contexts(), schema.inputs())) {
      for (Column column : columns) {
        String numericType = column.date() ? "date" : "numeric";
        types.put(column.name(), column.isNumeric() ? numericType : column.labels());
      }
    }
    // Formats 1 and 2 record dates only in the header.
    model.getDateColumnNames().forEach(name -> types.replace(name, "numeric", "date"));
    schema.unusedColumns().forEach(name -> types.put(name, "unused"));
    if (model.getPredictor() instanceof Perceptron) {
      schema.getEmptyInputs().forEach(column -> types.put(column.name(), "unused"));
    }
    return types;
  }
}
