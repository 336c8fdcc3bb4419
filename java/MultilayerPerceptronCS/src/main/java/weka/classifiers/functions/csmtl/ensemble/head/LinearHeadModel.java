package weka.classifiers.functions.csmtl.ensemble.head;

import java.util.Arrays;
import java.util.Map;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureBlock;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.TaskParameters;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/** A member that predicts link(W φ(x) + b), with a shared φ and a {@link LinearHead} per task. */
public interface LinearHeadModel extends MemberModel {
  Likelihood likelihood();

  FeatureMap featureMap();

  @Override
  default void addPredictions(
      FeatureBlock block, TaskParameters[] parameters, double[] weights, double[][] sums) {
    double[][][] heads = new double[parameters.length][][];
    for (int run = 0; run < heads.length; run++) {
      heads[run] = parameters[run] == null ? null : ((LinearHead) parameters[run]).weights();
    }
    double[][] predictions =
        likelihood().applyLink(featureMap().computeScores(block, heads, sums.length));
    for (int run = 0; run < heads.length; run++) {
      for (int k = 0; heads[run] != null && k < sums.length; k++) {
        DoubleVectors.addScaled(
            predictions[k], weights[run], sums[k], block.starts()[run], block.starts()[run + 1]);
      }
    }
  }

  @Override
  default TaskParameters readParameters(ModelNode node) {
    node.requireType("head", 1);
    double[][] weights = node.get("weights", double[][].class);
    node.require(
        weights.length == likelihood().getScoreCount()
            && weights[0].length > 0
            && weights[0].length <= featureMap().getWidth() + 1,
        "weights");
    return new LinearHead(weights);
  }

  @Override
  default Object exportParameters(TaskParameters parameters) {
    return Arrays.stream(((LinearHead) parameters).weights())
        .map(weights -> HeadHyperparameters.insertZeros(weights, featureMap().getWidth() + 1))
        .toList();
  }

  @Override
  default Map<String, Object> export() {
    return featureMap().export();
  }
}
