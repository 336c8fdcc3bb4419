package weka.classifiers.functions.csmtl.core;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;

/** Runs independent jobs on several threads, and stops them all on an interrupt or a failure. */
public final class Parallel {
  private Parallel() {}

  /**
   * Returns the results of jobs 0 to {@code count - 1}, in that order.
   *
   * @param threads the maximum number of threads, or 0 for one per core
   */
  public static <T> List<T> map(int count, int threads, IntFunction<T> job) {
    int threadCount = Math.min(count, resolveThreadCount(threads));
    List<T> results = new ArrayList<>(count);
    if (threadCount <= 1) {
      for (int i = 0; i < count; i++) {
        stopIfInterrupted();
        results.add(job.apply(i));
      }
      return results;
    }
    ExecutorService pool = Executors.newFixedThreadPool(threadCount, Parallel::createDaemonThread);
    try {
      List<Future<T>> futures = new ArrayList<>(count);
      for (int i = 0; i < count; i++) {
        int index = i;
        futures.add(pool.submit(() -> job.apply(index)));
      }
      for (Future<T> future : futures) {
        results.add(future.get());
      }
      return results;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw createCancellation();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) e.getCause();
    } finally {
      pool.shutdownNow();
    }
  }

  /**
   * As {@link #map(int, int, IntFunction)}, with each job as a step of a {@link Progress} stage.
   */
  public static <T> List<T> map(String stageName, int count, int threads, IntFunction<T> job) {
    Progress.Stage stage = Progress.startStage(stageName, count);
    return map(
        count,
        threads,
        index -> {
          T result = job.apply(index);
          stage.finishStep();
          return result;
        });
  }

  /** Returns {@code threads}, or the number of cores if that is 0. */
  public static int resolveThreadCount(int threads) {
    return threads > 0 ? threads : Runtime.getRuntime().availableProcessors();
  }

  /** Long loops call this, so that Stop and Ctrl-C take effect at once. */
  public static void stopIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw createCancellation();
    }
  }

  private static CancellationException createCancellation() {
    return new CancellationException("Stopped.");
  }

  private static Thread createDaemonThread(Runnable work) {
    Thread thread = new Thread(work, "csmtl-worker");
    thread.setDaemon(true);
    return thread;
  }
}
