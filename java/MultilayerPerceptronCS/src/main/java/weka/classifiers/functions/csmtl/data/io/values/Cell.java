package weka.classifiers.functions.csmtl.data.io.values;

import weka.classifiers.functions.csmtl.core.InputException;

/** The text of a CSV cell, with its location for error messages. */
public record Cell(String column, long line, String text) {
  InputException createError(String problem) {
    Cell.checkDecoded(text, line);
    return new InputException("line %d, column '%s': '%.60s' %s", line, column, text, problem);
  }

  /** Rejects text in which decoding replaced invalid bytes. */
  public static void checkDecoded(String text, long line) {
    if (text.indexOf('\uFFFD') >= 0 || text.indexOf('\0') >= 0) {
      throw new InputException(
          "line %d is not UTF-8 text, or not in the given encoding. Give its encoding, such as"
              + " windows-1252 or utf-16, with --encoding (encoding= in Python, -encoding in WEKA),"
              + " or save it as \"CSV UTF-8\".",
          line);
    }
  }
}
