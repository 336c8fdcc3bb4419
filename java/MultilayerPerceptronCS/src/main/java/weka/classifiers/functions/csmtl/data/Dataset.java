package weka.classifiers.functions.csmtl.data;

import java.util.List;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.data.outcomes.Outcomes;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.core.Instances;

/**
 * Training rows, encoded by a schema.
 *
 * @param examples the labelled rows, grouped by task, the primary task first
 * @param validation the rows of the validation table; may be empty
 * @param header the header that a model of these rows stores
 * @param sourceRows for each example that {@link DatasetBuilder} built, its row index in the
 *     concatenated training tables
 */
public record Dataset(
    ModelSchema schema,
    Examples examples,
    Examples validation,
    Instances header,
    int[] sourceRows) {
  /** Returns whether a network needs an input for each task. Real contexts are inputs already. */
  public boolean needsIndicators() {
    return schema.tasks().form() != TaskSet.Form.REAL;
  }

  public Dataset withExamples(Examples newExamples) {
    return new Dataset(schema, newExamples, validation, header, sourceRows);
  }

  /** Returns this dataset with a schema of several targets. */
  public Dataset withOutcomes(Outcomes outcomes) {
    return withTarget(schema.target(), outcomes);
  }

  /** Returns this dataset with {@code outcome} as the target that its schema names. */
  public Dataset withPrimaryOutcome(int outcome) {
    Outcomes outcomes = schema.outcomes();
    return withTarget(
        new Column(outcomes.names().get(outcome), schema.target().labels()), outcomes);
  }

  private Dataset withTarget(Column target, Outcomes outcomes) {
    ModelSchema updated =
        new ModelSchema(
            schema.inputs(),
            target,
            schema.tasks(),
            schema.absentInputs(),
            schema.unusedColumns(),
            schema.notices(),
            outcomes);
    return new Dataset(updated, examples, validation, header, sourceRows);
  }

  Dataset withValidation(Examples newValidation) {
    return new Dataset(schema, examples, newValidation, header, sourceRows);
  }

  /** Sets the real-valued contexts to 0, so that no input identifies the task. */
  public Dataset withoutContexts() {
    return needsIndicators()
        ? this
        : withExamples(clearContexts(examples)).withValidation(clearContexts(validation));
  }

  private Examples clearContexts(Examples source) {
    List<String> inputNames = Column.getNames(schema.inputs());
    int[] contexts =
        Column.getNames(schema.tasks().contexts()).stream().mapToInt(inputNames::indexOf).toArray();
    return source.withReader(
        source.shape(),
        (row, destination) -> {
          source.rows().read(row, destination);
          for (int column : contexts) {
            destination[column] = 0;
          }
        });
  }
}
