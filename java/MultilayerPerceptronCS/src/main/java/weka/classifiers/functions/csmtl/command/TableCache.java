package weka.classifiers.functions.csmtl.command;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import weka.classifiers.functions.csmtl.data.io.ReadOptions;
import weka.classifiers.functions.csmtl.data.io.TableFile;
import weka.core.Instances;

/**
 * Parses each secondary or validation file once for each command, although WEKA trains every fold
 * on a fresh copy of the classifier. Outside a command nothing is cached, so no entry can be stale.
 */
public final class TableCache {
  private record Key(String path, ReadOptions options) {}

  private record Entry(Instances primaryHeader, Instances data) {}

  private static final ThreadLocal<Map<Key, Entry>> ENTRIES = new ThreadLocal<>();

  private TableCache() {}

  /** As {@link TableFile#read(String, Instances, ReadOptions)}. Do not modify the result. */
  public static Instances read(String path, Instances primaryHeader, ReadOptions options) {
    Map<Key, Entry> entries = ENTRIES.get();
    if (entries == null) {
      return TableFile.read(path, primaryHeader, options);
    }
    Key key = new Key(path, options);
    Entry entry = entries.get(key);
    if (entry == null || !entry.primaryHeader().equalHeaders(primaryHeader)) {
      entry =
          new Entry(new Instances(primaryHeader, 0), TableFile.read(path, primaryHeader, options));
      entries.put(key, entry);
    }
    return entry.data();
  }

  /** Enables the cache on the current thread for the duration of {@code command}. */
  static <T> T runWithCache(Callable<T> command) throws Exception {
    ENTRIES.set(new HashMap<>());
    try {
      return command.call();
    } finally {
      ENTRIES.remove();
    }
  }
}
