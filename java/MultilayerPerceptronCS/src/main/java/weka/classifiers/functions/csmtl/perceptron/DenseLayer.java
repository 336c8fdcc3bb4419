package weka.classifiers.functions.csmtl.perceptron;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * The weights into one layer of units.
 *
 * @param byInput whether {@code rows} has a row for each input or for each unit; inner loops run
 *     along a row, and are fast only if it is long
 */
record DenseLayer(double[][] rows, double[] bias, boolean byInput) {
  private static final int MIN_VECTORIZED_LENGTH = 8;

  static DenseLayer createZero(int inputs, int units) {
    boolean byInput = units >= MIN_VECTORIZED_LENGTH;
    double[][] rows = byInput ? new double[inputs][units] : new double[units][inputs];
    return new DenseLayer(rows, new double[units], byInput);
  }

  int getInputCount() {
    return byInput ? rows.length : rows[0].length;
  }

  int getUnitCount() {
    return bias.length;
  }

  /** For a layer stored by input, the weights of an input, or the bias at the next index. */
  double[] getRowOrBias(int input) {
    return input < rows.length ? rows[input] : bias;
  }

  double getWeight(int input, int unit) {
    return byInput ? rows[input][unit] : rows[unit][input];
  }

  void setWeight(int input, int unit, double weight) {
    rows[byInput ? input : unit][byInput ? unit : input] = weight;
  }

  void copyTo(DenseLayer other) {
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(rows[i], 0, other.rows[i], 0, rows[i].length);
    }
    System.arraycopy(bias, 0, other.bias, 0, bias.length);
  }

  /** Each unit's weighted sum of the inputs. */
  void computeSums(double[] inputs, double[] sums) {
    if (byInput) {
      System.arraycopy(bias, 0, sums, 0, sums.length);
      DoubleVectors.addRows(sums, rows, inputs);
    } else {
      for (int unit = 0; unit < sums.length; unit++) {
        sums[unit] = bias[unit] + DoubleVectors.dotUnrolled(rows[unit], inputs);
      }
    }
  }

  /**
   * As {@link #computeSums}, but adding in the order of {@link #sumBlock}, so that the two agree.
   */
  void sumAsInBlock(double[] inputs, double[] sums) {
    if (byInput) {
      computeSums(inputs, sums);
      return;
    }
    for (int unit = 0; unit < sums.length; unit++) {
      double[] w = rows[unit];
      double sum = bias[unit];
      int i = 0;
      for (; i + 3 < w.length; i += 4) {
        sum +=
            w[i] * inputs[i]
                + w[i + 1] * inputs[i + 1]
                + w[i + 2] * inputs[i + 2]
                + w[i + 3] * inputs[i + 3];
      }
      for (; i < w.length; i++) {
        sum += w[i] * inputs[i];
      }
      sums[unit] = sum;
    }
  }

  /** As {@link #computeSums} for many examples. Each array holds one input or unit of them all. */
  void sumBlock(double[][] inputs, double[][] sums) {
    for (int unit = 0; unit < sums.length; unit++) {
      Arrays.fill(sums[unit], bias[unit]);
    }
    int i = 0;
    for (; i + 3 < inputs.length; i += 4) {
      for (int unit = 0; unit < sums.length; unit++) {
        DoubleVectors.addFourRows(
            sums[unit],
            inputs,
            i,
            getWeight(i, unit),
            getWeight(i + 1, unit),
            getWeight(i + 2, unit),
            getWeight(i + 3, unit));
      }
    }
    for (; i < inputs.length; i++) {
      for (int unit = 0; unit < sums.length; unit++) {
        DoubleVectors.addScaled(inputs[i], getWeight(i, unit), sums[unit]);
      }
    }
  }

  /**
   * Moves every weight by its input times its unit's error, plus momentum.
   *
   * @param inputErrors receives each input's error, by the weights before the step
   */
  void backpropagateAndStep(
      DenseLayer velocity,
      double[] inputs,
      double[] errors,
      double momentum,
      double[] inputErrors) {
    if (byInput) {
      MomentumUpdates.applyStep(bias, velocity.bias, errors, 1, momentum);
      for (int i = 0; i < rows.length; i++) {
        inputErrors[i] = DoubleVectors.dotUnrolled(rows[i], errors) * inputs[i] * (1 - inputs[i]);
        MomentumUpdates.applyStep(rows[i], velocity.rows[i], errors, inputs[i], momentum);
      }
      return;
    }
    // With few units the loop overhead dominates, so the loops are fused.
    for (int unit = 0; unit < rows.length; unit++) {
      double error = errors[unit];
      double[] weights = rows[unit];
      double[] velocities = velocity.rows[unit];
      stepBias(velocity, unit, error, momentum);
      for (int i = 0; i < weights.length; i++) {
        double gradient = error * inputs[i];
        inputErrors[i] = (unit == 0 ? 0 : inputErrors[i]) + weights[i] * gradient * (1 - inputs[i]);
        velocities[i] = gradient + momentum * velocities[i];
        weights[i] += velocities[i];
      }
    }
  }

  /**
   * The same step for the first layer, which is the largest and so is read only once an example.
   *
   * @param sums receives each unit's sum of the {@code next} inputs, by the weights after the step
   */
  void stepAndSum(
      DenseLayer velocity,
      double[] inputs,
      double[] errors,
      double momentum,
      double[] next,
      double[] sums) {
    if (byInput) {
      MomentumUpdates.applyStep(bias, velocity.bias, errors, 1, momentum);
      System.arraycopy(bias, 0, sums, 0, sums.length);
      for (int i = 0; i < rows.length; i++) {
        MomentumUpdates.stepAndAdd(
            rows[i], velocity.rows[i], errors, inputs[i], momentum, sums, next[i]);
      }
      return;
    }
    for (int unit = 0; unit < rows.length; unit++) {
      stepBias(velocity, unit, errors[unit], momentum);
      sums[unit] =
          bias[unit]
              + MomentumUpdates.stepAndDot(
                  rows[unit], velocity.rows[unit], inputs, errors[unit], momentum, next);
    }
  }

  private void stepBias(DenseLayer velocity, int unit, double error, double momentum) {
    velocity.bias[unit] = error + momentum * velocity.bias[unit];
    bias[unit] += velocity.bias[unit];
  }

  ModelNode toModelNode() {
    return new ModelNode("dense_layer", 1)
        .put("weights", rows)
        .put("bias", bias)
        .put("by_input", byInput);
  }

  static DenseLayer read(ModelNode node, int inputCount) {
    node.requireType("dense_layer", 1);
    double[] bias = node.get("bias", double[].class);
    boolean byInput = node.getBoolean("by_input");
    node.require(bias.length > 0, "bias");
    return new DenseLayer(
        byInput
            ? node.getMatrix("weights", inputCount, bias.length)
            : node.getMatrix("weights", bias.length, inputCount),
        bias,
        byInput);
  }
}
