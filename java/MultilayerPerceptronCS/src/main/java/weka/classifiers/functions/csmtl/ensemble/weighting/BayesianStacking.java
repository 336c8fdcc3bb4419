package weka.classifiers.functions.csmtl.ensemble.weighting;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BORROWED_ROWS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MIN_MEMBER_WEIGHT;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.WEIGHT_PRIOR_ROWS;

import java.util.List;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.math.Cholesky;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * Stacking (Breiman, 1996) with a Dirichlet prior, and with the error variance integrated out. The
 * weights w on the simplex minimize
 *
 * <pre>n log(wᵀ G w) / 2 + min(N, borrowedRows) log(wᵀ H w) / 2 - Σ pseudoCounts[m] log w[m]</pre>
 *
 * where G and H are the {@link ErrorMoments} of the task's n rows and of the other tasks' N rows.
 *
 * @param others the summed moments of the other tasks
 * @param minWeight smaller weights are set to zero
 */
public record BayesianStacking(
    double[] pseudoCounts, ErrorMoments others, double borrowedRows, double minWeight)
    implements EnsembleWeighting {
  private static final int NEWTON_STEPS = 25;

  /** Independent errors, in rows, that keep the errors of very few rows from cancelling exactly. */
  private static final double RIDGE_ROWS = 0.2;

  /** Starts without other tasks. Only the ratios of {@code priorWeights} matter. */
  public static BayesianStacking create(double[] priorWeights, EnsembleConfig config) {
    return new BayesianStacking(
        DoubleVectors.copyScaled(
            priorWeights, config.get(WEIGHT_PRIOR_ROWS) / DoubleVectors.sum(priorWeights)),
        ErrorMoments.createEmpty(priorWeights.length),
        config.get(BORROWED_ROWS),
        config.get(MIN_MEMBER_WEIGHT));
  }

  public BayesianStacking withOthers(ErrorMoments moments) {
    return new BayesianStacking(pseudoCounts, moments, borrowedRows, minWeight);
  }

  @Override
  public double[] estimateWeights(
      Likelihood likelihood,
      List<HeldOutPredictions> members,
      double[] rowWeights,
      boolean borrowsEvidence) {
    return (borrowsEvidence ? this : withOthers(ErrorMoments.createEmpty(members.size())))
        .estimateWeights(ErrorMoments.compute(likelihood, members, rowWeights));
  }

  /** Takes damped Newton steps, with each logarithm replaced by its tangent, which bounds it. */
  public double[] estimateWeights(ErrorMoments own) {
    int size = pseudoCounts.length;
    double[] weights = DoubleVectors.copyScaled(pseudoCounts, 1 / DoubleVectors.sum(pseudoCounts));
    for (int iteration = 0; iteration < NEWTON_STEPS; iteration++) {
      double[][] hessian = new double[size][size];
      addCurvature(own, own.rowCount(), weights, hessian);
      addCurvature(others, Math.min(borrowedRows, others.rowCount()), weights, hessian);
      double[] gradient = DoubleVectors.multiply(hessian, weights);
      for (int m = 0; m < size; m++) {
        gradient[m] -= pseudoCounts[m] / weights[m];
        hessian[m][m] += pseudoCounts[m] / weights[m] / weights[m];
      }
      Cholesky factor = new Cholesky(hessian);
      double[] step = factor.solve(gradient);
      double[] normal = factor.solve(DoubleVectors.createFilled(size, 1));
      DoubleVectors.addScaled(normal, -DoubleVectors.sum(step) / DoubleVectors.sum(normal), step);
      double stepSize = 1;
      for (int m = 0; m < size; m++) {
        stepSize = step[m] > 0 ? Math.min(stepSize, 0.9 * weights[m] / step[m]) : stepSize;
      }
      DoubleVectors.addScaled(step, -stepSize, weights);
    }
    return EnsembleWeighting.pruneWeights(weights, minWeight);
  }

  private static void addCurvature(
      ErrorMoments moments, double rowCount, double[] weights, double[][] hessian) {
    if (moments.rowCount() < 1e-6) {
      return;
    }
    double[][] products = DoubleVectors.copyMatrix(moments.products());
    for (int m = 0; m < products.length; m++) {
      products[m][m] *= 1 + RIDGE_ROWS / moments.rowCount();
    }
    double loss = DoubleVectors.dot(weights, DoubleVectors.multiply(products, weights));
    for (int m = 0; m < products.length; m++) {
      DoubleVectors.addScaled(
          products[m], rowCount / (loss + 1e-9 * moments.rowCount()), hessian[m]);
    }
  }

  @Override
  public ModelNode addTo(ModelNode shared) {
    return shared.put(
        "stacking",
        new ModelNode("bayesian_stacking", 1)
            .put("pseudo_counts", pseudoCounts)
            .put("error_products", others.products())
            .put("row_count", others.rowCount())
            .put("borrowed_rows", borrowedRows)
            .put("min_weight", minWeight));
  }

  static BayesianStacking read(ModelNode node, int memberCount) {
    node.requireType("bayesian_stacking", 1);
    return new BayesianStacking(
        node.getDoubles("pseudo_counts", memberCount),
        new ErrorMoments(
            node.getMatrix("error_products", memberCount, memberCount),
            node.getDouble("row_count")),
        node.getDouble("borrowed_rows"),
        node.getDouble("min_weight"));
  }
}
