package weka.classifiers.functions.csmtl.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Aligns rows of text: the first column to the left, the others to the right. */
public final class TextTable {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private final List<List<String>> rows = new ArrayList<>();

  public TextTable addRow(List<String> cells) {
    rows.add(cells.stream().map(TextTable::escapeControls).toList());
    return this;
  }

  public TextTable addRow(String... cells) {
    return addRow(List.of(cells));
  }

  public TextTable addRow(String firstCell, Stream<String> otherCells) {
    return addRow(Stream.concat(Stream.of(firstCell), otherCells).toList());
  }

  /**
   * A line break in a name would split its row, and a terminal would execute an escape sequence.
   */
  private static String escapeControls(String cell) {
    return CONTROL
        .matcher(cell)
        .replaceAll(match -> "\\\\x%02x".formatted((int) match.group().charAt(0)));
  }

  /** Formats with fixed {@code decimals}, or in scientific notation if those would hide it. */
  public static String formatNumber(double value, int decimals) {
    if (Double.isNaN(value)) {
      return "?";
    }
    boolean isFixed = value == 0 || Math.abs(value) >= 1e-3 && Math.abs(value) < 1e9;
    return String.format(Locale.ROOT, isFixed ? "%." + decimals + "f" : "%.2e", value);
  }

  /** Formats a count and a noun whose plural ends in s. */
  public static String formatCount(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  @Override
  public String toString() {
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    StringBuilder text = new StringBuilder();
    for (List<String> row : rows) {
      StringJoiner line = new StringJoiner("   ");
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        line.add(i == 0 ? row.get(i) + padding : padding + row.get(i));
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    return text.toString();
  }
}
