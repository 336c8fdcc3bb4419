package weka.classifiers.functions.csmtl.data.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.data.io.values.DateAttributes;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.io.values.NumberParser;
import weka.core.Instances;
import weka.core.converters.ConverterUtils.DataSink;

class TableFileTest {
  private static final String ARFF =
      "@relation r\n@attribute x numeric\n@attribute y {'a b',c}\n@data\n1.5,'a b'\n?,c\n";

  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"arff", "arff.gz", "csv", "xrff", "json", "bsi"})
  void readsWhatWekaSaves(String extension) throws Exception {
    Instances data = TableFile.read(writeFile("a.arff", ARFF));
    data.setClassIndex(1);
    String path = directory.resolve("r." + extension).toString();
    DataSink.write(path, data);
    Instances read = TableFile.read(path, data);
    assertThat(read).hasToString(data.toString());
    assertThat(read.classIndex()).isNegative();
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void plainRowsAmongOthersAreReadAsByWeka(String lineEnd) throws IOException {
    String text =
        String.join(
            lineEnd,
            "@relation r",
            "@attribute x numeric",
            "@attribute y {'a b',c,'c%d','?',7}",
            "@data",
            "1,c",
            "-0.125,7",
            "?,?",
            "",
            "% remark",
            ".5,c%d",
            "3.,'?'",
            "1e3,c",
            "0.12345678901234567891,c",
            "{0 4,1 c}",
            "2,c,{3}",
            " 5 , 'a b'",
            "6,c");
    Instances actual = TableFile.read(writeFile("a.arff", text));
    Instances expected = new Instances(new StringReader(text));
    assertThat(actual).hasSameSizeAs(expected).hasToString(expected.toString());
    assertThat(actual.attributeToDoubleArray(0)).isEqualTo(expected.attributeToDoubleArray(0));
    assertRefused(writeFile("b.arff", text + lineEnd + "7,z"), "line 18");
  }

  @ParameterizedTest
  @ValueSource(strings = {"xrff", "json", "bsi", "libsvm", "names", "dat", "m", "arff.gz"})
  void refusesACorruptFileWithoutPrinting(String extension) throws IOException {
    String path = writeFile("a." + extension, "{<not data\nat all");
    PrintStream output = System.out;
    PrintStream errors = System.err;
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed));
    System.setErr(new PrintStream(printed));
    try {
      assertRefused(path, "");
    } finally {
      System.setOut(output);
      System.setErr(errors);
    }
    assertThat(printed.toString()).isEmpty();
  }

  @Test
  void namesTheCauseForAnUnreadablePath() throws IOException {
    assertRefused(directory.resolve("typo.arff").toString(), "no such file");
    assertRefused(directory.toString(), "a directory");
    assertRefused(writeFile("a.arff", ""), "empty");
    assertRefused(writeFile("a.docx", "x"), "no loader");
    byte[] compressed = gzip(ARFF.getBytes(UTF_8));
    assertRefused(
        writeFile("a.arff.gz", Arrays.copyOf(compressed, compressed.length - 4)), "complete gzip");
  }

  @Test
  void refusesTextThatIsNotUtf8ExceptInComments() throws IOException {
    assertRefused(writeFile("a.csv", "x,y\n1,é".getBytes(ISO_8859_1)), "line 2 is not UTF-8");
    assertRefused(writeFile("b.csv", "x,y\n1,a".getBytes(UTF_16)), "line 1 is not UTF-8");
    assertRefused(
        writeFile("a.arff", ARFF.replace('c', 'é').replace("numerié", "real").getBytes(ISO_8859_1)),
        "line 3 is not UTF-8");
    assertThat(TableFile.read(writeFile("b.arff", ("% é\n" + ARFF).getBytes(ISO_8859_1))))
        .hasSize(2);
  }

  @Test
  void refusesFilesAboveTheLimits() throws IOException {
    String large = writeFile("large.csv", "x");
    try (RandomAccessFile file = new RandomAccessFile(large, "rw")) {
      file.setLength(Limits.FILE_BYTES + 1);
    }
    assertRefused(large, "limit of 2 GiB");
    assertRefused(writeFile("wide.csv", "x,".repeat(Limits.COLUMNS + 1)), "Too many columns");
  }

  @Test
  void keepsWeightsAndReadsGzippedText() throws IOException {
    assertThat(TableFile.read(writeFile("a.ARFF", ARFF + "2,c,{3}")).sumOfWeights()).isEqualTo(5);
    assertThat(TableFile.read(writeFile("a.csv.gz", gzip("x,y\n1,a".getBytes(UTF_8))))).hasSize(1);
  }

  @Test
  void readsDatesInThePrimarysFormOrInIsoForm() throws IOException {
    Instances primary =
        TableFile.read(
            writeFile("p.arff", "@relation r\n@attribute day date dd/MM/yyyy\n@data\n02/01/2024"));
    for (String day : List.of("02/01/2024", "2024-01-02")) {
      Instances data = TableFile.read(writeFile("s.csv", "day\n" + day), primary);
      assertThat(data.attributeToDoubleArray(0)).containsExactly(1_704_153_600_000.0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"America/Los_Angeles", "Asia/Kolkata", "UTC"})
  void convertsDatesThatWekaParsedInTheDefaultZone(String zoneId) throws IOException {
    String text =
        "@relation r\n@attribute a date\n@attribute b date \"yyyy-MM-dd'T'HHXXX\"\n@data\n"
            + "2024-07-02T18:00:00,2024-07-02T20+02:00\n1850-01-01T00:00:00,1850-01-01T00Z\n";
    TimeZone original = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zoneId));
    try {
      Instances actual = new Instances(new StringReader(text));
      double[] expected = {1_719_943_200_000.0, -3_786_825_600_000.0};
      for (int row = 0; row < 2; row++) {
        for (int column = 0; column < 2; column++) {
          double value = actual.get(row).value(column);
          assertThat(DateAttributes.toUtc(actual.attribute(column), value))
              .isEqualTo(expected[row]);
          assertThat(DateAttributes.fromUtc(actual.attribute(column), expected[row]))
              .isEqualTo(value);
        }
      }
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "utf-16", "x-UTF-16LE-BOM"})
  void decodesTheGivenEncoding(String encoding) throws IOException {
    String path = writeFile("a.csv", "x,y\r\n1,é€".getBytes(encoding));
    assertRefused(path, "-encoding");
    Instances data = TableFile.read(path, ReadOptions.DEFAULT.withEncoding(encoding));
    assertThat(data.get(0).stringValue(1)).isEqualTo("é€");
  }

  @Test
  @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void refusesAnArffFileThatEndsInAnEscape() throws IOException {
    assertRefused(writeFile("a.arff", "@relation r\n@attribute day date 'HH\\"), "ends inside");
  }

  @Test
  void marksOnlyInferredNominalAttributes() throws IOException {
    Instances csv =
        TableFile.read(
            writeFile("a.csv", "x,y\n1,a"), ReadOptions.DEFAULT.withNominal(List.of("x")));
    assertThat(csv.attribute("y").getMetadata()).containsEntry(Headers.INFERRED_PROPERTY, "true");
    assertThat(csv.attribute("x").getMetadata()).isNullOrEmpty();
    assertThat(TableFile.read(writeFile("a.arff", ARFF)).attribute("y").getMetadata())
        .isNullOrEmpty();
  }

  @Test
  void numbersAreRoundedAsJavaRoundsThem() {
    Random random = new Random(1);
    for (int i = 0; i < 100_000; i++) {
      String text =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20))
              .toPlainString();
      assertThat(NumberParser.parse(text.replace('.', ','), ','))
          .isEqualTo(Double.parseDouble(text));
    }
  }

  private static void assertRefused(String path, String cause) {
    assertThatThrownBy(() -> TableFile.read(path))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(path, cause);
  }

  private String writeFile(String name, String text) throws IOException {
    return writeFile(name, text.getBytes(UTF_8));
  }

  private String writeFile(String name, byte[] content) throws IOException {
    return Files.write(directory.resolve(name), content).toString();
  }

  private static byte[] gzip(byte[] content) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(compressed)) {
      out.write(content);
    }
    return compressed.toByteArray();
  }
}
