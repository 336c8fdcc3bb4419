package weka.classifiers.functions.csmtl.data.io.values;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Infers a column's type, decimal mark and unit from a stream of cells, in constant memory. */
public final class ColumnTypeInference {
  // A number with a qualifier that is not parsed: <5, 5- or 5 kg.
  private static final Pattern QUANTITY =
      Pattern.compile("[-<>]? ?\\d++(?:[.,]\\d{3}){0,6}(?:[.,]\\d++)?(?:[ \u00A0]?-| \\pL++)?");
  // The maximum number of distinct values in an ordinal scale such as 1, 2, 3, more.
  private static final int MAX_SCALE_LEVELS = 10;
  // These currencies are written with a decimal point, so $1,234 is not ambiguous.
  private static final String POINT_CURRENCIES = "$\u00A3\u00A5";

  private final String name;
  private final boolean acceptsBooleans;
  private final List<String> sample = new ArrayList<>();
  private final Set<String> quantities = new HashSet<>();
  private final Set<String> words = new HashSet<>();
  private final Map<String, Integer> nonNumberCounts = new HashMap<>();
  private long numberCount;
  private long nonNumberCount;
  private char unit;

  // Each is null until such a cell occurs.
  private Cell firstNonNumber;
  private Cell firstWithPoint;
  private Cell firstWithComma;
  private Cell firstAmbiguous;
  private Cell firstWithoutPercent;
  private Cell firstWithOtherUnit;

  ColumnTypeInference(String name, boolean acceptsBooleans) {
    this.name = name;
    this.acceptsBooleans = acceptsBooleans;
  }

  /** Records a cell that is not a missing value. */
  void add(String text, long line) {
    if (sample.size() < DateParser.SAMPLE_SIZE) {
      sample.add(text);
    }
    if (words.size() > MAX_SCALE_LEVELS) {
      return;
    }
    double withPoint = NumberParser.parse(text, '.');
    if (!Double.isNaN(withPoint) && firstWithPoint != null && firstWithoutPercent != null) {
      // The common case, in which the cell adds no evidence of a mark or unit.
      numberCount++;
      addBounded(quantities, text);
    } else {
      classifyCell(text, line, withPoint);
    }
  }

  private void classifyCell(String text, long line, double plainValue) {
    String digits = text;
    char cellUnit = 0;
    double withPoint = plainValue;
    if (Double.isNaN(withPoint)) {
      cellUnit = NumberParser.findUnit(text);
      digits = getDigits(text, cellUnit);
      withPoint = digits.equals(text) ? withPoint : NumberParser.parse(digits, '.');
    }
    double withComma = NumberParser.parse(digits, ',');
    if (Double.isNaN(withPoint) && Double.isNaN(withComma)) {
      firstNonNumber = keepFirst(firstNonNumber, line, text);
      addNonNumber(digits);
      return;
    }
    numberCount++;
    addBounded(quantities, digits);
    addUnit(cellUnit, text, line);
    if (Double.isNaN(withComma)) {
      firstWithPoint = keepFirst(firstWithPoint, line, text);
    } else if (Double.isNaN(withPoint)) {
      firstWithComma = keepFirst(firstWithComma, line, text);
    } else if (withPoint != withComma) {
      firstAmbiguous = keepFirst(firstAmbiguous, line, text);
    }
  }

  /** The first cells that are not missing values. */
  List<String> getSample() {
    return sample;
  }

  boolean isDate() {
    // A date has at least 6 characters and a digit. The test avoids compiling the date patterns.
    for (String text : firstNonNumber == null ? List.<String>of() : sample) {
      if (text.length() >= 6 && text.chars().anyMatch(Character::isDigit)) {
        return DateParser.isDateColumn(sample);
      }
    }
    return false;
  }

  /** The decimal mark that the column proves, or 0. */
  public char getProvenMark() {
    if (firstNonNumber != null || (firstWithPoint == null) == (firstWithComma == null)) {
      return 0;
    }
    return firstWithPoint != null ? '.' : ',';
  }

  public boolean hasFractions() {
    return firstWithPoint != null || firstWithComma != null || firstAmbiguous != null;
  }

  /** False for numbers, even if there are typos among them. */
  boolean isNominal() {
    if (firstNonNumber == null || Math.max(words.size(), quantities.size()) > MAX_SCALE_LEVELS) {
      return words.size() > MAX_SCALE_LEVELS;
    }
    // Among integers, a word that occurs once is a typo, and one that recurs is a level.
    return nonNumberCount >= numberCount || !hasFractions() && !nonNumberCounts.containsValue(1);
  }

  /**
   * Validates a numeric column and returns its decimal mark.
   *
   * @param fileMark the one decimal mark that the file's columns prove, or 0
   */
  char resolveMark(char fileMark, char separator) {
    if (firstNonNumber != null) {
      throw firstNonNumber.createError(
          "is not a number, in a column of numbers. Correct or empty it. If the column holds"
              + " labels, declare it nominal.");
    }
    if (firstWithPoint != null && firstWithComma != null) {
      throw (firstWithPoint.line() > firstWithComma.line() ? firstWithPoint : firstWithComma)
          .createError("has another decimal mark than the rows above it. Use one mark.");
    }
    Cell wrongUnit = unit == '%' ? firstWithoutPercent : firstWithOtherUnit;
    if (wrongUnit != null) {
      throw wrongUnit.createError("has another unit than the rest of its column. Use one unit.");
    }
    if (getProvenMark() != 0) {
      return getProvenMark();
    }
    if (firstAmbiguous == null || POINT_CURRENCIES.indexOf(unit) >= 0) {
      return '.';
    }
    if (fileMark == 0 && (separator == ';' || firstAmbiguous.text().contains(","))) {
      throw firstAmbiguous.createError(
          "could have decimals or thousands. Write the column without thousands separators, or"
              + " with another number of decimals.");
    }
    return fileMark == 0 ? '.' : fileMark;
  }

  /** Parses a cell of a column that {@link #resolveMark} has validated. */
  double parseNumber(String text, char mark) {
    double value = NumberParser.parse(text, mark);
    if (Double.isNaN(value)) {
      value = NumberParser.parse(getDigits(text, unit), mark);
    }
    return unit == '%' ? value / 100 : value;
  }

  private String getDigits(String text, char cellUnit) {
    String digits = NumberParser.stripUnit(text, cellUnit);
    return acceptsBooleans ? NumberParser.replaceBoolean(digits) : digits;
  }

  private void addUnit(char cellUnit, String text, long line) {
    unit = unit == 0 ? cellUnit : unit;
    if (cellUnit != '%') {
      firstWithoutPercent = keepFirst(firstWithoutPercent, line, text);
    }
    if (cellUnit != 0 && cellUnit != unit) {
      firstWithOtherUnit = keepFirst(firstWithOtherUnit, line, text);
    }
  }

  private void addNonNumber(String text) {
    nonNumberCount++;
    if (nonNumberCounts.size() > 2 * MAX_SCALE_LEVELS
        || nonNumberCounts.merge(text, 1, Integer::sum) == 1) {
      addBounded(QUANTITY.matcher(text).matches() ? quantities : words, text);
    }
  }

  private static void addBounded(Set<String> texts, String text) {
    if (texts.size() <= MAX_SCALE_LEVELS) {
      texts.add(text);
    }
  }

  private Cell keepFirst(Cell previous, long line, String text) {
    return previous != null ? previous : new Cell(name, line, text);
  }
}
