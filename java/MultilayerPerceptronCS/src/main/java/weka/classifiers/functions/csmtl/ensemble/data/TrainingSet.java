package weka.classifiers.functions.csmtl.ensemble.data;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_MAX_ROWS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MAX_HEAD_ROWS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MAX_UNSCREENED_INPUTS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MIN_CROSS_FITTED_ROWS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.IntArrays;
import weka.classifiers.functions.csmtl.preprocessing.FeatureEncoder;
import weka.classifiers.functions.csmtl.preprocessing.RowCanonicalizer;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;
import weka.classifiers.functions.csmtl.preprocessing.TargetEncoder;

/** All tasks' encoded training rows. Task 0 is the primary. */
public record TrainingSet(
    EnsembleConfig config,
    Likelihood likelihood,
    FeatureEncoder encoder,
    StandardScaler scaler,
    TaskData[] tasks) {
  /** The maximum number of memory-intensive jobs that run at once. */
  private static final int MAX_CONCURRENT_JOBS = 10;

  public static TrainingSet encode(Examples source, EnsembleConfig config, long seed, int threads) {
    Examples canonical = RowCanonicalizer.canonicalize(source, seed);
    List<TargetEncoder> targetEncoders = TargetEncoder.fitAll(canonical);
    Examples examples = TargetEncoder.appendColumns(targetEncoders, canonical);
    FeatureEncoder encoder = FeatureEncoder.fit(examples, threads);
    Limits.checkMemory(
        (4L * encoder.getWidth() + 200) * examples.size(),
        String.format(
            Locale.ROOT,
            "Learning from %,d rows of %,d inputs",
            source.size(),
            encoder.getWidth()));
    Examples[] byTask =
        Arrays.stream(IntArrays.groupIndices(examples.tasks(), examples.shape().tasks()))
            .map(examples::select)
            .toArray(Examples[]::new);
    StandardScaler scaler =
        examples.shape().isNumeric() ? fitCommonScaler(examples, byTask) : new StandardScaler(0, 1);
    boolean grouped =
        TaskData.needsGroupedValidation(examples) || TaskData.needsGroupedValidation(byTask[0]);
    TaskData[] tasks =
        Parallel.map(
                byTask.length, threads, t -> TaskData.encode(byTask[t], encoder, scaler, grouped))
            .toArray(TaskData[]::new);
    return new TrainingSet(
        config,
        new Likelihood(examples.shape().classes()),
        encoder.withTargetEncoders(targetEncoders, source.shape().getColumnCount()),
        scaler,
        tasks);
  }

  private static StandardScaler fitCommonScaler(Examples all, Examples[] byTask) {
    return StandardScaler.fitMedian(
        Arrays.stream(byTask)
            .map(rows -> StandardScaler.fit(rows.targets(), rows.weights()))
            .toList(),
        StandardScaler.fit(all.targets(), all.weights()));
  }

  public int getWidth() {
    return Arrays.stream(tasks)
        .filter(task -> task.size() > 0)
        .findAny()
        .map(task -> task.inputs()[0].length)
        .orElse(encoder.getWidth());
  }

  public int size() {
    return Arrays.stream(tasks).mapToInt(TaskData::size).sum();
  }

  public double getTotalWeight() {
    return DoubleVectors.sum(Arrays.stream(tasks).mapToDouble(TaskData::getTotalWeight).toArray());
  }

  /** Throws if the heap cannot hold the models and the working memory of the threads. */
  public void checkMemory(int threads) {
    long heads = 400L * tasks.length * likelihood.getScoreCount();
    long rows = Math.min(size(), config.getInt(MAX_HEAD_ROWS));
    long blocks = 8L * getWidth() * (250 + 2 * Math.min(rows, 200));
    long job = 5 * heads + blocks + 24L * size() + (1000 + 24L * likelihood.getScoreCount()) * rows;
    // Three Gaussian processes hold three copies each of up to 300 features and heads.
    long processes =
        21_600L
            * (Math.min(size(), config.getInt(GP_MAX_ROWS))
                + Math.min(tasks.length * (long) likelihood.getScoreCount(), 100_000) / 3);
    int jobs = Math.min(MAX_CONCURRENT_JOBS, Parallel.resolveThreadCount(threads));
    Limits.checkMemory(
        6 * heads + 3 * blocks + processes + jobs * job,
        String.format(
            Locale.ROOT,
            "Learning %,d tasks from %,d inputs on %d threads",
            tasks.length,
            getWidth(),
            jobs));
  }

  /** The task index of each row, in the order of {@link #getRowInputs}. */
  public int[] getRowTasks() {
    return IntStream.range(0, tasks.length)
        .flatMap(t -> IntStream.range(0, tasks[t].size()).map(i -> t))
        .toArray();
  }

  public float[][] getRowInputs() {
    return Arrays.stream(tasks)
        .flatMap(task -> Arrays.stream(task.inputs()))
        .toArray(float[][]::new);
  }

  /** All rows as one task. */
  public TaskData poolTasks() {
    return new TaskData(
        getRowInputs(),
        Arrays.stream(tasks).flatMapToDouble(task -> Arrays.stream(task.targets())).toArray(),
        Arrays.stream(tasks).flatMapToDouble(task -> Arrays.stream(task.weights())).toArray(),
        Arrays.stream(tasks).flatMapToInt(task -> Arrays.stream(task.folds())).toArray(),
        tasks[0].grouped(),
        scaler);
  }

  /**
   * Caps the tasks' sizes to a total of about {@code rows}; the primary's cap is at least rows / 8.
   */
  public TrainingSet subsample(int rows) {
    int[] sizes = Arrays.stream(tasks).mapToInt(TaskData::size).sorted().toArray();
    int remaining = rows;
    for (int t = 0; t < sizes.length; t++) {
      int quota = Math.max(1, remaining / (sizes.length - t));
      if (sizes[t] > quota) {
        int primary = Math.max(quota, rows / 8);
        return withTasks(
            IntStream.range(0, tasks.length)
                .mapToObj(k -> tasks[k].selectFirst(k == 0 ? primary : quota)));
      }
      remaining -= sizes[t];
    }
    return this;
  }

  public TrainingSet excludeFold(int fold) {
    return withTasks(Arrays.stream(tasks).map(task -> task.excludeFold(fold)));
  }

  public TrainingSet selectInputs(int[] inputIndices) {
    return new TrainingSet(
        config,
        likelihood,
        encoder.select(inputIndices),
        scaler,
        Arrays.stream(tasks).map(task -> task.selectInputs(inputIndices)).toArray(TaskData[]::new));
  }

  /** Returns a one-score problem with a binary task for each class of each task. */
  public TrainingSet toOneVersusRest() {
    if (likelihood.getScoreCount() == 1) {
      return this;
    }
    List<TaskData> split = new ArrayList<>();
    for (TaskData task : tasks) {
      for (int k = 0; k < likelihood.getScoreCount(); k++) {
        split.add(task.withTargets(likelihood.encodeTarget(task.targets(), k)));
      }
    }
    return new TrainingSet(
        config, new Likelihood(2), encoder, scaler, split.toArray(TaskData[]::new));
  }

  public TrainingSet withTasks(Stream<TaskData> newTasks) {
    return new TrainingSet(config, likelihood, encoder, scaler, newTasks.toArray(TaskData[]::new));
  }

  /** The subsample that fits heads, forests and ensemble weights. */
  public TrainingSet subsampleForHeads() {
    return subsample(config.getInt(MAX_HEAD_ROWS));
  }

  /** Whether there are so many inputs that members must screen or project them. */
  public boolean isWide() {
    return getWidth() > config.getInt(MAX_UNSCREENED_INPUTS);
  }

  /** Whether the primary has under a quarter of the rows, and so is left out of learned priors. */
  public boolean hasSmallPrimary() {
    return 4 * tasks[0].size() < size();
  }

  /** Splits arrays of values for the pooled rows into such arrays for each task. */
  public double[][][] splitByTask(double[][] columns) {
    double[][][] byTask = new double[tasks.length][columns.length][];
    for (int t = 0, start = 0; t < tasks.length; start += tasks[t++].size()) {
      for (int k = 0; k < columns.length; k++) {
        byTask[t][k] = Arrays.copyOfRange(columns[k], start, start + tasks[t].size());
      }
    }
    return byTask;
  }

  /** Appends inputs, each given as an array of values for the pooled rows. */
  public TrainingSet appendInputs(double[][] columns) {
    double[][][] byTask = splitByTask(columns);
    return withTasks(
        IntStream.range(0, tasks.length).mapToObj(t -> tasks[t].appendInputs(byTask[t])));
  }

  /** Whether there are enough rows to learn features; with fewer they are overconfident. */
  public boolean canCrossFit() {
    return size() >= config.getInt(MIN_CROSS_FITTED_ROWS);
  }
}
