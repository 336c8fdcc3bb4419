package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.SCREENED_MLP_PRIOR_WEIGHT;

import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureScreener;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;

/** {@link MlpMember} on the inputs that {@link FeatureScreener} selects in each fold. */
public final class ScreenedMlpMember implements MemberTrainer {

  @Override
  public String getName() {
    return "screened";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {

    if (!data.isWide() || !data.canCrossFit()) {
      return Optional.empty();
    }
    TrainingSet screened =
        data.subsampleForHeads().selectInputs(FeatureScreener.selectInputs(data.excludeFold(0)));
    MlpConfig config =
        MlpMember.selectConfig(MlpConfig.getCandidates(screened), screened, seed, threads);
    return Optional.of(
        new MemberPlan(
            "screened inputs, " + config.describe(),
            data.config().get(SCREENED_MLP_PRIOR_WEIGHT),
            true,
            (sharedRows, taskRows, foldSeed) ->
                MlpMember.fitHeads(
                    train(sharedRows, config, foldSeed), config, sharedRows, taskRows)));
  }

  private static MlpTrainer.Result train(TrainingSet data, MlpConfig config, long seed) {
    int[] inputs = FeatureScreener.selectInputs(data);
    // The selected inputs are copied, so the subsample bounds the memory.
    MlpTrainer trainer =
        new MlpTrainer(data.subsampleForHeads().selectInputs(inputs), config, seed);
    double[][][] heads = trainer.train().heads();
    return new MlpTrainer.Result(
        new ScreenedMlpFeatures(inputs, data.getWidth(), trainer.getFeatures()), heads);
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    return MlpMember.readHeads(
        node, likelihood, ScreenedMlpFeatures.read(node.getNode("features"), inputCount));
  }
}
