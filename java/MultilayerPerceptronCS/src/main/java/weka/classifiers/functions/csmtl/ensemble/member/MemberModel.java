package weka.classifiers.functions.csmtl.ensemble.member;

import java.util.Map;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.FeatureBlock;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;

/** The parameters of one member that all tasks share. It is immutable and holds no training row. */
public interface MemberModel {
  /** Fits one more task. Zero rows give the parameters of an unseen task. */
  TaskFit fitTask(TaskData rows, TaskFitOptions options);

  /** Returns the model for further inputs that only a new task has, if it can use them. */
  default Optional<MemberModel> withInputCount(int inputCount) {
    return Optional.empty();
  }

  /** Whether it shares nothing, and so cannot predict for a task without rows. */
  default boolean isTaskSpecific() {
    return false;
  }

  /**
   * Adds each run's predictions, times its weight, to {@code sums}, which has one array per score.
   *
   * @param parameters the parameters of each run's task, or null to skip the run
   */
  void addPredictions(
      FeatureBlock block, TaskParameters[] parameters, double[] weights, double[][] sums);

  /** Predicts at least one row of one task. */
  default double[][] predict(float[][] rows, TaskParameters parameters, int scoreCount) {
    double[][] predictions = new double[scoreCount][rows.length];
    addPredictions(
        FeatureBlock.of(rows), new TaskParameters[] {parameters}, new double[] {1}, predictions);
    return predictions;
  }

  /** The inverse of {@link TaskParameters#toModelNode}. */
  TaskParameters readParameters(ModelNode node);

  default Object exportParameters(TaskParameters parameters) {
    return parameters.export();
  }

  ModelNode toModelNode();

  /** The member's entry under {@code bases} in the exported JSON. */
  Map<String, Object> export();
}
