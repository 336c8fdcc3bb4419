package weka.classifiers.functions.csmtl.core;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The guard for every output file: path checks, format checks and atomic replacement. */
public final class OutputFile {
  /** Extensions that name a format; any other accepts any content. Python has the same list. */
  private static final Set<String> FORMAT_EXTENSIONS =
      Set.of(
          (".7z .arff .arrow .bsi .bz2 .csv .doc .docx .feather .h5 .htm .html .jpeg .jpg .json"
                  + " .koml .md .model .npy .npz .numbers .ods .onnx .parquet .pdf .pickle .pkl"
                  + " .pmml .png .sav .svg .tar .tsv .xls .xlsm .xlsx .xml .xrff .xz .zip .zst")
              .split(" "));

  private static final int MAX_LINK_DEPTH = 40;

  private OutputFile() {}

  /** Writes the content of an output to a temporary file with the same name. */
  public interface Writer<E extends Exception> {
    void write(Path temporaryFile) throws E, IOException;
  }

  /** Throws if {@code path} names a format outside {@code extensions}. A final .gz is ignored. */
  public static void checkFormat(String path, String... extensions) {
    String name = new File(path).getName().toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    String extension = name.substring(Math.max(0, name.lastIndexOf('.')));
    if (FORMAT_EXTENSIONS.contains(extension) && !List.of(extensions).contains(extension)) {
      throw new InputException(
          "Cannot write %s: this output is not in %s format. End its name in %s.",
          path, extension, String.join(" or ", extensions));
    }
  }

  /** Throws if an output is not writable, or is the same file as an input or another output. */
  public static void checkDistinct(List<String> outputs, List<String> inputs) {
    Map<Path, String> roles = new HashMap<>();
    inputs.forEach(input -> roles.put(Path.of(input), "the input " + input));
    for (String output : outputs) {
      try {
        Path target = resolveTarget(output);
        if (isStream(target)) {
          continue;
        }
        for (Map.Entry<Path, String> role : roles.entrySet()) {
          Path other = role.getKey();
          boolean bothExist = Files.exists(target) && Files.exists(other);
          if (bothExist ? Files.isSameFile(target, other) : target.equals(other)) {
            throw new InputException(
                "Cannot write %s: it would overwrite %s.", output, role.getValue());
          }
        }
        roles.put(target, "the output " + output);
      } catch (IOException e) {
        throw new InputException("Cannot write %s: %s.", output, e);
      }
    }
  }

  /**
   * Has {@code writer} fill a temporary file, whose content then becomes that of {@code path}. An
   * existing file keeps its mode, owner and links. If the writer creates no file, nothing changes.
   */
  public static <E extends Exception> void replace(String path, Writer<E> writer) throws E {
    try {
      Path target = resolveTarget(path);
      boolean canRename = !isStream(target) && Files.isWritable(target.getParent());
      // The directory has mode 0700, so the content is private until it has the target's mode.
      Path directory =
          canRename
              ? Files.createTempDirectory(target.getParent(), ".csmtl-")
              : Files.createTempDirectory("csmtl-");
      Path temporaryFile = directory.resolve(Path.of(path).getFileName());
      // Ctrl-C skips the finally block.
      directory.toFile().deleteOnExit();
      temporaryFile.toFile().deleteOnExit();
      try {
        writer.write(temporaryFile);
        if (Files.exists(temporaryFile)) {
          commitFile(temporaryFile, target, canRename);
        }
      } finally {
        temporaryFile.toFile().delete();
        directory.toFile().delete();
      }
    } catch (IOException e) {
      throw new InputException("Cannot write %s: %s.", path, e);
    }
  }

  private static void commitFile(Path temporaryFile, Path target, boolean canRename)
      throws IOException {
    if (canRename && copyMetadata(target, temporaryFile)) {
      Files.move(temporaryFile, target, StandardCopyOption.ATOMIC_MOVE);
    } else {
      try (OutputStream destination = Files.newOutputStream(target)) {
        Files.copy(temporaryFile, destination);
      }
    }
  }

  /** Follows symbolic links, dangling ones included, and checks that the result is writable. */
  private static Path resolveTarget(String path) throws IOException {
    Path target = Path.of(path).toAbsolutePath();
    if (Files.isDirectory(target)) {
      throw new InputException("Cannot write %s: it is a directory.", path);
    }
    if (Files.exists(target)) {
      if (!Files.isWritable(target)) {
        throw new InputException("Cannot write %s: it is read-only.", path);
      }
      return isStream(target) ? target : target.toRealPath();
    }
    for (int depth = 0; Files.isSymbolicLink(target); depth++) {
      if (depth == MAX_LINK_DEPTH) {
        throw new InputException("Cannot write %s: it is a loop of symbolic links.", path);
      }
      target = target.resolveSibling(Files.readSymbolicLink(target));
    }
    Path directory = target.getParent();
    if (!Files.isDirectory(directory)) {
      throw new InputException("Cannot write %s: there is no directory %s.", path, directory);
    }
    if (!Files.isWritable(directory)) {
      throw new InputException("Cannot write %s: the directory %s is read-only.", path, directory);
    }
    return directory.toRealPath().resolve(target.getFileName());
  }

  /** Whether {@code path} is a FIFO or a device, which has no content to replace. */
  private static boolean isStream(Path path) {
    return Files.exists(path) && !Files.isRegularFile(path);
  }

  /** Copies the mode and owner. Returns false if a rename would lose them or a hard link. */
  private static boolean copyMetadata(Path target, Path temporaryFile) throws IOException {
    if (!Files.exists(target)
        || !target.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return true;
    }
    try {
      for (String attribute : List.of("unix:uid", "unix:gid", "unix:mode")) {
        Files.setAttribute(temporaryFile, attribute, Files.getAttribute(target, attribute));
      }
    } catch (FileSystemException e) {
      return false;
    }
    return Files.getAttribute(target, "unix:nlink").equals(1);
  }
}
