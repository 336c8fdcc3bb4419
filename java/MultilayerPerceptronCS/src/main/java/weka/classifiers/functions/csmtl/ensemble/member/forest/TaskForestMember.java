package weka.classifiers.functions.csmtl.ensemble.member.forest;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.FOREST_PRIOR_WEIGHT;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.TASK_FOREST_PRIOR_WEIGHT;

import java.util.Map;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureBlock;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.member.MemberFit;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.MemberPlan;
import weka.classifiers.functions.csmtl.ensemble.member.MemberTrainer;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFit;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFitOptions;
import weka.classifiers.functions.csmtl.ensemble.member.TaskParameters;

/** Extra trees on each task's own rows. It shares nothing, so it is immune to negative transfer. */
public final class TaskForestMember implements MemberTrainer {
  private static final int STORED_NUMBERS = 150_000;

  @Override
  public String getName() {
    return "forest";
  }

  @Override
  public Optional<MemberPlan> plan(TrainingSet data, long seed, int threads) {

    double priorWeight =
        data.config()
            .get(data.tasks().length == 1 ? FOREST_PRIOR_WEIGHT : TASK_FOREST_PRIOR_WEIGHT);
    MemberFit fit = new MemberFit(new Model(data.likelihood(), data.getWidth()), task -> null);
    return Optional.of(
        new MemberPlan(
            "extra trees on the task's own rows",
            priorWeight,
            false,
            (sharedRows, taskRows, foldSeed) -> fit));
  }

  private record Model(Likelihood likelihood, int inputCount) implements MemberModel {
    @Override
    public TaskFit fitTask(TaskData rows, TaskFitOptions options) {
      ExtraTreesTrainer.Result result =
          ExtraTreesTrainer.fit(
              likelihood,
              rows,
              STORED_NUMBERS / options.sizeDivisor(),
              Limits.MIN_AVERAGED_ROWS,
              options.seed());
      return new TaskFit(result.forest(), result.outOfBag());
    }

    @Override
    public Optional<MemberModel> withInputCount(int count) {
      return Optional.of(new Model(likelihood, count));
    }

    @Override
    public boolean isTaskSpecific() {
      return true;
    }

    @Override
    public void addPredictions(
        FeatureBlock block, TaskParameters[] parameters, double[] weights, double[][] sums) {
      for (int run = 0; run < parameters.length; run++) {
        if (parameters[run] instanceof Forest forest) {
          forest.addPredictions(sums, block.inputs(), weights[run], block.getRows(run));
        }
      }
    }

    @Override
    public TaskParameters readParameters(ModelNode node) {
      return Forest.read(node, inputCount, likelihood.getScoreCount());
    }

    @Override
    public ModelNode toModelNode() {
      return new ModelNode("task_forest", 1);
    }

    @Override
    public Map<String, Object> export() {
      return Map.of("kind", "task_forest");
    }
  }

  @Override
  public MemberModel readModel(ModelNode node, Likelihood likelihood, int inputCount) {
    node.requireType("task_forest", 1);
    return new Model(likelihood, inputCount);
  }
}
