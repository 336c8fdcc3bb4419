package weka.classifiers.functions.csmtl.ui.training;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.perceptron.HiddenLayers;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.perceptron.PerceptronConfig;
import weka.classifiers.functions.csmtl.perceptron.TrainingProgress;

/**
 * Trains on the classifier's thread, executing the window's commands. The two threads share only
 * the command queue and immutable view states.
 */
final class TrainingSession {
  private static final long REFRESH_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** The diagram is expensive to paint, so it is refreshed less often than the chart. */
  private static final int REFRESHES_PER_SNAPSHOT = 4;

  /** What the window shows, with errors in the units of its {@link ErrorMetric}. */
  record ViewState(
      TrainingState state,
      TrainingProgress progress,
      List<TrainingProgress> history,
      NetworkSnapshot snapshot) {
    boolean canAccept() {
      return progress.epoch() > 0 && (!progress.hasDiverged() || progress.bestEpoch() > 0);
    }
  }

  /** The accepted network, and its schedule if other folds should replay it. */
  record AcceptedResult(Perceptron network, Optional<SegmentedTrainer.TrainingSchedule> schedule) {}

  private final Dataset dataset;
  private final PerceptronConfig settings;
  private final BlockingQueue<Runnable> commands = new LinkedBlockingQueue<>();
  private final ErrorMetric errorMetric;
  private Consumer<ViewState> viewListener;
  private SegmentedTrainer trainer;
  private ProgressHistory history;
  private NetworkSnapshot snapshot;
  private TrainingState state;
  private long lastRefreshNanos;
  private int refreshCount;
  private AcceptedResult acceptedResult;

  TrainingSession(Dataset dataset, PerceptronConfig settings) {
    this.dataset = dataset;
    this.settings = settings;
    resetTrainer(settings.hidden());
    errorMetric = ErrorMetric.of(trainer.getNetwork());
  }

  ErrorMetric getErrorMetric() {
    return errorMetric;
  }

  /** Executes commands until one accepts the network. */
  AcceptedResult processCommands(Consumer<ViewState> listener) throws InterruptedException {
    viewListener = listener;
    while (acceptedResult == null) {
      publishViewState();
      commands.take().run();
    }
    return acceptedResult;
  }

  /** Replaces the network with an untrained one. */
  void resetNetwork(HiddenLayers hidden, Consumer<InputException> errorHandler) {
    commands.add(() -> tryResetTrainer(hidden, errorHandler));
  }

  void startTraining(
      HiddenLayers hidden,
      double rate,
      double momentum,
      int lastEpoch,
      Consumer<InputException> errorHandler) {
    commands.add(
        () -> {
          if (state != TrainingState.READY
              || hidden.equals(trainer.getHiddenLayers())
              || tryResetTrainer(hidden, errorHandler)) {
            runSegment(
                new TrainingSegment(
                    rate, momentum, lastEpoch, state == TrainingState.STOPPED_EARLY));
          }
        });
  }

  /** Any queued command stops the training after the current epoch, so this one is empty. */
  void pauseTraining() {
    commands.add(() -> {});
  }

  /** Ends the session with the current network, or with an error if it is untrained or diverged. */
  void acceptNetwork(boolean replayOnFolds) {
    commands.add(
        () -> {
          if (state == TrainingState.READY) {
            throw new InputException("The training window was closed before any training.");
          }
          acceptedResult =
              new AcceptedResult(
                  trainer.getNetwork(),
                  replayOnFolds ? Optional.of(trainer.getSchedule()) : Optional.empty());
        });
  }

  private boolean tryResetTrainer(HiddenLayers hidden, Consumer<InputException> errorHandler) {
    try {
      resetTrainer(hidden);
      return true;
    } catch (InputException e) {
      errorHandler.accept(e);
      return false;
    }
  }

  private void resetTrainer(HiddenLayers hidden) {
    trainer = new SegmentedTrainer(dataset, settings, hidden);
    history = new ProgressHistory();
    snapshot = NetworkSnapshot.of(dataset.schema(), trainer.getNetwork());
    state = TrainingState.READY;
  }

  private void runSegment(TrainingSegment segment) {
    state = TrainingState.RUNNING;
    publishViewState();
    state =
        trainer.trainSegment(
            segment,
            progress -> {
              history.add(errorMetric.convertErrors(progress));
              if (System.nanoTime() - lastRefreshNanos > REFRESH_INTERVAL_NANOS) {
                publishViewState();
              }
              return commands.isEmpty();
            });
  }

  private void publishViewState() {
    TrainingProgress progress = errorMetric.convertErrors(trainer.getProgress());
    refreshCount++;
    if (!progress.hasDiverged()
        && (state != TrainingState.RUNNING || refreshCount % REFRESHES_PER_SNAPSHOT == 0)) {
      snapshot = snapshot.withWeights(trainer.getNetwork());
    }
    viewListener.accept(new ViewState(state, progress, history.getPoints(progress), snapshot));
    lastRefreshNanos = System.nanoTime();
  }
}
