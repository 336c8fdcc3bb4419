package weka.classifiers.functions.csmtl.ensemble.head;

import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.Gaussian;

/**
 * The distribution of one score's head across tasks. The weights apply to centred features, and the
 * bias is last.
 *
 * @param mean the posterior mean μ of the shared head
 * @param meanCovariance its posterior covariance
 * @param taskVariances each weight's variance across tasks
 * @param taskCovariance the sample covariance of the tasks' heads
 * @param unitVariance the weight variance that gives the scores a variance of one
 * @param noiseVariance the pooled residual variance of a numeric target
 */
record HeadHyperparameters(
    double[] mean,
    double[][] meanCovariance,
    double[] taskVariances,
    double[][] taskCovariance,
    double unitVariance,
    double noiseVariance) {
  Gaussian createPrior(PriorComponent component) {
    int bias = mean.length - 1;
    double[] diagonal =
        DoubleVectors.createFilled(mean.length, component.independentVariance() * unitVariance);
    DoubleVectors.addScaled(taskVariances, component.varianceFactor(), diagonal);
    diagonal[bias] =
        component.meanFactor() == 0
            ? 2 + 2 * component.independentVariance() + taskVariances[bias]
            : Math.max(1, component.varianceFactor()) * taskVariances[bias];
    double[] priorMean = DoubleVectors.copyScaled(mean, component.meanFactor());
    if (component.isIndependent()) {
      return Gaussian.fromVariances(priorMean, diagonal);
    }
    double[][] covariance = DoubleVectors.copyMatrix(meanCovariance);
    for (int j = 0; j <= bias; j++) {
      DoubleVectors.addScaled(taskCovariance[j], component.covarianceFactor(), covariance[j]);
      DoubleVectors.addScaled(mean, component.meanFactorVariance() * mean[j], covariance[j]);
      covariance[j][j] += diagonal[j];
    }
    return Gaussian.fromCovariance(priorMean, covariance);
  }

  /** Inserts weights before the bias, of which no task has shown anything: each is N(0, 1). */
  HeadHyperparameters extend(int width) {
    double[][] covariance = insertZeros(meanCovariance, width);
    double[] variances = insertZeros(taskVariances, width);
    for (int j = mean.length - 1; j < width - 1; j++) {
      covariance[j][j] = 1;
      variances[j] = 0.1 * unitVariance;
    }
    return new HeadHyperparameters(
        insertZeros(mean, width),
        covariance,
        variances,
        insertZeros(taskCovariance, width),
        unitVariance,
        noiseVariance);
  }

  private static double[][] insertZeros(double[][] matrix, int width) {
    double[][] result = new double[width][width];
    for (int j = 0; j < matrix.length; j++) {
      result[j == matrix.length - 1 ? width - 1 : j] = insertZeros(matrix[j], width);
    }
    return result;
  }

  /** Lengthens weights with zeros before the bias. */
  static double[] insertZeros(double[] weights, int width) {
    double[] result = new double[width];
    System.arraycopy(weights, 0, result, 0, weights.length - 1);
    result[width - 1] = weights[weights.length - 1];
    return result;
  }

  ModelNode toModelNode() {
    return new ModelNode("head_hyperparameters", 1)
        .put("mean", mean)
        .put("mean_covariance", meanCovariance)
        .put("task_variances", taskVariances)
        .put("task_covariance", taskCovariance)
        .put("unit_variance", unitVariance)
        .put("noise_variance", noiseVariance);
  }

  static HeadHyperparameters read(ModelNode node, int width) {
    node.requireType("head_hyperparameters", 1);
    return new HeadHyperparameters(
        node.getDoubles("mean", width),
        node.getMatrix("mean_covariance", width, width),
        node.getDoubles("task_variances", width),
        node.getMatrix("task_covariance", width, width),
        node.getDouble("unit_variance"),
        node.getDouble("noise_variance"));
  }
}
