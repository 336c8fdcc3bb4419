package weka.classifiers.functions.csmtl.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weka.classifiers.Evaluation;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.Samples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.core.Instances;
import weka.core.SerializationHelper;

class CommandLineTest {
  private static final String SECONDARY_NOTICE = "-T is read as secondary";
  private static final String TEST_NOTICE = "-T is read as the test file";

  @TempDir Path directory;

  @BeforeEach
  void saveFiles() throws IOException {
    Instances mixedTasks = Samples.secondary(30);
    mixedTasks.addAll(Samples.task(0, 3, 10, 1));
    Map<String, Instances> files =
        Map.of(
            "primary", Samples.task(0, 3, 20, 0),
            "secondary", Samples.secondary(30),
            "test", Samples.task(0, 3, 30, 1),
            "both", mixedTasks,
            "plain", Samples.task(0, 0, 20, 0),
            "other", Samples.task(1, 0, 30, 0),
            "mine", Samples.sites(20, 0, 0),
            "theirs", Samples.sites(0, 30, 30));
    for (var file : files.entrySet()) {
      Samples.save(directory, file.getKey() + ".arff", file.getValue());
    }
  }

  private String[] splitArguments(String line) {
    return Stream.of(line.split(" "))
        .map(
            token ->
                token.matches("\\w+\\.(arff|model)") ? directory.resolve(token).toString() : token)
        .toArray(String[]::new);
  }

  private String runCommand(String line) {
    return CommandLine.evaluate(new MultilayerPerceptronCS(), splitArguments(line));
  }

  private void assertPrintsAsWeka(String line) throws Exception {
    String wekaOutput =
        Evaluation.evaluateModel(new MultilayerPerceptronCS(), splitArguments(line));
    assertThat(runCommand(line).replaceAll("Time taken.*", ""))
        .endsWith(wekaOutput.replaceAll("Time taken.*", ""));
  }

  @ParameterizedTest
  @CsvSource({"3,-p 0", "3,-p 1-2 -distribution", "0,-p first-last", "0,-p 0 -o"})
  void aSavedModelsPredictionsAreListedAsByWeka(int classes, String options) throws Exception {
    Samples.save(directory, "mixed.arff", Samples.mixed(40, classes, 2, 0));
    runCommand("-t mixed.arff -c 3 -N 5 -no-cv -d m.model");
    // WEKA's evaluation needs the training file's header in the model file, or none.
    String modelPath = directory.resolve("m.model").toString();
    SerializationHelper.write(modelPath, SerializationHelper.read(modelPath));
    assertPrintsAsWeka("-l m.model -T mixed.arff -c 3 " + options);
    assertThat(runCommand("-l m.model -T mixed.arff " + options))
        .isEqualTo(runCommand("-l m.model -T mixed.arff -c 3 " + options));
    assertThatThrownBy(() -> runCommand("-l m.model -T mixed.arff -c 1 " + options))
        .hasMessageContaining("the model predicts");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-t primary.arff -T secondary.arff",
        "-t primary.arff -T secondary.arff -X test.arff",
        "-t mine.arff -T theirs.arff -task-attribute site"
      })
  void contextsOfOtherTasksMakeTheFileSecondary(String line) {
    assertThat(runCommand(line)).contains(SECONDARY_NOTICE, "3 tasks", "Per-fold statistics");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-t primary.arff -T test.arff",
        "-t primary.arff -T both.arff",
        "-t plain.arff -T other.arff"
      })
  void anyOtherFileIsOnlyTestedOn(String line) {
    assertThat(runCommand(line))
        .contains(TEST_NOTICE, "One task", "Error on test data")
        .doesNotContain("Per-fold");
  }

  @Test
  void longOptionNamesAreUnambiguous() {
    assertThat(runCommand("-t plain.arff -secondary-training other.arff")).contains("2 tasks");
    assertThat(runCommand("-t primary.arff -test-file secondary.arff"))
        .contains("One task", "on test data");
    assertThat(runCommand("-t primary.arff -secondary-training secondary.arff -T test.arff"))
        .contains(TEST_NOTICE, "3 tasks", "on test data");
    assertThat(runCommand("-t primary.arff -T secondary.arff -test-file test.arff"))
        .contains(SECONDARY_NOTICE, "3 tasks", "on test data");
  }

  @Test
  void aSavedModelTreatsTheFileAsTestData() throws IOException {
    runCommand("-t primary.arff -T secondary.arff -d m.model");
    Files.delete(directory.resolve("primary.arff"));
    assertThat(runCommand("-l m.model -T secondary.arff"))
        .contains(TEST_NOTICE, "3 tasks", "on test data");
  }

  @ParameterizedTest
  @CsvSource({
    "-t absent.arff,absent.arff",
    "-t primary.arff -T absent.arff,absent.arff",
    "-t primary.arff -L 5,(-L)",
    "-t primary.arff -c 99 -T secondary.arff,-c must be",
    "-t primary.arff -Q,Illegal options: -Q",
    "-t primary.arff -T plain.arff,not compatible",
    "-t primary.arff -T test.arff -T both.arff,only one",
    "-t plain.arff -secondary-training other.arff -T other.arff,30 of the test rows",
    "-t primary.arff -X test.arff -T test.arff,30 of the test rows",
    "-l test.arff -T test.arff,not a model file"
  })
  void aFailureIsOneMessage(String line, String cause) {
    assertThatThrownBy(() -> runCommand(line))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("General options");
  }

  @Test
  void csvDialectsAndReorderedColumnsAreRead() throws IOException {
    String train =
        Files.writeString(
                directory.resolve("a.csv"), "Scores\n\nx;c\n0,5;lo\n1,5;lo\n7,5;hi\n8;hi\n")
            .toString();
    String test = Files.writeString(directory.resolve("b.tsv"), "C\tX\nHI\t9\nlo\t0\n").toString();
    String allCorrectPattern = "(?s)on test data.*Correctly Classified Instances +2 +100";
    assertThat(runCommand("-t " + train + " -T " + test + " -d m.model"))
        .containsPattern(allCorrectPattern);
    assertThat(runCommand("-l m.model -T " + test)).containsPattern(allCorrectPattern);
  }

  @Test
  void aFailedRunLeavesTheOldModelFile() throws IOException {
    Path model = Files.writeString(directory.resolve("m.model"), "old");
    assertThatThrownBy(() -> runCommand("-t primary.arff -x 50 -d m.model"))
        .hasMessageContaining("folds");
    assertThat(model).hasContent("old");
    assertThat(directory).isDirectoryNotContaining("glob:**/.*");
  }
}
