package weka.classifiers.functions.csmtl.ui.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.awt.Window;
import java.awt.event.WindowEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import javax.swing.JLabel;
import javax.swing.JTextField;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import weka.classifiers.Evaluation;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.ui.SwingDriver;
import weka.classifiers.functions.csmtl.ui.SwingTestBase;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;
import weka.core.Utils;

class TrainingWindowTest extends SwingTestBase {
  private static final String UNLIMITED_EPOCHS = " -N 2000000000";

  private final Instances band = readDataset("band-primary.arff");
  private Thread trainingThread;

  private static MultilayerPerceptronCS createClassifier(String options) throws Exception {
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    classifier.setOptions(Utils.splitOptions(options));
    classifier.setSecFile(getDatasetPath("band-secondary.arff"));
    return classifier;
  }

  private <T> Future<T> runInBackground(Callable<T> action) {
    FutureTask<T> task = new FutureTask<>(action);
    trainingThread = new Thread(task);
    trainingThread.start();
    return task;
  }

  private Future<String> startTraining(MultilayerPerceptronCS classifier, Instances data) {
    return runInBackground(
        () -> {
          classifier.buildClassifier(data);
          return classifier.toString();
        });
  }

  private String crossValidate(String options) throws Exception {
    // Loading the classifier registers the per-fold statistics, so it comes first.
    var classifier = createClassifier(options);
    Evaluation evaluation = new Evaluation(band);
    evaluation.crossValidateModel(classifier, band, 4, new Random(1));
    return evaluation.toSummaryString();
  }

  private static void closeWindow() {
    TrainingWindow window = SwingDriver.findComponent(TrainingWindow.class);
    SwingDriver.runOnEventThread(
        () -> window.dispatchEvent(new WindowEvent(window, WindowEvent.WINDOW_CLOSING)));
  }

  @AfterEach
  void stopTraining() throws InterruptedException {
    if (trainingThread != null) {
      trainingThread.interrupt();
      trainingThread.join();
    }
  }

  @Test
  void earlyStopKeepsTheWindowOpenAndGivesTheSameModel() throws Exception {
    MultilayerPerceptronCS referenceClassifier = createClassifier("-V 30 -S 1");
    String expected = startTraining(referenceClassifier, band).get();
    Future<String> model = startTraining(createClassifier("-V 30 -S 1 -G"), band);
    SwingDriver.clickButton("Start");
    SwingDriver.waitForText("status", "Stopped early");
    assertThat(model).isNotDone();
    assertThat(Double.valueOf(SwingDriver.getLabelText("Epoch")))
        .isEqualTo(referenceClassifier.getMeasure("measureEpochsRun"));
    assertThat(expected)
        .contains(
            "Lowest validation error: "
                + SwingDriver.getLabelText("Lowest validation error")
                + ", at epoch "
                + SwingDriver.getLabelText("Epoch of the lowest"));
    SwingDriver.clickButton("Accept");
    assertThat(model.get()).isEqualTo(expected);
    SwingDriver.waitUntil(
        "the window to close", () -> SwingDriver.streamShowing(Window.class).findAny().isEmpty());
  }

  @Test
  void aNumericTargetsErrorIsItsRmseInItsOwnUnits() throws Exception {
    Instances data = createRandomData(2);
    data.forEach(row -> row.setClassValue(5000 * row.classValue()));
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    // With so small a rate, the weights are constant during the epoch that measures the error.
    classifier.setOptions(Utils.splitOptions("-G -N 1 -L 1e-9"));
    Future<String> model = startTraining(classifier, data);
    SwingDriver.clickButton("Start");
    SwingDriver.waitForText("status", "All epochs have run");
    double displayedError = Double.parseDouble(SwingDriver.getLabelText("Training RMSE"));
    SwingDriver.clickButton("Accept");
    model.get();
    Evaluation evaluation = new Evaluation(data);
    evaluation.evaluateModel(classifier, data);
    assertThat(displayedError).isCloseTo(evaluation.rootMeanSquaredError(), within(0.01));
  }

  @Test
  void valuesChangeOnlyWhilePaused() throws Exception {
    MultilayerPerceptronCS classifier = createClassifier("-G" + UNLIMITED_EPOCHS);
    Future<String> model = startTraining(classifier, band);
    SwingDriver.clickButton("Start");
    SwingDriver.findComponent(
        JLabel.class,
        "some epochs",
        label -> "Epoch".equals(label.getName()) && !label.getText().equals("0"));
    assertThat(SwingDriver.findByName(JTextField.class, "Learning rate").isEnabled()).isFalse();
    SwingDriver.clickButton("Pause");
    SwingDriver.waitForText("status", "Paused");
    assertThat(SwingDriver.findByName(JTextField.class, "Hidden layers").isEnabled()).isFalse();
    int epochs = Integer.parseInt(SwingDriver.getLabelText("Epoch"));

    SwingDriver.typeText("Learning rate", "5");
    SwingDriver.clickButton("Start");
    assertThat(SwingDriver.answerDialog("OK")).contains("learning rate", "at most 1");
    SwingDriver.typeText("Learning rate", "0.01");
    SwingDriver.typeText("Epochs", "" + epochs);
    SwingDriver.clickButton("Start");
    assertThat(SwingDriver.answerDialog("OK")).contains("Raise their number");
    SwingDriver.typeText("Epochs", "" + (epochs + 7));
    SwingDriver.clickButton("Start");
    SwingDriver.waitForText("status", "All epochs have run");
    closeWindow();
    assertThat(model.get()).contains("Epochs run: " + (epochs + 7));
    assertThat(((Perceptron) classifier.requireModel().getPredictor()).getHistory().rate())
        .isEqualTo(0.01);
  }

  @Test
  void laterFoldsReplayTheFirstWithoutAWindow() throws Exception {
    Future<String> summary = runInBackground(() -> crossValidate("-G -A -S 2"));
    assertThat(SwingDriver.waitForText("Hidden layers", "")).isEqualTo("0");
    SwingDriver.typeText("Hidden layers", "99999999");
    SwingDriver.waitForText("status", "Too many weights");
    SwingDriver.typeText("Hidden layers", "5, 3");
    SwingDriver.typeText("Momentum", "0.7");
    SwingDriver.typeText("Epochs", "60");
    SwingDriver.clickButton("Start");
    SwingDriver.waitForText("status", "All epochs have run");
    SwingDriver.clickButton("Accept");
    assertThat(summary.get()).isEqualTo(crossValidate("-H 5,3 -M 0.7 -N 60 -S 2"));
  }

  @Test
  void eachFoldCanHaveItsOwnWindow() throws Exception {
    Future<String> summary = runInBackground(() -> crossValidate("-G -N 9"));
    for (int fold = 0; fold < 4; fold++) {
      SwingDriver.waitForText("status", "press Start");
      SwingDriver.clickButton("Train further folds the same way, without asking");
      SwingDriver.clickButton("Start");
      SwingDriver.waitForText("status", "All epochs have run");
      SwingDriver.clickButton("Accept");
    }
    assertThat(summary.get()).isEqualTo(crossValidate("-N 9"));
  }

  @Test
  void identicalRowsOpenANewWindow() throws Exception {
    for (int run = 0; run < 2; run++) {
      Future<String> model = startTraining(createClassifier("-G -N 8"), band);
      SwingDriver.waitForText("status", "press Start");
      SwingDriver.clickButton("Start");
      SwingDriver.waitForText("status", "All epochs have run");
      SwingDriver.clickButton("Accept");
      assertThat(model.get()).contains("Epochs run: 8");
    }
  }

  @Test
  void closingBeforeTheStartGivesNoModel() throws Exception {
    Future<String> model = startTraining(createClassifier("-G"), band);
    closeWindow();
    assertThatThrownBy(model::get).hasMessageContaining("closed before any training");
  }

  @Test
  void anOverflowCanBeReset() throws Exception {
    Instances data = createRandomData(5);
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    classifier.setOptions(Utils.splitOptions("-G -A -L 1 -M 1"));
    Future<String> model = startTraining(classifier, data);
    SwingDriver.clickButton("Start");
    SwingDriver.waitForText("status", "overflowed");
    SwingDriver.typeText("Learning rate", "0.01");
    SwingDriver.typeText("Momentum", "0");
    SwingDriver.clickButton("Reset");
    SwingDriver.clickButton("Start");
    SwingDriver.waitForText("status", "All epochs have run");
    SwingDriver.clickButton("Accept");
    assertThat(model.get()).contains("Network: 5-1", "Epochs run: 500");
  }

  @Test
  void aWideNetworkRespondsAndAnInterruptClosesIt() throws Exception {
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    classifier.setOptions(Utils.splitOptions("-G -L 0.001" + UNLIMITED_EPOCHS));
    Future<String> model = startTraining(classifier, createRandomData(500));
    SwingDriver.clickButton("Start");
    SwingDriver.clickButton("Pause");
    SwingDriver.waitForText("status", "Paused");
    SwingDriver.clickButton("Start");
    SwingDriver.findButton("Pause");
    trainingThread.interrupt();
    assertThatThrownBy(model::get).hasCauseInstanceOf(CancellationException.class);
    SwingDriver.waitUntil(
        "the window to close", () -> SwingDriver.streamShowing(Window.class).findAny().isEmpty());
  }

  private static Instances createRandomData(int inputCount) {
    List<Attribute> columns =
        IntStream.rangeClosed(0, inputCount)
            .mapToObj(i -> new Attribute("<html><b>x" + i))
            .toList();
    Instances data = new Instances("", new ArrayList<>(columns), 0);
    Random random = new Random(0);
    for (int row = 0; row < 50; row++) {
      data.add(new DenseInstance(1, random.doubles(inputCount + 1).toArray()));
    }
    data.setClassIndex(inputCount);
    return data;
  }
}
