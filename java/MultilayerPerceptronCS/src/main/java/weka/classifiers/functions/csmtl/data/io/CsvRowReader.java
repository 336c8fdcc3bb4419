package weka.classifiers.functions.csmtl.data.io;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.core.Utils;

/** Reads the non-empty rows of delimited text, as cells without quotes or padding. */
final class CsvRowReader implements Closeable {
  record Row(long line, List<String> cells) {
    /** Returns the empty string for a column beyond the end of the row. */
    String getCell(int column) {
      return column < cells.size() ? cells.get(column) : "";
    }

    boolean isEmpty() {
      for (String cell : cells) {
        if (!cell.isEmpty()) {
          return false;
        }
      }
      return true;
    }
  }

  private final CsvReader<CsvRecord> reader;
  private final Iterator<CsvRecord> records;
  private final String separator;
  private long line;

  CsvRowReader(TextSource source, char separator) throws IOException {
    this.separator = String.valueOf(separator);
    reader =
        CsvReader.builder()
            .fieldSeparator(separator)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .skipEmptyLines(false)
            .trimWhitespacesAroundQuotes(true)
            .build(
                CsvRecordHandler.builder().maxFields(Integer.MAX_VALUE).build(),
                source.openReader());
    records = reader.iterator();
  }

  /** Returns null at the end of the file. */
  Row readRow() {
    try {
      while (records.hasNext()) {
        Parallel.stopIfInterrupted();
        CsvRecord record = records.next();
        line = record.getStartingLineNumber();
        Limits.check(record.getFieldCount(), Limits.COLUMNS, "columns");
        // FastCSV accepts an unclosed quote, whose field then ends in the LF that TextSource adds.
        if (record.getField(record.getFieldCount() - 1).endsWith("\n") && !records.hasNext()) {
          throw createQuoteError(line);
        }
        Row row = new Row(line, parseCells(record.getFields()));
        if (!row.isEmpty()) {
          return row;
        }
      }
      return null;
    } catch (CsvParseException e) {
      throw createQuoteError(line + 1);
    }
  }

  private List<String> parseCells(List<String> fields) {
    List<String> cells = new ArrayList<>(fields.size());
    int first = 0;
    while (first < fields.size()) {
      String cell = stripPadding(fields.get(first));
      int last = cell.startsWith("'") ? findClosingField(fields, first) : -1;
      if (last >= 0) {
        cell = Utils.unquote(String.join(separator, fields.subList(first, last + 1)).strip());
      }
      cells.add(stripPadding(cell));
      first = Math.max(first, last) + 1;
    }
    return cells;
  }

  /** Unlike String.strip, this also removes no-break spaces. */
  private static String stripPadding(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isPadding(text.charAt(start))) {
      start++;
    }
    while (start < end && isPadding(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isPadding(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }

  /** WEKA writes CSV with single quotes, which may enclose separators. Returns -1 if unclosed. */
  private static int findClosingField(List<String> fields, int first) {
    for (int i = first; i < fields.size(); i++) {
      String text = fields.get(i).strip().substring(i == first ? 1 : 0);
      String unescaped = text.replace("\\\\", "").replace("\\'", "");
      int quote = unescaped.indexOf('\'');
      if (quote >= 0) {
        return quote == unescaped.length() - 1 ? i : -1;
      }
    }
    return -1;
  }

  private static InputException createQuoteError(long line) {
    return new InputException(
        "line %d has a quote that does not close at the end of its value. Close it, and write a"
            + " quote inside a value as \"\".",
        line);
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
