package weka.classifiers.functions.csmtl.ensemble.member.gp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MIN_TARGET_WARP_GAIN;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.preprocessing.ArcsinhTransform;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * The {@link ArcsinhTransform} of a skewed target, in its original units.
 *
 * @param scaler the standardization of the transformed target that the tasks have in common
 * @param maxScore a prediction is clamped to this many standard deviations from its task's mean,
 *     since the inverse transform is exponential
 */
record TargetWarp(ArcsinhTransform transform, StandardScaler scaler, double maxScore) {
  /** A task's variance is shrunk towards the common one with this weight, in rows. */
  private static final double SHRINKAGE_ROWS = 3;

  private static final double MIN_SCORE_BOUND = 3;

  static Optional<TargetWarp> fit(TrainingSet data) {
    if (!data.likelihood().isNumeric()) {
      return Optional.empty();
    }
    double[][] targets =
        Arrays.stream(data.tasks()).map(TaskData::getRawTargets).toArray(double[][]::new);
    return ArcsinhTransform.fit(targets, data.config().get(MIN_TARGET_WARP_GAIN))
        .map(transform -> fit(transform, targets));
  }

  private static TargetWarp fit(ArcsinhTransform transform, double[][] targets) {
    List<double[]> warped =
        Arrays.stream(targets)
            .map(task -> Arrays.stream(task).map(transform::apply).toArray())
            .toList();
    double[] scores =
        warped.stream()
            .flatMapToDouble(task -> Arrays.stream(task).map(StandardScaler.fit(task)::standardize))
            .map(Math::abs)
            .sorted()
            .toArray();
    double extreme =
        Arrays.stream(scores)
            .skip(scores.length - Limits.MIN_AVERAGED_ROWS)
            .average()
            .orElseThrow();
    return new TargetWarp(
        transform,
        StandardScaler.fitMedian(
            warped.stream().map(StandardScaler::fit).toList(),
            StandardScaler.fit(warped.stream().flatMapToDouble(Arrays::stream).toArray())),
        Math.max(MIN_SCORE_BOUND, extreme + 0.5));
  }

  TaskData apply(TaskData rows) {
    return rows.withRawTargets(
        Arrays.stream(rows.getRawTargets()).map(transform::apply).toArray(), scaler);
  }

  TrainingSet apply(TrainingSet data) {
    return data.withTasks(Arrays.stream(data.tasks()).map(this::apply));
  }

  /** Returns the lowest and the highest transformed prediction, for transformed rows. */
  double[] computeBounds(TaskData warped) {
    StandardScaler own = warped.scaler();
    double radius = 2 * maxScore * own.standardDeviation();
    if (warped.size() >= Limits.MIN_AVERAGED_ROWS) {
      own = StandardScaler.fit(warped.getRawTargets());
      double squares =
          warped.size() * own.standardDeviation() * own.standardDeviation()
              + SHRINKAGE_ROWS * scaler.standardDeviation() * scaler.standardDeviation();
      radius = maxScore * Math.sqrt(squares / (warped.size() + SHRINKAGE_ROWS));
    }
    return new double[] {own.mean() - radius, own.mean() + radius};
  }

  ModelNode toModelNode() {
    return new ModelNode("target_warp", 1)
        .put("centre", transform.scaler().mean())
        .put("scale", transform.scaler().standardDeviation())
        .put("mean", scaler.mean())
        .put("deviation", scaler.standardDeviation())
        .put("max_score", maxScore);
  }

  static TargetWarp read(ModelNode node) {
    node.requireType("target_warp", 1);
    return new TargetWarp(
        new ArcsinhTransform(new StandardScaler(node.getDouble("centre"), node.getDouble("scale"))),
        new StandardScaler(node.getDouble("mean"), node.getDouble("deviation")),
        node.getDouble("max_score"));
  }
}
