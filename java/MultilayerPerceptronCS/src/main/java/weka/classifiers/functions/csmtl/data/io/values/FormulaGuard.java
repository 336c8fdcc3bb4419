package weka.classifiers.functions.csmtl.data.io.values;

import java.util.regex.Pattern;

/**
 * Prevents CSV formula injection: a leading apostrophe makes a spreadsheet treat a cell as text.
 * Python's {@code _csv_text} has the same rule.
 */
public final class FormulaGuard {
  // A lone sign and a signed number are not formulas. Apostrophes before a formula are escaped too,
  // so that unescape inverts escape.
  private static final Pattern FORMULA =
      Pattern.compile("'*+(?![-+](?:[\\d.]++(?:[eE][-+]?\\d++)?)?\\z)(?:[\t\r]|\\s*+[-=+@])");

  private FormulaGuard() {}

  /** Prefixes an apostrophe if a spreadsheet would evaluate {@code text}. */
  public static String escape(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  /** The inverse of {@link #escape}. */
  public static String unescape(String text) {
    return text.startsWith("'") && FORMULA.matcher(text).lookingAt() ? text.substring(1) : text;
  }
}
