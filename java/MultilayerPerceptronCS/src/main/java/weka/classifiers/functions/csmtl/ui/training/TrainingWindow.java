package weka.classifiers.functions.csmtl.ui.training;

import java.awt.BorderLayout;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.GridLayout;
import java.awt.Window;
import java.awt.event.WindowAdapter;
import java.awt.event.WindowEvent;
import java.util.stream.Stream;
import javax.swing.BorderFactory;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JPanel;
import javax.swing.JSplitPane;
import javax.swing.SwingConstants;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.model.TextTable;
import weka.classifiers.functions.csmtl.perceptron.PerceptronConfig;
import weka.classifiers.functions.csmtl.perceptron.TrainingProgress;
import weka.classifiers.functions.csmtl.ui.Widgets;

/** Shows a network and its errors while it trains. */
final class TrainingWindow extends JFrame {
  private static final long serialVersionUID = 1L;

  private final NetworkDiagram networkDiagram = new NetworkDiagram();
  private final LossCurveChart lossChart;
  private final JLabel epochLabel = new JLabel();
  private final JLabel trainingErrorLabel = new JLabel();
  private final JLabel validationErrorLabel = new JLabel();
  private final JLabel lowestErrorLabel = new JLabel();
  private final JLabel bestEpochLabel = new JLabel();
  private final ControlPanel controlPanel;

  TrainingWindow(TrainingSession session, Dataset dataset, PerceptronConfig settings) {
    super("Training MultilayerPerceptronCS: " + dataset.schema().target().name());
    String errorName = session.getErrorMetric().shortName();
    lossChart = new LossCurveChart(session.getErrorMetric().axisTitle());
    controlPanel = new ControlPanel(session, settings);
    JPanel metricPanel = new JPanel(new GridLayout(1, 0));
    metricPanel.add(createMetricPanel("Epoch", epochLabel));
    metricPanel.add(createMetricPanel("Training " + errorName, trainingErrorLabel));
    metricPanel.add(createMetricPanel("Validation " + errorName, validationErrorLabel));
    metricPanel.add(createMetricPanel("Lowest validation " + errorName, lowestErrorLabel));
    metricPanel.add(createMetricPanel("Epoch of the lowest", bestEpochLabel));
    JSplitPane chartPane =
        new JSplitPane(JSplitPane.HORIZONTAL_SPLIT, true, networkDiagram, lossChart);
    chartPane.setResizeWeight(0.5);
    add(metricPanel, BorderLayout.NORTH);
    add(chartPane);
    add(controlPanel, BorderLayout.SOUTH);
    setDefaultCloseOperation(DO_NOTHING_ON_CLOSE);
    addWindowListener(
        new WindowAdapter() {
          @Override
          public void windowClosing(WindowEvent event) {
            controlPanel.acceptNetwork();
          }
        });
    setMinimumSize(new Dimension(860, 520));
  }

  /** At most one is open, but an interrupted thread may hold no reference to it. */
  static void closeAll() {
    Stream.of(getFrames()).filter(TrainingWindow.class::isInstance).forEach(Window::dispose);
  }

  private static JPanel createMetricPanel(String title, JLabel valueLabel) {
    valueLabel.setName(title);
    valueLabel.setHorizontalAlignment(SwingConstants.CENTER);
    valueLabel.setFont(valueLabel.getFont().deriveFont(Font.BOLD, 16f));
    JPanel panel = new JPanel(new GridLayout(2, 1));
    panel.setBorder(BorderFactory.createEmptyBorder(Widgets.GAP, 0, Widgets.GAP, 0));
    panel.add(new JLabel(title, SwingConstants.CENTER));
    panel.add(valueLabel);
    return panel;
  }

  void updateView(TrainingSession.ViewState view) {
    TrainingProgress progress = view.progress();
    epochLabel.setText(String.valueOf(progress.epoch()));
    trainingErrorLabel.setText(formatError(progress.trainingError()));
    validationErrorLabel.setText(formatError(progress.validationError()));
    lowestErrorLabel.setText(formatError(progress.lowestValidationError()));
    bestEpochLabel.setText(progress.bestEpoch() > 0 ? String.valueOf(progress.bestEpoch()) : "–");
    networkDiagram.updateView(view.snapshot());
    lossChart.updateView(view.history());
    controlPanel.updateView(view);
    if (!isVisible()) {
      getRootPane().setDefaultButton(controlPanel.getStartButton());
      Widgets.showWindow(this, 920, 600);
    }
  }

  private static String formatError(double error) {
    return Double.isFinite(error) ? TextTable.formatNumber(error, 6) : "–";
  }
}
