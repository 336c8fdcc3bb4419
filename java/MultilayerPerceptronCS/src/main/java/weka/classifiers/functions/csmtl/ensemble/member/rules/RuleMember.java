package weka.classifiers.functions.csmtl.ensemble.member.rules;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MAX_RULE_COUNT;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.RULES_PRIOR_WEIGHT;

import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureScreener;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.BayesianHeadModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;

/** A hierarchical Bayesian linear model on cross-fitted rule features. */
public final class RuleMember implements MemberTrainer {

  @Override
  public String getName() {
    return "rules";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {

    if (data.getWidth() == 0
        || !data.canCrossFit()
        || !BayesianHeadModel.isAffordable(
            data.subsampleForHeads(), data.config().getInt(MAX_RULE_COUNT))) {
      return Optional.empty();
    }
    return Optional.of(
        new MemberPlan(
            "conjunctions of thresholds, shared by the tasks",
            data.config().get(RULES_PRIOR_WEIGHT),
            true,
            (sharedRows, taskRows, foldSeed) ->
                BayesianHeadModel.fit(taskRows, fitRules(sharedRows))));
  }

  private static RuleFeatures fitRules(TrainingSet data) {
    if (!data.isWide()) {
      return RuleTrainer.train(data);
    }
    int[] inputs = FeatureScreener.selectInputs(data);
    return RuleTrainer.train(data.subsampleForHeads().selectInputs(inputs)).remapInputs(inputs);
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    return BayesianHeadModel.read(
        node, likelihood, RuleFeatures.read(node.getNode("features"), inputCount));
  }
}
