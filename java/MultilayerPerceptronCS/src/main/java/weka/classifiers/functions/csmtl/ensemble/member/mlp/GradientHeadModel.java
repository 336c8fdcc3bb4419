package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.ensemble.head.LinearHead;
import weka.classifiers.functions.csmtl.ensemble.head.LinearHeadModel;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFit;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFitOptions;
import weka.classifiers.functions.csmtl.math.Adam;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * A network whose heads are fitted by gradient descent, for problems with too many classes or tasks
 * for Bayesian heads. A head W minimizes its task's loss plus ridge ‖W - sharedHead‖² / 2.
 */
record GradientHeadModel(
    Likelihood likelihood, FeatureMap featureMap, double[][] sharedHead, double ridge)
    implements LinearHeadModel {
  private static final int STEP_COUNT = 60;
  private static final double LEARNING_RATE = 0.1;

  @Override
  public TaskFit fitTask(TaskData task, TaskFitOptions options) {
    TaskData rows = task.excludeFold(options.fold());
    double[][] features = featureMap.transform(rows.inputs());
    Adam offset = new Adam(sharedHead.length, features.length + 1);
    for (int step = 0; step < STEP_COUNT && rows.size() > 0; step++) {
      double[][] errors = likelihood.predict(offset.addTo(sharedHead), features, rows.size());
      for (int k = 0; k < errors.length; k++) {
        Parallel.stopIfInterrupted();
        for (int i = 0; i < rows.size(); i++) {
          errors[k][i] =
              rows.weights()[i] * (errors[k][i] - likelihood.encodeTarget(rows.targets()[i], k));
        }
        double[] gradients = DoubleVectors.multiply(features, errors[k]);
        for (int j = 0; j <= gradients.length; j++) {
          double gradient = j < gradients.length ? gradients[j] : DoubleVectors.sum(errors[k]);
          offset.gradient[k][j] = (float) (gradient + ridge * offset.weights[k][j]);
        }
      }
      offset.step(LEARNING_RATE * (STEP_COUNT - step) / STEP_COUNT);
    }
    return new LinearHead(offset.addTo(sharedHead)).toTaskFit(likelihood, featureMap, task);
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("gradient_heads", 1)
        .put("features", featureMap.toModelNode())
        .put("shared_head", sharedHead)
        .put("ridge", ridge);
  }

  static GradientHeadModel read(ModelNode node, Likelihood likelihood, FeatureMap featureMap) {
    node.requireType("gradient_heads", 1);
    return new GradientHeadModel(
        likelihood,
        featureMap,
        node.getMatrix("shared_head", likelihood.getScoreCount(), featureMap.getWidth() + 1),
        node.getDouble("ridge"));
  }
}
