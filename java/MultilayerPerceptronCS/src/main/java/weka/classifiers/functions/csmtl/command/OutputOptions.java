package weka.classifiers.functions.csmtl.command;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.OutputFile;
import weka.core.Environment;
import weka.core.Utils;

/** Routes the files that WEKA's evaluation writes through {@link OutputFile}. */
final class OutputOptions {
  private static final List<String> DATA_OPTIONS =
      List.of("-t", "-T", "-test-file", "-secondary-training", "-X", "-validation-set", "-m");
  private static final List<String> MODEL_OPTIONS = List.of("-l", "-base-model");

  /** The names for which WEKA has a saver that writes a single file. */
  private static final String THRESHOLD_FILE_PATTERN =
      ".*\\.((arff|json|xrff)(\\.gz)?|csv|bsi|libsvm|dat|m)";

  /** An output's path, and a callback that substitutes another path in the arguments. */
  private record Output(String path, Consumer<String> redirect) {}

  private final Arguments arguments;
  private final List<Output> outputs = new ArrayList<>();

  /** Throws if an output would overwrite an input or another output, or names another format. */
  OutputOptions(Arguments arguments, List<String> otherInputs) throws Exception {
    this.arguments = arguments;
    addThresholdFile();
    addPredictionFile();
    // Only -d may replace a model that the command loads, which updates that model in place.
    OutputFile.checkDistinct(getOutputPaths(), getInputPaths(MODEL_OPTIONS));
    addModelFile();
    OutputFile.checkDistinct(
        getOutputPaths(),
        Stream.concat(getInputPaths(DATA_OPTIONS).stream(), otherInputs.stream()).toList());
    arguments
        .getValue("-d")
        .ifPresent(path -> OutputFile.checkFormat(path, ".model", ".xml", ".koml"));
  }

  /** Runs {@code evaluation} on temporary files, which replace the outputs only if it succeeds. */
  String runAtomically(Callable<String> evaluation) throws Exception {
    return runAtomically(evaluation, 0);
  }

  private String runAtomically(Callable<String> evaluation, int outputIndex) throws Exception {
    if (outputIndex == outputs.size()) {
      return evaluation.call();
    }
    Output output = outputs.get(outputIndex);
    StringBuilder result = new StringBuilder();
    OutputFile.replace(
        output.path(),
        temporaryFile -> {
          output.redirect().accept(temporaryFile.toString());
          result.append(runAtomically(evaluation, outputIndex + 1));
        });
    return result.toString();
  }

  private void addModelFile() {
    arguments
        .getValue("-d")
        .ifPresent(path -> outputs.add(new Output(path, other -> arguments.setValue("-d", other))));
  }

  private void addThresholdFile() {
    String option = "-threshold-file";
    Optional<String> path = arguments.getValue(option);
    if (path.isEmpty()) {
      return;
    }
    if (!path.get().matches(THRESHOLD_FILE_PATTERN)) {
      throw new InputException(
          "Cannot write %s: end the name of a %s in .csv or .arff.", path.get(), option);
    }
    outputs.add(new Output(path.get(), other -> arguments.setValue(option, other)));
  }

  /** Handles the -file option inside the value of -classifications. */
  private void addPredictionFile() throws Exception {
    String option = "-classifications";
    String[] tokens = Utils.splitOptions(arguments.getValue(option).orElse(""));
    Arguments formatter = new Arguments(tokens);
    // WEKA writes no file if the path is a directory, which is its default.
    Optional<String> path = formatter.getValue("-file").filter(p -> !new File(p).isDirectory());
    if (path.isEmpty()) {
      return;
    }
    if (path.get().endsWith(".gz")) {
      throw new InputException("Cannot write %s: WEKA does not compress predictions.", path.get());
    }
    switch (tokens[0].substring(tokens[0].lastIndexOf('.') + 1)) {
      case "CSV" ->
          OutputFile.checkFormat(path.get(), formatter.hasOption("-use-tab") ? ".tsv" : ".csv");
      case "HTML" -> OutputFile.checkFormat(path.get(), ".html", ".htm");
      case "XML" -> OutputFile.checkFormat(path.get(), ".xml");
      case "PlainText" -> OutputFile.checkFormat(path.get(), ".txt");
      default -> {
        // The format of a class from another package is unknown.
      }
    }
    outputs.add(
        new Output(
            path.get(),
            other -> {
              formatter.setValue("-file", other);
              arguments.setValue(option, Utils.joinOptions(formatter.toArray()));
            }));
  }

  private List<String> getOutputPaths() {
    return outputs.stream().map(Output::path).toList();
  }

  private List<String> getInputPaths(List<String> options) {
    return options.stream()
        .flatMap(option -> arguments.getValues(option).stream())
        .flatMap(path -> Stream.of(path, expandVariables(path)))
        .toList();
  }

  private static String expandVariables(String path) {
    try {
      return Environment.getSystemWide().substitute(path);
    } catch (Exception e) {
      // Reading the file reports the unset variable.
      return path;
    }
  }
}
