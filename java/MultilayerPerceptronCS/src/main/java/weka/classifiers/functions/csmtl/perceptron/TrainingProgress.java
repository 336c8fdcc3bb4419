package weka.classifiers.functions.csmtl.perceptron;

/**
 * How far training has come. Errors are mean squared errors of the network's outputs, and NaN where
 * there is nothing to measure.
 *
 * @param bestEpoch the epoch of the lowest validation error, or 0 if there is none
 */
public record TrainingProgress(
    int epoch,
    double trainingError,
    double validationError,
    int bestEpoch,
    double lowestValidationError) {

  static final TrainingProgress START =
      new TrainingProgress(0, Double.NaN, Double.NaN, 0, Double.NaN);

  TrainingProgress addEpoch(double training, double validation) {
    boolean lowest =
        bestEpoch == 0 ? Double.isFinite(validation) : validation < lowestValidationError;
    return lowest
        ? new TrainingProgress(epoch + 1, training, validation, epoch + 1, validation)
        : new TrainingProgress(epoch + 1, training, validation, bestEpoch, lowestValidationError);
  }

  public boolean shouldStopEarly(int earlyStoppingEpochs) {
    return bestEpoch > 0 && epoch - bestEpoch >= earlyStoppingEpochs;
  }

  public boolean hasDiverged() {
    return epoch > 0 && !Double.isFinite(trainingError);
  }
}
