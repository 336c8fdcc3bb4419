package weka.classifiers.functions.csmtl.ui.transfer;

import java.awt.Dimension;
import java.awt.GridLayout;
import java.io.File;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.swing.DefaultComboBoxModel;
import javax.swing.DefaultListCellRenderer;
import javax.swing.JCheckBox;
import javax.swing.JComboBox;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JTextField;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.schema.Grouping;
import weka.classifiers.functions.csmtl.evaluation.CrossValidationConfig;
import weka.classifiers.functions.csmtl.evaluation.CrossValidationConfig.Feature;
import weka.classifiers.functions.csmtl.evaluation.SplitOptions;
import weka.classifiers.functions.csmtl.ui.Widgets;
import weka.classifiers.functions.csmtl.ui.transfer.ChoiceList.Choice;
import weka.gui.PropertySheetPanel;

/** The controls that select the learner and the design of the experiment. */
final class ExperimentControls extends JPanel {
  private static final long serialVersionUID = 1L;
  private static final String AUTOMATIC = "auto";
  private static final String TEST_FILE_TITLE = "Test file...";
  private static final int SCROLL_BAR_WIDTH = 24;

  private final DataSelector dataSelector;
  private final CsMtlClassifier[] learners = {
    new MultilayerPerceptronCSAuto(), new MultilayerPerceptronCS()
  };
  private final JComboBox<String> learner =
      new JComboBox<>(
          Stream.of(learners).map(one -> one.getClass().getSimpleName()).toArray(String[]::new));
  private final JTextField folds = new JTextField(AUTOMATIC, 3);
  private final JTextField repeats =
      new JTextField(String.valueOf(CrossValidationConfig.DEFAULT.repeats()), 3);
  private final JComboBox<Choice> group = createColumnBox();
  private final JComboBox<Choice> time = createColumnBox();
  private final JCheckBox testFileBox = Widgets.disableHtml(new JCheckBox(TEST_FILE_TITLE));
  private final Map<Feature, JCheckBox> features = new LinkedHashMap<>();
  private File testFile;

  ExperimentControls(DataSelector dataSelector) {
    super(new GridLayout(2, 1));
    this.dataSelector = dataSelector;
    testFileBox.setName("Test file");
    testFileBox.setToolTipText("Test on the rows of a file, in place of folds");
    testFileBox.addActionListener(event -> chooseTestFile());
    setColumns(List.of());
    add(
        Widgets.createRow(
            Widgets.createLabel(
                "Learner", learner, "The first needs no tuning; the second is the paper's"),
            learner,
            Widgets.createButton("Options...", "Edit the learner's options", this::editOptions),
            addFeature(
                Feature.BASELINES,
                "Baselines",
                "Also test pooling all rows, and standard multi-task learning"),
            addFeature(
                Feature.AUTOMATIC_SIZES,
                "Full curve",
                "Test both arms at an eighth, a quarter and half of the primary rows"),
            addFeature(Feature.ALL_TASKS, "All tasks", "Test every task as the primary"),
            addFeature(
                Feature.REFIT, "Refit", "Train the whole model in each fold, which is slower")));
    add(
        Widgets.createRow(
            Widgets.createLabel(
                "Folds", folds, "auto means 10, 5 or 3: the larger the primary task, the fewer"),
            folds,
            Widgets.createLabel(
                "Repeats", repeats, "How often to cross-validate, each time on other folds"),
            repeats,
            Widgets.createLabel(
                "Group",
                group,
                "The attribute that names each row's subject, whose rows stay in one fold"),
            group,
            Widgets.createLabel(
                "Time", time, "An attribute of dates or numbers: only earlier rows train"),
            time,
            testFileBox));
  }

  private static JComboBox<Choice> createColumnBox() {
    JComboBox<Choice> box = new JComboBox<>();
    box.setRenderer(Widgets.disableHtml(new DefaultListCellRenderer()));
    box.setPrototypeDisplayValue(new Choice("A column name"));
    return box;
  }

  private JCheckBox addFeature(Feature feature, String title, String tooltip) {
    JCheckBox box = new JCheckBox(title);
    box.setName(title);
    box.setToolTipText(tooltip);
    features.put(feature, box);
    return box;
  }

  /** Offers the loaded data's attributes as the group and the time. */
  void setColumns(List<String> names) {
    setChoices(group, names, new Choice("", "(detect)"), new Choice(Grouping.NONE, "(none)"));
    setChoices(time, names, new Choice("", "(none)"));
  }

  private static void setChoices(
      JComboBox<Choice> box, List<String> names, Choice... firstChoices) {
    Object previous = Objects.requireNonNullElse(box.getSelectedItem(), firstChoices[0]);
    box.setModel(
        new DefaultComboBoxModel<>(
            Stream.concat(Stream.of(firstChoices), names.stream().map(Choice::new))
                .toArray(Choice[]::new)));
    box.setSelectedItem(previous);
  }

  private static String getSelectedName(JComboBox<Choice> box) {
    return box.getItemAt(box.getSelectedIndex()).name();
  }

  private void chooseTestFile() {
    File[] chosen =
        testFileBox.isSelected()
            ? dataSelector.getFileList().chooseFiles("Choose the test file", false)
            : new File[0];
    testFile = chosen.length == 0 ? null : chosen[0];
    testFileBox.setSelected(testFile != null);
    testFileBox.setText(testFile == null ? TEST_FILE_TITLE : "Test on " + testFile.getName());
    Stream.of(folds, repeats).forEach(field -> field.setEnabled(testFile == null));
  }

  /** Returns a copy of the selected learner, with the selected tasks and group. */
  private CsMtlClassifier createLearner() {
    CsMtlClassifier copy = ExperimentRequest.copyLearner(learners[learner.getSelectedIndex()]);
    dataSelector.writeOptions(copy);
    copy.setGroup(getSelectedName(group));
    return copy;
  }

  /** Captures the controls' values, or throws an {@link InputException} that names a bad one. */
  ExperimentRequest createRequest() {
    boolean hasDefaultFolds =
        testFile != null || List.of(AUTOMATIC, "").contains(folds.getText().strip());
    CrossValidationConfig config =
        new CrossValidationConfig(
            hasDefaultFolds ? CrossValidationConfig.DEFAULT.folds() : parseCount(folds),
            testFile == null ? parseCount(repeats) : 1,
            CrossValidationConfig.DEFAULT.seed(),
            features.keySet().stream()
                .filter(feature -> features.get(feature).isSelected())
                .toList(),
            new SplitOptions(getSelectedName(time), dataSelector.getIgnoredNames(), null, null));
    return new ExperimentRequest(createLearner(), dataSelector.createTable(), config, testFile);
  }

  private static int parseCount(JTextField field) {
    String text = field.getText().strip();
    if (!text.matches("[1-9]\\d{0,8}")) {
      throw new InputException(
          "%s must be a positive whole number, not '%s'.", field.getName(), text);
    }
    return Integer.parseInt(text);
  }

  private void editOptions() {
    CsMtlClassifier edited = createLearner();
    PropertySheetPanel sheet = new PropertySheetPanel();
    sheet.setTarget(edited);
    Dimension size = sheet.getPreferredSize();
    sheet.setPreferredSize(
        new Dimension(
            size.width + SCROLL_BAR_WIDTH,
            Math.min(size.height, getToolkit().getScreenSize().height - 180)));
    // There is no default button, because a file field commits its text only when it loses focus.
    String[] buttons = {"OK", "Cancel"};
    int answer =
        JOptionPane.showOptionDialog(
            this,
            sheet,
            edited.getClass().getSimpleName(),
            JOptionPane.DEFAULT_OPTION,
            JOptionPane.PLAIN_MESSAGE,
            null,
            buttons,
            null);
    if (answer == 0) {
      learners[learner.getSelectedIndex()] = edited;
      dataSelector.readOptions(edited);
      selectGroup(edited.getGroup());
    }
  }

  /** Selects a group column, and adds it if it is unknown, so that Start reports that. */
  private void selectGroup(String name) {
    List<String> names =
        IntStream.range(0, group.getItemCount())
            .mapToObj(index -> group.getItemAt(index).name())
            .toList();
    if (!names.contains(name)) {
      group.addItem(new Choice(name));
    }
    group.setSelectedIndex(names.contains(name) ? names.indexOf(name) : names.size());
  }
}
