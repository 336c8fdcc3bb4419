package weka.classifiers.functions.csmtl.ensemble.member;

import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;

/**
 * A member with its hyperparameters selected.
 *
 * @param priorWeight its relative ensemble weight a priori; a typical member has 1
 * @param crossFitted whether it is fitted once per fold, without that fold; otherwise it is fitted
 *     once and computes its own out-of-fold predictions
 */
public record MemberPlan(
    String description, double priorWeight, boolean crossFitted, Fitter fitter) {
  /** Fits the shared parameters on {@code sharedRows}, and the tasks' on {@code taskRows}. */
  public interface Fitter {
    MemberFit fit(TrainingSet sharedRows, TrainingSet taskRows, long seed);
  }

  public int getFoldCount() {
    return crossFitted ? TaskData.FOLD_COUNT : 1;
  }

  public MemberFit fitFold(TrainingSet data, int fold, long seed) {
    return fitter.fit(
        crossFitted ? data.excludeFold(fold) : data, data.subsampleForHeads(), 31 * seed + fold);
  }

  /** Fits both the shared and the tasks' parameters without a fold. */
  public MemberFit fitWithoutFold(TrainingSet data, int fold, long seed) {
    return fitter.fit(
        data.excludeFold(fold), data.subsampleForHeads().excludeFold(fold), 31 * seed + fold);
  }
}
