package weka.classifiers.functions.csmtl.ensemble.head;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFit;
import weka.classifiers.functions.csmtl.ensemble.member.TaskParameters;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * One task's output layer.
 *
 * @param weights for each score, the features' weights followed by the bias
 */
public record LinearHead(double[][] weights) implements TaskParameters {
  public double[] computeOutcomes(Likelihood likelihood, FeatureMap featureMap, TaskData rows) {
    return likelihood.computeOutcomes(
        likelihood.predict(weights, featureMap.transform(rows.inputs()), rows.size()),
        rows.targets());
  }

  /** The fit of a head that was trained without its model's fold. */
  public TaskFit toTaskFit(Likelihood likelihood, FeatureMap featureMap, TaskData rows) {
    return new TaskFit(
        this, likelihood.predict(weights, featureMap.transform(rows.inputs()), rows.size()));
  }

  /** Converts the fit of a linear head from standardized numbers to their original units. */
  public static TaskFit unstandardize(TaskFit fit, StandardScaler scaler) {
    double[] head =
        DoubleVectors.copyScaled(
            ((LinearHead) fit.parameters()).weights()[0], scaler.standardDeviation());
    head[head.length - 1] += scaler.mean();
    return new TaskFit(
        new LinearHead(new double[][] {head}),
        new double[][] {Arrays.stream(fit.outOfFold()[0]).map(scaler::unstandardize).toArray()});
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("head", 1).put("weights", weights);
  }

  @Override
  public Object export() {
    return weights;
  }
}
