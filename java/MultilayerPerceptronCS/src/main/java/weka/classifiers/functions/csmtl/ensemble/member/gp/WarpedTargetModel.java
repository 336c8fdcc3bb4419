package weka.classifiers.functions.csmtl.ensemble.member.gp;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureBlock;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.LinearHead;
import weka.classifiers.functions.csmtl.ensemble.member.MemberFit;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFit;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFitOptions;
import weka.classifiers.functions.csmtl.ensemble.member.TaskParameters;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * A Gaussian process on the transformed target z, which predicts the original target's mean. For
 * normal errors e of variance v, E[sinh(z + e)] = exp(v / 2) sinh(z).
 *
 * @param biasCorrection the factor exp(v / 2)
 */
record WarpedTargetModel(GaussianProcessModel process, TargetWarp warp, double biasCorrection)
    implements MemberModel {
  private static final double MAX_BIAS_CORRECTION = 2;

  /** Predicts factor × sinh(z) + offset, with z the head's score clamped to [low, high]. */
  private record Head(LinearHead linear, double low, double high, double factor, double offset)
      implements TaskParameters {
    double invert(double score) {
      double exponential = SpecialFunctions.exp(SpecialFunctions.clamp(score, low, high));
      return factor * (exponential - 1 / exponential) / 2 + offset;
    }

    @Override
    public ModelNode toModelNode() {
      return new ModelNode("warped_head", 1)
          .put("head", linear.toModelNode())
          .put("inverse", exportInverseWarp());
    }

    @Override
    public Object export() {
      return linear.export();
    }

    @Override
    public double[] exportInverseWarp() {
      return new double[] {low, high, factor, offset};
    }
  }

  /** {@code trainer} has been given the transformed targets. */
  static MemberFit fit(GaussianProcessTrainer trainer, TargetWarp warp, TrainingSet data) {
    TrainingSet warpedData = warp.apply(data);
    TaskData[] warped = warpedData.tasks();
    MemberFit fit = trainer.fit(warpedData, null);
    List<TaskFit> taskFits = IntStream.range(0, warped.length).mapToObj(fit.taskFits()).toList();
    double[] variances =
        IntStream.range(0, warped.length)
            .filter(t -> warped[t].size() > 0)
            .mapToDouble(t -> computeErrorVariance(taskFits.get(t), warped[t]))
            .sorted()
            .toArray();
    WarpedTargetModel model =
        new WarpedTargetModel(
            (GaussianProcessModel) fit.model(),
            warp,
            Math.min(
                MAX_BIAS_CORRECTION, SpecialFunctions.exp(variances[variances.length / 2] / 2)));
    return new MemberFit(
        model, t -> model.invert(taskFits.get(t), warped[t], data.tasks()[t].scaler()));
  }

  private static double computeErrorVariance(TaskFit fit, TaskData warped) {
    double[] errors = fit.outOfFold()[0].clone();
    DoubleVectors.addScaled(warped.targets(), -1, errors);
    double deviation = warped.scaler().standardDeviation();
    return DoubleVectors.dot(errors, errors) / errors.length * deviation * deviation;
  }

  @Override
  public TaskFit fitTask(TaskData rows, TaskFitOptions options) {
    TaskData warped = warp.apply(rows);
    return invert(process.fitTask(warped, options), warped, rows.scaler());
  }

  /**
   * Converts a fit of the transformed rows to one of the target that {@code scaler} standardizes.
   */
  private TaskFit invert(TaskFit fit, TaskData warped, StandardScaler scaler) {
    TaskFit scores = LinearHead.unstandardize(fit, warped.scaler());
    double[] bounds = warp.computeBounds(warped);
    StandardScaler units = warp.transform().scaler();
    Head head =
        new Head(
            (LinearHead) scores.parameters(),
            bounds[0],
            bounds[1],
            biasCorrection * (units.standardDeviation() / scaler.standardDeviation()),
            scaler.standardize(units.mean()));
    return new TaskFit(
        head, new double[][] {Arrays.stream(scores.outOfFold()[0]).map(head::invert).toArray()});
  }

  @Override
  public void addPredictions(
      FeatureBlock block, TaskParameters[] parameters, double[] weights, double[][] sums) {
    double[][][] heads = new double[parameters.length][][];
    Arrays.setAll(
        heads, run -> parameters[run] instanceof Head head ? head.linear().weights() : null);
    double[] scores = process.featureMap().computeScores(block, heads, 1)[0];
    for (int run = 0; run < heads.length; run++) {
      if (parameters[run] instanceof Head head) {
        for (int i = block.starts()[run]; i < block.starts()[run + 1]; i++) {
          sums[0][i] += weights[run] * head.invert(scores[i]);
        }
      }
    }
  }

  @Override
  public TaskParameters readParameters(ModelNode node) {
    node.requireType("warped_head", 1);
    double[] inverse = node.getDoubles("inverse", 4);
    return new Head(
        (LinearHead) process.readParameters(node.getNode("head")),
        inverse[0],
        inverse[1],
        inverse[2],
        inverse[3]);
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("warped_target", 1)
        .put("process", process.toModelNode())
        .put("warp", warp.toModelNode())
        .put("bias_correction", biasCorrection);
  }

  /** {@code process} is the decoded field of that name. */
  static WarpedTargetModel read(ModelNode node, GaussianProcessModel process) {
    node.requireType("warped_target", 1);
    return new WarpedTargetModel(
        process, TargetWarp.read(node.getNode("warp")), node.getDouble("bias_correction"));
  }

  @Override
  public Map<String, Object> export() {
    return process.export();
  }
}
