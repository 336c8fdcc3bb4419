package weka.classifiers.functions.csmtl.ensemble.member.mlp;

/** Activation functions. They use square roots, which the JIT vectorizes, and no exponentials. */
public enum Activation {
  LINEAR("linear") {
    @Override
    void apply(double[] values) {
      // The sum is the output.
    }

    @Override
    void apply(float[] values) {
      // The sum is the output.
    }

    @Override
    void backpropagate(float[] outputs, float[] gradient) {
      // The derivative is one.
    }
  },

  /** The inverse square root unit, x / √(1 + x²) (Carlile et al., 2017). */
  ISRU("sigmoid") {
    @Override
    void apply(double[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] /= Math.sqrt(1 + values[i] * values[i]);
      }
    }

    @Override
    void apply(float[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] /= (float) Math.sqrt(1 + values[i] * values[i]);
      }
    }

    @Override
    void backpropagate(float[] outputs, float[] gradient) {
      for (int i = 0; i < outputs.length; i++) {
        float complement = 1 - outputs[i] * outputs[i];
        gradient[i] *= complement * (float) Math.sqrt(Math.abs(complement));
      }
    }
  },

  /** Squareplus, (x + √(x² + 1/4)) / 2 (Barron, 2021). */
  SQUAREPLUS("ramp") {
    @Override
    void apply(double[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] = 0.5 * (values[i] + Math.sqrt(values[i] * values[i] + 0.25));
      }
    }

    @Override
    void apply(float[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] = 0.5f * (values[i] + (float) Math.sqrt(values[i] * values[i] + 0.25f));
      }
    }

    @Override
    void backpropagate(float[] outputs, float[] gradient) {
      for (int i = 0; i < outputs.length; i++) {
        float square = outputs[i] * outputs[i];
        gradient[i] *= square / (square + 0.0625f);
      }
    }
  };

  /** The name in model files and exported JSON. */
  final String exportName;

  Activation(String exportName) {
    this.exportName = exportName;
  }

  abstract void apply(double[] values);

  /** Applies the function in single precision, for training. */
  abstract void apply(float[] values);

  /** Multiplies the gradient by the derivative, which it computes from the outputs. */
  abstract void backpropagate(float[] outputs, float[] gradient);
}
