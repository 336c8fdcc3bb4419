package weka.classifiers.functions.csmtl.ensemble.member.gp;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.ensemble.head.LinearHead;
import weka.classifiers.functions.csmtl.ensemble.head.LinearHeadModel;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFit;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFitOptions;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * A multi-task Gaussian process (Bonilla, Chai and Williams, 2007) on the residuals of a mean
 * function g. A task's scores are g(x) + outputScale h(x), where h is its posterior mean. Classes
 * are fitted by least squares on their indicators, so that all share one factorization.
 *
 * @param baseScores the constant g, if the features have no mean function
 */
public record GaussianProcessModel(
    Likelihood likelihood,
    ProcessFeatures featureMap,
    ProcessPrior prior,
    SharedPosterior shared,
    double[] baseScores,
    double outputScale)
    implements LinearHeadModel {
  private static final int MAX_FITTED_ROWS = 2000;

  @Override
  public TaskFit fitTask(TaskData task, TaskFitOptions options) {
    TaskData fitted = task.selectFirst(MAX_FITTED_ROWS);
    double[][] features = featureMap.transform(fitted.inputs());
    double[][] offsets =
        featureMap.meanFunction() == null
            ? createConstantOffsets(baseScores, fitted.size())
            : Arrays.copyOfRange(features, prior.kernel.getWidth(), features.length);
    return fitRows(prior.createRows(features, offsets, fitted, likelihood), task);
  }

  static double[][] createConstantOffsets(double[] scores, int rowCount) {
    return Arrays.stream(scores)
        .mapToObj(score -> DoubleVectors.createFilled(rowCount, score))
        .toArray(double[][]::new);
  }

  /** Fits the task on {@code rows}, which are its first rows. */
  TaskFit fitRows(ProcessRows rows, TaskData task) {
    List<ProcessRows> blocks = rows.split(ProcessPrior.MAX_BLOCK_ROWS);
    double[][] weights = new double[baseScores.length][prior.getWidth()];
    List<double[][]> leaveOneOut = new ArrayList<>();
    for (ProcessRows block : blocks) {
      ProcessMixture mixture = new ProcessMixture(prior, shared, block, getMeanFunctionWeights());
      double[][] blockWeights = mixture.getWeights();
      for (int k = 0; k < weights.length; k++) {
        DoubleVectors.addScaled(blockWeights[k], 1.0 / blocks.size(), weights[k]);
      }
      leaveOneOut.add(mixture.predictLeaveOneOut());
    }
    return createTaskFit(weights, rows.offsets(), leaveOneOut, task);
  }

  /** The whitened weights whose function is g / residualScale, or zeros if there are none. */
  private double[] getMeanFunctionWeights() {
    double[] weights = new double[prior.getWidth()];
    NystromFeatures kernel = prior.kernel;
    if (featureMap.meanFunction() != null && likelihood.isNumeric()) {
      weights[kernel.centres().length] = 1 / (kernel.scales()[0] * prior.residualScale);
    }
    return weights;
  }

  TaskFit createTaskFit(
      double[][] weights, double[][] offsets, List<double[][]> leaveOneOut, TaskData task) {
    double[][] head = new double[weights.length][featureMap.getWidth() + 1];
    int kernelWidth = prior.kernel.getWidth();
    for (int k = 0; k < head.length; k++) {
      DoubleVectors.addScaled(weights[k], outputScale, head[k], 0, kernelWidth);
      prior.getWhitener().solveUpper(head[k]);
      head[k][head[k].length - 1] = baseScores[k] + outputScale * weights[k][kernelWidth];
      if (featureMap.meanFunction() != null) {
        head[k][kernelWidth + k] = 1;
      }
    }
    int fittedCount = offsets[0].length;
    TaskData remaining = task.skipFirst(fittedCount);
    double[][] remainingScores =
        DoubleVectors.applyAffine(featureMap.transform(remaining.inputs()), head, remaining.size());
    double[][] scores = new double[head.length][];
    for (int k = 0; k < head.length; k++) {
      scores[k] = Arrays.copyOf(offsets[k], task.size());
      int next = 0;
      for (double[][] block : leaveOneOut) {
        for (double value : block[k]) {
          scores[k][next++] += outputScale * value;
        }
      }
      System.arraycopy(remainingScores[k], 0, scores[k], fittedCount, remaining.size());
    }
    return new TaskFit(new LinearHead(head), likelihood.applyLink(scores));
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("gaussian_process", 1)
        .put("features", featureMap.toModelNode())
        .put("prior", prior.toModelNode())
        .put("shared", shared.toModelNode())
        .put("base_scores", baseScores)
        .put("output_scale", outputScale);
  }

  /** {@code readMeanFunction} decodes the mean function, if the node has one. */
  public static GaussianProcessModel read(
      ModelNode node,
      Likelihood likelihood,
      int inputCount,
      Function<ModelNode, FeatureMap> readMeanFunction) {
    node.requireType("gaussian_process", 1);
    int scoreCount = likelihood.getScoreCount();
    ModelNode features = node.getNode("features");
    FeatureMap meanFunction =
        features.has("mean_function")
            ? readMeanFunction.apply(features.getNode("mean_function"))
            : null;
    NystromFeatures kernel =
        NystromFeatures.read(
            features.getNode("kernel"), inputCount + (meanFunction == null ? 0 : scoreCount));
    ProcessPrior prior = ProcessPrior.read(node.getNode("prior"), kernel);
    return new GaussianProcessModel(
        likelihood,
        new ProcessFeatures(kernel, meanFunction, likelihood),
        prior,
        SharedPosterior.read(node.getNode("shared"), scoreCount, prior.getWidth()),
        node.getDoubles("base_scores", scoreCount),
        node.getDouble("output_scale"));
  }
}
