package weka.classifiers.functions.csmtl.core;

/** The sizes past which a job is refused before it starts. */
public final class Limits {
  public static final int COLUMNS = 100_000;
  public static final int TASKS = 10_000;
  public static final int CLASSES = 1_000;
  public static final long WEIGHTS = 50_000_000;
  public static final long FILE_BYTES = 2L << 30;

  /** No stored average, such as a leaf value or a cluster centre, reflects fewer rows. */
  public static final int MIN_AVERAGED_ROWS = 3;

  private static final long MEGABYTE = 1 << 20;

  private Limits() {}

  /** Refuses a count past its limit. */
  public static void check(long count, long limit, String description) {
    if (count > limit) {
      throw new InputException(
          "Too many %s: %,d, and the limit is %,d.", description, count, limit);
    }
  }

  /** Refuses a job that needs more than the heap has left. */
  public static void checkMemory(long bytes, String job) {
    if (bytes > getFreeBytes()) {
      // Garbage counts as used until it is collected.
      System.gc();
      if (bytes > getFreeBytes()) {
        throw new InputException(
            "%s needs %,d MB of memory, and Java has %,d MB left. Raise the heap size (-Xmx).",
            job, bytes / MEGABYTE, getFreeBytes() / MEGABYTE);
      }
    }
  }

  private static long getFreeBytes() {
    Runtime runtime = Runtime.getRuntime();
    return (long) (0.9 * runtime.maxMemory()) - (runtime.totalMemory() - runtime.freeMemory());
  }
}
