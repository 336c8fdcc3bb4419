package weka.classifiers.functions.csmtl.ui.transfer;

import java.awt.GridLayout;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.swing.JPanel;
import javax.swing.ListSelectionModel;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.ui.TaskCandidates;
import weka.classifiers.functions.csmtl.ui.transfer.ChoiceList.Choice;
import weka.core.Instances;

/** The controls that select the target, the tasks and the ignored attributes. */
final class DataSelector extends JPanel {
  private static final long serialVersionUID = 1L;

  /** An attribute with this name is the task attribute by default. */
  private static final String DEFAULT_TASK_ATTRIBUTE = "task";

  private final ChoiceList target = new ChoiceList("Class", "The attribute to predict");
  private final ChoiceList taskAttribute =
      new ChoiceList("Task attribute", "The attribute that says which task a row belongs to");
  private final ChoiceList primaryTask =
      new ChoiceList("Primary task", "The task that you want to predict well");
  private final ChoiceList ignored =
      new ChoiceList(
          "Ignore",
          "Attributes that are not inputs, such as an identifier. Ctrl-click for several.");
  private final FileList secondaryFiles = new FileList();
  private Instances data;

  DataSelector() {
    super(new GridLayout(1, 0));
    ignored.setSelectionMode(ListSelectionModel.MULTIPLE_INTERVAL_SELECTION);
    taskAttribute.addListSelectionListener(event -> listTasks());
    Stream.of(target, taskAttribute, primaryTask, ignored)
        .map(ChoiceList::createTitledPanel)
        .forEach(this::add);
    add(secondaryFiles);
  }

  /** Shows a data set. Selections that still exist are kept, as after a filter. */
  void setData(Instances newData) {
    data = newData;
    String previousPrimary = primaryTask.getSelectedName();
    List<String> names = Headers.getNames(data);
    Stream<Choice> candidates =
        names.stream()
            .filter(name -> TaskCandidates.canNameTasks(data, data.attribute(name)))
            .map(Choice::new);
    taskAttribute.setChoices(
        withNone(candidates),
        taskAttribute.getSelectedName().isEmpty()
            ? DEFAULT_TASK_ATTRIBUTE
            : taskAttribute.getSelectedName(),
        DEFAULT_TASK_ATTRIBUTE,
        "");
    listTasks(previousPrimary);
    String lastName =
        names.stream()
            .filter(name -> !name.equals(taskAttribute.getSelectedName()))
            .reduce("", (previous, name) -> name);
    target.setChoices(
        names.stream().map(Choice::new).toList(),
        data.classIndex() < 0 ? target.getSelectedName() : data.classAttribute().name(),
        lastName);
    int[] ignoredIndices =
        getIgnoredNames().stream()
            .mapToInt(name -> names.indexOf(name) + 1)
            .filter(index -> index > 0)
            .toArray();
    ignored.setChoices(withNone(names.stream().map(Choice::new)));
    ignored.setSelectedIndices(ignoredIndices.length == 0 ? new int[] {0} : ignoredIndices);
  }

  private static List<Choice> withNone(Stream<Choice> choices) {
    return Stream.concat(Stream.of(new Choice("", "(none)")), choices).toList();
  }

  /** Lists the tasks, and selects a preferred one or else the task with the fewest rows. */
  private void listTasks(String... preferredNames) {
    Map<String, Long> rowCounts =
        TaskCandidates.countRows(data, data.attribute(taskAttribute.getSelectedName()));
    List<String> names = List.copyOf(rowCounts.keySet());
    primaryTask.setChoices(
        names.stream()
            .map(name -> new Choice(name, TaskCandidates.formatTask(name, rowCounts.get(name))))
            .toList(),
        Stream.concat(
                Stream.of(preferredNames),
                names.stream().min(Comparator.comparing(rowCounts::get)).stream())
            .toArray(String[]::new));
  }

  /** Returns a copy of the data, which the other tabs cannot change, with its class set. */
  Table createTable() {
    String targetName = target.getSelectedName();
    if (targetName.isEmpty() || targetName.equals(taskAttribute.getSelectedName())) {
      throw new InputException(
          "Pick a class, and let it be another attribute than the task attribute.");
    }
    Instances copy = new Instances(data);
    copy.setClass(copy.attribute(targetName));
    return Table.of("the loaded data", copy);
  }

  List<String> getIgnoredNames() {
    return ignored.getSelectedNames().stream().filter(name -> !name.isEmpty()).toList();
  }

  void writeOptions(CsMtlClassifier learner) {
    learner.setTaskAttribute(taskAttribute.getSelectedName());
    learner.setPrimaryTask(primaryTask.getSelectedName());
    learner.setSecondaryFiles(secondaryFiles.getFiles());
  }

  void readOptions(CsMtlClassifier learner) {
    taskAttribute.selectName(learner.getTaskAttribute());
    primaryTask.selectName(learner.getPrimaryTask());
    secondaryFiles.setFiles(learner.getSecondaryFiles());
  }

  FileList getFileList() {
    return secondaryFiles;
  }
}
