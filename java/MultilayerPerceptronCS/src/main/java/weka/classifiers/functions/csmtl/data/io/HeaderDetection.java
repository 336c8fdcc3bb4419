package weka.classifiers.functions.csmtl.data.io;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.io.CsvRowReader.Row;
import weka.classifiers.functions.csmtl.data.io.values.Cell;
import weka.classifiers.functions.csmtl.data.io.values.NameNormalizer;
import weka.classifiers.functions.csmtl.data.io.values.NumberParser;

/** Distinguishes the header row from titles above it and data below it. */
final class HeaderDetection {
  private static final int MAX_SAMPLE_CELLS = 1_000_000;
  // This many measurements are unlikely to be monotonic by chance.
  private static final int MIN_MONOTONIC_NAMES = 8;

  private HeaderDetection() {}

  static Row findHeader(TextSource source, char separator, List<String> knownNames)
      throws IOException {
    return selectHeader(readSample(source, separator), knownNames);
  }

  private static List<Row> readSample(TextSource source, char separator) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (CsvRowReader reader = new CsvRowReader(source, separator)) {
      int cellCount = 0;
      for (Row row = reader.readRow(); row != null; row = reader.readRow()) {
        Cell.checkDecoded(String.join("", row.cells()), row.line());
        if (row.line() > 1 || !row.getCell(0).startsWith("sep=")) {
          rows.add(row);
        }
        cellCount += row.cells().size();
        if (rows.size() == CsvDialect.SAMPLE_ROW_COUNT || cellCount > MAX_SAMPLE_CELLS) {
          break;
        }
      }
    }
    if (rows.isEmpty()) {
      throw new InputException("it is empty.");
    }
    return rows;
  }

  /** Finds the first row that has mostly known names, or else a name for each used column. */
  private static Row selectHeader(List<Row> rows, List<String> knownNames) {
    List<Row> body = rows.subList(rows.size() / 2, rows.size());
    int width =
        body.stream().map(row -> row.cells().size()).sorted().toList().get((body.size() - 1) / 2);
    BitSet used = new BitSet();
    body.forEach(row -> used.or(findFilledColumns(row).get(0, width)));
    Set<String> known =
        knownNames.stream().map(NameNormalizer::normalizeName).collect(Collectors.toSet());
    for (Row row : rows) {
      BitSet all = findFilledColumns(row);
      all.or(used);
      long matchCount =
          row.cells().stream().map(NameNormalizer::normalizeName).filter(known::contains).count();
      if (2 * matchCount > all.cardinality()) {
        return row;
      }
    }
    int partialIndex = -1;
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      // R and pandas leave the column of row names unnamed.
      if (used.stream()
          .allMatch(c -> !row.getCell(c).isEmpty() || c == 0 && used.cardinality() > 1)) {
        boolean hasNumbers = row.cells().stream().anyMatch(NumberParser::isNumber);
        if (!isDataRow(rows, i) && !(hasNumbers && partialIndex >= 0)) {
          return row;
        }
        break;
      }
      if (partialIndex < 0 && 2 * findFilledColumns(row).cardinality() > used.cardinality()) {
        partialIndex = i;
      }
    }
    if (partialIndex < 0 || isDataRow(rows, partialIndex)) {
      throw new InputException("it has no header. Add a first row that names each column.");
    }
    return rows.get(partialIndex);
  }

  /** A row is data if most of its words recur below it, or if it has unordered numbers. */
  private static boolean isDataRow(List<Row> rows, int index) {
    List<String> cells = rows.get(index).cells();
    List<Double> numbers = new ArrayList<>();
    int wordCount = 0;
    int repeatedCount = 0;
    for (int i = 0; i < cells.size(); i++) {
      String cell = cells.get(i);
      if (NumberParser.isNumber(cell)) {
        numbers.add(NumberParser.parseWithEitherMark(cell));
      } else if (!NameNormalizer.isMissingValue(cell)) {
        List<String> below = getValuesBelow(rows, index, i);
        if (!below.isEmpty() && below.stream().allMatch(NumberParser::isNumber)) {
          return false;
        }
        wordCount++;
        repeatedCount += below.contains(cell) ? 1 : 0;
      }
    }
    return 2 * repeatedCount > wordCount || !areNumericNames(numbers);
  }

  /** Indices, years and wavelengths are names: evenly spaced, or many and monotonic. */
  private static boolean areNumericNames(List<Double> numbers) {
    int count = numbers.size();
    if (count < 3) {
      return IntStream.range(0, count).allMatch(i -> numbers.get(i) == i);
    }
    var steps =
        IntStream.range(1, count)
            .mapToDouble(i -> numbers.get(i) - numbers.get(i - 1))
            .summaryStatistics();
    boolean isMonotonic = steps.getMin() > 0 || steps.getMax() < 0;
    return isMonotonic && (count >= MIN_MONOTONIC_NAMES || steps.getMin() == steps.getMax());
  }

  private static List<String> getValuesBelow(List<Row> rows, int index, int column) {
    return rows.stream()
        .skip(index + 1L)
        .map(row -> row.getCell(column))
        .filter(cell -> !NameNormalizer.isMissingValue(cell))
        .toList();
  }

  private static BitSet findFilledColumns(Row row) {
    BitSet filled = new BitSet();
    for (int i = 0; i < row.cells().size(); i++) {
      filled.set(i, !row.getCell(i).isEmpty());
    }
    return filled;
  }
}
