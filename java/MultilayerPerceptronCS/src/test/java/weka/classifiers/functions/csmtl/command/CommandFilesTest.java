package weka.classifiers.functions.csmtl.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.io.ReadOptions;
import weka.classifiers.functions.csmtl.data.io.TableFile;
import weka.classifiers.functions.csmtl.persistence.ModelFile;
import weka.core.Instances;
import weka.core.Utils;

/** The files that WEKA's command line reads and writes. In a command, @ is the test's directory. */
class CommandFilesTest {
  private static final String PREDICTIONS =
      "-classifications \"weka.classifiers.evaluation.output.prediction.CSV -file ";
  private static final String LINEAR = " -H 0 -N 200 -L 0.05 ";

  @TempDir Path directory;

  @BeforeEach
  void writeData() throws IOException {
    writeCsv("a.csv", "x,y", 20, row -> row + "," + (row < 10 ? "lo" : "hi"));
    writeCsv("b.csv", "x,y", 20, row -> row + ".5," + (row < 9 ? "lo" : "hi"));
  }

  private static String formatCsv(String header, int rowCount, IntFunction<String> formatRow) {
    return IntStream.range(0, rowCount)
        .mapToObj(formatRow)
        .collect(Collectors.joining("\n", header + "\n", "\n"));
  }

  private void writeCsv(String name, String header, int rowCount, IntFunction<String> formatRow)
      throws IOException {
    Files.writeString(directory.resolve(name), formatCsv(header, rowCount, formatRow));
  }

  private String runCommand(String line) throws Exception {
    String prefix = directory.toString().replace('\\', '/') + "/";
    return CommandLine.evaluate(
        new MultilayerPerceptronCS(), Utils.splitOptions(line.replace("@", prefix)));
  }

  private static double[] parsePredictions(String listing) {
    return Pattern.compile("(?m)^ +\\d+ +\\S+ +(-?[\\d.]+) ")
        .matcher(listing)
        .results()
        .mapToDouble(match -> Double.parseDouble(match.group(1)))
        .toArray();
  }

  private Map<Path, String> readAllFiles() throws IOException {
    Map<Path, String> contents = new HashMap<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.toList()) {
        contents.put(file, Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return contents;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "-no-cv -d @a.csv|overwrite the input",
        "-secondary-training @b.csv -d @./b.csv|overwrite the input",
        "-X @b.csv -d @b.csv|overwrite the input",
        "-T @b.csv -threshold-file @b.csv|overwrite the input",
        PREDICTIONS + "@a.csv\"|overwrite the input",
        PREDICTIONS + "@out\" -d @./out|overwrite the output",
        "-d @b.csv|not in .csv format",
        PREDICTIONS + "@p.xlsx\"|not in .xlsx format",
        "-threshold-file @roc.xlsx|.csv or .arff",
        "-d @absent/m.model|no directory",
        "-x 50 -d @m.model -threshold-file @b.csv|folds"
      })
  void aRejectedCommandChangesNoFile(String options, String cause) throws Exception {
    Map<Path, String> before = readAllFiles();
    assertThatThrownBy(() -> runCommand("-t @a.csv " + options))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
    assertThat(readAllFiles()).isEqualTo(before);
  }

  @Test
  void optionsFromXmlAreCheckedToo() throws Exception {
    Files.writeString(
        directory.resolve("options.xml"),
        ("<options><option name='t' type='single'>%1$s</option>"
                + "<option name='d' type='single'>%1$s</option></options>")
            .formatted(directory.resolve("a.csv")));
    assertThatThrownBy(() -> runCommand("-xml @options.xml"))
        .hasMessageContaining("overwrite the input");
  }

  @Test
  void predictionAndThresholdFilesAreWritten() throws Exception {
    runCommand("-t @a.csv -x 2 -threshold-file @roc.csv -d @m.model.gz");
    assertThat(directory.resolve("roc.csv")).content().contains("True Positives");
    runCommand("-l @m.model.gz -T @b.csv " + PREDICTIONS + "@p.csv\"");
    assertThat(directory.resolve("p.csv")).content().contains("\n1,1:lo,1:lo,", "\n20,2:hi,2:hi,");
    assertThat(readAllFiles()).hasSize(5);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void linksAndModesAreKept() throws Exception {
    Path model = Files.writeString(directory.resolve("m.model"), "old");
    Files.setPosixFilePermissions(model, PosixFilePermissions.fromString("rw-------"));
    Path symbolicLink = Files.createSymbolicLink(directory.resolve("link"), Path.of("m.model"));
    runCommand("-t @a.csv -no-cv -N 7 -d @link");
    assertThat(symbolicLink).isSymbolicLink();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(model)))
        .isEqualTo("rw-------");
    assertThat(ModelFile.load(model.toString()).toString()).contains("Epochs run: 7");

    Path hardLink = Files.createLink(directory.resolve("hard"), model);
    runCommand("-t @a.csv -no-cv -N 8 -d @m.model");
    assertThat(ModelFile.load(hardLink.toString()).toString()).contains("Epochs run: 8");

    Files.createLink(directory.resolve("alias"), directory.resolve("a.csv"));
    assertThatThrownBy(() -> runCommand("-t @a.csv -d @alias"))
        .hasMessageContaining("overwrite the input");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  @Timeout(60)
  void aFifoReceivesTheModel() throws Exception {
    Path fifo = directory.resolve("fifo");
    assertThat(new ProcessBuilder("mkfifo", fifo.toString()).start().waitFor()).isZero();
    FutureTask<byte[]> content = new FutureTask<>(() -> Files.readAllBytes(fifo));
    Thread reader = new Thread(content);
    reader.setDaemon(true);
    reader.start();
    runCommand("-t @a.csv -no-cv -N 7 -d @fifo");
    assertThat(ModelFile.fromBytes(content.get()).toString()).contains("Epochs run: 7");
    assertThat(Files.isRegularFile(fifo)).isFalse();
  }

  @Test
  void aSavedModelListsTheTestFilesOwnColumns() throws Exception {
    writeCsv("line.csv", "x,y", 20, row -> row + "," + (2 * row + 1));
    runCommand("-t @line.csv -no-cv -d @m.model" + LINEAR);
    Files.writeString(directory.resolve("new.csv"), "id,code,x\np7,AA,3\np8,Aa,5\np9,aa,7\n");
    assertThat(parsePredictions(runCommand("-l @m.model -T @new.csv -p 0")))
        .containsExactly(new double[] {7, 11, 15}, within(0.01));
    Files.writeString(directory.resolve("new.csv"), "id,x\np7,3\n");
    assertThat(runCommand("-l @m.model -T @new.csv -p 1")).contains("(p7)");
  }

  @Test
  void aSecondaryFileIsParsedOnceInACommand() throws Exception {
    String path = directory.resolve("b.csv").toString();
    Instances header = TableFile.read(directory.resolve("a.csv").toString());
    List<Instances> results =
        TableCache.runWithCache(
            () ->
                List.of(
                    TableCache.read(path, header, ReadOptions.DEFAULT),
                    TableCache.read(path, new Instances(header, 0, 5), ReadOptions.DEFAULT)));
    assertThat(results.get(1)).isSameAs(results.get(0));
    writeCsv("b.csv", "x,y", 3, row -> row + ",lo");
    assertThat(TableCache.read(path, header, ReadOptions.DEFAULT)).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "utf-16"})
  void theEncodingAppliesToEveryDataFile(String encoding) throws Exception {
    for (String name : List.of("a.csv", "b.csv")) {
      Path file = directory.resolve(name);
      Files.writeString(
          file, Files.readString(file).replace("hi", "élevé"), Charset.forName(encoding));
    }
    assertThatThrownBy(() -> runCommand("-t @a.csv")).hasMessageContaining("-encoding");
    String option = " -encoding " + encoding;
    assertThat(runCommand("-t @a.csv -secondary-training @b.csv -x 2 -d @m.model" + option))
        .contains("2 tasks", "b = élevé");
    assertThat(runCommand("-l @m.model -T @a.csv" + option)).contains("b = élevé");
    assertThat(runCommand("-l @m.model -T @a.csv -p 0" + option)).contains("2:élevé");
  }

  @ParameterizedTest
  @ValueSource(strings = {"hours.csv", "hours.arff"})
  void datesMeanTheSameInEveryTimeZone(String trainingFile) throws Exception {
    IntFunction<String> formatRow = hour -> "2024-01-02T%02d:00:00,%d".formatted(hour, 24 + hour);
    String arffHeader = "@relation r\n@attribute when date\n@attribute y numeric\n@data";
    writeCsv("hours.csv", "when,y", 24, formatRow);
    writeCsv("hours.arff", arffHeader, 24, formatRow);
    writeCsv("test.csv", "when,y", 2, row -> formatRow.apply(18 - 10 * row));
    writeCsv("test.arff", arffHeader, 2, row -> formatRow.apply(18 - 10 * row));
    TimeZone original = TimeZone.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("Asia/Tokyo"));
      runCommand("-no-cv -d @m.model -t @" + trainingFile + LINEAR);
      TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
      for (String model :
          List.of("-l @m.model", "-l @m.model -o", "-t @" + trainingFile + LINEAR)) {
        for (String testFile : List.of("test.csv", "test.arff")) {
          assertThat(parsePredictions(runCommand(model + " -p 0 -T @" + testFile)))
              .as(model + " on " + testFile)
              .containsExactly(new double[] {42, 32}, within(0.01));
        }
      }
    } finally {
      TimeZone.setDefault(original);
    }
  }

  private void writePatients(String name, int firstId, IntFunction<String> getSex)
      throws IOException {
    writeCsv(
        name,
        "id,sex,x,y",
        60,
        row -> "patient%d,%s,%d,%d".formatted(firstId + row, getSex.apply(row), row, 2 * row));
  }

  private String captureStandardError(String line) throws Exception {
    PrintStream original = System.err;
    ByteArrayOutputStream captured = new ByteArrayOutputStream();
    System.setErr(new PrintStream(captured, true, StandardCharsets.UTF_8));
    try {
      runCommand(line);
    } finally {
      System.setErr(original);
    }
    return captured.toString(StandardCharsets.UTF_8);
  }

  @Test
  void identifiersAreNotSavedAndUnknownLabelsAreReported() throws Exception {
    writePatients("train.csv", 0, row -> row % 2 == 0 ? "Male" : "Female");
    writePatients("rare.csv", 100, row -> row == 0 ? "Other" : "Male");
    writePatients("recoded.csv", 100, row -> row % 2 == 0 ? "M" : "F");
    assertThat(captureStandardError("-t @train.csv -N 5 -no-cv -o -d @m.model")).contains("'id'");
    assertThat(directory.resolve("m.model"))
        .content(StandardCharsets.ISO_8859_1)
        .doesNotContain("patient");
    for (String model : List.of("-l @m.model", "-l @m.model -p 0", "-t @train.csv -N 5")) {
      assertThat(captureStandardError(model + " -T @rare.csv")).contains("'sex'", "Other");
      assertThatThrownBy(() -> runCommand(model + " -T @recoded.csv"))
          .hasMessageContainingAll("'sex'", "'M'", "'Male'");
    }
  }

  @Test
  void taskNamesAreText() throws Exception {
    List<String> wards = List.of("1.1", "1.10", "1.2");
    writeCsv("wards.csv", "ward,x,y", 30, row -> wards.get(row % 3) + "," + row + "," + 2 * row);
    assertThat(runCommand("-t @wards.csv -task-attribute ward -primary-task 1.1 -no-cv -N 5"))
        .contains("3 tasks", "1.10");
  }
}
