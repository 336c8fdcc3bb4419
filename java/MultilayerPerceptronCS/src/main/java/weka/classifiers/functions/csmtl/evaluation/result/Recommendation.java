package weka.classifiers.functions.csmtl.evaluation.result;

import java.util.List;
import java.util.Locale;
import weka.classifiers.functions.csmtl.evaluation.statistics.GainEstimate;
import weka.classifiers.functions.csmtl.evaluation.statistics.GainPrior;
import weka.classifiers.functions.csmtl.evaluation.statistics.LossRatio;

/**
 * What the user should do after a comparison.
 *
 * @param action "use transfer", "pool", "learn alone" or "collect labels"
 * @param additionalLabels about how many more primary labels would decide, or 0
 */
public record Recommendation(String action, int additionalLabels, String text) {
  private static final String USE_TRANSFER = "use transfer";
  private static final String COLLECT_LABELS = "collect labels";
  private static final String LEARN_ALONE = "learn alone";

  /** A smaller gain or loss makes no practical difference. */
  private static final double NEGLIGIBLE_GAIN = 0.05;

  /** A probability of a gain within this distance of one half is hardly any evidence. */
  private static final double SLIGHT_LEANING = 0.1;

  /** z(0.95) + z(0.8), for a one-sided test at 5% with 80% power. */
  private static final double POWER_Z = 2.49;

  /** More labels are advised to detect the estimated gain, or this one if that is larger. */
  private static final double MIN_GAIN_WORTH_LABELS = 0.2;

  private static final double MIN_LABEL_FACTOR = 1.5;
  private static final int MAX_LABEL_FACTOR = 10;

  public static Recommendation fromComparison(Comparison comparison) {
    Recommendation choice = chooseAction(comparison);
    boolean beatsConstant =
        comparison.arms().stream()
            .anyMatch(arm -> comparison.compareWithConstant(arm) < 1 - NEGLIGIBLE_GAIN);
    if (beatsConstant) {
      return choice;
    }
    int labelCount = roundUp(comparison.summary().taskRows()[0]);
    return new Recommendation(
        COLLECT_LABELS,
        labelCount,
        String.format(
            Locale.ROOT,
            "Collect about %,d more labels, or better inputs: no model clearly beats a constant prediction yet. The evidence leans %s.",
            labelCount,
            describeLeaning(comparison.gain())));
  }

  private static String describeLeaning(GainEstimate gain) {
    return (Math.abs(gain.probability() - 0.5) < SLIGHT_LEANING ? "slightly " : "")
        + "towards "
        + (gain.probability() >= 0.5 ? "transfer" : "learning alone");
  }

  private static Recommendation chooseAction(Comparison comparison) {
    GainEstimate gain = comparison.gain();
    if (isPoolingBest(comparison.arms())) {
      return new Recommendation(
          "pool",
          0,
          "Pool the tasks: one model that ignores the task clearly beats both csMTL and learning alone.");
    }
    if (comparison.isHelped()) {
      return new Recommendation(USE_TRANSFER, 0, "Use transfer: train on all of the tasks.");
    }
    if (gain.isNegative()) {
      return new Recommendation(LEARN_ALONE, 0, "Learn alone: train on this task's rows only.");
    }
    if (gain.high() < NEGLIGIBLE_GAIN) {
      return new Recommendation(
          LEARN_ALONE, 0, "Learn alone: any gain from the other tasks is too small to matter.");
    }
    // The standard error falls with the root of the number of subjects.
    double effect =
        Math.max(Math.abs(Math.log1p(-gain.estimate())), -Math.log1p(-MIN_GAIN_WORTH_LABELS));
    double factor = Math.pow(POWER_Z * comparison.observed().standardError() / effect, 2);
    if (factor <= 1 && gain.high() - gain.low() < 2 * MIN_GAIN_WORTH_LABELS) {
      String leaning = "any difference is small, and the evidence leans " + describeLeaning(gain);
      return gain.probability() >= 0.5 + SLIGHT_LEANING
          ? new Recommendation(USE_TRANSFER, 0, "Use transfer: " + leaning + ".")
          : new Recommendation(LEARN_ALONE, 0, "Learn alone, which is simpler: " + leaning + ".");
    }
    double boundedFactor =
        factor <= MAX_LABEL_FACTOR ? Math.max(MIN_LABEL_FACTOR, factor) : MAX_LABEL_FACTOR;
    int testedCount = comparison.summary().tableRows().length / comparison.summary().repeats();
    int labelCount = roundUp((boundedFactor - 1) * testedCount);
    return new Recommendation(
        COLLECT_LABELS,
        labelCount,
        String.format(
            Locale.ROOT,
            "Collect about %,d more labels%s to decide. Until then, the evidence leans %s.",
            labelCount,
            comparison.observed().subjectCount() < testedCount ? ", from new subjects," : "",
            describeLeaning(gain)));
  }

  private static boolean isPoolingBest(List<ArmResult> arms) {
    return arms.stream()
        .filter(arm -> arm.getArm() == Arm.POOLED)
        .anyMatch(
            pooled ->
                arms.subList(0, 2).stream()
                    .map(
                        other ->
                            LossRatio.compareLosses(
                                pooled.getPredictions(), other.getPredictions()))
                    .allMatch(
                        ratio ->
                            GainEstimate.computePosterior(ratio, GainPrior.VAGUE).isPositive()));
  }

  /** Rounds up to one significant digit, and to at least 10. */
  private static int roundUp(double count) {
    double unit = Math.pow(10, Math.floor(Math.log10(Math.max(10, count))));
    return (int) (Math.ceil(count / unit) * unit);
  }
}
