package weka.classifiers.functions.csmtl.data.io;

import java.io.IOException;
import java.io.StreamTokenizer;
import java.util.ArrayList;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.data.io.values.Cell;
import weka.classifiers.functions.csmtl.data.io.values.DateAttributes;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.io.values.NumberParser;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.converters.ArffLoader.ArffReader;

/** WEKA's ARFF reader, with a fast path, UTC dates, and errors for input that WEKA ignores. */
final class ArffFile extends ArffReader {
  private static final long MEMORY_CHECK_BYTES = 16 << 20;
  private static final String SYNTAX_CHARACTERS = ",%'\"{}";

  private final LineReader lines;

  /** The number of lines that bypassed the tokenizer. */
  private int bypassedLineCount;

  private ArffFile(LineReader text) throws IOException {
    super(text, 0, true);
    lines = text;
  }

  static Instances read(TextSource source) throws IOException {
    try (LineReader text = new LineReader(source.openReader())) {
      return new ArffFile(text).readRows();
    } catch (InputException e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw new InputException("its header is not valid: %s", e.getMessage().strip());
    } catch (NullPointerException e) {
      // WEKA treats a brace as a token whose text is null.
      throw new InputException("it has a brace where a name, label or weight belongs.");
    }
  }

  private Instances readRows() throws IOException {
    long uncheckedBytes = 0;
    for (Instance row = readRow(); row != null; row = readRow()) {
      for (int i = 0; i < row.numValues(); i++) {
        if (Double.isInfinite(row.valueSparse(i))) {
          throw new InputException(
              "line %d, column '%s': the number is not finite. Correct it, or write ?.",
              getLineNo() - 1, row.attributeSparse(i).name());
        }
      }
      Parallel.stopIfInterrupted();
      m_Data.add(row);
      uncheckedBytes += 64 + 12L * row.numValues();
      if (uncheckedBytes > MEMORY_CHECK_BYTES) {
        Limits.checkMemory(MEMORY_CHECK_BYTES, "the next part of it");
        uncheckedBytes = 0;
      }
    }
    return m_Data;
  }

  @Override
  public int getLineNo() {
    return super.getLineNo() + bypassedLineCount;
  }

  /** The fast path for plain numbers and unquoted labels. Returns null for any other line. */
  private double[] parsePlainValues(String line) {
    double[] values = new double[m_Data.numAttributes()];
    int start = 0;
    for (int i = 0; i < values.length; i++) {
      int end = i + 1 < values.length ? line.indexOf(',', start) : line.length();
      if (end <= start) {
        return null;
      }
      boolean isMissing = end == start + 1 && line.charAt(start) == '?';
      values[i] = isMissing ? Double.NaN : parsePlainValue(m_Data.attribute(i), line, start, end);
      if (!isMissing && !Double.isFinite(values[i])) {
        return null;
      }
      start = end + 1;
    }
    return values;
  }

  private static double parsePlainValue(Attribute attribute, String line, int start, int end) {
    if (attribute.type() == Attribute.NUMERIC) {
      return NumberParser.parsePlain(line, start, end, '.');
    }
    for (int i = start; i < end; i++) {
      if (line.charAt(i) <= ' ' || SYNTAX_CHARACTERS.indexOf(line.charAt(i)) >= 0) {
        return Double.NaN;
      }
    }
    int index = attribute.isNominal() ? attribute.indexOfValue(line.substring(start, end)) : -1;
    return index < 0 ? Double.NaN : index;
  }

  private Instance readRow() throws IOException {
    // WEKA's tokenizer is several times slower. It must consume the header's last line.
    String line = m_Data.isEmpty() ? null : lines.peekLine();
    double[] values = line == null || line.startsWith("{") ? null : parsePlainValues(line);
    if (values != null) {
      lines.skipLine();
      bypassedLineCount++;
      return new DenseInstance(1, values);
    }
    try {
      return readInstance(m_Data);
    } catch (ArrayIndexOutOfBoundsException e) {
      throw createError("a sparse row has more values than there are attributes");
    }
  }

  @Override
  protected ArrayList<Attribute> parseAttribute(ArrayList<Attribute> previous) throws IOException {
    Limits.check(previous.size() + 1L, Limits.COLUMNS, "columns");
    int line = m_Tokenizer.lineno();
    ArrayList<Attribute> attributes = super.parseAttribute(previous);
    Attribute added = attributes.get(attributes.size() - 1);
    Cell.checkDecoded(added.name().concat(String.join("", Headers.getLabels(added))), line);
    if (added.isDate()) {
      DateAttributes.useUtc(added);
    }
    return attributes;
  }

  /** WEKA skips one surplus value, and a weight that is not a number. */
  @Override
  protected double getInstanceWeight() throws IOException {
    int token = m_Tokenizer.nextToken();
    if (token == StreamTokenizer.TT_EOL || token == StreamTokenizer.TT_EOF) {
      return Double.NaN;
    }
    if (token != '{') {
      throw createError("there are more values than attributes");
    }
    m_Tokenizer.pushBack();
    double weight = super.getInstanceWeight();
    if (!Double.isFinite(weight) || weight < 0) {
      throw createError("a weight must be a number of 0 or more");
    }
    return weight;
  }

  @Override
  protected void errorMessage(String problem) {
    throw createError(problem);
  }

  private InputException createError(String problem) {
    int line = getLineNo() - (m_Tokenizer.ttype == StreamTokenizer.TT_EOL ? 1 : 0);
    String token = m_Tokenizer.sval;
    if (token == null) {
      return new InputException("line %d: %s.", line, problem);
    }
    Cell.checkDecoded(token, line);
    return new InputException("line %d, at '%.60s': %s.", line, token, problem);
  }
}
