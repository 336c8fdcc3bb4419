package weka.classifiers.functions.csmtl.ensemble.member.gp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_PRIOR_WEIGHT;

import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;

/**
 * A {@link GaussianProcessMember} on the {@link ArcsinhTransform} of skewed inputs and of a skewed
 * target (Snelson, Rasmussen and Ghahramani, 2004). It suits prices, counts and concentrations,
 * whose effects and noise are multiplicative.
 */
public final class WarpedProcessMember implements MemberTrainer {
  @Override
  public String getName() {
    return "warped_gp";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {
    if (!GaussianProcessTrainer.supports(data) || !GaussianProcessTrainer.readsInputs(data)) {
      return Optional.empty();
    }
    TrainingSet sample = GaussianProcessTrainer.subsample(data);
    InputWarp inputWarp = InputWarp.fit(sample);
    Optional<TargetWarp> targetWarp = TargetWarp.fit(sample);
    int warpedCount = inputWarp.inputIndices().length;
    if (warpedCount == 0 && targetWarp.isEmpty()) {
      return Optional.empty();
    }
    GaussianProcessTrainer trainer =
        new GaussianProcessTrainer(
            targetWarp.map(warp -> warp.apply(sample)).orElse(sample),
            inputWarp,
            null,
            false,
            seed + 1);
    String inputs = warpedCount + (warpedCount == 1 ? " skewed input" : " skewed inputs");
    return Optional.of(
        new MemberPlan(
            "Gaussian process, on a log scale for "
                + (targetWarp.isEmpty()
                    ? inputs
                    : warpedCount == 0 ? "the target" : "the target and " + inputs),
            data.config().get(GP_PRIOR_WEIGHT),
            false,
            (sharedRows, taskRows, foldSeed) ->
                targetWarp
                    .map(warp -> WarpedTargetModel.fit(trainer, warp, taskRows))
                    .orElseGet(() -> trainer.fit(taskRows, null))));
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    GaussianProcessMember member = new GaussianProcessMember();
    return "warped_target".equals(node.getType())
        ? WarpedTargetModel.read(
            node, member.readModel(node.getNode("process"), likelihood, inputCount))
        : member.readModel(node, likelihood, inputCount);
  }
}
