package weka.classifiers.functions.csmtl.perceptron;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * Lazy momentum updates for the first layer, which halve its memory traffic when the momentum
 * decays quickly.
 *
 * <p>The total effect of one gradient is 1 / (1 - momentum) times its first step. The layer
 * therefore stores the limit weights, adds four gradients in one pass, and keeps no velocity. The
 * part of the recent gradients that is not yet due is subtracted from each example's sums, which
 * needs only the inner products of the examples' inputs; those are the same in every epoch. The
 * first and last examples of an epoch use ordinary updates.
 */
final class DeferredMomentumUpdates implements FirstLayerUpdates {
  private static final int GROUP_SIZE = 4;

  /** A gradient's remaining effect is dropped below this fraction. */
  private static final double NEGLIGIBLE = 1e-14;

  private final DenseLayer layer;
  private final DenseLayer velocity;
  private final double momentum;
  private final double[][] inputs;

  /** A ring buffer of the errors of the last steps. */
  private final double[][] recentErrors;

  /** For each step, the coefficient of each of {@link #recentErrors} in the next example's sums. */
  private final double[][] factors;

  private final int end;

  private DeferredMomentumUpdates(
      DenseLayer layer,
      DenseLayer velocity,
      double momentum,
      double[][] inputs,
      int historyLength) {
    this.layer = layer;
    this.velocity = velocity;
    this.momentum = momentum;
    this.inputs = inputs;
    recentErrors = new double[historyLength][layer.getUnitCount()];
    end = (inputs.length - 1) / GROUP_SIZE * GROUP_SIZE;
    factors = new double[end][historyLength];
    for (int step = historyLength; step < end; step++) {
      Parallel.stopIfInterrupted();
      double pendingFactor = momentum;
      for (int past = step; past > step - historyLength; past--, pendingFactor *= momentum) {
        double unapplied = past >= (step + 1) / GROUP_SIZE * GROUP_SIZE ? 1 : 0;
        factors[step][past % historyLength] =
            (unapplied - pendingFactor)
                / (1 - momentum)
                * (1 + DoubleVectors.dotUnrolled(inputs[past], inputs[step + 1]));
      }
    }
  }

  /** Returns null if ordinary updates are as fast, or if the coefficients need too much memory. */
  static DeferredMomentumUpdates createIfFaster(
      DenseLayer layer, DenseLayer velocity, double momentum, ScaledRows rows, int[] order) {
    double stepCount = countEffectiveSteps(momentum);
    if (!layer.byInput()
        || !rows.isAlwaysCached(order.length)
        || stepCount > 1.5 * layer.getInputCount()
        || stepCount > order.length / 8.0) {
      return null;
    }
    int historyLength = Math.max(1, (int) Math.round(stepCount / GROUP_SIZE)) * GROUP_SIZE;
    if (order.length <= 2 * historyLength) {
      return null;
    }
    double[][] inputs = rows.getCachedInputs(order);
    return new DeferredMomentumUpdates(layer, velocity, momentum, inputs, historyLength);
  }

  /** Returns the number of steps after which a gradient's remaining effect is negligible. */
  static double countEffectiveSteps(double momentum) {
    return momentum < 1 ? Math.log(NEGLIGIBLE) / Math.log(momentum) : Double.MAX_VALUE;
  }

  @Override
  public void stepAndSum(int step, double[] errors, double[] sums) {
    double[] next = inputs[Math.min(step + 1, inputs.length - 1)];
    System.arraycopy(errors, 0, recentErrors[step % recentErrors.length], 0, errors.length);
    if (step < recentErrors.length || step >= end) {
      if (step == end) {
        restoreVelocity();
        shiftWeights(-momentum / (1 - momentum));
      }
      layer.stepAndSum(velocity, inputs[step], errors, momentum, next, sums);
      return;
    }
    if (step == recentErrors.length) {
      shiftWeights(momentum / (1 - momentum));
    }
    if ((step + 1) % GROUP_SIZE == 0) {
      addGroup(step + 1 - GROUP_SIZE);
    }
    layer.computeSums(next, sums);
    DoubleVectors.addRows(sums, recentErrors, factors[step]);
  }

  private void addGroup(int first) {
    double totalFactor = 1 / (1 - momentum);
    double[] x0 = inputs[first];
    double[] x1 = inputs[first + 1];
    double[] x2 = inputs[first + 2];
    double[] x3 = inputs[first + 3];
    int slot = first % recentErrors.length;
    DoubleVectors.addFourRows(
        layer.bias(), recentErrors, slot, totalFactor, totalFactor, totalFactor, totalFactor);
    double[][] rows = layer.rows();
    for (int i = 0; i < rows.length; i++) {
      DoubleVectors.addFourRows(
          rows[i],
          recentErrors,
          slot,
          totalFactor * x0[i],
          totalFactor * x1[i],
          totalFactor * x2[i],
          totalFactor * x3[i]);
    }
  }

  /** Reconstructs the velocity before step {@code end}. */
  private void restoreVelocity() {
    int count = layer.getInputCount();
    for (int i = 0; i <= count; i++) {
      double[] row = velocity.getRowOrBias(i);
      Arrays.fill(row, 0);
      double decayFactor = 1;
      for (int past = end - 1; past > end - recentErrors.length; past--, decayFactor *= momentum) {
        DoubleVectors.addScaled(
            recentErrors[past % recentErrors.length],
            i < count ? decayFactor * inputs[past][i] : decayFactor,
            row);
      }
    }
  }

  private void shiftWeights(double velocities) {
    DoubleVectors.addScaled(velocity.bias(), velocities, layer.bias());
    for (int i = 0; i < layer.rows().length; i++) {
      DoubleVectors.addScaled(velocity.rows()[i], velocities, layer.rows()[i]);
    }
  }
}
