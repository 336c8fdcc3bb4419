package weka.classifiers.functions.csmtl.evaluation.statistics;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import weka.classifiers.functions.csmtl.math.StudentT;

/**
 * The prior of a task's expected log loss ratio: a robust meta-analytic-predictive prior (Schmidli
 * et al., 2014). It mixes three Student t components:
 *
 * <ul>
 *   <li>the task is like the secondary tasks, whose log ratios predict its own;
 *   <li>it is unlike them, so transfer changes little or does some harm;
 *   <li>a vague one, for anything else.
 * </ul>
 *
 * <p>The odds of the first two are multiplied by the Bayes factor of the zero-shot correlation,
 * that of the task's targets with the predictions of a model that saw none of its rows. It is near
 * the secondary tasks' own in the first case, and near 0 in the second.
 */
public final class GainPrior {
  /** The prior when no secondary task was tested. */
  public static final DoubleUnaryOperator VAGUE = x -> StudentT.computeDensity(x, 0, 1.5, 3);

  private static final double VAGUE_ODDS = 0.04;
  private static final double UNLIKE_ODDS = 0.4;
  private static final DoubleUnaryOperator UNLIKE = x -> StudentT.computeDensity(x, 0.15, 0.35, 3);

  /** The deviation between tasks is shrunk to hypot(0.1, 0.35 mean), with this weight in tasks. */
  private static final int PRIOR_TASK_COUNT = 6;

  private static final double TASK_DEVIATION = 0.1;
  private static final double RELATIVE_TASK_DEVIATION = 0.35;

  /** The deviations between tasks of Fisher's z of the zero-shot correlation. */
  private static final double LIKE_Z_DEVIATION = 0.35;

  private static final double UNLIKE_Z_DEVIATION = 0.1;

  /** What the few-shot episodes of one secondary task show. */
  public record TaskEvidence(double logRatio, Correlation zeroShot) {}

  private GainPrior() {}

  /** Returns an unnormalized density. {@code zeroShot} is the primary's, and may be unknown. */
  public static DoubleUnaryOperator createPrior(List<TaskEvidence> tasks, Correlation zeroShot) {
    int count = tasks.size();
    if (count == 0) {
      return VAGUE;
    }
    double mean = tasks.stream().mapToDouble(TaskEvidence::logRatio).average().orElseThrow();
    double sumOfSquares =
        tasks.stream().mapToDouble(task -> Math.pow(task.logRatio() - mean, 2)).sum();
    double priorVariance = Math.pow(Math.hypot(TASK_DEVIATION, RELATIVE_TASK_DEVIATION * mean), 2);
    double variance =
        (sumOfSquares + PRIOR_TASK_COUNT * priorVariance) / (count - 1 + PRIOR_TASK_COUNT);
    double scale = Math.sqrt(variance * (1 + 1.0 / count));
    double unlikeOdds = UNLIKE_ODDS * computeBayesFactor(tasks, zeroShot);
    return x ->
        StudentT.computeDensity(x, mean, scale, count + PRIOR_TASK_COUNT)
            + unlikeOdds * UNLIKE.applyAsDouble(x)
            + VAGUE_ODDS * VAGUE.applyAsDouble(x);
  }

  /** Returns p(zeroShot | unlike) / p(zeroShot | like), or 1 if a correlation is undefined. */
  private static double computeBayesFactor(List<TaskEvidence> tasks, Correlation zeroShot) {
    double expectedZ =
        tasks.stream()
            .mapToDouble(task -> task.zeroShot().computeFisherZ())
            .filter(Double::isFinite)
            .average()
            .orElse(Double.NaN);
    double z = zeroShot.computeFisherZ();
    double error = zeroShot.computeStandardError();
    double factor =
        StudentT.computeDensity(z, 0, Math.hypot(error, UNLIKE_Z_DEVIATION), 30)
            / StudentT.computeDensity(z, expectedZ, Math.hypot(error, LIKE_Z_DEVIATION), 4);
    return Double.isFinite(factor) ? factor : 1;
  }
}
