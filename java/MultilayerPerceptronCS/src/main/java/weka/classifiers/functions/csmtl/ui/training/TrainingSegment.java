package weka.classifiers.functions.csmtl.ui.training;

/**
 * The hyperparameters of the epochs between one press of Start and the next stop.
 *
 * @param resetsEarlyStopping whether it resumes after an early stop, which resets that counter
 */
record TrainingSegment(double rate, double momentum, int lastEpoch, boolean resetsEarlyStopping) {
  TrainingSegment withLastEpoch(int epoch) {
    return new TrainingSegment(rate, momentum, epoch, resetsEarlyStopping);
  }
}
