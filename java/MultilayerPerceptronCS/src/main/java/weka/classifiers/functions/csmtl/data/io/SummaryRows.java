package weka.classifiers.functions.csmtl.data.io;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.core.Attribute;

/**
 * Detects rows of totals, subtotals or averages, which would train as outliers.
 *
 * <p>A candidate row has a keyword, has a missing label, or is the last row. It is a summary row if
 * its numbers are the sums or means of other rows, and a coincidence is improbable. Python's {@code
 * _summary_rows} has the same rules.
 */
final class SummaryRows {
  static final int FOOTER_ROW_COUNT = 5;

  private static final String TOTAL = "(?:grand |sub[- ]?)?totals?|sum|summe|gesamt";
  private static final String AVERAGE = "averages?|avg|mean|median|mittelwert|moyenne";
  private static final Pattern KEYWORD =
      Pattern.compile("\\b(?:" + TOTAL + "|" + AVERAGE + "|overall|all)\\b");
  private static final String[] KEYWORD_STEMS =
      "total sum gesamt average avg mean median mittelwert moyenne all".split(" ");
  private static final Pattern FOOTER_TOTAL = Pattern.compile("(?i)(?:" + TOTAL + "):?");
  private static final Pattern FOOTER_AVERAGE = Pattern.compile("(?i)(?:" + AVERAGE + "):?");
  // In a shorter table, an ordinary label "average" may well occur only once, near the end.
  private static final int MIN_ROWS_FOR_AVERAGE = 20;
  private static final int MAX_CANDIDATES = 9;
  private static final int MAX_DECIMALS = 9;
  private static final double INTEGER_TOLERANCE = 1e-6;
  // The maximum probability of a coincidence: for one row, and jointly for each kind of candidate.
  private static final double ROW_THRESHOLD = 0.05;
  private static final double KEYWORD_FOOTER_THRESHOLD = 0.5;
  private static final double MARKED_FOOTER_THRESHOLD = 0.02;
  private static final double MARKED_THRESHOLD = 1e-3;
  private static final double LAST_ROW_THRESHOLD = 1e-4;

  /** With {@code allowMismatches}, it is enough that half of a row's numbers are aggregates. */
  private record Candidates(BitSet rows, double threshold, boolean allowMismatches) {}

  private final double[][] rows;
  private final List<Attribute> attributes;
  private final int[] numericColumns;

  SummaryRows(double[][] rows, List<Attribute> attributes) {
    this.rows = rows;
    this.attributes = attributes;
    numericColumns =
        IntStream.range(0, attributes.size())
            .filter(i -> attributes.get(i).type() == Attribute.NUMERIC)
            .toArray();
  }

  /** Whether {@code text} marks a summary row if it occurs only in one of the last rows. */
  static boolean isFooterKeyword(String text, int rowCount) {
    if (text.isEmpty() || !Character.isLetter(text.charAt(0))) {
      return false;
    }
    return FOOTER_TOTAL.matcher(text).matches()
        || rowCount >= MIN_ROWS_FOR_AVERAGE && FOOTER_AVERAGE.matcher(text).matches();
  }

  static InputException createError(long line) {
    return new InputException(
        "line %d is a summary row, such as a total or an average. Delete all such rows. If it is"
            + " data, use ARFF.",
        line);
  }

  /** Returns the index of a row whose numbers aggregate those of other rows. */
  OptionalInt findSummaryRow() {
    if (numericColumns.length > 0 && rows.length > 0) {
      for (Candidates candidates : findCandidates()) {
        OptionalInt row = verifyCandidates(candidates);
        if (row.isPresent()) {
          return row;
        }
      }
    }
    return OptionalInt.empty();
  }

  private List<Candidates> findCandidates() {
    // Rows of notes may follow a total.
    int lastRow = rows.length - 1;
    while (lastRow > Math.max(0, rows.length - 1 - FOOTER_ROW_COUNT) && !hasNumbers(lastRow)) {
      lastRow--;
    }
    BitSet last = new BitSet();
    last.set(lastRow);
    List<Candidates> candidates = new ArrayList<>();
    for (int column = 0; column < attributes.size(); column++) {
      if (attributes.get(column).isNominal()) {
        BitSet keywords = findKeywordCodes(attributes.get(column));
        BitSet labelled = new BitSet();
        BitSet unlabelled = new BitSet();
        for (int row = 0; row <= lastRow; row++) {
          if (Double.isNaN(rows[row][column])) {
            unlabelled.set(row);
          } else if (keywords.get((int) rows[row][column])) {
            labelled.set(row);
          }
        }
        candidates.add(new Candidates(labelled, MARKED_THRESHOLD, true));
        if (labelled.equals(last)) {
          boolean isLong = rows.length >= MIN_ROWS_FOR_AVERAGE;
          candidates.add(
              new Candidates(
                  last, isLong ? KEYWORD_FOOTER_THRESHOLD : MARKED_FOOTER_THRESHOLD, false));
        }
        if (endsInOnlySingleton(column, lastRow)) {
          candidates.add(new Candidates(last, MARKED_FOOTER_THRESHOLD, false));
        }
        boolean isFooter = unlabelled.nextSetBit(0) == lastRow;
        candidates.add(
            new Candidates(
                unlabelled, isFooter ? MARKED_FOOTER_THRESHOLD : MARKED_THRESHOLD, false));
      }
    }
    candidates.add(new Candidates(last, LAST_ROW_THRESHOLD, false));
    return candidates;
  }

  /** Whether the label in {@code lastRow} occurs once, and every other label recurs. */
  private boolean endsInOnlySingleton(int column, int lastRow) {
    int[] counts = new int[attributes.get(column).numValues()];
    for (int row = 0; row <= lastRow; row++) {
      if (!Double.isNaN(rows[row][column])) {
        counts[(int) rows[row][column]]++;
      }
    }
    double code = rows[lastRow][column];
    return !Double.isNaN(code)
        && counts[(int) code] == 1
        && Arrays.stream(counts).filter(count -> count == 1).count() == 1;
  }

  private boolean hasNumbers(int row) {
    for (int column : numericColumns) {
      if (!Double.isNaN(rows[row][column])) {
        return true;
      }
    }
    return false;
  }

  private static BitSet findKeywordCodes(Attribute attribute) {
    BitSet codes = new BitSet();
    for (int code = 0; code < attribute.numValues(); code++) {
      String label = attribute.value(code).toLowerCase(Locale.ROOT);
      // Substring searches are much faster than the pattern.
      for (String stem : KEYWORD_STEMS) {
        if (label.contains(stem) && KEYWORD.matcher(label).find()) {
          codes.set(code);
        }
      }
    }
    return codes;
  }

  /** Returns the first matching candidate, if most match and a coincidence is improbable. */
  private OptionalInt verifyCandidates(Candidates candidates) {
    int testedCount = Math.min(candidates.rows().cardinality(), MAX_CANDIDATES);
    List<Integer> matches = new ArrayList<>();
    double jointChance = 1;
    int start = 0;
    // Stops once half of the candidates have failed.
    for (int i = 0; i < testedCount && 2 * (i - matches.size()) < testedCount; i++) {
      int row = candidates.rows().nextSetBit(start);
      // A subtotal covers the rows since the previous candidate, and a total all rows.
      double chance = computeRowChance(row, start, row, candidates);
      if (start > 0 || row + 1 < rows.length) {
        chance = Math.min(chance, computeRowChance(row, 0, rows.length, candidates));
      }
      if (chance < Math.max(candidates.threshold(), ROW_THRESHOLD)) {
        matches.add(row);
        jointChance *= chance;
      }
      start = row + 1;
    }
    return 2 * matches.size() > testedCount && jointChance < candidates.threshold()
        ? OptionalInt.of(matches.get(0))
        : OptionalInt.empty();
  }

  /** Estimates the probability that {@code row} aggregates a block by chance; 1 if it does not. */
  private double computeRowChance(int row, int start, int end, Candidates candidates) {
    double chance = 1;
    int balance = 0;
    for (int column : numericColumns) {
      if (!Double.isNaN(rows[row][column])) {
        double cellChance =
            computeCellChance(rows[row][column], getBlock(column, start, end, candidates.rows()));
        if (Double.isNaN(cellChance) && !candidates.allowMismatches()) {
          return 1;
        }
        chance *= Double.isNaN(cellChance) ? 1 : cellChance;
        balance += Double.isNaN(cellChance) ? -1 : 1;
      }
    }
    return balance >= 0 ? chance : 1;
  }

  private double[] getBlock(int column, int start, int end, BitSet excluded) {
    double[] block = new double[end - start];
    int count = 0;
    for (int row = start; row < end; row++) {
      if (!excluded.get(row) && !Double.isNaN(rows[row][column])) {
        block[count++] = rows[row][column];
      }
    }
    return Arrays.copyOf(block, count);
  }

  /** Returns NaN unless {@code value} is the rounded sum or mean of {@code block}. */
  private static double computeCellChance(double value, double[] block) {
    if (block.length < 2) {
      return Double.NaN;
    }
    DoubleSummaryStatistics statistics = new DoubleSummaryStatistics();
    for (double x : block) {
      statistics.accept(x);
    }
    int scale = BigDecimal.valueOf(value).stripTrailingZeros().scale();
    int decimals = Math.max(0, Math.min(scale, MAX_DECIMALS));
    double meanTolerance = 0.5 * Math.pow(10, -decimals) + 1e-9 * Math.abs(value);
    // A spreadsheet sums unrounded values, so their rounding errors accumulate.
    double sumTolerance = meanTolerance * (decimals > 0 ? Math.sqrt(block.length) : 1);
    boolean isMean = Math.abs(value - statistics.getAverage()) <= meanTolerance;
    boolean isSum = Math.abs(value - statistics.getSum()) <= sumTolerance;
    if (!isMean && !isSum) {
      return Double.NaN;
    }
    double tolerance = isMean ? meanTolerance : sumTolerance;
    double low = statistics.getMin();
    double high = statistics.getMax();
    if (value == (low + high) / 2) {
      // A constant column, or the center point of a designed experiment.
      return 1;
    }
    double chance = 2 * tolerance / (Math.max(high, value) - Math.min(low, value));
    if (value < low || value > high) {
      chance /= block.length;
    }
    long nearCount = Arrays.stream(block).filter(x -> Math.abs(x - value) <= tolerance).count();
    chance = Math.min(1, Math.max(chance, (double) nearCount / block.length));
    // Only one of the values can have more decimals than all others, so an ordinary row rarely
    // does.
    double factor = Math.pow(10, decimals - 1);
    boolean hasMostDecimals =
        decimals > 0
            && Arrays.stream(block)
                .allMatch(x -> Math.abs(x * factor - Math.rint(x * factor)) < INTEGER_TOLERANCE);
    return hasMostDecimals ? chance / block.length : chance;
  }
}
