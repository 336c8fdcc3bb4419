package weka.classifiers.functions.csmtl.ui.training;

import java.util.function.DoubleUnaryOperator;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.perceptron.TrainingProgress;

/**
 * The error that the window displays: the mean squared error of the outputs for classes, and the
 * RMSE in the target's own units for a numeric target.
 *
 * @param conversion maps the mean squared error of the network's outputs to this metric
 */
record ErrorMetric(String shortName, String axisTitle, DoubleUnaryOperator conversion) {
  static ErrorMetric of(Perceptron network) {
    if (!network.shape().isNumeric()) {
      return new ErrorMetric("error", "Mean squared error", DoubleUnaryOperator.identity());
    }
    double targetScale = network.getTargetScale();
    return new ErrorMetric(
        "RMSE", "RMSE, in the target's units", error -> Math.sqrt(error) * targetScale);
  }

  TrainingProgress convertErrors(TrainingProgress progress) {
    return new TrainingProgress(
        progress.epoch(),
        conversion.applyAsDouble(progress.trainingError()),
        conversion.applyAsDouble(progress.validationError()),
        progress.bestEpoch(),
        conversion.applyAsDouble(progress.lowestValidationError()));
  }
}
