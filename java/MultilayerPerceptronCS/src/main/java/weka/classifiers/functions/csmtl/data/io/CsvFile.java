package weka.classifiers.functions.csmtl.data.io;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.data.io.CsvRowReader.Row;
import weka.classifiers.functions.csmtl.data.io.values.ColumnParser;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.io.values.NameNormalizer;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Reads CSV and TSV in two passes: the first infers types and size, the second parses values. */
final class CsvFile {
  private static final int BYTES_PER_ROW = 80;

  private final TextSource source;
  private final char separator;
  private final Row header;
  private final boolean readsAllColumns;
  private final List<ColumnParser> columns = new ArrayList<>();
  private final int[] selectedIndices;
  // A row may omit the unnamed columns at its end.
  private final int minWidth;
  private final Deque<Row> footer = new ArrayDeque<>();

  private CsvFile(TextSource source, Instances primary, ReadOptions options) throws IOException {
    this.source = source;
    List<String> knownNames = Headers.getNames(primary);
    separator = CsvDialect.detectSeparator(source);
    header = HeaderDetection.findHeader(source, separator, knownNames);
    List<String> names =
        NameNormalizer.respell(
            header.cells().stream().map(NameNormalizer::cleanText).toList(), knownNames);
    readsAllColumns = options.columns().isEmpty();
    Set<String> selected = NameNormalizer.selectNames(names, options.columns().orElse(names));
    selected.remove("");
    Set<String> nominal = NameNormalizer.selectNames(names, options.nominal());
    Set<String> seen = new HashSet<>();
    for (String name : names) {
      if (selected.contains(name) && !seen.add(name)) {
        throw new InputException("two columns are named '%s'. Rename one of them.", name);
      }
      columns.add(new ColumnParser(name, primary.attribute(name), nominal.contains(name)));
    }
    selectedIndices =
        IntStream.range(0, names.size()).filter(i -> selected.contains(names.get(i))).toArray();
    minWidth =
        IntStream.rangeClosed(1, names.size())
            .filter(width -> !names.get(width - 1).isEmpty())
            .max()
            .orElseThrow(() -> new InputException("it is empty."));
  }

  static Instances read(TextSource source, Instances primary, ReadOptions options)
      throws IOException {
    CsvFile file = new CsvFile(source, primary, options);
    int rowCount = file.forEachRow(file::inspectRow);
    file.checkFooter(rowCount);
    file.resolveTypes();
    return file.parseRows(rowCount);
  }

  private void inspectRow(Row row, int index) {
    checkWidth(row);
    for (int i = 0; i < columns.size(); i++) {
      ColumnParser column = columns.get(i);
      column.inspectCell(row.getCell(i), row.line());
      // An unnamed first column holds row names, unless it has fractions. Others must be empty.
      if (readsAllColumns
          && column.name.isEmpty()
          && (i == 0 ? column.inference.hasFractions() : !row.getCell(i).isEmpty())) {
        throw new InputException("column %d has values but no name. Name or delete it.", i + 1);
      }
    }
    footer.add(row);
    if (footer.size() > SummaryRows.FOOTER_ROW_COUNT) {
      footer.remove();
    }
    // Checking at each power of two rejects a huge file long before its end.
    if (Integer.bitCount(index) == 1) {
      Limits.checkMemory(estimateBytes(index), "its start alone");
    }
  }

  /** Rejects a label such as Total that occurs only in one of the last rows. */
  private void checkFooter(int rowCount) throws IOException {
    IntStream rowNames = columns.get(0).name.isEmpty() ? IntStream.of(0) : IntStream.empty();
    for (int column : IntStream.concat(rowNames, IntStream.of(selectedIndices)).toArray()) {
      for (Row row : footer) {
        String text = row.getCell(column);
        if (SummaryRows.isFooterKeyword(text, rowCount)
            && !columns.get(column).isKnownLabel(text)
            && countOccurrences(column, text) == 1) {
          throw SummaryRows.createError(row.line());
        }
      }
    }
  }

  private int countOccurrences(int column, String text) throws IOException {
    int[] count = {0};
    forEachRow((row, index) -> count[0] += row.getCell(column).equals(text) ? 1 : 0);
    return count[0];
  }

  private void resolveTypes() {
    List<Character> marks = findProvenMarks(IntStream.of(selectedIndices));
    if (marks.isEmpty()) {
      marks = findProvenMarks(IntStream.range(0, columns.size()));
    }
    for (int index : selectedIndices) {
      columns.get(index).resolveType(marks.size() == 1 ? marks.get(0) : 0, separator);
    }
  }

  private List<Character> findProvenMarks(IntStream indices) {
    return indices
        .mapToObj(index -> columns.get(index).inference.getProvenMark())
        .filter(mark -> mark != 0)
        .distinct()
        .toList();
  }

  private Instances parseRows(int rowCount) throws IOException {
    Limits.checkMemory(estimateBytes(rowCount), "it");
    double[][] rows = new double[rowCount][selectedIndices.length];
    long[] lines = new long[rowCount];
    int secondCount =
        forEachRow(
            (row, index) -> {
              if (index >= rowCount) {
                return;
              }
              lines[index] = row.line();
              for (int i = 0; i < selectedIndices.length; i++) {
                int column = selectedIndices[i];
                rows[index][i] = columns.get(column).parseCell(row.getCell(column), row.line());
              }
            });
    if (secondCount != rowCount) {
      throw new InputException("it changed while it was being read.");
    }
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int i = 0; i < selectedIndices.length; i++) {
      attributes.add(columns.get(selectedIndices[i]).createAttribute(rows, i));
    }
    OptionalInt summaryRow = new SummaryRows(rows, attributes).findSummaryRow();
    if (summaryRow.isPresent()) {
      throw SummaryRows.createError(lines[summaryRow.getAsInt()]);
    }
    Instances data = new Instances(source.getStem(), attributes, rowCount);
    for (double[] row : rows) {
      data.add(new DenseInstance(1, row));
    }
    return data;
  }

  private long estimateBytes(int rowCount) {
    return rowCount * (BYTES_PER_ROW + 8L * selectedIndices.length);
  }

  /** Passes each data row and its index to {@code action}, and returns the row count. */
  private int forEachRow(ObjIntConsumer<Row> action) throws IOException {
    int count = 0;
    try (CsvRowReader reader = new CsvRowReader(source, separator)) {
      for (Row row = reader.readRow(); row != null; row = reader.readRow()) {
        if (row.line() > header.line()) {
          action.accept(row, count++);
        }
      }
    }
    return count;
  }

  /** Trailing separators are allowed. */
  private void checkWidth(Row row) {
    int width = row.cells().size();
    int filledWidth = width;
    while (row.getCell(filledWidth - 1).isEmpty()) {
      filledWidth--;
    }
    if (width < minWidth || filledWidth > columns.size()) {
      throw new InputException(
          "line %d has %d values, not %d. Give it one for each column, and put double quotes around"
              + " a value that holds the separator.",
          row.line(), width, columns.size());
    }
  }
}
