package weka.classifiers.functions.csmtl.data;

import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.data.outcomes.Outcomes;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;

/**
 * The columns and tasks of a model, by name.
 *
 * @param absentInputs for each task, the ascending indices of the inputs in which it had no value
 * @param unusedColumns the names of the columns that were left out as identifiers
 * @param notices what training left out or read as missing; they contain no cell value
 * @param outcomes null unless there are several targets; {@code target} then gives their type
 */
public record ModelSchema(
    List<Column> inputs,
    Column target,
    TaskSet tasks,
    List<int[]> absentInputs,
    List<String> unusedColumns,
    List<String> notices,
    Outcomes outcomes) {

  /** Creates a schema in which every task has every input. */
  public ModelSchema(List<Column> inputs, Column target, TaskSet tasks) {
    this(
        inputs,
        target,
        tasks,
        Collections.nCopies(tasks.size(), new int[0]),
        List.of(),
        List.of(),
        null);
  }

  /** Returns the tasks by the learner's indices, which with several targets are not the sites. */
  public TaskSet getLearnerTasks() {
    return outcomes == null
        ? tasks
        : new TaskSet(
            TaskSet.Form.FILES,
            outcomes.getTaskNames(),
            outcomes.primary(),
            List.of(),
            List.of(),
            true);
  }

  /** Returns the name of each target. */
  public List<String> getTargetNames() {
    return outcomes == null ? List.of(target.name()) : outcomes.names();
  }

  public Shape getShape() {
    int[] levels = inputs.stream().mapToInt(Column::getLabelCount).toArray();
    return new Shape(levels, target.getLabelCount(), getLearnerTasks().size());
  }

  /** Returns whether {@code task} had a value for the input with index {@code input}. */
  boolean hasInput(int task, int input) {
    return Arrays.binarySearch(absentInputs.get(task), input) < 0;
  }

  /** Returns the inputs for which no task had a value, which therefore affect no prediction. */
  public List<Column> getEmptyInputs() {
    return Arrays.stream(absentInputs.get(0))
        .filter(input -> IntStream.range(1, tasks.size()).noneMatch(task -> hasInput(task, input)))
        .mapToObj(inputs::get)
        .toList();
  }

  public Map<String, Object> export() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("inputs", inputs.stream().map(Column::export).toList());
    fields.put("target", target.export());
    fields.put("tasks", tasks.export());
    fields.put("outcomes", outcomes == null ? null : outcomes.export(tasks.size()));
    return fields;
  }
}
