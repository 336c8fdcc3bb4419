package weka.classifiers.functions.csmtl.perceptron;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * Online updates of a wide first layer at a high momentum m, as two matrix products for each block
 * of examples.
 *
 * <p>With weights W, velocity V and κ = m / (1 - m), the limit weights U = W + κV grow by xeᵀ/(1-m)
 * in a step with inputs x and errors e. Example t of a block has the sums
 *
 * <pre>xₜU - κ mᵗ xₜV + Σ (1 - m^(t-s)) / (1 - m) · (xₛ·xₜ) eₛ</pre>
 *
 * over s &lt; t, where U and V are those at the block's start. The inner products are the same in
 * every epoch.
 */
final class BlockedMomentumUpdates implements FirstLayerUpdates {
  private static final int BLOCK_SIZE = 12;
  private static final int MIN_UNITS = 32;
  private static final int MIN_INPUTS = 32;
  private static final int MIN_STEPS = 8 * BLOCK_SIZE;

  /** W = U - κV loses about log10(κ) digits. */
  private static final double MAX_MOMENTUM = 0.99;

  private static final double MIN_VELOCITY_SCALE = 1e-100;

  private final DenseLayer layer;
  private final DenseLayer velocity;
  private final double momentum;
  private final double kappa;
  private final double[][] inputs;
  private final int unitCount;
  private final double[] momentumPowers = new double[BLOCK_SIZE + 1];

  /** For each step, the coefficients of the block's earlier errors in its sums. */
  private final double[][] factors;

  /** For each input and the bias, U and then V / velocityScale. Longer rows vectorize better. */
  private final double[][] state;

  private final double[][] blockInputs;
  private final double[][] transposedInputs;
  private final double[][] blockSums;
  private final double[][] blockErrors;
  private double velocityScale;

  private BlockedMomentumUpdates(
      DenseLayer layer, DenseLayer velocity, double momentum, double[][] inputs) {
    this.layer = layer;
    this.velocity = velocity;
    this.momentum = momentum;
    this.inputs = inputs;
    kappa = momentum / (1 - momentum);
    unitCount = layer.getUnitCount();
    Arrays.setAll(momentumPowers, exponent -> StrictMath.pow(momentum, exponent));
    // Rows of zeros complete the last tile.
    int rowCount =
        (layer.getInputCount() / FusedMatrixProduct.TILE_SIZE + 1) * FusedMatrixProduct.TILE_SIZE;
    state = new double[rowCount][2 * unitCount];
    blockInputs = new double[BLOCK_SIZE][rowCount];
    transposedInputs = new double[rowCount][BLOCK_SIZE];
    blockSums = new double[BLOCK_SIZE][2 * unitCount];
    blockErrors = new double[BLOCK_SIZE][2 * unitCount];
    for (double[] row : blockInputs) {
      row[layer.getInputCount()] = 1;
    }
    factors = new double[inputs.length][];
    Arrays.setAll(factors, this::computeFactors);
  }

  /** Returns null if ordinary updates are as fast, or if the inputs need too much memory. */
  static BlockedMomentumUpdates createIfFaster(
      DenseLayer layer, DenseLayer velocity, double momentum, ScaledRows rows, int[] order) {
    if (layer.getUnitCount() < MIN_UNITS
        || layer.getInputCount() < MIN_INPUTS
        || order.length < MIN_STEPS
        || momentum > MAX_MOMENTUM
        || !rows.isAlwaysCached(order.length)
        || !FusedMatrixProduct.isSupported()) {
      return null;
    }
    return new BlockedMomentumUpdates(layer, velocity, momentum, rows.getCachedInputs(order));
  }

  private double[] computeFactors(int step) {
    Parallel.stopIfInterrupted();
    int count = step % BLOCK_SIZE;
    double[] stepFactors = new double[count];
    for (int past = 0; past < count; past++) {
      stepFactors[past] =
          (1 - momentumPowers[count - past])
              / (1 - momentum)
              * (1 + DoubleVectors.dotUnrolled(inputs[step - count + past], inputs[step]));
    }
    return stepFactors;
  }

  @Override
  public void stepAndSum(int step, double[] errors, double[] sums) {
    if (step == 0) {
      loadState();
      startBlock(0);
    }
    System.arraycopy(errors, 0, blockErrors[step % BLOCK_SIZE], 0, unitCount);
    int next = step + 1;
    if (next == inputs.length) {
      finishBlock(step % BLOCK_SIZE + 1);
      storeState();
      return;
    }
    int index = next % BLOCK_SIZE;
    if (index == 0) {
      finishBlock(BLOCK_SIZE);
      startBlock(next);
    }
    System.arraycopy(blockSums[index], unitCount, sums, 0, unitCount);
    DoubleVectors.scaleRange(sums, -kappa * momentumPowers[index] * velocityScale, 0, unitCount);
    DoubleVectors.addScaled(blockSums[index], 1, sums);
    DoubleVectors.addCombination(blockErrors, factors[next], index, sums);
  }

  /** Sets blockSums to blockInputs times state. */
  private void startBlock(int firstStep) {
    for (int t = 0; t < BLOCK_SIZE; t++) {
      double[] row = inputs[Math.min(firstStep + t, inputs.length - 1)];
      System.arraycopy(row, 0, blockInputs[t], 0, row.length);
      for (int i = 0; i <= row.length; i++) {
        transposedInputs[i][t] = blockInputs[t][i];
      }
      Arrays.fill(blockSums[t], 0);
    }
    for (int i = 0; i < state.length; i += FusedMatrixProduct.TILE_SIZE) {
      for (int t = 0; t < BLOCK_SIZE; t += FusedMatrixProduct.TILE_SIZE) {
        FusedMatrixProduct.addTile(blockInputs, state, blockSums, t, i);
      }
    }
  }

  /** Adds the gradients of the block's first {@code count} steps to state. */
  private void finishBlock(int count) {
    velocityScale *= momentumPowers[count];
    if (velocityScale < MIN_VELOCITY_SCALE) {
      for (double[] row : state) {
        DoubleVectors.scaleRange(row, velocityScale, unitCount, row.length);
      }
      velocityScale = 1;
    }
    for (int t = 0; t < BLOCK_SIZE; t++) {
      double[] row = blockErrors[t];
      if (t < count) {
        System.arraycopy(row, 0, row, unitCount, unitCount);
        DoubleVectors.scaleRange(row, 1 / (1 - momentum), 0, unitCount);
        DoubleVectors.scaleRange(
            row, momentumPowers[count - 1 - t] / velocityScale, unitCount, row.length);
      } else {
        Arrays.fill(row, 0);
      }
    }
    for (int i = 0; i < state.length; i += FusedMatrixProduct.TILE_SIZE) {
      for (int t = 0; t < BLOCK_SIZE; t += FusedMatrixProduct.TILE_SIZE) {
        FusedMatrixProduct.addTile(transposedInputs, blockErrors, state, i, t);
      }
    }
  }

  private void loadState() {
    velocityScale = 1;
    for (int i = 0; i <= layer.getInputCount(); i++) {
      System.arraycopy(layer.getRowOrBias(i), 0, state[i], 0, unitCount);
      DoubleVectors.addScaled(velocity.getRowOrBias(i), kappa, state[i], 0, unitCount);
      System.arraycopy(velocity.getRowOrBias(i), 0, state[i], unitCount, unitCount);
    }
  }

  private void storeState() {
    for (int i = 0; i <= layer.getInputCount(); i++) {
      double[] velocities = velocity.getRowOrBias(i);
      System.arraycopy(state[i], unitCount, velocities, 0, unitCount);
      DoubleVectors.scaleRange(velocities, velocityScale, 0, unitCount);
      System.arraycopy(state[i], 0, layer.getRowOrBias(i), 0, unitCount);
      DoubleVectors.addScaled(velocities, -kappa, layer.getRowOrBias(i));
    }
  }
}
