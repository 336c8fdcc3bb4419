package weka.classifiers.functions.csmtl.ensemble.member.linear;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MAX_QUADRATIC_INPUTS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.QUADRATIC_PRIOR_WEIGHT;

import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.BayesianHeadModel;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;

/** A hierarchical Bayesian linear model on the inputs, their squares and their products. */
public final class QuadraticMember implements MemberTrainer {
  private static final double MAX_FACTOR_MAGNITUDE = 4;

  @Override
  public String getName() {
    return "quadratic";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {

    FeatureMap features = new PolynomialFeatures(data.getWidth(), true, MAX_FACTOR_MAGNITUDE);
    if (data.getWidth() == 0
        || data.getWidth() > data.config().getInt(MAX_QUADRATIC_INPUTS)
        || !BayesianHeadModel.isAffordable(data.subsampleForHeads(), features.getWidth())) {
      return Optional.empty();
    }
    return Optional.of(
        new MemberPlan(
            features.getWidth() + " terms: inputs, squares and products",
            data.config().get(QUADRATIC_PRIOR_WEIGHT),
            false,
            (sharedRows, taskRows, foldSeed) -> BayesianHeadModel.fit(taskRows, features)));
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    return BayesianHeadModel.read(
        node, likelihood, PolynomialFeatures.read(node.getNode("features"), inputCount));
  }
}
