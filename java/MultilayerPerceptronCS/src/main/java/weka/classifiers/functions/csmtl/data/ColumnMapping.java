package weka.classifiers.functions.csmtl.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.io.values.DateAttributes;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ColumnReader;
import weka.classifiers.functions.csmtl.data.schema.Misspellings;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.data.schema.UnknownLabels;
import weka.classifiers.functions.csmtl.data.tasks.TaskReader;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.Utils;

/** Maps tables that share one header to a model's inputs, tasks and classes. It holds no rows. */
public final class ColumnMapping {
  private static final String UNKNOWN_TASK_HINT =
      " To predict a new task as the average of these, give unknown_task='average'"
          + " (--unknown-task average).";

  private final ModelSchema schema;
  private final Attribute[] attributes;
  private final Attribute classAttribute;
  private final ColumnReader[] inputs;

  /** The indices of the inputs that the header lacks. */
  private final int[] absentInputs;

  /** The inputs for which the header allows a label that the model lacks. */
  private final List<ColumnReader> openInputs;

  /** For each class in the header, its index in the model's prediction, or -1. */
  private final int[] outputIndices;

  /** Whether the header lacks one of the model's classes. */
  private final boolean renormalize;

  /** Created on first use, since a table needs no task column if the caller names the task. */
  private volatile TaskReader taskReader;

  public ColumnMapping(ModelSchema schema, Table table) {
    this.schema = schema;
    attributes = new Attribute[table.header().numAttributes()];
    Arrays.setAll(attributes, table.header()::attribute);
    inputs = ColumnReader.createOptional(table, schema.inputs());
    absentInputs = IntStream.range(0, inputs.length).filter(i -> inputs[i].isAbsent()).toArray();
    openInputs = Stream.of(inputs).filter(ColumnReader::mayHaveUnknownLabels).toList();
    classAttribute = getClassAttribute(table.header());
    List<String> classes = schema.target().labels();
    outputIndices =
        classes != null && classAttribute != null && classAttribute.isNominal()
            ? new NameIndex(classes).findColumns(Headers.getLabels(classAttribute))
            : IntStream.range(0, schema.getShape().getOutputCount()).toArray();
    renormalize =
        classes != null
            && Arrays.stream(outputIndices).filter(i -> i >= 0).count() < classes.size();
  }

  private static Attribute getClassAttribute(Instances header) {
    return header.classIndex() < 0 ? null : header.classAttribute();
  }

  /** Returns whether {@code header} has the identical attributes that this was created for. */
  public boolean isValidFor(Instances header) {
    boolean same =
        header.numAttributes() == attributes.length && getClassAttribute(header) == classAttribute;
    for (int i = 0; same && i < attributes.length; i++) {
      same = header.attribute(i) == attributes[i];
    }
    return same;
  }

  public Rows createView(Table table) {
    return ColumnReader.createView(table, inputs);
  }

  /**
   * Returns each row's task, and throws if the table lacks a column that the task had in training.
   *
   * @param task the name of every row's task, or null to read it from the rows
   * @param allowUnknown whether an unknown task is {@link Predictor#UNSEEN_TASK} and not an error
   */
  public int[] readTasks(Table table, String task, boolean allowUnknown) {
    int[] rowTasks =
        task == null ? readTaskColumns(table, allowUnknown) : fillTask(table, task, allowUnknown);
    if (absentInputs.length > 0) {
      checkAbsentInputs(table, rowTasks);
    }
    return rowTasks;
  }

  private int[] fillTask(Table table, String task, boolean allowUnknown) {
    int index = schema.tasks().findTask(task);
    if (index == Predictor.UNSEEN_TASK && !allowUnknown) {
      throw new InputException(
          "The model has no task '%s'. Its tasks are %s.%s", task, listTasks(), UNKNOWN_TASK_HINT);
    }
    int[] rowTasks = new int[table.size()];
    Arrays.fill(rowTasks, index);
    return rowTasks;
  }

  private int[] readTaskColumns(Table table, boolean allowUnknown) {
    if (taskReader == null) {
      taskReader = new TaskReader(schema.tasks(), table);
    }
    int[] rowTasks = taskReader.readTasks(table);
    // A real-valued context is an input, so the model can interpolate to a new one.
    boolean strict = !allowUnknown && schema.tasks().form() != TaskSet.Form.REAL;
    for (int row = 0; strict && row < rowTasks.length; row++) {
      if (rowTasks[row] == Predictor.UNSEEN_TASK) {
        throw new InputException(
            "Row %d of %s has %s, which is none of the model's tasks: %s.%s",
            row + 1,
            table.name(),
            taskReader.formatContext(table, row),
            listTasks(),
            UNKNOWN_TASK_HINT);
      }
    }
    return rowTasks;
  }

  private String listTasks() {
    return NameIndex.formatList(schema.tasks().names());
  }

  private void checkAbsentInputs(Table table, int[] rowTasks) {
    for (int task : Arrays.stream(rowTasks).filter(task -> task >= 0).distinct().toArray()) {
      List<String> required =
          Arrays.stream(absentInputs)
              .filter(input -> schema.hasInput(task, input))
              .mapToObj(input -> schema.inputs().get(input).name())
              .toList();
      if (!required.isEmpty()) {
        String name = schema.tasks().names().get(task);
        throw ColumnReader.createAbsentColumnError(
            table,
            required,
            schema.tasks().size() > 1 ? " Task '" + name + "' had it in training." : "");
      }
    }
    if (Arrays.stream(rowTasks).anyMatch(task -> task == Predictor.UNSEEN_TASK)) {
      checkColumnsOfNewTask(table);
    }
  }

  /** A new task may lack some inputs, but not all, and may not have one under a similar name. */
  void checkColumnsOfNewTask(Table table) {
    List<String> absent = new ArrayList<>(ColumnReader.getAbsentNames(inputs));
    if (inputs.length > 0 && absent.size() == inputs.length) {
      throw ColumnReader.createAbsentColumnError(table, absent, "");
    }
    absent.addAll(
        ColumnReader.getAbsentNames(ColumnReader.createOptional(table, schema.tasks().contexts())));
    List<String> extra =
        Arrays.stream(findExtraColumns(table)).mapToObj(i -> attributes[i].name()).toList();
    Misspellings.checkNames(table, absent, extra);
  }

  /** Returns the indices of the table's columns that the model has never seen. */
  int[] findExtraColumns(Table table) {
    Set<String> known = new LinkedHashSet<>(Column.getNames(schema.inputs()));
    known.addAll(Column.getNames(schema.tasks().contexts()));
    known.addAll(schema.unusedColumns());
    known.addAll(schema.getTargetNames());
    BitSet extra = new BitSet();
    extra.set(0, attributes.length);
    Arrays.stream(new NameIndex(table.getColumnNames()).findColumns(List.copyOf(known)))
        .filter(index -> index >= 0)
        .forEach(extra::clear);
    return extra.stream().toArray();
  }

  /** Returns the indices of the inputs for which the table has no value. */
  int[] findEmptyInputs(Table table) {
    return IntStream.range(0, inputs.length)
        .filter(i -> inputs[i].isAbsent() || table.isAllMissing(inputs[i].getIndex()))
        .toArray();
  }

  /** Returns the unknown labels of each input, and throws if a closed one matches nothing. */
  public List<UnknownLabels> checkLabels(Table table) {
    List<UnknownLabels> found = new ArrayList<>();
    for (ColumnReader reader : openInputs) {
      UnknownLabels.find(table, reader).ifPresent(found::add);
    }
    found.forEach(UnknownLabels::checkNotRecoded);
    return found;
  }

  /** Returns whether some input has labels in the header, none of which the model knows. */
  public boolean hasDisjointLabels() {
    return !openInputs.isEmpty() && openInputs.stream().anyMatch(ColumnReader::hasDisjointLabels);
  }

  /** Returns whether a table with this header can have a notice. */
  public boolean mayHaveNotices() {
    return absentInputs.length > 0 || !openInputs.isEmpty();
  }

  /** As {@link #checkLabels}, and describes everything in the table that counts as missing. */
  public List<String> listNotices(Table table) {
    List<String> notices = new ArrayList<>();
    checkLabels(table).forEach(unknown -> notices.add(unknown.formatNotice(true)));
    if (absentInputs.length > 0) {
      notices.add(
          "There is no column %s in %s, so it counts as missing."
              .formatted(NameIndex.formatList(ColumnReader.getAbsentNames(inputs)), table.name()));
    }
    return notices;
  }

  /** Returns the index of the outcome that is the header's class, or else the model's target. */
  public int findClassOutcome() {
    NameIndex names = new NameIndex(schema.getTargetNames());
    int index = classAttribute == null ? -1 : names.findIndex(classAttribute.name());
    return index < 0 ? names.findIndex(schema.target().name()) : index;
  }

  /** Converts the prediction at {@code offset} to the header's classes, or to its time zone. */
  public double[] toDistribution(double[] predictions, int offset) {
    double[] result = new double[outputIndices.length];
    for (int i = 0; i < outputIndices.length; i++) {
      result[i] = outputIndices[i] < 0 ? 0 : predictions[offset + outputIndices[i]];
    }
    if (renormalize && Utils.sum(result) > 0) {
      Utils.normalize(result);
    }
    if (classAttribute != null && classAttribute.isDate()) {
      result[0] = DateAttributes.fromUtc(classAttribute, result[0]);
    }
    return result;
  }
}
