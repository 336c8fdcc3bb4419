package weka.classifiers.functions.csmtl.ensemble.member.gp;

import java.util.Arrays;
import java.util.Map;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * The features of a Gaussian process with an optional mean function g. They are the {@link
 * NystromFeatures} of the inputs and of g's predictions, followed by g's scores.
 *
 * @param meanFunction gives one score per output; may be null
 */
record ProcessFeatures(NystromFeatures kernel, FeatureMap meanFunction, Likelihood likelihood)
    implements FeatureMap {
  /** The extra kernel inputs for g's scores: the predicted number or probabilities. */
  static double[][] toKernelInputs(double[][] scores, Likelihood likelihood) {
    return likelihood.applyLink(DoubleVectors.copyMatrix(scores));
  }

  @Override
  public int getWidth() {
    return kernel.getWidth() + (meanFunction == null ? 0 : meanFunction.getWidth());
  }

  @Override
  public double[][] transform(double[][] inputs, int rows) {
    if (meanFunction == null) {
      return kernel.transform(inputs, rows);
    }
    double[][] scores = meanFunction.transform(inputs, rows);
    return concatenate(
        kernel.transform(concatenate(inputs, toKernelInputs(scores, likelihood)), rows), scores);
  }

  private static double[][] concatenate(double[][] first, double[][] second) {
    double[][] all = Arrays.copyOf(first, first.length + second.length);
    System.arraycopy(second, 0, all, first.length, second.length);
    return all;
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("process_features", 1)
        .put("kernel", kernel.toModelNode())
        .put("mean_function", meanFunction == null ? null : meanFunction.toModelNode());
  }

  @Override
  public Map<String, Object> export() {
    Map<String, Object> parts = kernel.export();
    parts.put("mean", meanFunction == null ? null : meanFunction.export());
    return parts;
  }
}
