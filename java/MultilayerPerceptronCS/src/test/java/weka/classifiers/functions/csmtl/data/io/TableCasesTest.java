package weka.classifiers.functions.csmtl.data.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.io.values.DateAttributes;
import weka.classifiers.functions.csmtl.data.io.values.FormulaGuard;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;

/** Runs the cases that the Python reader runs too, and corrupted copies of them. */
class TableCasesTest {
  record Case(String title, String fileName, String options, String text, String expected) {
    @Override
    public String toString() {
      return title;
    }
  }

  @TempDir Path directory;

  static List<Case> loadCases() throws IOException {
    return findInResource("cases.txt", "(?ms)^== (.*?): (\\S+)([^\\n]*)\\R(.*?)\\R=> (.*?)$")
        .map(
            m ->
                new Case(
                    m.group(1),
                    m.group(2),
                    m.group(3),
                    expandCharacters(m.group(4)),
                    expandCharacters(m.group(5))))
        .toList();
  }

  static Stream<Arguments> loadFormulas() throws IOException {
    return findInResource("formulas.txt", "(?m)^(.*) -> (.*)$")
        .map(m -> Arguments.of(expandCharacters(m.group(1)), expandCharacters(m.group(2))));
  }

  @ParameterizedTest
  @MethodSource("loadCases")
  void givesTheExpectedResultInAnyZoneAndLocale(Case testCase) throws IOException {
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/Los_Angeles"));
    // This locale has a Buddhist calendar and its own month names.
    Locale.setDefault(Locale.forLanguageTag("th-TH"));
    try {
      if (testCase.expected().startsWith("error ")) {
        assertThatThrownBy(() -> readAndFormat(testCase, testCase.text()))
            .isInstanceOf(InputException.class)
            .hasMessageContainingAll(
                testCase.fileName(), testCase.expected().substring("error ".length()));
      } else {
        assertThat(readAndFormat(testCase, testCase.text())).isEqualTo(testCase.expected());
      }
    } finally {
      TimeZone.setDefault(zone);
      Locale.setDefault(locale);
    }
  }

  @ParameterizedTest
  @MethodSource("loadFormulas")
  void theFormulaGuardIsReversible(String text, String escaped) {
    assertThat(FormulaGuard.escape(text)).isEqualTo(escaped);
    assertThat(FormulaGuard.unescape(escaped)).isEqualTo(text);
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void corruptedFilesGiveRowsOrOneMessage() throws IOException {
    List<Case> cases = loadCases();
    Random random = new Random(1);
    String characters = ",;\t\n\r \"'\\{}%?.-e01a@\0é";
    int readableCount = 0;
    for (int round = 0; round < 2500; round++) {
      Case testCase = cases.get(random.nextInt(cases.size()));
      StringBuilder text = new StringBuilder(testCase.text());
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int offset = random.nextInt(text.length() + 1);
        switch (random.nextInt(6)) {
          case 0 -> text.setLength(offset);
          case 1, 2 -> text.delete(offset, offset + 1 + random.nextInt(3));
          default -> text.insert(offset, characters.charAt(random.nextInt(characters.length())));
        }
      }
      try {
        assertThat(readAndFormat(testCase, text.toString())).doesNotContain("Infinity");
        readableCount++;
      } catch (InputException e) {
        assertThat(e.getMessage())
            .as("%s", text)
            .contains(testCase.fileName())
            .doesNotContain("null");
      } catch (RuntimeException e) {
        throw new AssertionError(text.toString(), e);
      }
    }
    assertThat(readableCount).isGreaterThan(250);
  }

  private static Stream<MatchResult> findInResource(String name, String regex) throws IOException {
    try (InputStream stream = TableCasesTest.class.getResourceAsStream(name)) {
      return Pattern.compile(regex).matcher(new String(stream.readAllBytes(), UTF_8)).results();
    }
  }

  private static String expandCharacters(String text) {
    return text.replace("<TAB>", "\t")
        .replace("<CR>", "\r")
        .replace("<LF>", "\n")
        .replace("<NBSP>", "\u00A0")
        .replace("<BOM>", "\uFEFF");
  }

  private String readAndFormat(Case testCase, String text) throws IOException {
    String path = Files.writeString(directory.resolve(testCase.fileName()), text).toString();
    ArrayList<Attribute> primary = new ArrayList<>();
    if (testCase.fileName().startsWith("secondary")) {
      primary.add(new Attribute("x"));
      primary.add(new Attribute("size class", List.of("1", "2", "NA")));
      primary.add(new Attribute("y", List.of("no", "yes")));
      primary.add(new Attribute("ward", List.of("1.1")));
      primary.add(new Attribute("day", DateAttributes.ISO_PATTERN));
    }
    Instances data =
        TableFile.read(path, new Instances("", primary, 0), parseOptions(testCase.options()));
    return Collections.list(data.enumerateAttributes()).stream()
        .map(
            column ->
                column.name() + "=" + data.stream().map(row -> formatValue(row, column)).toList())
        .collect(Collectors.joining(" "));
  }

  private static ReadOptions parseOptions(String text) {
    ReadOptions options = ReadOptions.DEFAULT;
    for (MatchResult option : Pattern.compile("(\\w+)=(\\S+)").matcher(text).results().toList()) {
      List<String> names = List.of(option.group(2).split(","));
      options =
          "columns".equals(option.group(1))
              ? options.withColumns(names)
              : options.withNominal(names);
    }
    return options;
  }

  private static String formatValue(Instance row, Attribute column) {
    if (row.isMissing(column)) {
      return "?";
    }
    if (column.isDate()) {
      return Instant.ofEpochMilli((long) row.value(column)).toString().replace("Z", "");
    }
    return column.isNumeric()
        ? Double.toString(row.value(column))
        : "'" + row.stringValue(column) + "'";
  }
}
