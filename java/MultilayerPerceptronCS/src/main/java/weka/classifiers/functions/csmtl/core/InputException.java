package weka.classifiers.functions.csmtl.core;

import java.util.Locale;

/** Data or an option cannot be used. The message names the cause and needs no stack trace. */
public final class InputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  public InputException(String format, Object... values) {
    super(String.format(Locale.ROOT, format, values));
  }
}
