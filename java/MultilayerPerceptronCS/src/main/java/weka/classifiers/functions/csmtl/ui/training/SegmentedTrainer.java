package weka.classifiers.functions.csmtl.ui.training;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.perceptron.HiddenLayers;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.perceptron.PerceptronConfig;
import weka.classifiers.functions.csmtl.perceptron.PerceptronTrainer;
import weka.classifiers.functions.csmtl.perceptron.TrainingProgress;

/** Trains a network in segments, and records them so that other folds can replay them. */
final class SegmentedTrainer {
  private final PerceptronConfig settings;
  private final PerceptronTrainer training;
  private final List<TrainingSegment> segments = new ArrayList<>();
  private TrainingProgress progress =
      new TrainingProgress(0, Double.NaN, Double.NaN, 0, Double.NaN);
  private int earlyStoppingResetEpoch;

  /** The hidden layers and the segments that the user chose. */
  record TrainingSchedule(HiddenLayers hidden, List<TrainingSegment> segments) {
    Perceptron replaySchedule(Dataset dataset, PerceptronConfig settings) {
      SegmentedTrainer trainer = new SegmentedTrainer(dataset, settings, hidden);
      segments.forEach(segment -> trainer.trainSegment(segment, progress -> true));
      return trainer.getNetwork();
    }
  }

  SegmentedTrainer(Dataset dataset, PerceptronConfig initialSettings, HiddenLayers hidden) {
    settings = initialSettings.withLayersAndSeed(hidden, initialSettings.seed());
    training =
        new PerceptronTrainer(
            dataset.examples(), dataset.validation(), dataset.needsIndicators(), settings);
  }

  /**
   * Trains until the segment ends, and returns the resulting state.
   *
   * @param shouldContinue is called after each epoch; false pauses the training
   */
  TrainingState trainSegment(TrainingSegment segment, Predicate<TrainingProgress> shouldContinue) {
    if (segment.resetsEarlyStopping()) {
      earlyStoppingResetEpoch = progress.epoch();
    }
    boolean continues = true;
    while (continues && getState(segment) == TrainingState.PAUSED) {
      progress = training.runEpoch(segment.rate(), segment.momentum());
      continues = shouldContinue.test(progress);
    }
    segments.add(
        getState(segment) == TrainingState.PAUSED
            ? segment.withLastEpoch(progress.epoch())
            : segment);
    return getState(segment);
  }

  private TrainingState getState(TrainingSegment segment) {
    if (progress.hasDiverged()) {
      return TrainingState.DIVERGED;
    }
    if (progress.shouldStopEarly(settings.earlyStoppingEpochs())
        && progress.epoch() - earlyStoppingResetEpoch >= settings.earlyStoppingEpochs()) {
      return TrainingState.STOPPED_EARLY;
    }
    return progress.epoch() >= segment.lastEpoch()
        ? TrainingState.EPOCH_LIMIT_REACHED
        : TrainingState.PAUSED;
  }

  HiddenLayers getHiddenLayers() {
    return settings.hidden();
  }

  TrainingProgress getProgress() {
    return progress;
  }

  Perceptron getNetwork() {
    return training.getResult();
  }

  TrainingSchedule getSchedule() {
    return new TrainingSchedule(getHiddenLayers(), List.copyOf(segments));
  }
}
