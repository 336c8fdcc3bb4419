package weka.classifiers.functions.csmtl.data.tasks;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;

/**
 * A model's tasks, and the columns that identify a row's task.
 *
 * @param primary the index of the primary task
 * @param contexts the task attribute, whose labels are the names; or an indicator column for each
 *     task; or the real-valued context columns, which are inputs too
 * @param keys each task's values in the real-valued context columns
 * @param implicit whether a row without a known task's context belongs to the primary task
 */
public record TaskSet(
    Form form,
    List<String> names,
    int primary,
    List<Column> contexts,
    List<double[]> keys,
    boolean implicit) {

  /** The default name of the primary task. */
  public static final String PRIMARY = "primary";

  /** How the training data identified the tasks. */
  public enum Form {
    FILES("one task a file"),
    ATTRIBUTE("from the task attribute"),
    ONE_HOT("from one-hot context columns"),
    REAL("from real-valued context columns");

    private final String description;

    Form(String description) {
      this.description = description;
    }

    String getDescription() {
      return description;
    }
  }

  public TaskSet {
    Limits.check(names.size(), Limits.TASKS, "tasks");
  }

  static TaskSet fromFiles(List<String> names) {
    return new TaskSet(Form.FILES, names, 0, List.of(), List.of(), true);
  }

  static TaskSet fromAttribute(String column, List<String> names, int primary, boolean implicit) {
    List<Column> contexts = List.of(new Column(column, names));
    return new TaskSet(Form.ATTRIBUTE, names, primary, contexts, List.of(), implicit);
  }

  public int size() {
    return names.size();
  }

  public String getPrimaryName() {
    return names.get(primary);
  }

  /** Returns the index of the task that {@code name} matches, or {@link Predictor#UNSEEN_TASK}. */
  public int findTask(String name) {
    int exact = names.indexOf(name);
    return exact >= 0 ? exact : new NameIndex(names).findTasks(List.of(name))[0];
  }

  /** Describes the form and its columns, for the printed model. */
  public String describeOrigin() {
    String columns =
        contexts.isEmpty() ? "" : " " + NameIndex.formatList(Column.getNames(contexts));
    return form.getDescription() + columns;
  }

  /** Returns these tasks and one more, which becomes the primary task. */
  TaskSet appendTask(String name, double[] key, boolean hasContext) {
    List<String> allNames = Stream.concat(names.stream(), Stream.of(name)).toList();
    if (form == Form.ATTRIBUTE) {
      return fromAttribute(contexts.get(0).name(), allNames, size(), !hasContext);
    }
    List<double[]> allKeys =
        form == Form.REAL ? Stream.concat(keys.stream(), Stream.of(key)).toList() : keys;
    return new TaskSet(form, allNames, size(), contexts, allKeys, form != Form.REAL);
  }

  /** Returns these tasks after task {@code index} was refitted, as {@link #append} would. */
  TaskSet withPrimary(int index, boolean hasContext) {
    // Rows whose indicators are all 0 must stay with the added task that they predict now.
    if (form == Form.ONE_HOT && implicit && primary >= contexts.size() && index < contexts.size()) {
      return this;
    }
    boolean isImplicit = form == Form.ATTRIBUTE ? !hasContext : implicit;
    return new TaskSet(form, names, index, contexts, keys, isImplicit);
  }

  public Map<String, Object> export() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("form", form.name().toLowerCase(Locale.ROOT));
    fields.put("names", names);
    fields.put("primary", primary);
    fields.put("context_columns", Column.getNames(contexts));
    fields.put("context_values", keys);
    fields.put("implicit", implicit);
    return fields;
  }
}
