package weka.classifiers.functions.csmtl.data.io.values;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import weka.core.Attribute;
import weka.core.ProtectedProperties;

/**
 * Parses one CSV column. Call {@link #inspectCell} for each cell, then {@link #resolveType}, then
 * {@link #parseCell} for each cell, and finally {@link #createAttribute}.
 */
public final class ColumnParser {
  public final String name;
  public final ColumnTypeInference inference;
  // The primary's attribute of this name, or null.
  private final Attribute known;
  private final boolean isDeclared;
  // Labels and dates are dictionary-encoded, so that each distinct text is parsed once.
  private final Map<String, Integer> codes = new HashMap<>();
  private final List<Cell> distinctCells = new ArrayList<>();

  // An Attribute type constant, or -1 until it is inferred.
  private int type;
  private char decimalMark;
  // The number of rows for each dictionary code.
  private int[] counts = new int[1];

  public ColumnParser(String name, Attribute known, boolean isDeclared) {
    this.name = name;
    this.known = known;
    this.isDeclared = isDeclared;
    if (isDeclared || known != null && !known.isNumeric()) {
      type = Attribute.NOMINAL;
    } else {
      type = known == null ? -1 : known.type();
    }
    inference = new ColumnTypeInference(name, type == Attribute.NUMERIC);
  }

  public void inspectCell(String text, long line) {
    if (type != Attribute.NOMINAL && !isMissing(text)) {
      inference.add(text, line);
    }
  }

  /** {@code fileMark} is the one decimal mark that the file's columns prove, or 0. */
  public void resolveType(char fileMark, char separator) {
    if (type < 0) {
      if (inference.isDate()) {
        type = Attribute.DATE;
      } else {
        type = inference.isNominal() ? Attribute.NOMINAL : Attribute.NUMERIC;
      }
    }
    if (type == Attribute.NUMERIC) {
      decimalMark = inference.resolveMark(fileMark, separator);
    }
  }

  /** Returns NaN, a number, or a dictionary code that {@link #createAttribute} replaces. */
  public double parseCell(String text, long line) {
    if (isMissing(text)) {
      return Double.NaN;
    }
    if (type == Attribute.NUMERIC) {
      double value = inference.parseNumber(text, decimalMark);
      if (!Double.isFinite(value)) {
        throw new Cell(name, line, text)
            .createError("is not a finite number. Correct or empty it.");
      }
      return value;
    }
    Integer code = codes.putIfAbsent(text, codes.size());
    if (code != null) {
      counts[code]++;
      return code;
    }
    Cell.checkDecoded(text, line);
    distinctCells.add(new Cell(name, line, text));
    if (codes.size() > counts.length) {
      counts = Arrays.copyOf(counts, 2 * counts.length);
    }
    counts[codes.size() - 1] = 1;
    return codes.size() - 1;
  }

  /** Also replaces the dictionary codes in column {@code index} of {@code rows} with values. */
  public Attribute createAttribute(double[][] rows, int index) {
    if (type == Attribute.NUMERIC) {
      return new Attribute(name);
    }
    return type == Attribute.DATE
        ? createDateAttribute(rows, index)
        : createNominalAttribute(rows, index);
  }

  public boolean isKnownLabel(String label) {
    return known != null && known.indexOfValue(label) >= 0;
  }

  private Attribute createDateAttribute(double[][] rows, int index) {
    Optional<String> knownPattern = Optional.ofNullable(known).map(Attribute::getDateFormat);
    double[] values =
        knownPattern
            .flatMap(pattern -> DateParser.parseWithPattern(distinctCells, pattern))
            .orElseGet(() -> DateParser.parseDates(distinctCells, inference.getSample()));
    decodeColumn(rows, index, values);
    String fraction = Arrays.stream(values).allMatch(value -> value % 1000 == 0) ? "" : ".SSS";
    return DateAttributes.create(name, knownPattern.orElse(DateAttributes.ISO_PATTERN + fraction));
  }

  private Attribute createNominalAttribute(double[][] rows, int index) {
    List<String> knownLabels = known == null ? List.of() : Headers.getLabels(known);
    // A known attribute without labels is one that the model does not use.
    boolean acceptsAnyLabel = isDeclared || known != null && knownLabels.isEmpty();
    Map<String, Integer> indices = new LinkedHashMap<>();
    double[] values =
        LabelParser.parseLabels(distinctCells, knownLabels, acceptsAnyLabel, counts).stream()
            .mapToDouble(label -> indices.computeIfAbsent(label, absent -> indices.size()))
            .toArray();
    decodeColumn(rows, index, values);
    Properties metadata = new Properties();
    if (!isDeclared) {
      metadata.setProperty(Headers.INFERRED_PROPERTY, "true");
    }
    return new Attribute(
        name, new ArrayList<>(indices.keySet()), new ProtectedProperties(metadata));
  }

  private static void decodeColumn(double[][] rows, int index, double[] values) {
    for (double[] row : rows) {
      if (!Double.isNaN(row[index])) {
        row[index] = values[(int) row[index]];
      }
    }
  }

  private boolean isMissing(String text) {
    return NameNormalizer.isMissingValue(text) && !isKnownLabel(text);
  }
}
