package weka.classifiers.functions.csmtl.ui.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.Component;
import java.awt.event.FocusEvent;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.swing.JComboBox;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JProgressBar;
import javax.swing.JTabbedPane;
import javax.swing.JTable;
import javax.swing.JTextField;
import javax.swing.plaf.basic.BasicHTML;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.functions.csmtl.data.io.TableFile;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.evaluation.CrossValidationConfig;
import weka.classifiers.functions.csmtl.evaluation.Experiment;
import weka.classifiers.functions.csmtl.evaluation.SplitOptions;
import weka.classifiers.functions.csmtl.evaluation.result.ArmResult;
import weka.classifiers.functions.csmtl.evaluation.result.Comparison;
import weka.classifiers.functions.csmtl.evaluation.result.Recommendation;
import weka.classifiers.functions.csmtl.persistence.ModelFile;
import weka.classifiers.functions.csmtl.ui.SwingDriver;
import weka.classifiers.functions.csmtl.ui.SwingTestBase;
import weka.classifiers.functions.csmtl.ui.Widgets;
import weka.core.Instances;

class TransferPanelTest extends SwingTestBase {
  @TempDir private Path directory;

  private TransferPanel openPanel(Instances data) {
    TransferPanel panel = SwingDriver.callOnEventThread(TransferPanel::new);
    SwingDriver.runOnEventThread(
        () -> {
          JFrame frame = new JFrame();
          frame.add(panel);
          panel.setInstances(data);
          Widgets.showWindow(frame, 800, 600);
        });
    SwingDriver.typeText("Folds", "2");
    return panel;
  }

  /** Three small tasks with a numeric target. */
  private Instances createSites(String column, String... names) throws IOException {
    StringBuilder text = new StringBuilder("x," + column + ",y\n");
    Random random = new Random(0);
    for (int row = 0; row < 36; row++) {
      double x = random.nextDouble();
      text.append(
          x + "," + names[row < 6 ? 1 : row % 2 * 2] + "," + (x + random.nextDouble() / 9) + "\n");
    }
    return TableFile.read(Files.writeString(directory.resolve("sites.csv"), text).toString());
  }

  private static String getSelectedName(String list) {
    return SwingDriver.callOnEventThread(
        SwingDriver.findByName(ChoiceList.class, list)::getSelectedName);
  }

  private static JTable showTable(String title) {
    JTabbedPane pages = SwingDriver.findByName(JTabbedPane.class, "tables");
    SwingDriver.runOnEventThread(() -> pages.setSelectedIndex(pages.indexOfTab(title)));
    return SwingDriver.findByName(JTable.class, title);
  }

  private static Object getCell(String table, int row, int column) {
    JTable found = showTable(table);
    return SwingDriver.callOnEventThread(() -> found.getValueAt(row, column));
  }

  @Test
  void itGivesTheExperimentsResultAndSavesIt() throws Exception {
    Instances data = createSites("site", "=1+1", "b", "c");
    openPanel(data);
    SwingDriver.selectItem("Task attribute", "site");
    assertThat(getSelectedName("Primary task")).as("the smallest task").isEqualTo("b");
    SwingDriver.clickButton("Start");
    String verdict = SwingDriver.waitForText("verdict", "with csMTL");

    MultilayerPerceptronCSAuto learner = new MultilayerPerceptronCSAuto();
    learner.setTaskAttribute("site");
    learner.setPrimaryTask("b");
    data.setClassIndex(2);
    Comparison expected =
        new Experiment(
                learner,
                learner.readSources(Table.of("", data)),
                new CrossValidationConfig(2, 1, 1, List.of(), SplitOptions.RANDOM))
            .runJobs(0, share -> {})
            .comparisons()
            .get(0);
    assertThat(verdict).isEqualTo(expected.formatVerdict());
    assertThat(SwingDriver.waitForText("advice", ""))
        .contains(expected.describeGain(), Recommendation.fromComparison(expected).text());
    assertThat(getCell("Measures", 2, 3)).isEqualTo(expected.constant().computeMetrics().get("R2"));
    ArmResult transfer = expected.arms().get(1);
    assertThat(getCell("Folds", 3, 5)).isEqualTo(transfer.getFoldValues(1)[1]);

    SwingDriver.clickButton("Save CSV...");
    SwingDriver.chooseFiles(directory.resolve("out").toFile());
    SwingDriver.clickButton("Save PNG...");
    SwingDriver.chooseFiles(directory.resolve("out.png").toFile());
    SwingDriver.waitUntil("the picture", () -> Files.exists(directory.resolve("out.png")));
    assertThat(ImageIO.read(directory.resolve("out.png").toFile()).getWidth()).isEqualTo(1280);
    assertThat(Files.readAllLines(directory.resolve("out.csv")))
        .hasSize(5)
        .endsWith(
            "csMTL,1,2,3," + transfer.getFoldValues(0)[1] + "," + transfer.getFoldValues(1)[1]);
    assertThat(directory.resolve("out-summary.csv"))
        .content()
        .contains("csMTL,RMSE," + transfer.summarizeMetric(0).mean());
    assertThat(Files.readAllLines(directory.resolve("out-predictions.csv"))).hasSize(1 + 3 * 6);
    int formulaTask = expected.summary().taskNames().indexOf("=1+1");
    assertThat(directory.resolve("out-tasks.csv"))
        .content()
        .startsWith("task,rows,relatedness,ci_low,ci_high,relation\nb,6,,,,primary\n")
        .contains("\n'=1+1,15," + expected.relatedness().get(formulaTask).estimate());

    SwingDriver.clickButton("Save model...");
    SwingDriver.chooseFiles(directory.resolve("out").toFile());
    SwingDriver.findComponent(
        JProgressBar.class, "the saved model", bar -> bar.getString().equals("Saved out.model"));
    learner.buildClassifier(data);
    assertThat(
            ModelFile.load(directory.resolve("out.model").toString())
                .requireModel()
                .predictDistributions(data, 1))
        .isDeepEqualTo(learner.distributionsForInstances(data));

    Files.writeString(directory.resolve("kept-tasks.csv"), "mine");
    SwingDriver.clickButton("Save CSV...");
    SwingDriver.chooseFiles(directory.resolve("kept.csv").toFile());
    assertThat(SwingDriver.answerDialog("No")).contains("kept-tasks.csv");
    SwingDriver.clickButton("Save CSV...");
    SwingDriver.chooseFiles(directory.resolve("absent/out.csv").toFile());
    assertThat(SwingDriver.answerDialog("OK")).contains("absent", "directory");
    assertThat(directory.resolve("kept-tasks.csv")).hasContent("mine");
  }

  @Test
  void itClassifiesAZeroOneTargetAndHonoursTheGroupAndIgnoredAttributes() throws Exception {
    StringBuilder text = new StringBuilder("task,ward,note,x,y\n");
    Random random = new Random(0);
    for (int row = 0; row < 36; row++) {
      text.append(
          "ab".charAt(row / 18)
              + ","
              + row / 3
              + ","
              + random.nextInt(3)
              + ","
              + random.nextDouble()
              + ","
              + row % 2
              + "\n");
    }
    openPanel(TableFile.read(Files.writeString(directory.resolve("binary.csv"), text).toString()));
    SwingDriver.selectItem("Ignore", "note");
    SwingDriver.selectItem("Group", "ward");
    SwingDriver.clickButton("All tasks");
    SwingDriver.clickButton("Start");
    assertThat(SwingDriver.waitForText("verdict", "Of 2 tasks")).contains("helps");
    assertThat(SwingDriver.waitForText("method", ""))
        .contains("(2 classes)", "36 rows were grouped into 12 subjects", "inputs: 'ward', 'note'");
    assertThat(showTable("All tasks").getRowCount()).isEqualTo(2);
    assertThat((long) getCell("Confusion", 0, 2) + (long) getCell("Confusion", 0, 3)).isEqualTo(9);
  }

  @Test
  void itTestsOnAFileAndNeverOverwritesIt() throws Exception {
    openPanel(createSites("task", "a", "b", "c"));
    Path test =
        Files.writeString(directory.resolve("test.csv"), "x,y\n0.11,0.2\n0.52,0.5\n0.93,1\n");
    SwingDriver.clickButton("Test file...");
    SwingDriver.chooseFiles(test.toFile());
    SwingDriver.clickButton("Start");
    SwingDriver.waitForText("method", "tested on 3 rows of test.csv");
    SwingDriver.clickButton("Save CSV...");
    SwingDriver.chooseFiles(test.toFile());
    assertThat(SwingDriver.answerDialog("OK")).contains("overwrite the input");
  }

  @Test
  void anErrorNamesTheFileAndTheTabStaysUsable() throws Exception {
    openPanel(readDataset("band-primary.arff"));
    JComboBox<?> learners = SwingDriver.findByName(JComboBox.class, "Learner");
    SwingDriver.runOnEventThread(() -> learners.setSelectedItem("MultilayerPerceptronCS"));
    SwingDriver.clickButton("Start");
    assertThat(SwingDriver.answerDialog("OK")).contains("no other task");

    Path broken =
        Files.writeString(
            directory.resolve("<html>broken.arff"), "@relation r\n@attribute x wrong\n");
    SwingDriver.clickButton("Add...");
    SwingDriver.chooseFiles(broken.toFile());
    SwingDriver.clickButton("Start");
    assertThat(SwingDriver.answerDialog("OK")).contains("Cannot read " + broken);
    SwingDriver.clickButton("Remove");

    SwingDriver.clickButton("Add...");
    SwingDriver.chooseFiles(new File(getDatasetPath("band-secondary.arff")));
    SwingDriver.typeText("Repeats", "many");
    SwingDriver.clickButton("Start");
    assertThat(SwingDriver.answerDialog("OK")).contains("Repeats", "'many'");
    SwingDriver.typeText("Repeats", "1");
    SwingDriver.clickButton("Start");
    SwingDriver.waitForText("method", "2-fold cross-validation of its 16 rows");
    assertThat(showTable("Tasks").getRowCount()).isEqualTo(7);
  }

  @Test
  void stopEndsTheWorkAndKeepsTheEarlierResult() throws Exception {
    openPanel(createSites("task", "a", "b", "c"));
    SwingDriver.clickButton("Start");
    String verdict = SwingDriver.waitForText("verdict", "with csMTL");
    SwingDriver.typeText("Repeats", "1000");
    SwingDriver.clickButton("Start");
    JProgressBar bar =
        SwingDriver.findComponent(
            JProgressBar.class, "progress", one -> one.getString().endsWith("%"));
    SwingDriver.clickButton("Stop");
    SwingDriver.findButton("Start");
    assertThat(bar.getString()).startsWith("Stopped");
    assertThat(SwingDriver.waitForText("verdict", "")).isEqualTo(verdict);
    SwingDriver.waitUntil(
        "the workers to end",
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("csmtl-worker")));
  }

  @Test
  void theOptionsAndTheTabShareTheTasks() throws Exception {
    openPanel(createSites("Task", "a", "b", "c"));
    SwingDriver.clickButton("Options...");
    JTextField primary =
        SwingDriver.findComponent(
            JTextField.class, "the primary task", field -> field.getText().equals("b"));
    SwingDriver.runOnEventThread(
        () -> {
          primary.setText("c");
          Stream.of(primary.getFocusListeners())
              .forEach(focus -> focus.focusLost(new FocusEvent(primary, FocusEvent.FOCUS_LOST)));
        });
    SwingDriver.clickButton("OK");
    SwingDriver.findComponent(
        ChoiceList.class, "the new primary task", list -> list.getSelectedName().equals("c"));
  }

  @Test
  void selectionsOutliveAFilterButNotOtherData() throws Exception {
    Instances data = createSites("site", "1", "2", "3");
    TransferPanel panel = openPanel(data);
    SwingDriver.selectItem("Task attribute", "site");
    SwingDriver.selectItem("Primary task", "3");
    SwingDriver.runOnEventThread(() -> panel.setInstances(new Instances(data, 0, 20)));
    assertThat(
            List.of(
                getSelectedName("Class"),
                getSelectedName("Task attribute"),
                getSelectedName("Primary task")))
        .containsExactly("y", "site", "3");
    SwingDriver.runOnEventThread(() -> panel.setInstances(readDataset("band-primary.arff")));
    assertThat(
            List.of(
                getSelectedName("Class"),
                getSelectedName("Task attribute"),
                getSelectedName("Primary task")))
        .containsExactly("class", "", "");
  }

  @Test
  void namesThatLookLikeHtmlStayText() throws Exception {
    openPanel(createSites("<html><b>site", "<html><i>a", "<html><u>b", "c"));
    SwingDriver.selectItem("Task attribute", "<html><b>site");
    SwingDriver.clickButton("Start");
    SwingDriver.waitForText("method", "'<html><u>b'");
    JTable tasks = showTable("Tasks");
    List<Supplier<Component>> cells =
        new ArrayList<>(List.of(() -> tasks.prepareRenderer(tasks.getCellRenderer(0, 0), 0, 0)));
    for (String name : List.of("Task attribute", "Primary task")) {
      ChoiceList list = SwingDriver.findByName(ChoiceList.class, name);
      cells.add(
          () ->
              list.getCellRenderer()
                  .getListCellRendererComponent(list, list.getSelectedValue(), 0, true, true));
    }
    for (Supplier<Component> cell : cells) {
      SwingDriver.callOnEventThread(
          () -> {
            JLabel label = (JLabel) cell.get();
            assertThat(label.getText()).startsWith("<html>");
            assertThat(label.getClientProperty(BasicHTML.propertyKey)).isNull();
            return label;
          });
    }
  }
}
