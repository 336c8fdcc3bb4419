package weka.classifiers.functions.csmtl.ensemble.member.gp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_PRIOR_WEIGHT;

import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;

/** A multi-task Gaussian process with a constant mean: a shared function plus one for each task. */
public final class GaussianProcessMember implements MemberTrainer {
  @Override
  public String getName() {
    return "gp";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {
    if (!GaussianProcessTrainer.supports(data) || !GaussianProcessTrainer.readsInputs(data)) {
      return Optional.empty();
    }
    GaussianProcessTrainer trainer =
        new GaussianProcessTrainer(
            GaussianProcessTrainer.subsample(data), InputWarp.IDENTITY, null, false, seed);
    return Optional.of(
        new MemberPlan(
            "Gaussian process, " + trainer.describe(),
            data.config().get(GP_PRIOR_WEIGHT),
            false,
            (sharedRows, taskRows, foldSeed) -> trainer.fit(taskRows, null)));
  }

  @Override
  public GaussianProcessModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    return GaussianProcessModel.read(
        node,
        likelihood,
        inputCount,
        mean -> {
          throw mean.createUnknownTypeError();
        });
  }
}
