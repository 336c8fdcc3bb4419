package weka.classifiers.functions.csmtl.ensemble.member.linear;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.LINEAR_PRIOR_WEIGHT;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MAX_PRINCIPAL_COMPONENTS;

import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.BayesianHeadModel;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;
import weka.classifiers.functions.csmtl.ensemble.member.mlp.MlpFeatures;

/** A hierarchical Bayesian linear model on the inputs, or on their principal components. */
public final class LinearMember implements MemberTrainer {
  private static final int MIN_COMPONENTS = 8;

  @Override
  public String getName() {
    return "linear";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {

    TrainingSet sample = data.subsampleForHeads();
    int inputCount = data.getWidth();
    if (inputCount == 0 || !data.isWide() && BayesianHeadModel.isAffordable(sample, inputCount)) {
      return createPlan(data, " inputs", new PolynomialFeatures(inputCount, false, 0));
    }
    int width = Math.min(inputCount, data.config().getInt(MAX_PRINCIPAL_COMPONENTS));
    while (width > 0 && !BayesianHeadModel.isAffordable(sample, width)) {
      width--;
    }
    return width < MIN_COMPONENTS
        ? Optional.empty()
        : createPlan(data, " principal components", PrincipalComponents.fit(data, width, seed));
  }

  private static Optional<MemberPlan> createPlan(
      TrainingSet data, String noun, FeatureMap features) {
    return Optional.of(
        new MemberPlan(
            features.getWidth() + noun,
            data.config().get(LINEAR_PRIOR_WEIGHT),
            false,
            (sharedRows, taskRows, seed) -> BayesianHeadModel.fit(taskRows, features)));
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {

    ModelNode features = node.getNode("features");
    return BayesianHeadModel.read(
        node,
        likelihood,
        "mlp".equals(features.getType())
            ? MlpFeatures.read(features, inputCount)
            : PolynomialFeatures.read(features, inputCount));
  }
}
