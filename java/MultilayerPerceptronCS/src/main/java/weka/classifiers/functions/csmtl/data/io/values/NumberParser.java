package weka.classifiers.functions.csmtl.data.io.values;

import java.util.regex.Pattern;

/**
 * Parses numbers with either decimal mark, thousands separators, and a currency or percent sign.
 */
public final class NumberParser {
  private static final String GROUP_SPACES = " \u00A0\u202F'\u2019";
  private static final Pattern WITH_POINT = createPattern('.', ',');
  private static final Pattern WITH_COMMA = createPattern(',', '.');
  private static final Pattern LEADING_UNIT = Pattern.compile("^([-+\u2212(]?)\\p{Sc}\\p{Zs}*+");
  private static final Pattern TRAILING_UNIT = Pattern.compile("\\p{Zs}*+[\\p{Sc}%](\\)?)\\z");
  private static final Pattern TRAILING_MINUS = Pattern.compile("^(.*[.,]\\d++)-\\z");
  private static final int FULL_WIDTH_OFFSET = 0xFEE0;
  // Up to this many digits, the significand and the power of ten are both exact doubles.
  private static final int MAX_EXACT_DIGITS = 15;
  private static final double[] POWERS_OF_TEN = {
    1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15
  };

  private NumberParser() {}

  /** Returns NaN unless {@code text} is a number with the decimal mark {@code mark}. */
  public static double parse(String text, char mark) {
    double value = parsePlain(text, 0, text.length(), mark);
    boolean mayBeFormatted =
        Double.isNaN(value) && !text.isEmpty() && !Character.isLetter(text.charAt(0));
    return mayBeFormatted ? parseFormatted(text, mark) : value;
  }

  /** The fast path: digits with an optional minus sign and decimal mark. Returns NaN otherwise. */
  public static double parsePlain(String text, int start, int end, char mark) {
    boolean isNegative = start < end && text.charAt(start) == '-';
    long significand = 0;
    int markIndex = -1;
    for (int i = isNegative ? start + 1 : start; i < end; i++) {
      char c = text.charAt(i);
      if (c >= '0' && c <= '9') {
        significand = 10 * significand + c - '0';
      } else if (c == mark && markIndex < 0) {
        markIndex = i;
      } else {
        return Double.NaN;
      }
    }
    int digitCount = end - start - (isNegative ? 1 : 0) - (markIndex < 0 ? 0 : 1);
    if (digitCount == 0) {
      return Double.NaN;
    }
    if (digitCount > MAX_EXACT_DIGITS) {
      return Double.parseDouble(text.substring(start, end).replace(mark, '.'));
    }
    double value = significand / POWERS_OF_TEN[markIndex < 0 ? 0 : end - markIndex - 1];
    return isNegative ? -value : value;
  }

  public static double parseWithEitherMark(String text) {
    double value = parse(text, '.');
    return Double.isNaN(value) ? parse(text, ',') : value;
  }

  public static boolean isNumber(String text) {
    return !Double.isNaN(parseWithEitherMark(text));
  }

  /** Returns the first currency or percent sign in {@code text}, or 0. */
  static char findUnit(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '$' || c == '%' || c > 'z' && Character.getType(c) == Character.CURRENCY_SYMBOL) {
        return c;
      }
    }
    return 0;
  }

  /** Removes {@code unit}, a result of {@link #findUnit}, and normalizes signs and digits. */
  static String stripUnit(String text, char unit) {
    String digits = replaceFullWidth(text);
    if (unit != 0) {
      digits = LEADING_UNIT.matcher(digits).replaceFirst("$1");
      digits = TRAILING_UNIT.matcher(digits).replaceFirst("$1");
    }
    // Accounting writes -5 as (5) or 5.00-.
    if (digits.startsWith("(") && digits.endsWith(")")) {
      return "-" + digits.substring(1, digits.length() - 1);
    }
    return digits.endsWith("-") ? TRAILING_MINUS.matcher(digits).replaceFirst("-$1") : digits;
  }

  /** Rewrites true as 1 and false as 0. */
  static String replaceBoolean(String text) {
    if ("true".equalsIgnoreCase(text)) {
      return "1";
    }
    return "false".equalsIgnoreCase(text) ? "0" : text;
  }

  private static String replaceFullWidth(String text) {
    String result = text;
    for (int i = 0; i < text.length(); i++) {
      int ascii = text.charAt(i) - FULL_WIDTH_OFFSET;
      if (ascii > 0 && "0123456789.,+-".indexOf(ascii) >= 0) {
        result = result.replace(text.charAt(i), (char) ascii);
      }
    }
    return result;
  }

  private static double parseFormatted(String text, char mark) {
    if (!(mark == '.' ? WITH_POINT : WITH_COMMA).matcher(text).matches()) {
      return Double.NaN;
    }
    StringBuilder plain = new StringBuilder();
    for (char c : text.replace('\u2212', '-').toCharArray()) {
      if (c == mark) {
        plain.append('.');
      } else if (c != '.' && c != ',' && GROUP_SPACES.indexOf(c) < 0) {
        plain.append(c);
      }
    }
    return Double.parseDouble(plain.toString());
  }

  private static Pattern createPattern(char mark, char groupMark) {
    String integer = "(?:[1-9]\\d{0,2}(?:[" + groupMark + GROUP_SPACES + "]\\d{3}){1,6}|\\d++)";
    return Pattern.compile(
        "[-+\u2212]?(?:%s(?:[%c]\\d*+)?|[%c]\\d++)(?:[eE][-+]?\\d++)?"
            .formatted(integer, mark, mark));
  }
}
