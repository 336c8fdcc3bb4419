package weka.classifiers.functions.csmtl.ensemble;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.weighting.EnsembleWeighting;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.preprocessing.FeatureEncoder;

/**
 * The parameters that all tasks share, which are all that a new task needs besides its rows.
 *
 * @param primaryOnly whether the secondary tasks were excluded from them as noise
 */
record SharedParameters(
    Likelihood likelihood,
    FeatureEncoder encoder,
    List<EnsembleMember> members,
    EnsembleWeighting weighting,
    boolean primaryOnly) {
  SharedParameters asPrimaryOnly() {
    return new SharedParameters(likelihood, encoder, members, weighting, true);
  }

  SharedParameters withEncoder(FeatureEncoder extended) {
    return new SharedParameters(
        likelihood,
        extended,
        members.stream().map(member -> member.withEncoderWidth(extended.getWidth())).toList(),
        weighting,
        primaryOnly);
  }

  /** Fits a task from its rows alone. Zero rows give the model of an unseen task. */
  TaskModel fitTask(TaskData rows, long seed, int sizeDivisor, int threads) {
    TaskStack stack =
        new TaskStack(
            likelihood,
            rows,
            Parallel.map(
                members.size(),
                threads,
                m -> members.get(m).fitTask(likelihood, rows, seed, sizeDivisor)));

    // The training tasks' errors say little about a task that has inputs which they lacked.
    double[] weights =
        weighting.estimateWeights(
            likelihood, stack.getHeldOut(), rows.weights(), !hasAddedInputs(rows));
    return stack.combine(rows.size() == 0 ? restrictToUnseenTask(weights) : weights);
  }

  private boolean hasAddedInputs(TaskData rows) {
    int first = members.stream().mapToInt(EnsembleMember::inputCount).min().orElseThrow();
    return IntStream.range(first, encoder.getWidth())
        .anyMatch(j -> Arrays.stream(rows.inputs()).anyMatch(row -> row[j] != rows.inputs()[0][j]));
  }

  private double[] restrictToUnseenTask(double[] weights) {
    double[] supported =
        members.stream().mapToDouble(member -> member.isTaskSpecific() ? 0 : 1).toArray();
    Arrays.setAll(weights, m -> weights[m] * supported[m]);
    double[] restricted = DoubleVectors.sum(weights) > 0 ? weights : supported;
    return DoubleVectors.copyScaled(restricted, 1 / Math.max(1e-12, DoubleVectors.sum(restricted)));
  }

  ModelNode toModelNode() {
    return weighting
        .addTo(new ModelNode("shared", 1))
        .put("encoder", encoder.toModelNode())
        .put("members", members.stream().map(EnsembleMember::toModelNode).toList())
        .put("primary_only", primaryOnly);
  }

  static SharedParameters read(ModelNode node, Shape shape) {
    node.requireType("shared", 1);
    Likelihood likelihood = new Likelihood(shape.classes());
    FeatureEncoder encoder = FeatureEncoder.read(node.getNode("encoder"), shape);
    List<EnsembleMember> members =
        node.getNodes("members").stream()
            .map(member -> EnsembleMember.read(member, likelihood, encoder.getWidth()))
            .toList();

    return new SharedParameters(
        likelihood,
        encoder,
        members,
        EnsembleWeighting.read(node, members.size()),
        node.getBoolean("primary_only"));
  }
}
