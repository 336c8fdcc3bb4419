package weka.classifiers.functions.csmtl.ensemble;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.member.MemberModel;
import weka.classifiers.functions.csmtl.ensemble.member.TaskFit;
import weka.classifiers.functions.csmtl.ensemble.member.TaskParameters;
import weka.classifiers.functions.csmtl.ensemble.weighting.ErrorMoments;
import weka.classifiers.functions.csmtl.ensemble.weighting.HeldOutPredictions;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * One task's fit under every member, before the ensemble weights are chosen.
 *
 * @param fits each member's part
 */
record TaskStack(Likelihood likelihood, TaskData rows, List<Fit> fits) {
  /**
   * One member's fit of the task.
   *
   * @param parameters the task's parameters in each fold model
   */
  record Fit(TaskParameters[] parameters, HeldOutPredictions heldOut) {
    /** Takes each row's outcome from the fold model that excludes it. */
    static Fit collect(
        Likelihood likelihood, TaskData rows, int foldCount, IntFunction<TaskFit> foldFits) {
      Fit collected = new Fit(new TaskParameters[foldCount], new HeldOutPredictions(rows.size()));
      for (int fold = 0; fold < foldCount; fold++) {
        TaskFit fit = foldFits.apply(fold);
        collected.parameters[fold] = fit.parameters();
        HeldOutPredictions predictions =
            HeldOutPredictions.of(likelihood, fit.outOfFold(), rows.targets());
        for (int i = 0; i < rows.size(); i++) {
          if (rows.getFold(i) % foldCount == fold) {
            collected.heldOut.setRow(i, predictions, i);
          }
        }
      }
      return collected;
    }

    /** Replaces one fold's outcomes with those under parameters that exclude the whole fold. */
    void validateFold(
        Likelihood likelihood,
        TaskData rows,
        int fold,
        MemberModel model,
        TaskParameters foldParameters) {
      int[] indices = rows.findFoldRows(fold);
      if (indices.length > 0) {
        TaskData validation = rows.select(indices);
        HeldOutPredictions predictions =
            HeldOutPredictions.of(
                likelihood,
                model.predict(validation.inputs(), foldParameters, likelihood.getScoreCount()),
                validation.targets());
        for (int i = 0; i < indices.length; i++) {
          heldOut.setRow(indices[i], predictions, i);
        }
      }
    }
  }

  List<HeldOutPredictions> getHeldOut() {
    return fits.stream().map(Fit::heldOut).toList();
  }

  ErrorMoments computeMoments() {
    return ErrorMoments.compute(likelihood, getHeldOut(), rows.weights());
  }

  private double[] combineOutcomes(double[] weights) {
    double[] combined = new double[rows.size()];
    for (int m = 0; m < weights.length; m++) {
      DoubleVectors.addScaled(fits.get(m).heldOut().outcomes(), weights[m], combined);
    }
    return combined;
  }

  TaskModel combine(double[] weights) {
    TaskParameters[][] parameters = new TaskParameters[fits.size()][];
    Arrays.setAll(
        parameters, m -> weights[m] > 0 ? fits.get(m).parameters() : new TaskParameters[0]);
    double[] combined = combineOutcomes(weights);
    double gain =
        likelihood.computeLogLikelihood(combined, rows.weights())
            - likelihood.computeLogLikelihood(getConstantOutcomes(), rows.weights());
    return new TaskModel(
        rows.scaler(),
        weights,
        parameters,
        gain,
        rows.getTotalWeight(),
        likelihood.computeLoss(combined, rows.weights()));
  }

  /** The outcomes of the smoothed leave-one-out mean. */
  private double[] getConstantOutcomes() {
    double[] weights = rows.weights();
    double total = rows.getTotalWeight();
    double[][] means = new double[likelihood.getScoreCount()][rows.size()];
    for (int k = 0; k < means.length; k++) {
      double[] targets = likelihood.encodeTarget(rows.targets(), k);
      double sum = DoubleVectors.dot(weights, targets) + likelihood.getUniformPrediction();
      Arrays.setAll(means[k], i -> (sum - weights[i] * targets[i]) / (total - weights[i] + 1));
    }
    return likelihood.computeOutcomes(means, rows.targets());
  }
}
