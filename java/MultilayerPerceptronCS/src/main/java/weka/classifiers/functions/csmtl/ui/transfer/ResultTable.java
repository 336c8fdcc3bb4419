package weka.classifiers.functions.csmtl.ui.transfer;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.data.io.values.FormulaGuard;

/** A table whose cells are strings, integers, doubles, or null for no value. */
record ResultTable(List<String> titles, List<List<Object>> rows) {
  ResultTable(Stream<String> otherTitles, String... firstTitles) {
    this(Stream.concat(Stream.of(firstTitles), otherTitles).toList(), new ArrayList<>());
  }

  ResultTable(String... titles) {
    this(Stream.empty(), titles);
  }

  /** Adds a row of {@code firstCells} and then {@code otherCells}, with null for NaN. */
  void addRow(Stream<?> otherCells, Object... firstCells) {
    rows.add(
        Stream.<Object>concat(Stream.of(firstCells), otherCells)
            .map(cell -> cell instanceof Double number && number.isNaN() ? null : cell)
            .toList());
  }

  void addRow(Object... cells) {
    addRow(Stream.empty(), cells);
  }

  void writeCsv(Path file) throws IOException {
    try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(file)) {
      csv.writeRecord(titles.stream().map(title -> title.toLowerCase(Locale.ROOT)).toList());
      rows.forEach(row -> csv.writeRecord(row.stream().map(ResultTable::formatCell).toList()));
    }
  }

  private static String formatCell(Object cell) {
    return cell instanceof String text ? FormulaGuard.escape(text) : Objects.toString(cell, "");
  }
}
