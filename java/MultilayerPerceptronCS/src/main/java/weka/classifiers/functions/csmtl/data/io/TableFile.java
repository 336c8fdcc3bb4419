package weka.classifiers.functions.csmtl.data.io;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.zip.ZipException;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.io.values.NameNormalizer;
import weka.core.Instances;

/** Reads a data file, or throws an InputException that names the file and the cause. */
public final class TableFile {
  private static final List<String> CSV_EXTENSIONS = List.of("csv", "tsv", "tab", "txt");

  private TableFile() {}

  /** Whether the extension names delimited text, which declares no types. */
  public static boolean isText(String path) {
    String name = path.toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return CSV_EXTENSIONS.stream().anyMatch(extension -> name.endsWith("." + extension));
  }

  /** Reads a file on its own. The result has at least one row and no class index. */
  public static Instances read(String path) {
    return read(path, ReadOptions.DEFAULT);
  }

  public static Instances read(String path, ReadOptions options) {
    return read(path, new Instances("", new ArrayList<>(), 0), options);
  }

  public static Instances read(String path, Instances primaryHeader) {
    return read(path, primaryHeader, ReadOptions.DEFAULT);
  }

  /**
   * Reads a file against the header of a primary task or a model.
   *
   * <p>The result has the file's own columns and labels in the file's order, at least one row and
   * no class index. Those that the header also has take its spelling and, in delimited text, its
   * types.
   */
  public static Instances read(String path, Instances primaryHeader, ReadOptions options) {
    try {
      Instances data =
          readFormat(TextSource.open(Path.of(path), options.charset()), primaryHeader, options);
      Limits.check(data.numAttributes(), Limits.COLUMNS, "columns");
      if (data.isEmpty()) {
        throw new InputException("it has a header but no rows.");
      }
      data.setClassIndex(-1);
      Set<String> nominal = NameNormalizer.selectNames(Headers.getNames(data), options.nominal());
      NameNormalizer.respellHeader(data, primaryHeader, nominal);
      return data;
    } catch (IOException | InputException | InvalidPathException e) {
      throw new InputException("Cannot read %s: %s", path, describeCause(e));
    } catch (UncheckedIOException e) {
      throw new InputException("Cannot read %s: %s", path, describeCause(e.getCause()));
    } catch (OutOfMemoryError e) {
      // The memory that WEKA's loaders or one very long line need is not known in advance.
      throw new InputException(
          "Cannot read %s: it does not fit in Java's memory. Raise the heap size (-Xmx).", path);
    }
  }

  private static Instances readFormat(TextSource source, Instances primary, ReadOptions options)
      throws IOException {
    if (CSV_EXTENSIONS.contains(source.getExtension())) {
      return CsvFile.read(source, primary, options);
    }
    return source.getExtension().equals("arff")
        ? ArffFile.read(source)
        : WekaLoaderFile.read(source);
  }

  private static String describeCause(Exception e) {
    if (e instanceof NoSuchFileException || e instanceof InvalidPathException) {
      return "there is no such file.";
    }
    if (e instanceof AccessDeniedException) {
      return "permission is denied.";
    }
    if (e instanceof ZipException || e instanceof EOFException) {
      return "it is not a complete gzip file. Compress or copy it again.";
    }
    return e.getMessage();
  }
}
