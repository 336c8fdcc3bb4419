package weka.classifiers.functions.csmtl.data.io;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import weka.classifiers.functions.csmtl.core.InputException;

/** An unsynchronized Reader for a tokenizer, whose next line can be inspected and skipped. */
final class LineReader extends Reader {
  private static final int MAX_EOF_READS = 100;

  private final BufferedReader reader;
  private String line;
  private int position;
  private int eofCount;

  LineReader(BufferedReader reader) {
    this.reader = reader;
  }

  /** Returns the next line, or null if there is none or it is partly consumed. */
  String peekLine() throws IOException {
    if (line == null) {
      line = reader.readLine();
    }
    return position == 0 ? line : null;
  }

  void skipLine() {
    line = null;
    position = 0;
  }

  @Override
  public int read() throws IOException {
    if (line == null && peekLine() == null) {
      // WEKA loops forever on a declaration that ends at EOF, as after a final backslash.
      if (++eofCount > MAX_EOF_READS) {
        throw new InputException("it ends inside an @attribute declaration.");
      }
      return -1;
    }
    if (position < line.length()) {
      return line.charAt(position++);
    }
    skipLine();
    return '\n';
  }

  @Override
  public int read(char[] buffer, int offset, int count) throws IOException {
    if (count == 0) {
      return 0;
    }
    int next = read();
    buffer[offset] = (char) next;
    return next < 0 ? -1 : 1;
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
