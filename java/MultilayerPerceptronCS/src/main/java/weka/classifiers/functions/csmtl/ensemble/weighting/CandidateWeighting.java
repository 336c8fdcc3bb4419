package weka.classifiers.functions.csmtl.ensemble.weighting;

import java.util.List;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * The weighting that models of formats 1 and 2 hold, and use for an added task: Bayesian model
 * combination (Monteith et al., 2011). The weights are the posterior mean over stored candidates w:
 *
 * <pre>log p(w) = own(w) + min(1, borrowedRows / other rows) others(w) + w · logPriorWeights</pre>
 *
 * where own and others are the held-out log likelihoods of the task and of the training tasks.
 *
 * @param estimator the stored candidates and constants
 * @param prior the stored log likelihoods of the training tasks
 */
record CandidateWeighting(ModelNode estimator, ModelNode prior) implements EnsembleWeighting {
  static CandidateWeighting read(ModelNode shared, int memberCount) {
    CandidateWeighting weighting =
        new CandidateWeighting(shared.getNode("weight_estimator"), shared.getNode("weight_prior"));
    weighting.estimator.requireType("weight_estimator", 1);
    weighting.prior.requireType("weight_prior", 1);
    // The fields are read only when a task is added, but a damaged file must fail to load.
    int candidateCount = weighting.estimator.getMatrix("candidates", -1, memberCount).length;
    weighting.estimator.getDoubles("log_prior_weights", memberCount);
    weighting.estimator.getDouble("borrowed_rows");
    weighting.estimator.getDouble("min_weight");
    weighting.prior.getInt("max_few_shot_rows");
    for (String name : List.of("full_data", "few_shot")) {
      ModelNode scores = weighting.prior.getNode(name);
      scores.requireType("candidate_scores", 1);
      scores.getDoubles("log_likelihoods", candidateCount);
      scores.getDouble("row_count");
    }
    return weighting;
  }

  @Override
  public double[] estimateWeights(
      Likelihood likelihood,
      List<HeldOutPredictions> members,
      double[] rowWeights,
      boolean borrowsEvidence) {
    double[][] candidates = estimator.getMatrix("candidates", -1, members.size());
    double[] logPosterior =
        DoubleVectors.multiply(
            candidates, estimator.getDoubles("log_prior_weights", members.size()));
    if (borrowsEvidence) {
      ModelNode others =
          prior.getNode(
              rowWeights.length <= prior.getInt("max_few_shot_rows") ? "few_shot" : "full_data");
      double borrowedRows = estimator.getDouble("borrowed_rows");
      DoubleVectors.addScaled(
          others.getDoubles("log_likelihoods", candidates.length),
          borrowedRows / Math.max(borrowedRows, others.getDouble("row_count")),
          logPosterior);
    }
    double[][] outcomes =
        members.stream().map(HeldOutPredictions::outcomes).toArray(double[][]::new);
    double efficiency = ErrorMoments.computeEfficiency(rowWeights);
    for (int c = 0; c < candidates.length; c++) {
      Parallel.stopIfInterrupted();
      double[] combined = new double[rowWeights.length];
      DoubleVectors.addCombination(outcomes, candidates[c], outcomes.length, combined);
      logPosterior[c] += efficiency * likelihood.computeLogLikelihood(combined, rowWeights);
    }
    double[] weights = new double[members.size()];
    DoubleVectors.addCombination(
        candidates, SpecialFunctions.applySoftmax(logPosterior), candidates.length, weights);
    return EnsembleWeighting.pruneWeights(weights, estimator.getDouble("min_weight"));
  }

  @Override
  public ModelNode addTo(ModelNode shared) {
    return shared.put("weight_estimator", estimator).put("weight_prior", prior);
  }
}
