package weka.classifiers.functions.csmtl.ui.training;

import java.awt.BorderLayout;
import java.awt.Color;
import java.util.stream.Stream;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JCheckBox;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.SwingUtilities;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.csmtl.command.Flags;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.perceptron.HiddenLayers;
import weka.classifiers.functions.csmtl.perceptron.PerceptronConfig;
import weka.classifiers.functions.csmtl.ui.Widgets;

/** The fields and buttons of the training window, and its status line. */
final class ControlPanel extends JPanel {
  private static final long serialVersionUID = 1L;

  private final transient TrainingSession session;
  private final int earlyStoppingEpochs;
  private final JTextField hiddenLayersField = new JTextField(8);
  private final JTextField rateField = new JTextField(5);
  private final JTextField momentumField = new JTextField(5);
  private final JTextField epochsField = new JTextField(7);
  private final JTextArea statusText = Widgets.createTextLabel("status");
  private final JCheckBox replayCheckBox =
      new JCheckBox("Train further folds the same way, without asking", true);
  private final JButton startButton =
      Widgets.createButton("Start", "Train, or go on training", this::startTraining);
  private final JButton pauseButton;
  private final JButton resetButton =
      Widgets.createButton("Reset", "Go back to an untrained network", this::resetNetwork);
  private final JButton acceptButton =
      Widgets.createButton("Accept", "Close the window and use this network", this::acceptNetwork);
  private transient TrainingSession.ViewState view;

  /** The validation error of the hidden layers field, or null. */
  private String hiddenLayersError;

  ControlPanel(TrainingSession session, PerceptronConfig settings) {
    super(new BorderLayout());
    this.session = session;
    earlyStoppingEpochs = settings.earlyStoppingEpochs();
    pauseButton =
        Widgets.createButton("Pause", "Stop at the end of this epoch", session::pauseTraining);
    hiddenLayersField.setText(settings.hidden().toString());
    rateField.setText(NameIndex.formatNumber(settings.rate()));
    momentumField.setText(NameIndex.formatNumber(settings.momentum()));
    epochsField.setText(String.valueOf(settings.epochs()));
    hiddenLayersField.getDocument().addUndoableEditListener(edit -> previewHiddenLayers());
    replayCheckBox.setToolTipText(
        "Each fold gets these layers, rates and epochs, and stops early on its own errors");
    Stream.of(hiddenLayersField, rateField, momentumField, epochsField)
        .forEach(field -> field.setDisabledTextColor(Color.GRAY));
    statusText.setRows(2);
    statusText.setFocusable(false);
    statusText.setBorder(BorderFactory.createEmptyBorder(Widgets.GAP, Widgets.GAP, 0, Widgets.GAP));
    JPanel buttonPanel = new JPanel(new BorderLayout());
    buttonPanel.add(Widgets.createRow(replayCheckBox));
    buttonPanel.add(
        Widgets.createRow(startButton, pauseButton, resetButton, acceptButton), BorderLayout.EAST);
    add(statusText, BorderLayout.NORTH);
    add(
        Widgets.createRow(
            Widgets.createLabel(
                    "Hidden layers",
                    hiddenLayersField,
                    "The units in each layer, such as 20, 5; or 0"),
                hiddenLayersField,
            Widgets.createLabel("Learning rate", rateField, "Above 0 and at most 1"), rateField,
            Widgets.createLabel("Momentum", momentumField, "From 0 to 1"), momentumField,
            Widgets.createLabel("Epochs", epochsField, "The epoch at which training ends"),
                epochsField));
    add(buttonPanel, BorderLayout.SOUTH);
    setBorder(BorderFactory.createEmptyBorder(0, 0, Widgets.GAP, 0));
  }

  JButton getStartButton() {
    return startButton;
  }

  void updateView(TrainingSession.ViewState newView) {
    view = newView;
    TrainingState state = view.state();
    boolean isIdle = state != TrainingState.RUNNING;
    hiddenLayersField.setEnabled(state == TrainingState.READY);
    Stream.of(rateField, momentumField, epochsField).forEach(field -> field.setEnabled(isIdle));
    startButton.setEnabled(isIdle && state != TrainingState.DIVERGED);
    pauseButton.setEnabled(!isIdle);
    resetButton.setEnabled(isIdle && state != TrainingState.READY);
    acceptButton.setEnabled(view.canAccept());
    String message =
        hiddenLayersError != null && state == TrainingState.READY
            ? hiddenLayersError
            : getStatusMessage();
    if (!message.equals(statusText.getText())) {
      statusText.setText(message);
    }
  }

  private String getStatusMessage() {
    int bestEpoch = view.progress().bestEpoch();
    String acceptHint =
        bestEpoch > 0 ? " Accept keeps the weights of epoch " + bestEpoch + "." : "";
    return switch (view.state()) {
      case READY -> "Set the hidden layers, and press Start.";
      case RUNNING -> "Training. Pause to change the rate, the momentum or the epochs.";
      case PAUSED -> "Paused. Start goes on with the values below." + acceptHint;
      case EPOCH_LIMIT_REACHED -> "All epochs have run. Raise their number to go on." + acceptHint;
      case STOPPED_EARLY ->
          "Stopped early: no lower validation error in "
              + earlyStoppingEpochs
              + " epochs. Start goes on regardless."
              + acceptHint;
      case DIVERGED ->
          "The error has overflowed. Lower the rate or the momentum, and press Reset." + acceptHint;
    };
  }

  /** Redraws the network as its layers are typed. */
  private void previewHiddenLayers() {
    String text = hiddenLayersField.getText();
    hiddenLayersError = null;
    try {
      session.resetNetwork(
          HiddenLayers.parse(text),
          e -> SwingUtilities.invokeLater(() -> showHiddenLayersError(text, e)));
    } catch (InputException e) {
      showHiddenLayersError(text, e);
    }
  }

  private void showHiddenLayersError(String text, InputException e) {
    if (text.equals(hiddenLayersField.getText())) {
      hiddenLayersError = e.getMessage();
      updateView(view);
    }
  }

  private void startTraining() {
    try {
      // Validates the fields with the classifier's own option checks.
      MultilayerPerceptronCS options = new MultilayerPerceptronCS();
      Flags.parseOptions(
          options,
          new String[] {
            "-L", rateField.getText(), "-M", momentumField.getText(), "-N", epochsField.getText()
          });
      options.checkOptions();
      if (options.getTrainingTime() <= view.progress().epoch()) {
        throw new InputException(
            "%d epochs have run. Raise their number to go on.", view.progress().epoch());
      }
      hiddenLayersError = null;
      session.startTraining(
          HiddenLayers.parse(hiddenLayersField.getText()),
          options.getLearningRate(),
          options.getMomentum(),
          options.getTrainingTime(),
          this::showErrorDialog);
    } catch (InputException e) {
      showErrorDialog(e);
    }
  }

  private void resetNetwork() {
    session.resetNetwork(HiddenLayers.parse(hiddenLayersField.getText()), this::showErrorDialog);
  }

  void acceptNetwork() {
    session.acceptNetwork(replayCheckBox.isSelected());
  }

  private void showErrorDialog(InputException e) {
    SwingUtilities.invokeLater(() -> Widgets.showError(this, "Cannot train", e));
  }
}
