package weka.classifiers.functions.csmtl.core;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** Runs independent jobs of several result types from one queue, which keeps all threads busy. */
public final class JobQueue {
  private final List<Supplier<?>> queue = new ArrayList<>();

  /** Queues jobs 0 to {@code count - 1}. The list of their results is filled by {@link #run}. */
  public <T> List<T> add(int count, IntFunction<T> job) {
    List<T> results = new ArrayList<>(Collections.nCopies(count, null));
    for (int i = 0; i < count; i++) {
      int index = i;
      queue.add(() -> results.set(index, job.apply(index)));
    }
    return results;
  }

  /** Runs the jobs as the steps of a {@link Progress} stage. */
  public void run(String stageName, int threads) {
    Parallel.map(stageName, queue.size(), threads, index -> queue.get(index).get());
  }
}
