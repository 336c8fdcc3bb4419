package weka.classifiers.functions.csmtl.evaluation.result;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import weka.classifiers.functions.csmtl.evaluation.statistics.PredictionSet;
import weka.classifiers.functions.csmtl.model.TextTable;

/**
 * The arms after training on fewer primary rows.
 *
 * @param smallerSizes for each number of rows, ascending from 0, the arms that were tested
 * @param fullSize the mean number of primary rows that train in a fold
 * @param fullArms single-task learning and csMTL on all of those rows
 * @param endsAtFullSize whether the curve shows that point too
 */
public record LearningCurve(
    Map<Integer, List<ArmResult>> smallerSizes,
    int fullSize,
    List<ArmResult> fullArms,
    boolean endsAtFullSize) {
  /** Returns the points to show, in ascending order of size; none if there is no curve. */
  public Map<Integer, List<ArmResult>> getPoints() {
    Map<Integer, List<ArmResult>> points = new TreeMap<>(smallerSizes);
    if (endsAtFullSize && !points.isEmpty()) {
      points.put(fullSize, fullArms);
    }
    return points;
  }

  /**
   * Returns how many fewer labels csMTL needs to match single-task learning on {@link #fullSize}
   * labels, by linear interpolation of the squared error or Brier score; NaN if there is no curve.
   */
  public double computeLabelsSaved() {
    if (smallerSizes.isEmpty()) {
      return Double.NaN;
    }
    double targetLoss = computeLoss(fullArms.get(0));
    int largerSize = fullSize;
    double largerLoss = computeLoss(fullArms.get(1));
    if (!(largerLoss < targetLoss)) {
      return 0;
    }
    for (var point : new TreeMap<>(smallerSizes).descendingMap().entrySet()) {
      double loss = computeLoss(point.getValue().get(point.getValue().size() - 1));
      if (!(loss <= targetLoss)) {
        double share = Double.isNaN(loss) ? 0 : (targetLoss - largerLoss) / (loss - largerLoss);
        return Math.round(fullSize - largerSize + share * (largerSize - point.getKey()));
      }
      largerSize = point.getKey();
      largerLoss = loss;
    }
    return fullSize;
  }

  /** Returns one sentence on {@link #computeLabelsSaved}, or an empty string. */
  public String describeLabelsSaved() {
    double saved = computeLabelsSaved();
    if (Double.isNaN(saved)) {
      return "";
    }
    String opening =
        "By the "
            + PredictionSet.getLossName(fullArms.get(0).getPredictions().isNumeric())
            + " of these rows, transfer ";
    if (saved == 0) {
      return opening + "saves no labels.";
    }
    return String.format(
        Locale.ROOT,
        "%sis worth %s %s: with %.0f, it matched learning alone from %d.",
        opening,
        saved == fullSize ? "at least" : "about",
        TextTable.formatCount((long) saved, "label"),
        fullSize - saved,
        fullSize);
  }

  private static double computeLoss(ArmResult arm) {
    double[] errors = arm.getPredictions().computeSquaredErrors();
    return arm.getPredictions().computeMean(row -> errors[row]);
  }
}
