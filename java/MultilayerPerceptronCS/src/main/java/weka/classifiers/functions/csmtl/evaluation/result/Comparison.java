package weka.classifiers.functions.csmtl.evaluation.result;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.evaluation.statistics.GainEstimate;
import weka.classifiers.functions.csmtl.evaluation.statistics.LossRatio;
import weka.classifiers.functions.csmtl.evaluation.statistics.Relatedness;
import weka.classifiers.functions.csmtl.model.TextTable;

/**
 * The result for one primary task.
 *
 * @param relatedness of each task to the primary
 * @param arms single-task learning, csMTL, and then any baselines
 * @param constant the arm that predicts the training rows' mean or class frequencies
 * @param observed csMTL's loss over that of single-task learning, on the primary's test rows
 * @param secondaryRatios the mean log of that ratio in each secondary task that had episodes
 */
public record Comparison(
    ExperimentSummary summary,
    List<Relatedness> relatedness,
    List<ArmResult> arms,
    ArmResult constant,
    LearningCurve curve,
    LossRatio observed,
    Map<Integer, Double> secondaryRatios,
    GainEstimate gain) {

  public List<ArmResult> getArmsWithConstant() {
    return Stream.concat(arms.stream(), Stream.of(constant)).toList();
  }

  /** Returns the secondary tasks, from the most related to the most opposed, then any unknown. */
  public List<Integer> rankSecondaryTasks() {
    return IntStream.range(1, relatedness.size())
        .boxed()
        .sorted(Comparator.comparingDouble(task -> -relatedness.get(task).estimate()))
        .toList();
  }

  /**
   * Whether the gain is clear. It does not count if csMTL only overfits less than the other arm.
   */
  public boolean isHelped() {
    return gain.isPositive() && compareWithConstant(arms.get(1)) < 1;
  }

  /** Returns an arm's squared error or Brier score as a multiple of the constant's. */
  double compareWithConstant(ArmResult arm) {
    return Math.exp(
        LossRatio.compareLosses(arm.getPredictions(), constant.getPredictions()).logRatio());
  }

  public String getFinding() {
    return isHelped()
        ? "Transfer helps"
        : gain.isNegative() ? "Transfer hurts" : "No clear difference";
  }

  /** Returns one line with the finding and the first metric of both arms. */
  public String formatVerdict() {
    String metric = summary.schema().target().isNumeric() ? "RMSE" : summary.getLossName();
    return String.format(
        Locale.ROOT,
        "%s: %s %s with csMTL against %s alone.",
        getFinding(),
        metric,
        TextTable.formatNumber(arms.get(1).computeMetrics().get(metric), 3),
        TextTable.formatNumber(arms.get(0).computeMetrics().get(metric), 3));
  }

  /** Returns the size of the gain, its interval and its evidence, in words. */
  public String describeGain() {
    return String.format(
        Locale.ROOT,
        "The gain, the share of the %s that transfer removes, is about %s (90%% interval %s to %s), and is above zero with probability %s%s.",
        summary.getLossName(),
        formatGain(gain.estimate()),
        formatGain(gain.low()),
        formatGain(gain.high()),
        formatProbability(gain.probability()),
        secondaryRatios.isEmpty()
            ? ""
            : ". It combines these rows ("
                + formatGain(-Math.expm1(observed.logRatio()))
                + ") with the same test on "
                + TextTable.formatCount(secondaryRatios.size(), "other task"));
  }

  static String formatGain(double gain) {
    double percent = 100 * gain;
    return String.format(
        Locale.ROOT, Math.abs(percent) < 1 || percent > 99 ? "%.1f%%" : "%,.0f%%", percent);
  }

  static String formatProbability(double probability) {
    // Rounding down keeps a probability below a threshold from showing as the threshold.
    return probability > 0.99
        ? "over 99%"
        : probability < 0.01 ? "under 1%" : (int) (100 * probability) + "%";
  }
}
