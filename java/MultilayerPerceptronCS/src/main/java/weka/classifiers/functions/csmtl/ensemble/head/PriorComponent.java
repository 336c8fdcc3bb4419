package weka.classifiers.functions.csmtl.ensemble.head;

import java.util.List;

/**
 * One component of the mixture prior over a task's head. In terms of {@link HeadHyperparameters},
 * it is normal with the mean {@code meanFactor} μ and the covariance
 *
 * <pre>
 * meanCovariance + meanFactorVariance μ μᵀ + covarianceFactor taskCovariance
 *     + diag(varianceFactor taskVariances + independentVariance unitVariance)
 * </pre>
 */
record PriorComponent(
    double meanFactor,
    double meanFactorVariance,
    double varianceFactor,
    double covarianceFactor,
    double independentVariance) {
  static final List<PriorComponent> DEFAULTS =
      List.of(
          // Similar tasks: as close to the mean as the others are, closer, or further.
          new PriorComponent(1, 0.02, 1, 0, 0),
          new PriorComponent(1, 0.05, 0.2, 0, 0),
          new PriorComponent(1, 0.1, 3, 0, 0.05),
          // Deviations mostly, or only, in the subspace of the other tasks' deviations.
          new PriorComponent(1, 0.05, 0.3, 1, 0),
          new PriorComponent(1, 0.05, 0.03, 1.5, 0),
          // Negative correlation, or correlation of either sign.
          new PriorComponent(-1, 0.1, 0.2, 0, 0),
          new PriorComponent(0, 1, 0.5, 1, 0),
          // Independent tasks, with a weak, medium or strong signal.
          new PriorComponent(0, 0, 0, 0, 0.03),
          new PriorComponent(0, 0, 0, 0, 0.5),
          new PriorComponent(0, 0, 0, 0, 4));

  static PriorComponent fromArray(double[] values) {
    return new PriorComponent(values[0], values[1], values[2], values[3], values[4]);
  }

  double[] toArray() {
    return new double[] {
      meanFactor, meanFactorVariance, varianceFactor, covarianceFactor, independentVariance
    };
  }

  boolean isIndependent() {
    return varianceFactor == 0;
  }
}
