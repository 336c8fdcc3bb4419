package weka.classifiers.functions.csmtl.command;

import java.io.File;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import weka.classifiers.Evaluation;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.CopyGuard;
import weka.classifiers.functions.csmtl.data.DatasetBuilder;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.model.FittedModel;
import weka.classifiers.functions.csmtl.model.Learner;
import weka.classifiers.functions.csmtl.persistence.ModelFile;
import weka.core.Instances;
import weka.core.xml.XMLOptions;

/**
 * WEKA's command line for both classifiers. It resolves the meaning of -T, guards the output files,
 * and reports a failure as one message where WEKA would print a stack trace and exit with 0.
 */
public final class CommandLine {
  private static final String TEST_OPTION = "-T";
  private static final String SECONDARY_OPTION = "-secondary-training";
  private static final String TEST_FILE_OPTION = "-test-file";

  private final Learner classifier;
  private final Arguments arguments;
  private final DataFiles files;
  private final StringBuilder output = new StringBuilder();

  private CommandLine(Learner classifier, Arguments arguments, DataFiles files) {
    this.classifier = classifier;
    this.arguments = arguments;
    this.files = files;
  }

  /** Prints the evaluation or the error. It exits only if the JVM was started for this command. */
  public static void main(Learner classifier, String... options) {
    // Without this, WEKA's matrix library warns of each native build that it cannot load.
    System.getProperties()
        .putIfAbsent("com.github.fommil.netlib.ARPACK", "com.github.fommil.netlib.F2jARPACK");
    String errorMessage;
    try {
      System.out.println(evaluate(classifier, options));
      return;
    } catch (InputException e) {
      errorMessage = e.getMessage();
    } catch (OutOfMemoryError e) {
      errorMessage = "Java has run out of memory. Raise the heap size (-Xmx).";
    }
    System.err.println(errorMessage);
    String mainClass = System.getProperty("sun.java.command", "").split(" ")[0];
    if (mainClass.equals(classifier.getClass().getName()) || mainClass.equals("weka.Run")) {
      System.exit(1);
    }
  }

  /** Returns the command's standard output, or throws an {@link InputException}. */
  public static String evaluate(Learner classifier, String... options) {
    List<String> xmlSources = new Arguments(options).getValues("-xml");
    Arguments arguments = xmlSources.isEmpty() ? new Arguments(options) : parseXml(xmlSources);
    List<String> dataPaths =
        Stream.of("-t", TEST_OPTION, TEST_FILE_OPTION)
            .flatMap(option -> arguments.getValues(option).stream())
            .toList();
    DataFiles files = new DataFiles(arguments);
    try (files) {
      CommandLine command = new CommandLine(classifier, arguments, files);
      return TableCache.runWithCache(() -> command.runCommand(dataPaths, xmlSources));
    } catch (InputException e) {
      throw e;
    } catch (Exception e) {
      String message = String.valueOf(e.getMessage()).strip();
      if (message.startsWith("Help requested")) {
        return message.replace("\n-T <name", "\n-T, " + TEST_FILE_OPTION + " <name");
      }
      files.checkReadable(dataPaths);
      throw new InputException(
          "%s",
          message
              .replaceFirst("^Weka exception: ", "")
              .replaceFirst("(?s)\\s*General options.*", "\nGive -h for a list of the options."));
    }
  }

  /** Expands -xml, which replaces all other options, so that its paths are checked too. */
  private static Arguments parseXml(List<String> xmlSources) {
    try {
      return new Arguments(new XMLOptions(xmlSources.get(0)).toArray());
    } catch (Exception e) {
      throw new InputException("Cannot read the options of -xml: %s", e.getMessage());
    }
  }

  private String runCommand(List<String> dataPaths, List<String> xmlSources) throws Exception {
    if (arguments.hasOption("-h") || arguments.hasOption("-help")) {
      return Evaluation.evaluateModel(classifier, arguments.toArray());
    }
    for (String path : dataPaths) {
      if (!new File(path).isFile()) {
        throw new InputException("Cannot read %s: there is no such file.", path);
      }
    }
    OutputOptions outputs =
        new OutputOptions(
            arguments, xmlSources.stream().filter(path -> new File(path).isFile()).toList());
    Optional<Learner> savedModel =
        arguments.getValue("-l").filter(path -> !isXmlPath(path)).map(ModelFile::load);
    resolveTestOption();
    if (savedModel.isPresent() && arguments.hasOption(TEST_OPTION)) {
      Optional<Instances> testData =
          files.readTestData(savedModel.get().requireModel().getHeader());
      // A saved model reads no files, and WEKA rejects its options.
      arguments.removeOption("-encoding");
      if (testData.isPresent()) {
        Table testTable = Table.of(arguments.getValue(TEST_OPTION).orElseThrow(), testData.get());
        savedModel.get().requireModel().listNotices(testTable).forEach(System.err::println);
        if (savedModel.get().getClass() == classifier.getClass()
            && PredictionListing.supportsArguments(arguments)) {
          return output + PredictionListing.format(savedModel.get(), testData.get(), arguments);
        }
        files.redirectSavedModel(savedModel.get(), testData.get());
      }
    } else if (arguments.hasOption("-t")) {
      files.redirectTrainingFiles();
    }
    return output + outputs.runAtomically(() -> runEvaluation(savedModel.orElse(classifier)));
  }

  private String runEvaluation(Learner evaluated) throws Exception {
    String text = Evaluation.evaluateModel(classifier, arguments.toArray());
    // WEKA appends the training file's header, which lists every identifier. Store the model's.
    if (arguments.hasOption("-t")) {
      printTrainingNotices(text);
    }
    arguments
        .getValue("-d")
        .filter(path -> !isXmlPath(path) && new File(path).exists())
        .ifPresent(path -> ModelFile.save(evaluated, path));
    return text;
  }

  /** Prints the notices that {@code evaluationText} lacks, and those of the test file. */
  private void printTrainingNotices(String evaluationText) {
    FittedModel model;
    try {
      model = classifier.requireModel();
    } catch (InputException e) {
      // With -o and -v, a cross-validation trains only copies of the classifier.
      return;
    }
    model.getSchema().notices().stream()
        .filter(notice -> !evaluationText.contains(notice))
        .forEach(System.err::println);
    files.getTestTable().ifPresent(table -> model.listNotices(table).forEach(System.err::println));
  }

  private static boolean isXmlPath(String path) {
    return path.endsWith(".xml") || path.endsWith(".koml");
  }

  private void resolveTestOption() {
    boolean trains = arguments.hasOption("-t") && !arguments.hasOption("-l");
    if (arguments.hasOption(TEST_OPTION)) {
      boolean isSecondary =
          trains
              && !arguments.hasOption(SECONDARY_OPTION)
              && (arguments.hasOption(TEST_FILE_OPTION) || declaresOtherTasks());
      if (isSecondary) {
        arguments.renameOption(TEST_OPTION, SECONDARY_OPTION);
      }
      output.append(
          isSecondary
              ? "\n-T is read as secondary training data. For a test file, use -test-file.\n"
              : "\n-T is read as the test file. For secondary tasks, use -secondary-training.\n");
    }
    arguments.renameOption(TEST_FILE_OPTION, TEST_OPTION);
    List<String> testPaths = arguments.getValues(TEST_OPTION);
    if (testPaths.size() > 1) {
      throw new InputException(
          "%s would all be test files, and there can be only one. Give files of secondary tasks"
              + " with %s.",
          NameIndex.formatList(testPaths), SECONDARY_OPTION);
    }
    boolean hasOtherFiles =
        Stream.of(SECONDARY_OPTION, "-X", "-validation-set").anyMatch(arguments::hasOption);
    if (trains && hasOtherFiles && !testPaths.isEmpty()) {
      CopyGuard.checkUnseen(readSources(TEST_FILE_OPTION), files.readTestTable(testPaths.get(0)));
    }
  }

  /** Whether the contexts show that every -t row is of one task and every -T row of others. */
  private boolean declaresOtherTasks() {
    Sources sources = readSources(SECONDARY_OPTION);
    try {
      return DatasetBuilder.declaresOtherTasks(sources);
    } catch (InputException e) {
      // WEKA then validates it as the test file, and nothing trains on it.
      return false;
    }
  }

  /** Returns the training data that results from treating -T as {@code option}. */
  private Sources readSources(String option) {
    Arguments renamed = new Arguments(arguments.toArray());
    renamed.renameOption(TEST_OPTION, option);
    Flags.parseOptions(classifier, renamed.toArray());
    return classifier.readSources(files.getTrainingTable());
  }
}
