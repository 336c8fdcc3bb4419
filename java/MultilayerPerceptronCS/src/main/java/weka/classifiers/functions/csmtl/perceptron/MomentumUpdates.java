package weka.classifiers.functions.csmtl.perceptron;

/** Fused momentum updates. Each loop is short and flat, so that the JIT vectorizes it. */
final class MomentumUpdates {
  private MomentumUpdates() {}

  /** One step with momentum along {@code factor * direction}. */
  static void applyStep(
      double[] weights, double[] velocity, double[] direction, double factor, double momentum) {
    for (int j = 0; j < weights.length; j++) {
      double change = factor * direction[j] + momentum * velocity[j];
      velocity[j] = change;
      weights[j] += change;
    }
  }

  /** {@link #applyStep}, and in the same pass the product of the new weights with {@code next}. */
  static double stepAndDot(
      double[] weights,
      double[] velocity,
      double[] direction,
      double factor,
      double momentum,
      double[] next) {
    double sum = 0;
    for (int j = 0; j < weights.length; j++) {
      double change = factor * direction[j] + momentum * velocity[j];
      velocity[j] = change;
      double weight = weights[j] + change;
      weights[j] = weight;
      sum += next[j] * weight;
    }
    return sum;
  }

  /**
   * {@link #applyStep}, and in the same pass adds {@code next} times the new weights to {@code
   * sum}.
   */
  static void stepAndAdd(
      double[] weights,
      double[] velocity,
      double[] direction,
      double factor,
      double momentum,
      double[] sum,
      double next) {
    for (int j = 0; j < sum.length; j++) {
      double change = factor * direction[j] + momentum * velocity[j];
      velocity[j] = change;
      double weight = weights[j] + change;
      weights[j] = weight;
      sum[j] += next * weight;
    }
  }
}
