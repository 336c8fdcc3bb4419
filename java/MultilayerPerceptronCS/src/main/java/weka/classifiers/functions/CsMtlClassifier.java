package weka.classifiers.functions;

import java.io.File;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.evaluation.AbstractEvaluationMetric;
import weka.classifiers.functions.csmtl.command.CommandLine;
import weka.classifiers.functions.csmtl.command.Flag;
import weka.classifiers.functions.csmtl.command.Flags;
import weka.classifiers.functions.csmtl.command.TableCache;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.data.ClassWeights;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.SavedHeaderGuard;
import weka.classifiers.functions.csmtl.data.groups.SubjectLeakageDetector;
import weka.classifiers.functions.csmtl.data.io.ReadOptions;
import weka.classifiers.functions.csmtl.data.schema.Grouping;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.model.FittedModel;
import weka.classifiers.functions.csmtl.model.Learner;
import weka.classifiers.functions.csmtl.model.ModelText;
import weka.classifiers.functions.csmtl.model.PredictionContext;
import weka.classifiers.functions.csmtl.persistence.ModelCodec;
import weka.core.AdditionalMeasureProducer;
import weka.core.Capabilities;
import weka.core.Capabilities.Capability;
import weka.core.Environment;
import weka.core.EnvironmentHandler;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Option;
import weka.core.OptionMetadata;
import weka.core.PluginManager;
import weka.core.Randomizable;
import weka.core.TechnicalInformation;
import weka.core.TechnicalInformationHandler;
import weka.core.Utils;
import weka.core.WeightedInstancesHandler;
import weka.gui.FilePropertyMetadata;
import weka.gui.ProgrammaticProperty;

/** The base class of both classifiers, with the task options, data handling and prediction. */
public abstract class CsMtlClassifier extends AbstractClassifier
    implements Learner,
        AdditionalMeasureProducer,
        EnvironmentHandler,
        Randomizable,
        TechnicalInformationHandler,
        WeightedInstancesHandler {
  private static final long serialVersionUID = 1L;

  /** The value of a file option that is not set. */
  static final File NO_FILE = new File("");

  static {
    // An installed package registers this itself, but a jar on the class path does not.
    String metric = "weka.classifiers.functions.csmtl.evaluation.FoldMetric";
    PluginManager.addPlugin(AbstractEvaluationMetric.class.getName(), metric, metric);
  }

  private File[] secondaryFiles = {};
  private File validationFile = NO_FILE;
  private String taskAttribute = "";
  private String primaryTask = "";
  private int seed;
  private String encoding = "";
  private String classWeight = "";
  private String group = "";
  private transient SubjectLeakageDetector leakageDetector;
  private transient volatile FittedModel fittedModel;

  /**
   * The stored form of {@link #fittedModel}: the bytes of {@link ModelCodec}, which are cached
   * since WEKA copies a classifier by serializing it. In formats 1 and 2 it is an object graph.
   */
  private volatile Object model;

  private transient Environment environment;

  /** Trains on at most {@code threads} threads (0 for all cores), without modifying this object. */
  public abstract Predictor train(Dataset dataset, int threads);

  /** Matches the columns and assigns the tasks, or throws an {@link InputException}. */
  public abstract Dataset buildDataset(Sources sources);

  /** Returns the names of several targets, or an empty list for the class attribute alone. */
  public List<String> listTargets() {
    return List.of();
  }

  /** Returns this learner's additional measures, by name. */
  abstract Map<String, ToDoubleFunction<FittedModel>> getLearnerMeasures();

  /** Returns the maximum thread count for training and prediction, or 0 for all cores. */
  int getThreadCount() {
    return 1;
  }

  FittedModel fitModel(Sources sources) {
    Dataset dataset = buildDataset(sources);
    return FittedModel.create(dataset, train(dataset, getThreadCount()));
  }

  @Override
  public Capabilities getCapabilities() {
    Capabilities result = super.getCapabilities();
    result.disableAll();
    Stream.of(
            Capability.NOMINAL_ATTRIBUTES,
            Capability.NUMERIC_ATTRIBUTES,
            Capability.DATE_ATTRIBUTES,
            Capability.MISSING_VALUES,
            Capability.NOMINAL_CLASS,
            Capability.UNARY_CLASS,
            Capability.NUMERIC_CLASS,
            Capability.DATE_CLASS,
            Capability.MISSING_CLASS_VALUES)
        .forEach(result::enable);
    // The labelled rows may all be in the secondary files.
    result.setMinimumNumberInstances(0);
    return result;
  }

  @Override
  public void buildClassifier(Instances data) throws Exception {
    setModel(null);
    getCapabilities().testWithFail(data);
    Sources sources = readSources(Table.of("the training data", data));
    FittedModel fitted = fitModel(sources);
    SavedHeaderGuard.checkIdentifiers(data, fitted.getSchema());
    setModel(fitted);
    leakageDetector = new SubjectLeakageDetector(sources, data);
  }

  /** Trains on {@code sources}, and ignores the file options. */
  public void fit(Sources sources) {
    setModel(fitModel(sources));
  }

  void setModel(FittedModel fitted) {
    fittedModel = fitted;
    model = null;
    leakageDetector = null;
  }

  private void writeObject(ObjectOutputStream stream) throws IOException {
    if (model == null && fittedModel != null) {
      model = ModelCodec.encode(fittedModel);
    }
    stream.defaultWriteObject();
  }

  private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
    stream.defaultReadObject();
    try {
      fittedModel = model == null ? null : ModelCodec.decode(model);
    } catch (InputException e) {
      throw new InvalidObjectException(e.getMessage());
    }
    model = model instanceof byte[] ? model : null;
  }

  @Override
  public Sources readSources(Table primary) {
    List<File> files = Stream.of(secondaryFiles).filter(file -> !file.equals(NO_FILE)).toList();
    Set<Path> seen = new HashSet<>();
    for (File file : files) {
      if (!seen.add(file.toPath().toAbsolutePath().normalize())) {
        throw new InputException("%s is given twice as secondary data.", file);
      }
    }
    ReadOptions options =
        ReadOptions.DEFAULT
            .withEncoding(getEncoding())
            .withNominal(taskAttribute.isEmpty() ? List.of() : List.of(taskAttribute));
    Function<File, Table> read =
        file ->
            Table.of(
                resolvePath(file), TableCache.read(resolvePath(file), primary.header(), options));
    return new Sources(
        primary,
        files.stream().map(read).toList(),
        validationFile.equals(NO_FILE) ? List.of() : List.of(read.apply(validationFile)),
        taskAttribute,
        primaryTask,
        new Grouping(getGroup(), List.of()));
  }

  @Override
  public void setEnvironment(Environment variables) {
    environment = variables;
  }

  /** Returns the path with each ${variable} substituted, as WEKA's file fields allow. */
  String resolvePath(File file) {
    Environment variables = Objects.requireNonNullElse(environment, Environment.getSystemWide());
    try {
      return file.exists() ? file.getPath() : variables.substitute(file.getPath());
    } catch (Exception e) {
      throw new InputException("Cannot read %s: a variable in its path is not set.", file);
    }
  }

  @Override
  public FittedModel requireModel() {
    FittedModel fitted = fittedModel;
    if (fitted == null) {
      throw new InputException("The classifier has not been trained.");
    }
    return fitted;
  }

  @Override
  public double[] distributionForInstance(Instance instance) {
    return predictBatch(List.of(instance), 1)[0];
  }

  @Override
  public double[][] distributionsForInstances(Instances batch) {
    return predictBatch(batch, getThreadCount());
  }

  private double[][] predictBatch(List<Instance> rows, int threads) {
    double[][] distributions = requireModel().predictDistributions(rows, threads);
    PredictionContext.attachLeakageCheck(leakageDetector, rows);
    return distributions;
  }

  @Override
  public boolean implementsMoreEfficientBatchPrediction() {
    return true;
  }

  @Override
  public String toString() {
    String name = getClass().getSimpleName();
    return fittedModel == null
        ? name + ": no model has been built yet."
        : name + "\n\n" + ModelText.format(fittedModel, getNumDecimalPlaces());
  }

  private Map<String, ToDoubleFunction<FittedModel>> getMeasures() {
    ToDoubleFunction<FittedModel> primary =
        m -> m.getTaskRowCounts()[m.getSchema().getLearnerTasks().primary()];
    Map<String, ToDoubleFunction<FittedModel>> measures = new TreeMap<>(getLearnerMeasures());
    measures.put("measureNumTasks", m -> m.getTaskRowCounts().length);
    measures.put("measurePrimaryRows", primary);
    measures.put(
        "measureSecondaryRows",
        m -> IntStream.of(m.getTaskRowCounts()).sum() - primary.applyAsDouble(m));
    return measures;
  }

  @Override
  public Enumeration<String> enumerateMeasures() {
    return Collections.enumeration(getMeasures().keySet());
  }

  @Override
  public double getMeasure(String name) {
    for (var measure : getMeasures().entrySet()) {
      if (measure.getKey().equalsIgnoreCase(name)) {
        return fittedModel == null
            ? Utils.missingValue()
            : measure.getValue().applyAsDouble(fittedModel);
      }
    }
    throw new InputException("%s has no measure '%s'.", getClass().getSimpleName(), name);
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    TechnicalInformation paper = new TechnicalInformation(TechnicalInformation.Type.INPROCEEDINGS);
    paper.setValue(
        TechnicalInformation.Field.AUTHOR,
        "Liangliang Tu and Benjamin Fowler and Daniel L. Silver");
    paper.setValue(
        TechnicalInformation.Field.TITLE,
        "CsMTL MLP For WEKA: Neural Network Learning with Inductive Transfer");
    paper.setValue(
        TechnicalInformation.Field.BOOKTITLE,
        "Proceedings of the Twenty-Third International Florida Artificial Intelligence Research"
            + " Society Conference");
    paper.setValue(TechnicalInformation.Field.YEAR, "2010");
    return paper;
  }

  /** Returns the final paragraphs of both classifiers' globalInfo. */
  String describeTaskOptions() {
    return "\n\nGive the related tasks as secondary files, with the paper's context columns or one"
        + " task a file, or put all tasks in one table and name its task attribute and the primary"
        + " task. Columns and labels are matched by name.\n\nFor more information, see:\n\n"
        + getTechnicalInformation();
  }

  @Override
  public Enumeration<Option> listOptions() {
    List<Option> options = Flags.listOptions(this);
    options.addAll(Collections.list(super.listOptions()));
    return Collections.enumeration(options);
  }

  @Override
  public String[] getOptions() {
    return Stream.concat(Flags.formatOptions(this).stream(), Stream.of(super.getOptions()))
        .toArray(String[]::new);
  }

  @Override
  public void setOptions(String[] options) throws Exception {
    Flags.parseOptions(this, options);
    super.setOptions(options);
  }

  @Override
  public void run(Object classifier, String[] options) {
    CommandLine.main((Learner) classifier, options);
  }

  public File[] getSecondaryFiles() {
    return secondaryFiles.clone();
  }

  @Flag(value = "secondary-training", alias = "T")
  @ProgrammaticProperty
  @OptionMetadata(
      displayName = "secondaryFiles",
      description =
          "A file of secondary tasks, in any format that WEKA loads; repeat the option for more"
              + " files. On the command line, -T means this only when context columns show other"
              + " tasks than those of -t, and otherwise the test file.",
      displayOrder = -6)
  public void setSecondaryFiles(File[] files) {
    secondaryFiles = files.clone();
  }

  public File getSecondaryFile() {
    return secondaryFiles.length == 0 ? NO_FILE : secondaryFiles[0];
  }

  @FilePropertyMetadata(fileChooserDialogType = 0, directoriesOnly = false)
  @OptionMetadata(
      displayName = "secondaryFile",
      description =
          "A file of related tasks, in any format that WEKA loads; delete the text for none. All of"
              + " its rows train in every fold. Without context columns, the file is one task.",
      displayOrder = -6)
  public void setSecondaryFile(File file) {
    secondaryFiles = prependFile(file, getMoreSecondaryFiles());
  }

  public File[] getMoreSecondaryFiles() {
    return Stream.of(secondaryFiles).skip(1).toArray(File[]::new);
  }

  @OptionMetadata(
      displayName = "moreSecondaryFiles",
      description = "Further files of related tasks: click to open the list.",
      displayOrder = -5)
  public void setMoreSecondaryFiles(File[] files) {
    secondaryFiles = prependFile(getSecondaryFile(), files);
  }

  private static File[] prependFile(File first, File[] more) {
    return Stream.concat(Stream.of(first), Stream.of(more)).toArray(File[]::new);
  }

  public String getSecFile() {
    return getSecondaryFile().getPath();
  }

  /** Sets the one secondary file; empty for none. */
  @ProgrammaticProperty
  public void setSecFile(String path) {
    setSecondaryFile(new File(Objects.requireNonNullElse(path, "")));
  }

  public File getValidationFile() {
    return validationFile;
  }

  @Flag(value = "validation-set", alias = "X")
  @FilePropertyMetadata(fileChooserDialogType = 0, directoriesOnly = false)
  @OptionMetadata(
      displayName = "validationFile",
      description =
          "A file of further primary rows, which never train. MultilayerPerceptronCS stops early"
              + " on their error, and MultilayerPerceptronCSAuto reports it.",
      displayOrder = -2)
  public void setValidationFile(File file) {
    validationFile = file;
  }

  public String getValFile() {
    return validationFile.getPath();
  }

  /** Sets the validation file; empty for none. */
  @ProgrammaticProperty
  public void setValFile(String path) {
    setValidationFile(new File(Objects.requireNonNullElse(path, "")));
  }

  public String getEncoding() {
    // Null in a model that an earlier release saved.
    return Objects.requireNonNullElse(encoding, "");
  }

  @Flag("encoding")
  @OptionMetadata(
      displayName = "encoding",
      description = "The encoding of the data files, such as windows-1252. Empty means UTF-8.",
      displayOrder = -1)
  public void setEncoding(String name) {
    encoding = name;
  }

  public String getGroup() {
    // Null in a model that an earlier release saved.
    return Objects.requireNonNullElse(group, "");
  }

  @Flag("group")
  @OptionMetadata(
      displayName = "group",
      description =
          "The attribute that names each row's subject. Empty detects subjects, and none turns that"
              + " off. An evaluation whose test rows share subjects with the training rows is refused.",
      displayOrder = -1)
  public void setGroup(String name) {
    group = name;
  }

  public String getTaskAttribute() {
    return taskAttribute;
  }

  @Flag("task-attribute")
  @OptionMetadata(
      displayName = "taskAttribute",
      description = "The name of the attribute that says which task a row belongs to.",
      displayOrder = -4)
  public void setTaskAttribute(String name) {
    taskAttribute = name;
  }

  public String getPrimaryTask() {
    return primaryTask;
  }

  @Flag("primary-task")
  @OptionMetadata(
      displayName = "primaryTask",
      description = "The value of the task attribute that marks the rows of the primary task.",
      displayOrder = -3)
  public void setPrimaryTask(String value) {
    primaryTask = value;
  }

  public String getClassWeight() {
    // The field is null in a model of format 1 or 2.
    return Objects.requireNonNullElse(classWeight, "");
  }

  @Flag("class-weight")
  @OptionMetadata(
      displayName = "classWeight",
      description =
          "A factor for the weights of each class's rows, as in yes=5,no=1; or 'balanced', which"
              + " gives every class the same total weight. Empty for none.",
      displayOrder = 4)
  public void setClassWeight(String value) {
    classWeight = value;
  }

  /** Returns {@code dataset} with its row weights multiplied by the class weights. */
  public Dataset applyClassWeights(Dataset dataset) {
    return ClassWeights.applyWeights(getClassWeight(), dataset);
  }

  @Override
  public int getSeed() {
    return seed;
  }

  @Override
  @Flag("S")
  @OptionMetadata(
      displayName = "seed",
      description = "The seed of the random numbers. The same seed gives the same model.",
      displayOrder = 5)
  public void setSeed(int value) {
    seed = value;
  }
}
