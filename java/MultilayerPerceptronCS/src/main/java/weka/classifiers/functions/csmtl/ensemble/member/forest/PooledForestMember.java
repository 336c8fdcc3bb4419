package weka.classifiers.functions.csmtl.ensemble.member.forest;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.FOREST_PRIOR_WEIGHT;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MAX_POOLED_FOREST_ROWS;

import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.BayesianHeadModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberFit;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;

/** Extra trees on all tasks' rows, recalibrated for each task by a Bayesian head. */
public final class PooledForestMember implements MemberTrainer {
  private static final int STORED_NUMBERS = 300_000;

  @Override
  public String getName() {
    return "pooled";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {

    if (data.getWidth() == 0
        || data.tasks().length == 1
        || !BayesianHeadModel.isAffordable(
            data.subsampleForHeads(), data.likelihood().getScoreCount())) {
      return Optional.empty();
    }
    return Optional.of(
        new MemberPlan(
            "extra trees on all tasks' rows",
            data.config().get(FOREST_PRIOR_WEIGHT),
            false,
            (sharedRows, taskRows, foldSeed) -> fit(taskRows, foldSeed)));
  }

  /** Fits the heads on out-of-bag predictions. */
  private static MemberFit fit(TrainingSet data, long seed) {
    TrainingSet sample = data.subsample(data.config().getInt(MAX_POOLED_FOREST_ROWS));
    ExtraTreesTrainer.Result result =
        ExtraTreesTrainer.fit(
            data.likelihood(), sample.poolTasks(), STORED_NUMBERS, Limits.MIN_AVERAGED_ROWS, seed);
    PooledForestFeatures featureMap = new PooledForestFeatures(result.forest(), data.likelihood());
    double[][] outOfBag = featureMap.toFeatures(result.outOfBag());
    double[][][] features = new double[data.tasks().length][outOfBag.length][];
    int start = 0;
    for (int t = 0; t < features.length; t++) {
      TaskData task = data.tasks()[t];
      int sampled = sample.tasks()[t].size();
      double[][] remaining = featureMap.transform(task.skipFirst(sampled).inputs());
      for (int k = 0; k < outOfBag.length; k++) {
        features[t][k] = new double[task.size()];
        System.arraycopy(outOfBag[k], start, features[t][k], 0, sampled);
        System.arraycopy(remaining[k], 0, features[t][k], sampled, remaining[k].length);
      }
      start += sampled;
    }
    return BayesianHeadModel.fit(data, featureMap, features);
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    Forest forest = Forest.read(node.getNode("features"), inputCount, likelihood.getScoreCount());
    return BayesianHeadModel.read(node, likelihood, new PooledForestFeatures(forest, likelihood));
  }
}
