package weka.classifiers.functions.csmtl.ensemble.member.gp;

import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * The hyperparameters of the multi-task kernel. With u = x ⊙ inputScales, and m the Matérn 3/2
 * function of ‖u - u'‖, the covariance of two targets is
 *
 * <pre>
 * 1 + sharedMatern m + sharedLinear u·u'
 *     + [same task] (taskBias + taskMatern m + taskLinear u·u') + [same row] noise
 * </pre>
 */
record KernelParameters(
    double[] inputScales,
    double sharedMatern,
    double sharedLinear,
    double taskMatern,
    double taskLinear,
    double taskBias,
    double noise) {
  /** Replaces each squared distance d with r = √(3 d), and returns exp(-r). */
  static double[] computeDecay(double[] squaredDistances) {
    for (int i = 0; i < squaredDistances.length; i++) {
      squaredDistances[i] = Math.sqrt(3 * Math.abs(squaredDistances[i]));
    }
    double[] decay = squaredDistances.clone();
    SpecialFunctions.applyExp(decay, -1);
    return decay;
  }
}
