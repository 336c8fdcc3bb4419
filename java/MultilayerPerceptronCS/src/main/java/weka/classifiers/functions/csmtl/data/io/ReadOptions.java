package weka.classifiers.functions.csmtl.data.io;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.InputException;

/**
 * Options of {@link TableFile#read}. Column names that the file lacks are ignored.
 *
 * @param charset the encoding of an ARFF or CSV file
 * @param columns the CSV columns to parse, or empty for all of them
 * @param nominal the CSV columns to read as declared nominal attributes
 */
public record ReadOptions(Charset charset, Optional<List<String>> columns, List<String> nominal) {
  public static final ReadOptions DEFAULT =
      new ReadOptions(StandardCharsets.UTF_8, Optional.empty(), List.of());

  /** Sets the charset by name. A blank name means UTF-8. */
  public ReadOptions withEncoding(String encoding) {
    try {
      return new ReadOptions(
          encoding.isBlank() ? DEFAULT.charset : Charset.forName(encoding.strip()),
          columns,
          nominal);
    } catch (IllegalArgumentException e) {
      throw new InputException(
          "The encoding '%s' is unknown. Use a name such as windows-1252 or utf-16.", encoding);
    }
  }

  /** Omits all other columns, so that their cells cannot cause an error. */
  public ReadOptions withColumns(Collection<String> names) {
    return new ReadOptions(charset, Optional.of(List.copyOf(names)), nominal);
  }

  /** Reads these columns as labels even if they hold numbers: 1.1 and 1.10 stay distinct. */
  public ReadOptions withNominal(Collection<String> names) {
    return new ReadOptions(charset, columns, List.copyOf(names));
  }
}
