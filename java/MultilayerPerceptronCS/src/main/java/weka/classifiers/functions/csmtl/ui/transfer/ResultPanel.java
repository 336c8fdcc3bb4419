package weka.classifiers.functions.csmtl.ui.transfer;

import java.awt.BorderLayout;
import java.awt.Font;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.swing.BorderFactory;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.JSplitPane;
import javax.swing.JTabbedPane;
import javax.swing.JTextArea;
import javax.swing.ListSelectionModel;
import weka.classifiers.functions.csmtl.evaluation.result.Comparison;
import weka.classifiers.functions.csmtl.evaluation.result.ExperimentResult;
import weka.classifiers.functions.csmtl.evaluation.result.ExperimentSummary;
import weka.classifiers.functions.csmtl.evaluation.result.Recommendation;
import weka.classifiers.functions.csmtl.ui.Widgets;

/** The verdict, the charts and the tables of the latest experiment. */
final class ResultPanel extends JPanel {
  private static final long serialVersionUID = 1L;
  private static final double CHART_WIDTH_SHARE = 0.42;

  /** The Explorer's log has all of the notes. */
  private static final int MAX_SHOWN_NOTES = 3;

  private final JTextArea verdict = Widgets.createTextLabel("verdict");
  private final JTextArea advice = Widgets.createTextLabel("advice");
  private final JTextArea method = Widgets.createTextLabel("method");
  private final JTabbedPane charts =
      new JTabbedPane(JTabbedPane.TOP, JTabbedPane.SCROLL_TAB_LAYOUT);
  private final JTabbedPane tables =
      new JTabbedPane(JTabbedPane.TOP, JTabbedPane.SCROLL_TAB_LAYOUT);
  private final JSplitPane splitPane =
      new JSplitPane(JSplitPane.HORIZONTAL_SPLIT, true, charts, tables);
  private transient ExperimentResult result;
  private transient Comparison comparison;

  ResultPanel() {
    super(new BorderLayout(Widgets.GAP, Widgets.GAP));
    setBorder(BorderFactory.createEmptyBorder(Widgets.GAP, Widgets.GAP, 0, Widgets.GAP));
    verdict.setFont(verdict.getFont().deriveFont(Font.BOLD, 15f));
    verdict.setText("Do related tasks help to learn yours?");
    advice.setText(
        "If the loaded data holds several tasks, pick the task attribute and the primary task. If it"
            + " holds the primary task alone, add the files of the related tasks. Then press Start.");
    charts.setName("charts");
    tables.setName("tables");
    JPanel texts = new JPanel(new BorderLayout(0, 2));
    texts.add(verdict, BorderLayout.NORTH);
    texts.add(advice);
    texts.add(method, BorderLayout.SOUTH);
    method.setFont(method.getFont().deriveFont(method.getFont().getSize2D() - 1));
    splitPane.setBorder(BorderFactory.createEmptyBorder());
    splitPane.setResizeWeight(CHART_WIDTH_SHARE);
    splitPane.setVisible(false);
    add(texts, BorderLayout.NORTH);
    add(splitPane);
  }

  void showResult(ExperimentResult newResult) {
    result = newResult;
    verdict.setText(result.formatVerdict());
    Stream.of(charts, tables).forEach(JTabbedPane::removeAll);
    charts.addTab("Gain", IntervalChart.createGainChart(result));
    if (result.hasAllTasks()) {
      ResultTableView view = new ResultTableView("All tasks", ResultTables.createGainTable(result));
      view.setToolTipText("Select a task to see its results on the other pages");
      view.setSelectionMode(ListSelectionModel.SINGLE_SELECTION);
      view.setRowSelectionInterval(0, 0);
      view.getSelectionModel()
          .addListSelectionListener(
              event ->
                  showComparison(result.comparisons().get(Math.max(0, view.getSelectedRow()))));
      tables.addTab(view.getName(), new JScrollPane(view));
    }
    showComparison(result.comparisons().get(0));
    charts.setSelectedIndex(result.hasAllTasks() ? 0 : 1);
    setStale(false);
    splitPane.setVisible(true);
    validate();
    splitPane.setDividerLocation(CHART_WIDTH_SHARE);
  }

  private void showComparison(Comparison selected) {
    comparison = selected;
    ExperimentSummary summary = selected.summary();
    advice.setText(
        (result.hasAllTasks() ? "'" + summary.taskNames().get(0) + "': " : "")
            + selected.describeGain()
            + "\n"
            + Recommendation.fromComparison(selected).text()
            + " "
            + (selected.curve().getPoints().isEmpty()
                ? "Select Full curve for a learning curve."
                : selected.curve().describeLabelsSaved()));
    method.setText(
        summary.method()
            + " "
            + String.join(
                " ",
                Stream.concat(summary.notes().stream(), result.skippedTasks().stream())
                    .limit(MAX_SHOWN_NOTES)
                    .toList()));
    removeTabsFrom(charts, 1);
    if (!selected.curve().getPoints().isEmpty()) {
      charts.addTab("Curve", LineChart.createLearningCurve(selected));
    }
    List<String> metricNames = summary.getFoldMetricNames();
    for (int metric = 0; metric < metricNames.size(); metric++) {
      String name = metricNames.get(metric);
      charts.addTab(
          Character.toUpperCase(name.charAt(0)) + name.substring(1),
          IntervalChart.createArmChart(selected, metric));
    }
    if (!summary.schema().target().isNumeric()) {
      charts.addTab("Calibration", LineChart.createCalibrationChart(selected));
    }
    removeTabsFrom(tables, result.hasAllTasks() ? 1 : 0);
    ResultTables.createPages(selected)
        .forEach(
            (title, table) ->
                tables.addTab(title, new JScrollPane(new ResultTableView(title, table))));
  }

  private static void removeTabsFrom(JTabbedPane pane, int firstIndex) {
    while (pane.getTabCount() > firstIndex) {
      pane.removeTabAt(firstIndex);
    }
  }

  /** Greys the text while it is not that of the latest run. */
  void setStale(boolean isStale) {
    Stream.of(verdict, advice, method).forEach(text -> text.setEnabled(!isStale || result == null));
  }

  /** Returns the result that is shown, or null. */
  ExperimentResult getResult() {
    return result;
  }

  /** Returns the comparison of the selected task. */
  Comparison getComparison() {
    return comparison;
  }

  /** Writes the visible chart under its verdict. */
  void writePng(Path file) throws IOException {
    String headline =
        charts.getSelectedIndex() == 0 ? result.formatVerdict() : comparison.formatVerdict();
    try (OutputStream stream = Files.newOutputStream(file)) {
      ImageIO.write(
          ((ResultChart) charts.getSelectedComponent()).createImage(headline), "png", stream);
    }
  }
}
