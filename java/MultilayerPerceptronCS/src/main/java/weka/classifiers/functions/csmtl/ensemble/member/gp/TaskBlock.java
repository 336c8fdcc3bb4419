package weka.classifiers.functions.csmtl.ensemble.member.gp;

import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.Cholesky;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.Matrices;

/**
 * A block of one task's rows with the task's own function integrated out. Given the shared weights
 * μ, its residuals are y ~ N(Φ μ, C), with C = Φ diag(taskVariances) Φᵀ + diag(noise) = L Lᵀ.
 */
final class TaskBlock {
  final ProcessRows rows;
  private final ProcessPrior prior;
  private final Cholesky factor;

  /** L⁻¹ Φ, by rows. */
  private final double[][] whitened;

  TaskBlock(ProcessRows rows, ProcessPrior prior) {
    Parallel.stopIfInterrupted();
    this.rows = rows;
    this.prior = prior;
    double[][] covariance = Matrices.computeGram(rows.features(), prior.taskVariances, rows.size());
    for (int i = 0; i < covariance.length; i++) {
      covariance[i][i] += rows.noise()[i];
    }
    factor = new Cholesky(covariance);
    whitened = factor.solveLower(Matrices.transpose(rows.features(), rows.size()));
  }

  /** Adds Φᵀ C⁻¹ Φ to the precision of μ, and Φᵀ C⁻¹ y to each score's shift. */
  void addMessage(double[][] precision, double[][] shifts) {
    Matrices.addGram(whitened, null, precision);
    for (int k = 0; k < shifts.length; k++) {
      DoubleVectors.addScaled(
          DoubleVectors.multiply(rows.features(), factor.solve(rows.residuals()[k])), 1, shifts[k]);
    }
  }

  /** Returns α = C⁻¹ (y - Φ μ) for one score. */
  double[] solveResiduals(int score, double[] sharedMean) {
    double[] residuals = rows.residuals()[score].clone();
    DoubleVectors.addCombination(
        rows.features(), DoubleVectors.copyScaled(sharedMean, -1), sharedMean.length, residuals);
    return factor.solve(residuals);
  }

  /** Adds {@code weight} times the posterior mean of the task's own weights d. */
  void addDeviation(double[] alpha, double weight, double[] sum) {
    double[] projection = DoubleVectors.multiply(rows.features(), alpha);
    for (int j = 0; j < sum.length; j++) {
      sum[j] += weight * prior.taskVariances[j] * projection[j];
    }
  }

  /** Returns leave-one-out predictions of the residuals: yᵢ - αᵢ / (C⁻¹ - C⁻¹ Φ A⁻¹ Φᵀ C⁻¹)ᵢᵢ. */
  double[][] predictLeaveOneOut(double[][] sharedMeans, Cholesky sharedPrecision) {
    double[] precisions = factor.getInverseDiagonal();
    double[][] solved = factor.solveUpper(DoubleVectors.copyMatrix(whitened));
    DoubleVectors.addScaled(
        sharedPrecision.computeQuadraticForms(Matrices.transpose(solved, prior.getWidth())),
        -1,
        precisions);
    double[][] predictions = new double[sharedMeans.length][];
    for (int k = 0; k < predictions.length; k++) {
      predictions[k] = solveResiduals(k, sharedMeans[k]);
      for (int i = 0; i < precisions.length; i++) {
        predictions[k][i] =
            rows.residuals()[k][i] - predictions[k][i] / Math.max(1e-9, precisions[i]);
      }
    }
    return predictions;
  }
}
