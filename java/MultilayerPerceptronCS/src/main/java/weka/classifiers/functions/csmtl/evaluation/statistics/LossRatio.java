package weka.classifiers.functions.csmtl.evaluation.statistics;

import java.util.Map;
import java.util.TreeMap;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.core.Utils;

/**
 * The log of the ratio of two arms' mean squared errors or Brier scores, paired by subject.
 *
 * @param logRatio negative if the first arm is better
 * @param standardError by the delete-one-subject jackknife
 */
public record LossRatio(double logRatio, double standardError, int subjectCount) {
  /**
   * Equal losses in a few rows do not prove equal losses in all: the error is at least this / n.
   */
  private static final double MIN_SCALED_ERROR = 1;

  /** Bounds the ratio when an arm's squared error is zero, as a share of both arms' total loss. */
  private static final double LOSS_OFFSET = 1e-4;

  /**
   * Both arms get one more subject with the Brier score of a coin flip. A few rows may lack a rare
   * class, and the ratio of the tiny losses that remain says nothing on new rows.
   */
  private static final double PSEUDO_BRIER_SCORE = 0.5;

  public static LossRatio compareLosses(PredictionSet arm, PredictionSet reference) {
    double[] armLosses = arm.computeSquaredErrors();
    double[] referenceLosses = reference.computeSquaredErrors();
    Map<Integer, double[]> subjectLosses = new TreeMap<>();
    double armTotal = 0;
    double referenceTotal = 0;
    for (int row = 0; row < arm.size(); row++) {
      double weight = arm.rows().weights()[row];
      if (weight > 0) {
        double[] losses =
            subjectLosses.computeIfAbsent(arm.rows().groups()[row], unused -> new double[2]);
        losses[0] += weight * armLosses[row];
        losses[1] += weight * referenceLosses[row];
        armTotal += weight * armLosses[row];
        referenceTotal += weight * referenceLosses[row];
      }
    }
    int count = subjectLosses.size();
    double subjectWeight = DoubleVectors.sum(arm.rows().weights()) / Math.max(1, count);
    double offset =
        (arm.isNumeric()
                ? LOSS_OFFSET * (armTotal + referenceTotal)
                : PSEUDO_BRIER_SCORE * subjectWeight)
            + Double.MIN_NORMAL;
    double[] jackknife = new double[count];
    int index = 0;
    for (double[] losses : subjectLosses.values()) {
      jackknife[index++] =
          Math.log((armTotal - losses[0] + offset) / (referenceTotal - losses[1] + offset));
    }
    double variance =
        count < 2
            ? Double.POSITIVE_INFINITY
            : Utils.variance(jackknife) * (count - 1.0) * (count - 1) / count;
    return new LossRatio(
        Math.log((armTotal + offset) / (referenceTotal + offset)),
        Math.sqrt(Math.max(0, variance) + Math.pow(MIN_SCALED_ERROR / count, 2)),
        count);
  }
}
