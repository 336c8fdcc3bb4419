package weka.classifiers.functions.csmtl.ensemble;

import java.util.Arrays;
import java.util.List;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.TaskParameters;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * One task's parameters.
 *
 * @param weights each member's ensemble weight
 * @param parameters for each member, its parameters in each fold; none if its weight is zero
 * @param logLikelihoodGain the out-of-fold log likelihood less that of a constant prediction
 * @param rowCount the total weight of the task's rows
 * @param loss their summed out-of-fold loss; NaN in formats 1 and 2
 */
record TaskModel(
    StandardScaler scaler,
    double[] weights,
    TaskParameters[][] parameters,
    double logLikelihoodGain,
    double rowCount,
    double loss) {
  /** The ensemble weights are chosen on the held-out rows, which adds about this much gain. */
  private static final double SELECTION_BIAS = 0.5;

  double getCorrectedGain() {
    return logLikelihoodGain - SELECTION_BIAS;
  }

  /** From 0 if the task is predicted no better than by a constant, towards 1 if clearly better. */
  double getSkill() {
    double excess = Math.max(0, getCorrectedGain());
    return excess * excess / (excess * excess + 2 + Math.min(rowCount, 200) / 20);
  }

  ModelNode toModelNode() {
    return new ModelNode("task", 1)
        .put("target_mean", scaler.mean())
        .put("target_deviation", scaler.standardDeviation())
        .put("weights", weights)
        .put(
            "parameters",
            Arrays.stream(parameters)
                .flatMap(Arrays::stream)
                .map(TaskParameters::toModelNode)
                .toList())
        .put("gain", logLikelihoodGain)
        .put("row_count", rowCount)
        .put("loss", loss);
  }

  static TaskModel read(ModelNode node, List<EnsembleMember> members) {
    node.requireType("task", 1);
    double[] weights = node.getDoubles("weights", members.size());
    List<ModelNode> nodes = node.getNodes("parameters");
    TaskParameters[][] parameters = new TaskParameters[weights.length][];
    int next = 0;
    for (int m = 0; m < weights.length; m++) {
      List<MemberModel> models = members.get(m).foldModels();
      parameters[m] = new TaskParameters[weights[m] > 0 ? models.size() : 0];
      node.require(weights[m] >= 0 && next + parameters[m].length <= nodes.size(), "parameters");
      for (int fold = 0; fold < parameters[m].length; fold++) {
        parameters[m][fold] = models.get(fold).readParameters(nodes.get(next++));
      }
    }
    return new TaskModel(
        new StandardScaler(node.getDouble("target_mean"), node.getDouble("target_deviation")),
        weights,
        parameters,
        node.getDouble("gain"),
        node.getDouble("row_count"),
        node.has("loss") ? node.getDouble("loss") : Double.NaN);
  }
}
