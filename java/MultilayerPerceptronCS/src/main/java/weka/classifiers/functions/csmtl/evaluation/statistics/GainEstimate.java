package weka.classifiers.functions.csmtl.evaluation.statistics;

import java.util.function.DoubleUnaryOperator;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.StudentT;

/**
 * The posterior of the gain, 1 - exp(x), where x is the log ratio of two arms' losses on new rows
 * after training on the user's rows.
 *
 * <p>Cross-validation estimates m, the mean of x over training sets, and says almost nothing on how
 * the present set differs (Bates, Hastie and Tibshirani, 2024). So for n subjects,
 *
 * <pre>
 * observed ~ t(m, min(se², 0.3² + (0.6 m)²) + (0.7² + (1.2 m)²) / n; 2 + n / 8 degrees of freedom)
 * x        ~ t(m, (0.15² + (0.9 m)²) / n; 4 degrees of freedom)
 * </pre>
 *
 * are independent given m, whose prior is a {@link GainPrior}. The jackknife error se omits the
 * variation of the folds' training sets, and a few rows often hold most of a loss, hence the added
 * variance and the heavy tails. One such row also inflates se, which arms with equal losses rarely
 * do, hence the bound. The constants of both classes were chosen on 35 public tables.
 * benchmarks/accuracy/transfer_test.py measures their error rates.
 *
 * @param estimate the posterior median
 * @param low the 5% quantile
 * @param high the 95% quantile
 * @param probability the posterior probability that the gain is positive
 */
public record GainEstimate(double estimate, double low, double high, double probability) {
  private static final double TAIL_PROBABILITY = 0.05;

  private static final double MAX_ERROR = 0.3;
  private static final double MAX_RELATIVE_ERROR = 0.6;
  private static final double FOLD_DEVIATION = 0.7;
  private static final double RELATIVE_FOLD_DEVIATION = 1.2;
  private static final double SUBJECTS_PER_DEGREE_OF_FREEDOM = 8;
  private static final double TRAINING_DEVIATION = 0.15;
  private static final double RELATIVE_TRAINING_DEVIATION = 0.9;

  private static final int GRID_SIZE = 2000;
  private static final double GRID_RADIUS = 20;
  private static final int BISECTION_STEPS = 40;

  /** Updates {@code prior}, an unnormalized density of m, by the observation. */
  public static GainEstimate computePosterior(LossRatio observed, DoubleUnaryOperator prior) {
    if (Double.isNaN(observed.logRatio())) {
      return new GainEstimate(Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    }
    // The grid is uniform in asinh, so it resolves a narrow likelihood and spans a wide prior.
    double resolution = Math.min(0.1, observed.standardError());
    double radius = Math.log(2 * GRID_RADIUS / resolution);
    double[] means = new double[GRID_SIZE + 1];
    double[] masses = new double[means.length];
    double[] scales = new double[means.length];
    for (int i = 0; i < means.length; i++) {
      double position = radius * (2.0 * i / GRID_SIZE - 1);
      means[i] = observed.logRatio() + resolution * Math.sinh(position);
      masses[i] =
          prior.applyAsDouble(means[i])
              * computeLikelihood(observed, means[i])
              * Math.cosh(position);
      scales[i] =
          Math.hypot(TRAINING_DEVIATION, RELATIVE_TRAINING_DEVIATION * means[i])
              / Math.sqrt(Math.max(1, observed.subjectCount()));
    }
    double totalMass = DoubleVectors.sum(masses);
    DoubleUnaryOperator distribution =
        x -> {
          double sum = 0;
          for (int i = 0; i < means.length; i++) {
            sum += masses[i] * computeT4Distribution((x - means[i]) / scales[i]);
          }
          return sum / totalMass;
        };
    return new GainEstimate(
        findGainQuantile(distribution, 0.5),
        findGainQuantile(distribution, TAIL_PROBABILITY),
        findGainQuantile(distribution, 1 - TAIL_PROBABILITY),
        distribution.applyAsDouble(0));
  }

  private static double computeLikelihood(LossRatio observed, double mean) {
    int count = observed.subjectCount();
    if (count < 2) {
      return 1;
    }
    double error =
        Math.min(observed.standardError(), Math.hypot(MAX_ERROR, MAX_RELATIVE_ERROR * mean));
    double foldDeviation =
        Math.hypot(FOLD_DEVIATION, RELATIVE_FOLD_DEVIATION * mean) / Math.sqrt(count);
    return StudentT.computeDensity(
        observed.logRatio(),
        mean,
        Math.hypot(error, foldDeviation),
        2 + count / SUBJECTS_PER_DEGREE_OF_FREEDOM);
  }

  /** Returns P(T <= t) for 4 degrees of freedom, which has this closed form. */
  private static double computeT4Distribution(double t) {
    double u = t / Math.sqrt(4 + t * t);
    return 0.5 + u * (3 - u * u) / 4;
  }

  /** Returns a quantile of the gain, given the distribution function of x. */
  private static double findGainQuantile(DoubleUnaryOperator distribution, double level) {
    double x = 0;
    double step = GRID_RADIUS;
    for (int i = 0; i < BISECTION_STEPS; i++, step /= 2) {
      x += distribution.applyAsDouble(x) < 1 - level ? step : -step;
    }
    return -Math.expm1(x);
  }

  public boolean isPositive() {
    return low > 0;
  }

  public boolean isNegative() {
    return high < 0;
  }
}
