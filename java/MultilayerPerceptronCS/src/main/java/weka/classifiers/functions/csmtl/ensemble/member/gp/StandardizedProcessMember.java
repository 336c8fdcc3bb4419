package weka.classifiers.functions.csmtl.ensemble.member.gp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_PRIOR_WEIGHT;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MIN_LOG_SCALE_SPREAD;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.ensemble.head.LinearHead;
import weka.classifiers.functions.csmtl.ensemble.head.LinearHeadModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberFit;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFit;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFitOptions;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * A {@link GaussianProcessMember} on targets that are standardized within each task. It suits tasks
 * that differ by a factor, such as sales in towns of different sizes.
 */
public final class StandardizedProcessMember implements MemberTrainer {
  /** A task's log standard deviation is shrunk towards the common one with this weight, in rows. */
  private static final double SHRINKAGE_ROWS = 2;

  @Override
  public String getName() {
    return "scaled_gp";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {
    if (!GaussianProcessTrainer.supports(data)
        || !GaussianProcessTrainer.readsInputs(data)
        || !data.likelihood().isNumeric()
        || !haveDifferentScales(data)) {
      return Optional.empty();
    }
    GaussianProcessTrainer trainer =
        new GaussianProcessTrainer(
            standardize(GaussianProcessTrainer.subsample(data)),
            InputWarp.IDENTITY,
            null,
            true,
            seed);
    MemberPlan.Fitter fitter =
        (sharedRows, taskRows, foldSeed) -> {
          TrainingSet standardized = standardize(taskRows);
          MemberFit fit = trainer.fit(standardized, null);
          return new MemberFit(
              new Model((LinearHeadModel) fit.model()),
              t -> unstandardize(fit.taskFits().apply(t), taskRows.tasks()[t]));
        };
    return Optional.of(
        new MemberPlan(
            "Gaussian process, on targets standardized within each task",
            data.config().get(GP_PRIOR_WEIGHT),
            false,
            fitter));
  }

  /** Whether the tasks' log standard deviations vary by more than sampling explains. */
  private static boolean haveDifferentScales(TrainingSet data) {
    List<TaskData> tasks =
        Arrays.stream(data.tasks())
            .filter(task -> task.size() >= Limits.MIN_AVERAGED_ROWS)
            .toList();
    double spread =
        StandardScaler.fit(
                tasks.stream()
                    .mapToDouble(task -> SpecialFunctions.log(fitScaler(task).standardDeviation()))
                    .toArray())
            .standardDeviation();
    double samplingVariance =
        tasks.stream().mapToDouble(task -> 0.5 / task.size()).average().orElse(0);
    double minSpread = data.config().get(MIN_LOG_SCALE_SPREAD);
    return spread * spread - samplingVariance > minSpread * minSpread;
  }

  private static StandardScaler fitScaler(TaskData rows) {
    if (rows.size() < Limits.MIN_AVERAGED_ROWS) {
      return new StandardScaler(0, 1);
    }
    StandardScaler own = StandardScaler.fit(rows.targets(), rows.weights());
    return shrinkScaler(own.mean(), own.standardDeviation(), rows.size());
  }

  private static StandardScaler shrinkScaler(double mean, double deviation, int rowCount) {
    double exponent = rowCount / (rowCount + SHRINKAGE_ROWS);
    return new StandardScaler(
        mean, deviation > 0 ? SpecialFunctions.exp(exponent * SpecialFunctions.log(deviation)) : 1);
  }

  private static TrainingSet standardize(TrainingSet data) {
    return data.withTasks(Arrays.stream(data.tasks()).map(StandardizedProcessMember::standardize));
  }

  private static TaskData standardize(TaskData rows) {
    return rows.withTargets(
        Arrays.stream(rows.targets()).map(fitScaler(rows)::standardize).toArray());
  }

  /** A row's out-of-fold prediction uses the other rows' scaler, since its own would leak. */
  private static TaskFit unstandardize(TaskFit fit, TaskData rows) {
    TaskFit result = LinearHead.unstandardize(fit, fitScaler(rows));
    StandardScaler all = StandardScaler.fit(rows.targets(), rows.weights());
    double total = rows.getTotalWeight();
    for (int i = 0; rows.size() >= Limits.MIN_AVERAGED_ROWS && i < rows.size(); i++) {
      double odds = rows.weights()[i] / Math.max(1e-12, total - rows.weights()[i]);
      double difference = rows.targets()[i] - all.mean();
      double variance =
          (1 + odds)
              * (all.standardDeviation() * all.standardDeviation()
                  - odds * difference * difference);
      result.outOfFold()[0][i] =
          shrinkScaler(all.mean() - odds * difference, Math.sqrt(variance), rows.size() - 1)
              .unstandardize(fit.outOfFold()[0][i]);
    }
    return result;
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    return new Model(
        (LinearHeadModel) new GaussianProcessMember().readModel(node, likelihood, inputCount));
  }

  private record Model(LinearHeadModel process) implements LinearHeadModel {
    @Override
    public Likelihood likelihood() {
      return process.likelihood();
    }

    @Override
    public FeatureMap featureMap() {
      return process.featureMap();
    }

    @Override
    public TaskFit fitTask(TaskData rows, TaskFitOptions options) {
      return unstandardize(process.fitTask(standardize(rows), options), rows);
    }

    @Override
    public ModelNode toModelNode() {
      return process.toModelNode();
    }
  }
}
