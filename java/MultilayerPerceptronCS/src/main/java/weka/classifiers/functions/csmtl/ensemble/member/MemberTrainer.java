package weka.classifiers.functions.csmtl.ensemble.member;

import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;

/** One kind of base learner of the stacked ensemble. {@code MemberRegistry} lists them all. */
public interface MemberTrainer {
  /** The name in printed, exported and stored models. It must never change. */
  String getName();

  /** Selects the hyperparameters, or returns nothing if the member does not suit the data. */
  Optional<MemberPlan> plan(TrainingSet data, long seed, int threads);

  /** The inverse of {@link MemberModel#toModelNode}. */
  MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount);
}
