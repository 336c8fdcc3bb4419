package weka.classifiers.functions.csmtl.ensemble.member.gp;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.math.Cholesky;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * The Gaussian process in weight space. A task's residual function is (μ + d)·φ(x), where φ are the
 * whitened features, μ is shared, d is the task's own, and both have independent normal elements.
 */
final class ProcessPrior {
  /** Exact inference is cubic, so a larger task is treated as several tasks of this many rows. */
  static final int MAX_BLOCK_ROWS = 200;

  final NystromFeatures kernel;
  final KernelParameters parameters;

  /** The standard deviation by which the residuals are divided. */
  final double residualScale;

  /**
   * Whether each task's sample mean was subtracted, which adds 1 / n to the variance of its level.
   */
  final boolean centredTargets;

  final double[] sharedVariances;
  final double[] taskVariances;

  /** Prediction does not need it, so a loaded model computes it on demand. */
  private volatile Cholesky whitener;

  ProcessPrior(
      NystromFeatures kernel,
      KernelParameters parameters,
      double residualScale,
      boolean centredTargets) {
    this.centredTargets = centredTargets;
    this.kernel = kernel;
    this.parameters = parameters;
    this.residualScale = residualScale;
    sharedVariances = createVariances(parameters.sharedMatern(), parameters.sharedLinear(), 1);
    taskVariances =
        createVariances(parameters.taskMatern(), parameters.taskLinear(), parameters.taskBias());
  }

  private double[] createVariances(double matern, double linear, double bias) {
    double[] variances = DoubleVectors.createFilled(getWidth(), linear);
    Arrays.fill(variances, 0, kernel.centres().length, matern);
    variances[variances.length - 1] = bias;
    return variances;
  }

  int getWidth() {
    return kernel.getWidth() + 1;
  }

  Cholesky getWhitener() {
    if (whitener == null) {
      whitener = kernel.createWhitener();
    }
    return whitener;
  }

  /** {@code kernelFeatures} starts with the unwhitened features, and is overwritten. */
  ProcessRows createRows(
      double[][] kernelFeatures, double[][] offsets, TaskData task, Likelihood likelihood) {
    double[][] features = Arrays.copyOf(kernelFeatures, getWidth());
    features[features.length - 1] = DoubleVectors.createFilled(task.size(), 1);
    double[] omitted = DoubleVectors.createFilled(task.size(), 1);
    for (double[] feature :
        getWhitener().solveLower(Arrays.copyOf(features, kernel.centres().length))) {
      for (int i = 0; i < omitted.length; i++) {
        omitted[i] -= feature[i] * feature[i];
      }
    }
    double amplitude = parameters.sharedMatern() + parameters.taskMatern();
    double[] noise = new double[task.size()];
    Arrays.setAll(
        noise, i -> parameters.noise() / task.weights()[i] + amplitude * Math.max(0, omitted[i]));
    return new ProcessRows(
        features, offsets, computeResiduals(offsets, task, likelihood, residualScale), noise);
  }

  static double[][] computeResiduals(
      double[][] offsets, TaskData task, Likelihood likelihood, double scale) {
    double[][] residuals = likelihood.applyLink(DoubleVectors.copyMatrix(offsets));
    for (int k = 0; k < residuals.length; k++) {
      for (int i = 0; i < task.size(); i++) {
        residuals[k][i] = (likelihood.encodeTarget(task.targets()[i], k) - residuals[k][i]) / scale;
      }
    }
    return residuals;
  }

  ModelNode toModelNode() {
    return new ModelNode("process_prior", 1)
        .put(
            "amplitudes",
            new double[] {
              parameters.sharedMatern(),
              parameters.sharedLinear(),
              parameters.taskMatern(),
              parameters.taskLinear(),
              parameters.taskBias(),
              parameters.noise()
            })
        .put("residual_scale", residualScale)
        .put("centred_targets", centredTargets);
  }

  static ProcessPrior read(ModelNode node, NystromFeatures kernel) {
    node.requireType("process_prior", 1);
    double[] a = node.getDoubles("amplitudes", 6);
    return new ProcessPrior(
        kernel,
        new KernelParameters(kernel.scales(), a[0], a[1], a[2], a[3], a[4], a[5]),
        node.getDouble("residual_scale"),
        node.getBoolean("centred_targets"));
  }
}
