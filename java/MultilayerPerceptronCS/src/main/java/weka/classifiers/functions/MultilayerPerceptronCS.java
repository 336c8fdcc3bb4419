package weka.classifiers.functions;

import java.util.Map;
import java.util.function.ToDoubleFunction;
import weka.classifiers.functions.csmtl.command.CommandLine;
import weka.classifiers.functions.csmtl.command.Flag;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.DatasetBuilder;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.model.FittedModel;
import weka.classifiers.functions.csmtl.model.TrainingController;
import weka.classifiers.functions.csmtl.perceptron.HiddenLayers;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.perceptron.PerceptronConfig;
import weka.classifiers.functions.csmtl.perceptron.PerceptronTrainer;
import weka.classifiers.functions.csmtl.perceptron.TrainingHistory;
import weka.core.OptionMetadata;

/** Context-sensitive multi-task learning by back-propagation (Tu, Fowler and Silver, 2010). */
public class MultilayerPerceptronCS extends CsMtlClassifier {
  private static final long serialVersionUID = 2L;

  private double learningRate = 0.3;
  private double momentum = 0.2;
  private int trainingTime = 500;
  private int validationSetSize;
  private int validationThreshold = 20;
  private String hiddenLayers = "a";
  private boolean nominalToBinaryFilter = true;
  private boolean normalizeNumericClass = true;
  private boolean normalizeAttributes = true;
  private boolean reset = true;
  private boolean decay;
  private boolean gui;
  private boolean autoBuild = true;

  public static void main(String[] options) {
    CommandLine.main(new MultilayerPerceptronCS(), options);
  }

  public String globalInfo() {
    return "A perceptron that learns a primary task from few rows, with help from related tasks."
        + " One network learns them all, and context inputs tell it the task (csMTL). With no other"
        + " task it predicts as MultilayerPerceptron does. MultilayerPerceptronCSAuto needs no"
        + " tuning and usually transfers better."
        + describeTaskOptions();
  }

  @Override
  public Dataset buildDataset(Sources sources) {
    checkOptions();
    if (validationSetSize > 0 && !sources.validation().isEmpty()) {
      throw new InputException(
          "-V %d and the validation file %s both ask for validation rows. Give only one of them.",
          validationSetSize, sources.validation().get(0).name());
    }
    Dataset dataset = DatasetBuilder.build(sources, true);
    if (dataset.examples().countTaskRows()[0] == 0) {
      throw new InputException(
          "No row of the primary task in %s has a target. The paper's perceptron needs one; the"
              + " tuning-free learner does not.",
          sources.primary().name());
    }
    return dataset;
  }

  @Override
  public Predictor train(Dataset dataset, int threads) {
    Dataset weighted = applyClassWeights(dataset);
    return PerceptronTrainer.run(
        weighted.examples(),
        weighted.validation(),
        dataset.needsIndicators(),
        createConfig(hiddenLayers));
  }

  @Override
  FittedModel fitModel(Sources sources) {
    if (!gui) {
      return super.fitModel(sources);
    }
    Dataset dataset = buildDataset(sources);
    PerceptronConfig config = createConfig(autoBuild ? hiddenLayers : "0");
    return FittedModel.create(
        dataset, TrainingController.find().train(applyClassWeights(dataset), config));
  }

  private PerceptronConfig createConfig(String hidden) {
    return new PerceptronConfig(
        HiddenLayers.parse(hidden),
        learningRate,
        momentum,
        trainingTime,
        validationSetSize,
        validationThreshold,
        getSeed(),
        nominalToBinaryFilter,
        normalizeAttributes,
        normalizeNumericClass,
        reset,
        decay);
  }

  @Override
  Map<String, ToDoubleFunction<FittedModel>> getLearnerMeasures() {
    return Map.of(
        "measureDuplicatedPrimaryRows", m -> getHistory(m).duplicatedRows(),
        "measureValidationRows", m -> getHistory(m).validationRows(),
        "measureEpochsRun", m -> getHistory(m).progress().epoch(),
        "measureLowestValidationError", m -> getHistory(m).progress().lowestValidationError(),
        "measureBestEpoch", m -> getHistory(m).progress().bestEpoch());
  }

  private static TrainingHistory getHistory(FittedModel model) {
    return ((Perceptron) model.getPredictor()).getHistory();
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    super.setOptions(options);
    // WEKA's editor also copies the options after each key, so a rate of 0 is refused only later.
    checkOptions(learningRate == 0 ? 1 : learningRate);
    hiddenLayers = HiddenLayers.parse(hiddenLayers).toString();
  }

  /**
   * Refuses a value that is out of range. The setters cannot: WEKA's editor calls them after each
   * key, so they see 0 on the way to 0.1.
   */
  public void checkOptions() {
    checkOptions(learningRate);
  }

  private void checkOptions(double rate) {
    checkOption(rate > 0 && rate <= 1, "learning rate (-L)", "above 0 and at most 1", rate);
    checkOption(momentum >= 0 && momentum <= 1, "momentum (-M)", "from 0 to 1", momentum);
    checkOption(trainingTime > 0, "number of epochs (-N)", "at least 1", trainingTime);
    checkOption(
        validationSetSize >= 0 && validationSetSize < 100,
        "validation percentage (-V)",
        "from 0 to 99",
        validationSetSize);
    checkOption(
        validationThreshold > 0, "validation threshold (-E)", "at least 1", validationThreshold);
    HiddenLayers.parse(hiddenLayers);
  }

  private static void checkOption(boolean valid, String option, String range, Object value) {
    if (!valid) {
      throw new InputException("The %s must be %s, not %s.", option, range, value);
    }
  }

  public double getLearningRate() {
    return learningRate;
  }

  @Flag("L")
  @OptionMetadata(
      displayName = "learningRate",
      description = "The size of each step of the weights, above 0 and at most 1.",
      displayOrder = 1)
  public void setLearningRate(double rate) {
    learningRate = rate;
  }

  public double getMomentum() {
    return momentum;
  }

  @Flag("M")
  @OptionMetadata(
      displayName = "momentum",
      description = "The share of each step that carries over to the next, from 0 to 1.",
      displayOrder = 2)
  public void setMomentum(double fraction) {
    momentum = fraction;
  }

  public int getTrainingTime() {
    return trainingTime;
  }

  @Flag("N")
  @OptionMetadata(
      displayName = "trainingTime",
      description = "The most epochs to train for.",
      displayOrder = 3)
  public void setTrainingTime(int epochs) {
    trainingTime = epochs;
  }

  public int getValidationSetSize() {
    return validationSetSize;
  }

  @Flag("V")
  @OptionMetadata(
      displayName = "validationSetSize",
      description =
          "The percentage of primary rows to hold out for early stopping, from 0 to 99. Leave it"
              + " at 0 if there is a validation file.",
      displayOrder = 4)
  public void setValidationSetSize(int percent) {
    validationSetSize = percent;
  }

  public int getValidationThreshold() {
    return validationThreshold;
  }

  @Flag("E")
  @OptionMetadata(
      displayName = "validationThreshold",
      description =
          "Training stops after so many epochs without a new lowest validation error, and goes"
              + " back to the weights of the lowest.",
      displayOrder = 6)
  public void setValidationThreshold(int epochs) {
    validationThreshold = epochs;
  }

  public String getHiddenLayers() {
    return hiddenLayers;
  }

  @Flag("H")
  @OptionMetadata(
      displayName = "hiddenLayers",
      description =
          "The units in each hidden layer, with commas between them, or 0 for no layer. A letter"
              + " stands for a count: i for the inputs, o for the outputs, t for both, and a for"
              + " half of both.",
      displayOrder = 7)
  public void setHiddenLayers(String sizes) {
    hiddenLayers = sizes;
  }

  public boolean getGUI() {
    return gui;
  }

  @Flag("G")
  @OptionMetadata(
      displayName = "GUI",
      description =
          "Open a window that shows the network and its errors, and lets you steer the training."
              + " The folds of a cross-validation then repeat what you did.",
      displayOrder = 8)
  public void setGUI(boolean on) {
    gui = on;
    autoBuild |= !on;
  }

  public boolean getAutoBuild() {
    return autoBuild;
  }

  @Flag("A")
  @OptionMetadata(
      displayName = "autoBuild",
      description =
          "Start the training window with the hidden layers, and not with none. It can be off"
              + " only while the window (-G) is on.",
      displayOrder = 9)
  public void setAutoBuild(boolean on) {
    autoBuild = on || !gui;
  }

  public boolean getNominalToBinaryFilter() {
    return nominalToBinaryFilter;
  }

  @Flag("B")
  @OptionMetadata(
      displayName = "nominalToBinaryFilter",
      description = "Give each label of a nominal attribute an input of its own.",
      displayOrder = 10)
  public void setNominalToBinaryFilter(boolean on) {
    nominalToBinaryFilter = on;
  }

  public boolean getNormalizeNumericClass() {
    return normalizeNumericClass;
  }

  @Flag("C")
  @OptionMetadata(
      displayName = "normalizeNumericClass",
      description = "Scale a numeric class to [-1, 1] for training. Predictions keep its units.",
      displayOrder = 11)
  public void setNormalizeNumericClass(boolean on) {
    normalizeNumericClass = on;
  }

  public boolean getNormalizeAttributes() {
    return normalizeAttributes;
  }

  @Flag("I")
  @OptionMetadata(
      displayName = "normalizeAttributes",
      description = "Scale each input so that its training values span [-1, 1].",
      displayOrder = 12)
  public void setNormalizeAttributes(boolean on) {
    normalizeAttributes = on;
  }

  public boolean getReset() {
    return reset;
  }

  @Flag("R")
  @OptionMetadata(
      displayName = "reset",
      description =
          "Start again at half the learning rate if the error overflows. The training window leaves"
              + " that to you.",
      displayOrder = 13)
  public void setReset(boolean on) {
    reset = on;
  }

  public boolean getDecay() {
    return decay;
  }

  @Flag("D")
  @OptionMetadata(
      displayName = "decay",
      description = "Divide the learning rate by the number of the epoch.",
      displayOrder = 14)
  public void setDecay(boolean on) {
    decay = on;
  }
}
