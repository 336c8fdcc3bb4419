package weka.classifiers.functions.csmtl.perceptron;

import weka.classifiers.functions.csmtl.core.Parallel;

/**
 * Online backpropagation of the squared error with momentum (Rumelhart, Hinton and Williams, 1986):
 * Δw = rate · error · input + momentum · previous Δw. It updates the network in place.
 */
final class StochasticGradientDescent {
  private final SigmoidNetwork network;
  private final DenseLayer[] layers;
  private final DenseLayer[] velocities;
  private final double[][] values;
  private final double[][] errors;
  private final int last;
  private double lastMomentum = Double.NaN;
  private FirstLayerUpdates firstLayerUpdates;

  StochasticGradientDescent(SigmoidNetwork network) {
    this.network = network;
    layers = network.layers();
    velocities = SigmoidNetwork.createZero(network.getLayerSizes(), false).layers();
    values = network.allocateActivations();
    errors = network.allocateActivations();
    last = layers.length - 1;
  }

  /**
   * Trains on the rows in the given order, the same each time; returns their mean squared error.
   */
  double runEpoch(ScaledRows rows, int[] order, double rate, double momentum) {
    if (momentum != lastMomentum) {
      lastMomentum = momentum;
      firstLayerUpdates =
          FirstLayerUpdates.chooseFastest(layers[0], velocities[0], momentum, rows, order);
    }
    double error = 0;
    double weight = 0;
    double[] inputs = rows.getInputs(order[0]);
    layers[0].computeSums(inputs, values[0]);
    for (int i = 0; i < order.length; i++) {
      Parallel.stopIfInterrupted();
      int row = order[i];
      double[] outputs = network.forwardFromSums(values);
      error += rows.getWeight(row) * rows.computeErrors(row, outputs, errors[last]);
      weight += rows.getWeight(row);
      backpropagate(rate * rows.getWeight(row), momentum);
      double[] next = rows.getInputs(order[Math.min(i + 1, order.length - 1)]);
      if (firstLayerUpdates == null) {
        layers[0].stepAndSum(velocities[0], inputs, errors[0], momentum, next, values[0]);
      } else {
        firstLayerUpdates.stepAndSum(i, errors[0], values[0]);
      }
      inputs = next;
    }
    return error / weight;
  }

  /** The mean squared error of rows, without learning from them. */
  double computeError(ScaledRows rows) {
    double error = 0;
    double weight = 0;
    for (int row = 0; row < rows.size(); row++) {
      Parallel.stopIfInterrupted();
      double[] outputs = network.forward(rows.getInputs(row), values);
      error += rows.getWeight(row) * rows.computeErrors(row, outputs, errors[last]);
      weight += rows.getWeight(row);
    }
    return error / weight;
  }

  /** Passes the output errors back to the first layer, and steps every later layer. */
  private void backpropagate(double rate, double momentum) {
    double[] outputs = values[last];
    for (int unit = 0; unit < outputs.length; unit++) {
      errors[last][unit] *=
          network.linearOutput() ? rate : rate * outputs[unit] * (1 - outputs[unit]);
    }
    for (int i = last; i > 0; i--) {
      layers[i].backpropagateAndStep(
          velocities[i], values[i - 1], errors[i], momentum, errors[i - 1]);
    }
  }
}
