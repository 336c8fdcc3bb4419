package weka.classifiers.functions.csmtl.ensemble.member.boosting;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_BINS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_FOLDS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_MAX_TREES;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_PRIOR_WEIGHT;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;
import weka.classifiers.functions.csmtl.ensemble.member.gp.GaussianProcessModel;
import weka.classifiers.functions.csmtl.ensemble.member.gp.GaussianProcessTrainer;

/**
 * Gradient-boosted trees as the mean function of a multi-task Gaussian process, as in GPBoost
 * (Sigrist, 2022). The trees are cross-fitted, and the process learns from their out-of-fold
 * scores.
 */
public final class BoostingMember implements MemberTrainer {
  private static final int MIN_ROWS = 60;

  /** Each leaf holds a value for each class. */
  private static final int MAX_CLASSES = 100;

  @Override
  public String getName() {
    return "boosting";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {
    TrainingSet sample = GaussianProcessTrainer.subsample(data);
    if (!GaussianProcessTrainer.supports(data)
        || sample.size() < MIN_ROWS
        || data.likelihood().getScoreCount() > MAX_CLASSES
        || Arrays.stream(sample.poolTasks().folds()).map(fold -> fold % 2).distinct().count() < 2) {
      return Optional.empty();
    }
    EnsembleConfig config = data.config();
    float[][] rows = sample.getRowInputs();
    BinnedInputs binned = BinnedInputs.fit(rows, config.getInt(BOOSTING_BINS));
    int scoreCount = data.likelihood().getScoreCount();
    int foldCount = scoreCount > 2 ? 4 : config.getInt(BOOSTING_FOLDS);
    int[] rowFolds =
        Arrays.stream(sample.poolTasks().folds()).map(fold -> fold % foldCount).toArray();
    List<GradientBoostingTrainer.Result> folds =
        Parallel.map(
            foldCount,
            threads,
            fold ->
                new GradientBoostingTrainer(
                        sample,
                        binned,
                        IntStream.range(0, rows.length).filter(i -> rowFolds[i] != fold).toArray(),
                        seed + fold)
                    .train(config.getInt(BOOSTING_MAX_TREES), true));
    double[][] outOfFold = new double[scoreCount][rows.length];
    for (int k = 0; k < outOfFold.length; k++) {
      int score = k;
      Arrays.setAll(outOfFold[k], i -> folds.get(rowFolds[i]).scores()[score][i]);
    }
    ObliviousTrees trees =
        ObliviousTrees.average(folds.stream().map(GradientBoostingTrainer.Result::trees).toList());
    GaussianProcessTrainer process =
        GaussianProcessTrainer.createForResiduals(sample, outOfFold, seed);
    MemberPlan.Fitter fitter =
        (sharedRows, taskRows, foldSeed) -> {
          if (sharedRows.size() == data.size()) {
            return process.fit(taskRows, trees);
          }
          // A validation fit: one sum of trees, which never sees the held-out rows.
          Set<float[]> retained = new HashSet<>(Arrays.asList(sharedRows.getRowInputs()));
          int[] training =
              IntStream.range(0, rows.length).filter(i -> retained.contains(rows[i])).toArray();
          return process.fit(
              taskRows,
              new GradientBoostingTrainer(sample, binned, training, foldSeed)
                  .train(trees.getTreeCount() / foldCount, false)
                  .trees());
        };
    return Optional.of(
        new MemberPlan(
            trees.getTreeCount() + " boosted trees, and a Gaussian process on their residuals",
            config.get(BOOSTING_PRIOR_WEIGHT),
            false,
            fitter));
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    return GaussianProcessModel.read(
        node,
        likelihood,
        inputCount,
        trees -> ObliviousTrees.read(trees, inputCount, likelihood.getScoreCount()));
  }
}
