package weka.classifiers.functions.csmtl.data.io;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Parallel;

/** A text file, optionally gzipped, that is within the size limit and can be reopened. */
record TextSource(Path path, Charset charset) {
  private static final int BUFFER_SIZE = 1 << 16;

  static TextSource open(Path path, Charset charset) throws IOException {
    BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
    if (!file.isRegularFile()) {
      throw new InputException(
          file.isDirectory() ? "it is a directory." : "it is not a regular file.");
    }
    TextSource source = new TextSource(path, charset);
    long size = source.isGzipped() && file.size() > 0 ? source.measureInflatedSize() : file.size();
    if (size == 0) {
      throw new InputException("it is empty.");
    }
    if (size > Limits.FILE_BYTES) {
      throw new InputException(
          "its content is larger than the limit of %d GiB.", Limits.FILE_BYTES >> 30);
    }
    return source;
  }

  /** The format's extension, in lower case: "arff" for Data.ARFF.gz. */
  String getExtension() {
    return getLowerCaseName().replaceFirst("\\.gz$", "").replaceFirst("^.*\\.|^.*$", "");
  }

  /** The file's name without its extensions. */
  String getStem() {
    return path.getFileName().toString().replaceFirst("(?i)\\.\\w+(\\.gz)?$", "");
  }

  /**
   * Opens the content without a byte-order mark, and with an LF appended. That LF reveals an
   * unclosed quote in the last row.
   */
  BufferedReader openReader() throws IOException {
    Reader content =
        new InputStreamReader(openStream(), charset) {
          private boolean isTerminated;

          @Override
          public int read(char[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            if (count >= 0 || isTerminated) {
              return count;
            }
            isTerminated = true;
            buffer[offset] = '\n';
            return 1;
          }
        };
    BufferedReader reader = new BufferedReader(content, BUFFER_SIZE);
    reader.mark(1);
    if (reader.read() != '\uFEFF') {
      reader.reset();
    }
    return reader;
  }

  private String getLowerCaseName() {
    return path.getFileName().toString().toLowerCase(Locale.ROOT);
  }

  private boolean isGzipped() {
    return getLowerCaseName().endsWith(".gz");
  }

  private InputStream openStream() throws IOException {
    InputStream stream = Files.newInputStream(path);
    try {
      return isGzipped() ? new GZIPInputStream(stream, BUFFER_SIZE) : stream;
    } catch (IOException e) {
      stream.close();
      throw e;
    }
  }

  /** Discards the inflated bytes, and stops just above the limit. */
  private long measureInflatedSize() throws IOException {
    try (InputStream content = openStream()) {
      byte[] buffer = new byte[BUFFER_SIZE];
      long size = 0;
      for (int n = 0; n >= 0 && size <= Limits.FILE_BYTES; n = content.read(buffer)) {
        Parallel.stopIfInterrupted();
        size += n;
      }
      return size;
    }
  }
}
