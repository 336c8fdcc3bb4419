package weka.classifiers.functions.csmtl.ensemble.member.linear;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BASE_RATE_PRIOR_ROWS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BASE_RATE_PRIOR_WEIGHT;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.SINGLE_TASK_BASE_RATE_PRIOR_WEIGHT;

import java.util.Arrays;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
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
import weka.classifiers.functions.csmtl.ensemble.member.rules.RuleFeatures;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Predicts a task's class frequencies under a symmetric Dirichlet prior: (nₖ + α) / (n + K α). With
 * few rows and no help from other tasks it gets weight, which shrinks overconfident probabilities.
 */
public final class BaseRateMember implements MemberTrainer {
  @Override
  public String getName() {
    return "base_rate";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {
    if (data.likelihood().classes() < 2) {
      return Optional.empty();
    }
    MemberFit fit =
        new MemberFit(
            new Model(data.likelihood(), data.config().get(BASE_RATE_PRIOR_ROWS)), task -> null);
    return Optional.of(
        new MemberPlan(
            "the task's smoothed class frequencies",
            data.config()
                .get(
                    data.tasks().length == 1
                        ? SINGLE_TASK_BASE_RATE_PRIOR_WEIGHT
                        : BASE_RATE_PRIOR_WEIGHT),
            false,
            (sharedRows, taskRows, foldSeed) -> fit));
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    node.requireType("base_rate", 1);
    return new Model(likelihood, node.getDouble("prior_rows"));
  }

  private record Model(Likelihood likelihood, double priorRows) implements LinearHeadModel {
    private static final FeatureMap NO_FEATURES = RuleFeatures.createEmpty();

    @Override
    public FeatureMap featureMap() {
      return NO_FEATURES;
    }

    @Override
    public boolean isTaskSpecific() {
      return true;
    }

    @Override
    public TaskFit fitTask(TaskData rows, TaskFitOptions options) {
      double total = rows.getTotalWeight() + priorRows;
      double[] weights = rows.weights();
      double[][] head = new double[likelihood.getScoreCount()][1];
      double[][] leaveOneOut = new double[head.length][rows.size()];
      for (int k = 0; k < head.length; k++) {
        double[] indicators = likelihood.encodeTarget(rows.targets(), k);
        double count = DoubleVectors.dot(indicators, weights) + priorRows / likelihood.classes();
        head[k][0] = SpecialFunctions.log(count / (head.length > 1 ? total : total - count));
        Arrays.setAll(
            leaveOneOut[k], i -> (count - weights[i] * indicators[i]) / (total - weights[i]));
      }
      return new TaskFit(new LinearHead(head), leaveOneOut);
    }

    @Override
    public ModelNode toModelNode() {
      return new ModelNode("base_rate", 1).put("prior_rows", priorRows);
    }
  }
}
