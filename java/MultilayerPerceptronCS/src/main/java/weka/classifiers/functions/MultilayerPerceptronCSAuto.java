package weka.classifiers.functions;

import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import weka.classifiers.IntervalEstimator;
import weka.classifiers.functions.csmtl.command.CommandLine;
import weka.classifiers.functions.csmtl.command.Flag;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.DatasetBuilder;
import weka.classifiers.functions.csmtl.data.groups.SubjectDetector;
import weka.classifiers.functions.csmtl.data.outcomes.OutcomeColumns;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.ensemble.EnsembleModel;
import weka.classifiers.functions.csmtl.ensemble.EnsembleTrainer;
import weka.classifiers.functions.csmtl.model.FittedModel;
import weka.classifiers.functions.csmtl.model.ModelUpdater;
import weka.classifiers.functions.csmtl.model.OutcomeTrainer;
import weka.classifiers.functions.csmtl.persistence.ModelFile;
import weka.core.Instance;
import weka.core.OptionMetadata;
import weka.gui.FilePropertyMetadata;

/** Multi-task learning with nothing to tune. */
public class MultilayerPerceptronCSAuto extends CsMtlClassifier implements IntervalEstimator {
  private static final long serialVersionUID = 1L;

  /** An element of a comma-separated list, in which a backslash escapes the next character. */
  private static final Pattern LIST_ELEMENT = Pattern.compile("(?:\\\\.|[^,])++");

  private int numExecutionSlots;
  private File baseModel = NO_FILE;
  private boolean replace;
  private String targets = "";

  public static void main(String[] options) {
    CommandLine.main(new MultilayerPerceptronCSAuto(), options);
  }

  public String globalInfo() {
    return "Learns a primary task from few rows, with help from related tasks, and has nothing to"
        + " tune. It chooses its structure and penalties from the data, relies on the primary rows"
        + " where the other tasks do not help, and shows how each task relates to the primary. It"
        + " can also add a task to a saved model, from that task's rows alone."
        + describeTaskOptions();
  }

  @Override
  public Dataset buildDataset(Sources sources) {
    if (!baseModel.equals(NO_FILE)) {
      throw new InputException("The base model %s has no rows to compare on.", baseModel);
    }
    return DatasetBuilder.build(sources, false);
  }

  @Override
  public Predictor train(Dataset dataset, int threads) {
    return EnsembleTrainer.train(applyClassWeights(dataset).examples(), getSeed(), threads);
  }

  @Override
  FittedModel fitModel(Sources sources) {
    if (!baseModel.equals(NO_FILE)) {
      return withTask(ModelFile.load(resolvePath(baseModel)).requireModel(), sources, replace);
    }
    if (replace) {
      throw new InputException("-replace needs -base-model, the model whose task it replaces.");
    }
    if (listTargets().isEmpty()) {
      Dataset dataset = SubjectDetector.addGroups(sources, buildDataset(sources));
      return FittedModel.create(dataset, trainEnsemble(dataset));
    }
    OutcomeColumns columns = OutcomeColumns.find(sources, listTargets());
    Sources coalesced = columns.coalesceTargets(sources);
    return new OutcomeTrainer(
            this::trainEnsemble, this::applyClassWeights, getSeed(), numExecutionSlots)
        .fit(
            SubjectDetector.addGroups(coalesced, buildDataset(coalesced)),
            columns,
            columns.readValues(sources.getTrainingTables()));
  }

  private EnsembleModel trainEnsemble(Dataset dataset) {
    return EnsembleTrainer.trainWithImportances(
        applyClassWeights(dataset).examples(), getSeed(), numExecutionSlots);
  }

  /** Sets the model to {@code base} with the task of {@code sources} added or replaced. */
  public void addTask(FittedModel base, Sources sources, boolean replaceTask) {
    setModel(withTask(base, sources, replaceTask));
  }

  private FittedModel withTask(FittedModel base, Sources sources, boolean replaceTask) {
    return new ModelUpdater(base, this::applyClassWeights, getSeed(), numExecutionSlots)
        .updateModel(sources, listTargets(), replaceTask);
  }

  @Override
  public List<String> listTargets() {
    return LIST_ELEMENT
        .matcher(getTargets())
        .results()
        .map(match -> match.group().replaceAll("\\\\(.)", "$1").strip())
        .toList();
  }

  @Override
  public double[][] predictIntervals(Instance instance, double confidenceLevel) {
    // WEKA's evaluation calls this for any numeric target, so an old model must not throw.
    if (requireModel().getSchema().target().isNumeric()
        && !((EnsembleModel) requireModel().getPredictor()).hasIntervals()) {
      return new double[][] {{Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY}};
    }
    return new double[][] {requireModel().predictInterval(instance, confidenceLevel)};
  }

  @Override
  int getThreadCount() {
    return numExecutionSlots;
  }

  @Override
  Map<String, ToDoubleFunction<FittedModel>> getLearnerMeasures() {
    return Map.of(
        "measureValidationRows", FittedModel::getValidationRowCount,
        "measureValidationError", FittedModel::getValidationError);
  }

  public int getNumExecutionSlots() {
    return numExecutionSlots;
  }

  @Flag("num-slots")
  @OptionMetadata(
      displayName = "numExecutionSlots",
      description =
          "The maximum number of threads, or 0 for all cores. It never changes the model.",
      displayOrder = 30)
  public void setNumExecutionSlots(int threads) {
    if (threads < 0) {
      throw new InputException("The threads (-num-slots) must be 0 or more, not %d.", threads);
    }
    numExecutionSlots = threads;
  }

  public File getBaseModel() {
    return baseModel;
  }

  @Flag("base-model")
  @FilePropertyMetadata(fileChooserDialogType = 0, directoriesOnly = false)
  @OptionMetadata(
      displayName = "baseModel",
      description =
          "A saved model of this classifier. The training rows then become one more task of it,"
              + " named by the primary task, and its other tasks predict as before.",
      displayOrder = -1)
  public void setBaseModel(File file) {
    baseModel = file;
  }

  public boolean getReplace() {
    return replace;
  }

  @Flag("replace")
  @OptionMetadata(
      displayName = "replace",
      description =
          "Whether the training rows refit a task that the base model already has. They take the"
              + " place of that task's earlier rows, so include those.",
      displayOrder = -1)
  public void setReplace(boolean value) {
    replace = value;
  }

  public String getTargets() {
    // Null in a model that an earlier release saved.
    return Objects.requireNonNullElse(targets, "");
  }

  @Flag("targets")
  @OptionMetadata(
      displayName = "targets",
      description =
          "Attributes to learn as further targets, separated by commas. They are no inputs, and may"
              + " have missing values. The class attribute is the primary target.",
      displayOrder = -1)
  public void setTargets(String names) {
    targets = names;
  }
}
