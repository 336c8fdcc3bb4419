package weka.classifiers.functions.csmtl.data.io;

import java.io.BufferedReader;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import weka.classifiers.functions.csmtl.core.InputException;

/** Detects the separator of a CSV file. */
final class CsvDialect {
  static final int SAMPLE_ROW_COUNT = 100;

  // A tie goes to the earlier one, because commas also occur in numbers.
  private static final char[] SEPARATORS = {'\t', ';', ',', '|'};
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
  private static final Pattern ARFF = Pattern.compile("(?im)^@relation\\s");

  private CsvDialect() {}

  /** Chooses the separator that splits the most sample lines into equally many cells. */
  static char detectSeparator(TextSource source) throws IOException {
    String sample;
    try (BufferedReader reader = source.openReader()) {
      sample =
          reader
              .lines()
              .filter(line -> !line.isBlank())
              .limit(SAMPLE_ROW_COUNT)
              .collect(Collectors.joining("\n"));
    }
    if (ARFF.matcher(sample).find()) {
      throw new InputException("it holds ARFF. Give it a name that ends in .arff.");
    }
    List<String> lines = QUOTED.matcher(sample).replaceAll("").lines().toList();
    char best = ',';
    int maxAgreement = 0;
    for (char separator : SEPARATORS) {
      List<Long> counts =
          lines.stream()
              .map(line -> line.chars().filter(c -> c == separator).count())
              .filter(n -> n > 0)
              .toList();
      int agreement =
          counts.stream().mapToInt(n -> Collections.frequency(counts, n)).max().orElse(0);
      if (agreement > maxAgreement) {
        best = separator;
        maxAgreement = agreement;
      }
    }
    return best;
  }
}
