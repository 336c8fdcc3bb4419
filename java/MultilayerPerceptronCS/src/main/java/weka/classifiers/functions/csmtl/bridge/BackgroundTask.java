package weka.classifiers.functions.csmtl.bridge;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.Function;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.functions.csmtl.core.Progress;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.evaluation.CrossValidationConfig;
import weka.classifiers.functions.csmtl.evaluation.Experiment;
import weka.classifiers.functions.csmtl.model.FittedModel;
import weka.classifiers.functions.csmtl.model.PredictionOptions;
import weka.classifiers.functions.csmtl.persistence.ModelFile;

/** Runs a long operation on a daemon thread, so that Python can poll it and handle Ctrl-C. */
public final class BackgroundTask {
  private final DoubleAccumulator finishedShare = new DoubleAccumulator(Math::max, 0);
  private final Progress progress = new Progress();
  private FutureTask<Object> future;

  private BackgroundTask() {}

  private static BackgroundTask start(Function<BackgroundTask, Object> action) {
    BackgroundTask task = new BackgroundTask();
    task.future =
        new FutureTask<>(
            () -> {
              task.progress.observeCurrentThread();
              return action.apply(task);
            });
    Thread thread = new Thread(task.future, "csmtl-background-task");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  /** Decodes the content of a model file. Errors name {@code path}. */
  public static BackgroundTask load(byte[] content, String path) {
    return start(task -> ModelFile.fromBytes(content, path));
  }

  public static BackgroundTask fit(CsMtlClassifier classifier, Sources sources) {
    return start(
        task -> {
          classifier.fit(sources);
          return classifier;
        });
  }

  public static BackgroundTask addTask(
      MultilayerPerceptronCSAuto classifier,
      FittedModel baseModel,
      Sources sources,
      boolean replaceTask) {
    return start(
        task -> {
          classifier.addTask(baseModel, sources, replaceTask);
          return classifier;
        });
  }

  public static BackgroundTask predict(FittedModel model, Table table, PredictionOptions options) {
    return start(task -> model.predict(table, options));
  }

  public static BackgroundTask experiment(
      CsMtlClassifier classifier, Sources sources, CrossValidationConfig config) {
    return start(task -> new Experiment(classifier, sources, config));
  }

  public static BackgroundTask compare(Experiment experiment, int threads) {
    return start(task -> experiment.runJobs(threads, task.finishedShare::accumulate));
  }

  /** Returns the finished share of an experiment's work. */
  public double getFinishedShare() {
    return finishedShare.get();
  }

  /** Returns the operation's current stage, or null before its first. */
  public Progress.Stage getStage() {
    return progress.getStage();
  }

  /** Returns the result, or null on timeout. Rethrows the operation's own exception. */
  public Object poll(long timeoutMillis) throws Throwable {
    try {
      return future.get(timeoutMillis, TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      return null;
    } catch (ExecutionException e) {
      throw e.getCause();
    }
  }

  public void cancel() {
    future.cancel(true);
  }
}
