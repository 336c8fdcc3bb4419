package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.evaluation.CrossValidationConfig.Feature;
import weka.classifiers.functions.csmtl.evaluation.result.Comparison;
import weka.classifiers.functions.csmtl.evaluation.result.ExperimentResult;

/**
 * Tests whether transfer helps, by evaluating each arm on the same test rows. Its jobs are
 * independent, so they may run in any order and on any machine.
 */
public final class Experiment {
  private final List<TaskExperiment> taskExperiments = new ArrayList<>();
  private final List<TaskExperiment.Job> jobs = new ArrayList<>();
  private final List<String> skippedTasks = new ArrayList<>();
  private final boolean hasAllTasks;

  public Experiment(CsMtlClassifier learner, Sources sources, CrossValidationConfig config) {
    hasAllTasks = config.hasFeature(Feature.ALL_TASKS);
    if (hasAllTasks && !sources.validation().isEmpty()) {
      throw new InputException(
          "Validation data is of one task, so it cannot be used when all tasks are tested.");
    }
    Sources inputs =
        TableViews.ignoreColumns(
            hasAllTasks ? TableViews.withAnyPrimary(sources) : sources,
            config.split().ignoredColumns());
    EvaluationData data = EvaluationData.fromSources(learner, inputs, config.split());
    for (int task = 0; task < (hasAllTasks ? data.taskNames().size() : 1); task++) {
      try {
        taskExperiments.add(new TaskExperiment(learner, data.withPrimary(task), config));
      } catch (InputException e) {
        skippedTasks.add(e.getMessage());
      }
    }
    if (taskExperiments.isEmpty()) {
      throw new InputException("%s", skippedTasks.get(0));
    }
    taskExperiments.forEach(experiment -> jobs.addAll(experiment.getJobs()));
  }

  public int getJobCount() {
    return jobs.size();
  }

  /** Runs one job on the calling thread. */
  public List<double[]> runJob(int index) {
    return jobs.get(index).action().apply(1);
  }

  /**
   * Runs every job: first each large one on all threads, then the others side by side. An interrupt
   * stops them all.
   *
   * @param threads the maximum number of threads, or 0 for one per core
   * @param onProgress takes the finished share of the work after each job, on the job's thread
   */
  public ExperimentResult runJobs(int threads, DoubleConsumer onProgress) {
    double totalRowCount = jobs.stream().mapToDouble(TaskExperiment.Job::rowCount).sum();
    AtomicLong finishedRowCount = new AtomicLong();
    BiFunction<TaskExperiment.Job, Integer, List<double[]>> runAndReport =
        (job, threadCount) -> {
          List<double[]> result = job.action().apply(threadCount);
          onProgress.accept(finishedRowCount.addAndGet(job.rowCount()) / totalRowCount);
          return result;
        };
    List<List<double[]>> largeResults =
        Parallel.map(
            jobs.size(),
            1,
            index ->
                jobs.get(index).isLarge() ? runAndReport.apply(jobs.get(index), threads) : null);
    return assembleResults(
        Parallel.map(
            jobs.size(),
            threads,
            index ->
                jobs.get(index).isLarge()
                    ? largeResults.get(index)
                    : runAndReport.apply(jobs.get(index), 1)));
  }

  /** Builds the result from those of the jobs, in their order. */
  public ExperimentResult assembleResults(List<List<double[]>> results) {
    List<Comparison> comparisons = new ArrayList<>();
    int offset = 0;
    for (TaskExperiment experiment : taskExperiments) {
      int end = offset + experiment.getJobs().size();
      comparisons.add(experiment.assembleResults(results.subList(offset, end)));
      offset = end;
    }
    return new ExperimentResult(comparisons, hasAllTasks, skippedTasks);
  }
}
