package weka.classifiers.functions.csmtl.ui.training;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.perceptron.PerceptronConfig;

/**
 * The schedule of an accepted run, for replay on the other folds of its evaluation. WEKA does not
 * identify a fold, so one is recognised by equal options and columns, different rows, and either
 * the same thread or a start within {@code MAX_IDLE_NANOS} of the last use.
 */
final class ScheduleReplayCache {
  private static final long MAX_IDLE_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final SegmentedTrainer.TrainingSchedule schedule;
  private final List<Object> configurationKey;
  private final long rowHash;
  private final Set<Thread> threads = Collections.newSetFromMap(new WeakHashMap<>());
  private long lastUseNanos;

  ScheduleReplayCache(
      Dataset dataset, PerceptronConfig settings, SegmentedTrainer.TrainingSchedule schedule) {
    this.schedule = schedule;
    configurationKey = getConfigurationKey(dataset, settings);
    rowHash = hashRows(dataset.examples());
    recordUse();
  }

  synchronized boolean matchesRun(Dataset dataset, PerceptronConfig settings) {
    return (threads.contains(Thread.currentThread())
            || System.nanoTime() - lastUseNanos < MAX_IDLE_NANOS)
        && configurationKey.equals(getConfigurationKey(dataset, settings))
        && rowHash != hashRows(dataset.examples());
  }

  Perceptron replaySchedule(Dataset dataset, PerceptronConfig settings) {
    Perceptron network = schedule.replaySchedule(dataset, settings);
    recordUse();
    return network;
  }

  private synchronized void recordUse() {
    threads.add(Thread.currentThread());
    lastUseNanos = System.nanoTime();
  }

  /** Excludes the seed, which differs between the members of a WEKA ensemble. */
  private static List<Object> getConfigurationKey(Dataset dataset, PerceptronConfig settings) {
    return List.of(
        settings.withLayersAndSeed(settings.hidden(), 0),
        dataset.schema().target().name(),
        dataset.schema().tasks().getPrimaryName(),
        dataset.schema().inputs().stream().map(Column::name).toList());
  }

  private static long hashRows(Examples examples) {
    double[] values = new double[examples.shape().getColumnCount()];
    long hash = 0;
    for (int row = 0; row < examples.size(); row++) {
      examples.rows().read(row, values);
      hash =
          31 * hash
              + Objects.hash(
                  Arrays.hashCode(values), examples.targets()[row], examples.weights()[row]);
    }
    return hash;
  }
}
