package weka.classifiers.functions.csmtl.ensemble.weighting;

import java.util.Arrays;
import java.util.List;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/** The rule, learned from the training tasks, that gives a task its ensemble weights. */
public interface EnsembleWeighting {
  /**
   * Returns weights that sum to one.
   *
   * @param members each member's predictions of the task's rows
   * @param borrowsEvidence whether the training tasks' errors count beside the task's own
   */
  double[] estimateWeights(
      Likelihood likelihood,
      List<HeldOutPredictions> members,
      double[] rowWeights,
      boolean borrowsEvidence);

  /** Adds the rule's fields to the node of the shared parameters. */
  ModelNode addTo(ModelNode shared);

  static EnsembleWeighting read(ModelNode shared, int memberCount) {
    return shared.has("stacking")
        ? BayesianStacking.read(shared.getNode("stacking"), memberCount)
        : CandidateWeighting.read(shared, memberCount);
  }

  /** Sets the weights below {@code minWeight} to zero, and rescales the others. */
  static double[] pruneWeights(double[] weights, double minWeight) {
    double[] pruned =
        Arrays.stream(weights).map(weight -> weight < minWeight ? 0 : weight).toArray();
    return DoubleVectors.copyScaled(pruned, 1 / DoubleVectors.sum(pruned));
  }
}
