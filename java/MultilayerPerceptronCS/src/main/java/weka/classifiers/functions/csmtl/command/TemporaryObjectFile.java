package weka.classifiers.functions.csmtl.command;

import java.io.File;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import weka.core.Instances;
import weka.core.SerializationHelper;

/**
 * Passes rows or a model to WEKA's evaluation, which accepts only paths. Where possible the file
 * holds only this object, a serialization proxy for content that stays in memory.
 */
final class TemporaryObjectFile implements Serializable {
  /**
   * WEKA's loader cannot see the classes of an installed package, so then the content is written.
   */
  private static final boolean IN_MEMORY =
      TemporaryObjectFile.class.getClassLoader() == Instances.class.getClassLoader();

  private static final long serialVersionUID = 1L;
  private static final Map<File, Object> CONTENT_BY_FILE = new ConcurrentHashMap<>();

  private final File file;

  TemporaryObjectFile() throws Exception {
    file = Files.createTempFile("csmtl", Instances.SERIALIZED_OBJ_FILE_EXTENSION).toFile();
    // Ctrl-C skips delete().
    file.deleteOnExit();
  }

  /** Returns the path to give WEKA. */
  String writeContent(Object content) throws Exception {
    CONTENT_BY_FILE.put(file, content);
    SerializationHelper.write(file.getPath(), IN_MEMORY ? this : content);
    return file.getPath();
  }

  void delete() {
    CONTENT_BY_FILE.remove(file);
    file.delete();
  }

  private Object readResolve() {
    Object content = CONTENT_BY_FILE.get(file);
    // WEKA shuffles the rows that it loads.
    return content instanceof Instances data ? new Instances(data) : content;
  }
}
