package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MLP_PRIOR_WEIGHT;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.BayesianHeadModel;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.ensemble.head.LinearHead;
import weka.classifiers.functions.csmtl.ensemble.member.MemberFit;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFit;

/** A multi-task perceptron whose cross-fitted last hidden layer feeds Bayesian heads. */
public final class MlpMember implements MemberTrainer {
  private static final int LARGE_TASK_ROWS = 300;

  @Override
  public String getName() {
    return "network";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {

    if (data.getWidth() == 0 || !data.canCrossFit()) {
      return Optional.empty();
    }
    MlpConfig config =
        selectConfig(
            data.isWide() ? MlpConfig.getWideCandidates(data) : MlpConfig.getCandidates(data),
            data,
            seed,
            threads);
    return Optional.of(
        new MemberPlan(
            config.describe(),
            data.config().get(MLP_PRIOR_WEIGHT),
            true,
            (sharedRows, taskRows, foldSeed) ->
                fitHeads(
                    new MlpTrainer(sharedRows, config, foldSeed).train(),
                    config,
                    sharedRows,
                    taskRows)));
  }

  /** Returns the candidate with the lowest loss on the first fold of all tasks. */
  static MlpConfig selectConfig(
      List<MlpConfig> candidates, TrainingSet data, long seed, int threads) {
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    TrainingSet training = data.excludeFold(0);
    TrainingSet sample = data.subsampleForHeads();
    List<Double> losses =
        Parallel.map(
            candidates.size(),
            threads,
            c ->
                new MlpTrainer(training, candidates.get(c).forTrial(data.config()), seed)
                    .train()
                    .computeValidationLoss(sample));
    return candidates.get(losses.indexOf(Collections.min(losses)));
  }

  static MemberFit fitHeads(
      MlpTrainer.Result network, MlpConfig config, TrainingSet sharedRows, TrainingSet taskRows) {
    FeatureMap features = network.featureMap();
    Likelihood likelihood = taskRows.likelihood();
    IntFunction<TaskFit> trainedHeads =
        t ->
            new LinearHead(network.heads()[t]).toTaskFit(likelihood, features, taskRows.tasks()[t]);
    if (!BayesianHeadModel.isAffordable(taskRows, features.getWidth())) {
      return new MemberFit(
          new GradientHeadModel(likelihood, features, network.getMeanHead(), config.taskRidge()),
          trainedHeads);
    }
    MemberFit fit = BayesianHeadModel.fit(taskRows, features);
    // A head trained on all of a large task's rows beats a Bayesian head on a subsample.
    IntPredicate isSubsampled =
        t -> sharedRows.tasks()[t].size() > Math.max(LARGE_TASK_ROWS, taskRows.tasks()[t].size());
    return new MemberFit(
        fit.model(), t -> (isSubsampled.test(t) ? trainedHeads : fit.taskFits()).apply(t));
  }

  static MemberModel readHeads(ModelNode node, Likelihood likelihood, FeatureMap features) {
    return "gradient_heads".equals(node.getType())
        ? GradientHeadModel.read(node, likelihood, features)
        : BayesianHeadModel.read(node, likelihood, features);
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    return readHeads(node, likelihood, MlpFeatures.read(node.getNode("features"), inputCount));
  }
}
