package weka.classifiers.functions.csmtl.ensemble.head;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.Cholesky;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.Gaussian;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Bayesian linear regression for numbers, and probit regression by expectation propagation (EP) for
 * a class indicator (Rasmussen and Williams, 2006, sections 2.1 and 3.6).
 *
 * <p>Row i contributes a Gaussian site with precision τᵢ and shift νᵢ, which is exact for numbers.
 * Under the prior N(m, S) the posterior precision is S⁻¹ + Σ wᵢ τᵢ xᵢ xᵢᵀ. One iteration on n rows
 * of d features costs O(n d² + d³).
 */
final class BayesianRegression {
  /** A logit is about this many times the probit of the same probability. */
  static final double LOGIT_PER_PROBIT = 1.7;

  private static final double DAMPING = 0.85;
  private static final double NOISE_PRIOR_ROWS = 3;
  private static final double MIN_NOISE_VARIANCE = 1e-6;

  private final double[][] features;
  private final double[] targets;
  private final double[] weights;
  private final boolean numeric;
  private final double[] sitePrecision;
  private final double[] siteShift;
  private double[][] gram;
  private double[] moments;
  private double[] fitted;
  private double[] variances;

  double noiseVariance = 0.5;
  Cholesky precision;
  double[] mean;
  double logEvidence;

  /** The weighted squared error of numbers, and the degrees of freedom left for it. */
  double squaredError;

  double residualDegreesOfFreedom;

  /** The last feature is a constant 1. Targets of a class are 0 or 1. */
  BayesianRegression(double[][] features, double[] targets, double[] weights, boolean numeric) {
    this.features = features;
    this.targets = targets;
    this.weights = weights;
    this.numeric = numeric;
    sitePrecision = DoubleVectors.createFilled(targets.length, numeric ? 1 : 0.5);
    siteShift = Arrays.stream(targets).map(y -> numeric ? y : 1.6 * y - 0.8).toArray();
  }

  /** Returns a regression that is warm-started from these sites. */
  BayesianRegression copySites() {
    if (gram == null) {
      computeSufficientStatistics();
    }
    BayesianRegression copy = new BayesianRegression(features, targets, weights, numeric);
    System.arraycopy(sitePrecision, 0, copy.sitePrecision, 0, targets.length);
    System.arraycopy(siteShift, 0, copy.siteShift, 0, targets.length);
    copy.gram = gram;
    copy.moments = moments;
    copy.noiseVariance = noiseVariance;
    return copy;
  }

  int size() {
    return targets.length;
  }

  /** Iterates until the log evidence converges or clearly cannot reach {@code bestLogEvidence}. */
  void converge(Gaussian prior, double priorNoiseVariance, double bestLogEvidence) {

    double previous = Double.NEGATIVE_INFINITY;
    for (int iteration = 0; iteration < 10; iteration++) {
      iterate(prior, priorNoiseVariance);
      double change = Math.abs(logEvidence - previous);
      if (change < 0.02 + 0.002 * size() || logEvidence + 2 * change < bestLogEvidence - 3) {
        return;
      }
      previous = logEvidence;
    }
  }

  /** With many rows per weight, the sites hardly depend on the prior. */
  boolean isOverdetermined() {
    return size() > 100 + 10 * features.length;
  }

  /**
   * Whether {@link #solve} can replace {@link #iterate}. Numbers need it for the noise variance.
   */
  boolean canSkipSiteUpdate() {
    return isOverdetermined() && !numeric;
  }

  /** Computes the posterior from the sites. */
  void solve(Gaussian prior) {
    Parallel.stopIfInterrupted();
    if (gram == null) {
      computeSufficientStatistics();
    }
    double noisePrecision = numeric ? 1 / noiseVariance : 1;
    double[][] matrix = DoubleVectors.copyMatrix(prior.precision());
    for (int j = 0; j < matrix.length; j++) {
      DoubleVectors.addScaled(gram[j], noisePrecision, matrix[j]);
    }
    double[] shift = DoubleVectors.multiply(prior.precision(), prior.mean());
    DoubleVectors.addScaled(moments, noisePrecision, shift);
    precision = new Cholesky(matrix);
    mean = precision.solve(shift);
  }

  /** Computes the posterior, then updates the sites or the noise variance. */
  void iterate(Gaussian prior, double priorNoiseVariance) {
    solve(prior);
    fitted = new double[size()];
    DoubleVectors.addCombination(features, mean, mean.length, fitted);
    variances = precision.computeQuadraticForms(features);
    double[] deviation = mean.clone();
    DoubleVectors.addScaled(prior.mean(), -1, deviation);
    double distance =
        DoubleVectors.dot(deviation, DoubleVectors.multiply(prior.precision(), deviation));
    logEvidence = -(distance + precision.logDeterminant() + prior.logDeterminant()) / 2;
    logEvidence += numeric ? updateNoise(priorNoiseVariance) : updateSites();
  }

  private void computeSufficientStatistics() {
    int width = features.length;
    gram = new double[width][width];
    double[] scaled = new double[size()];
    for (int j = 0; j < width; j++) {
      double[] feature = features[j];
      for (int i = 0; i < scaled.length; i++) {
        scaled[i] = feature[i] * weights[i] * sitePrecision[i];
      }
      DoubleVectors.computeDotProducts(features, Math.min(width, (j | 3) + 1), scaled, gram[j]);
      for (int k = 0; k < j; k++) {
        gram[k][j] = gram[j][k];
      }
    }
    Arrays.setAll(scaled, i -> weights[i] * siteShift[i]);
    moments = DoubleVectors.multiply(features, scaled);
  }

  /** Updates the noise variance by MacKay's rule, and returns the data term of the log evidence. */
  private double updateNoise(double priorNoiseVariance) {
    double rows = DoubleVectors.sum(weights);
    squaredError = 0;
    residualDegreesOfFreedom = rows;
    for (int i = 0; i < size(); i++) {
      squaredError += weights[i] * (targets[i] - fitted[i]) * (targets[i] - fitted[i]);
      residualDegreesOfFreedom -= Math.min(1, weights[i] * variances[i] / noiseVariance);
    }
    // Leverages use the noise variance of this iteration, before its update.
    Arrays.setAll(variances, i -> variances[i] / noiseVariance);
    double error = squaredError + NOISE_PRIOR_ROWS * priorNoiseVariance;
    double logEvidenceTerm =
        error / noiseVariance + (rows + NOISE_PRIOR_ROWS) * SpecialFunctions.log(noiseVariance);
    noiseVariance =
        Math.max(
            MIN_NOISE_VARIANCE, error / (Math.max(0, residualDegreesOfFreedom) + NOISE_PRIOR_ROWS));
    return -(logEvidenceTerm - NOISE_PRIOR_ROWS * SpecialFunctions.log(priorNoiseVariance)) / 2;
  }

  /** Takes one damped, parallel EP step, and returns the data term of the log evidence. */
  private double updateSites() {
    double logEvidenceTerm = 0;
    for (int i = 0; i < size(); i++) {
      double tau = sitePrecision[i];
      double nu = siteShift[i];
      // A row of weight 3 counts as three rows, and the cavity excludes one of them.
      double removedWeight = Math.min(1, weights[i]);
      double cavityFactor = Math.max(1e-9, 1 - removedWeight * tau * variances[i]);
      double cavityVariance = variances[i] / cavityFactor;
      double cavityMean = (fitted[i] - removedWeight * nu * variances[i]) / cavityFactor;
      double scaledSign = (2 * targets[i] - 1) / Math.sqrt(1 + cavityVariance);
      double z = scaledSign * cavityMean;
      double ratio = SpecialFunctions.inverseMillsRatio(z);
      double normalizer = 1 + tau * cavityVariance;
      double crossTerm =
          (2 * cavityMean * nu + nu * nu * cavityVariance - tau * cavityMean * cavityMean)
              / normalizer;
      double site = fitted[i] * (nu - tau * fitted[i] / 2);
      logEvidenceTerm +=
          weights[i]
              * (SpecialFunctions.logNormalCdf(z, ratio)
                  + site
                  + (SpecialFunctions.log(normalizer) - crossTerm) / 2);

      double hessian =
          SpecialFunctions.clamp(ratio * (z + ratio), 1e-12, 1) * scaledSign * scaledSign;
      double amplification = 1 / (1 - hessian * cavityVariance);
      sitePrecision[i] += DAMPING * (hessian * amplification - tau);
      siteShift[i] += DAMPING * ((scaledSign * ratio + hessian * cavityMean) * amplification - nu);

      // From here on, fitted and variances exclude every copy of the row.
      double leaveOneOutFactor = Math.max(1e-9, 1 - weights[i] * tau * variances[i]);
      fitted[i] = (fitted[i] - weights[i] * nu * variances[i]) / leaveOneOutFactor;
      variances[i] /= leaveOneOutFactor;
    }
    gram = null;
    return logEvidenceTerm;
  }

  /** Returns each row's leave-one-out score: a number or a logit. */
  double[] getLeaveOneOutScores() {
    double[] scores = new double[size()];
    for (int i = 0; i < scores.length; i++) {
      scores[i] =
          numeric
              ? targets[i]
                  + (fitted[i] - targets[i]) / Math.max(1e-9, 1 - weights[i] * variances[i])
              : LOGIT_PER_PROBIT * fitted[i] / Math.sqrt(1 + variances[i]);
    }
    return scores;
  }

  /** Returns each row's leave-one-out log predictive density, up to a constant. */
  double[] getLeaveOneOutLogDensities() {
    double[] values = getLeaveOneOutScores();
    for (int i = 0; i < values.length; i++) {
      if (numeric) {
        double variance =
            noiseVariance / weights[i] / Math.max(1e-9, 1 - weights[i] * variances[i]);
        double error = values[i] - targets[i];
        values[i] = -(error * error / variance + SpecialFunctions.log(variance)) / 2;
      } else {
        double z = (2 * targets[i] - 1) * values[i] / LOGIT_PER_PROBIT;
        values[i] =
            weights[i] * SpecialFunctions.logNormalCdf(z, SpecialFunctions.inverseMillsRatio(z));
      }
    }
    return values;
  }

  /** Returns the posterior mean; for classes, as a logit moderated by the median score variance. */
  double[] getWeights() {
    if (numeric) {
      return mean;
    }
    double scoreVariance = size() == 0 ? 0 : computeMedian(variances);
    return DoubleVectors.copyScaled(mean, LOGIT_PER_PROBIT / Math.sqrt(1 + scoreVariance));
  }

  /** Rows are in random order, so the first 101 are a sufficient sample. */
  private static double computeMedian(double[] values) {
    double[] sample = Arrays.copyOf(values, Math.min(values.length, 101));
    Arrays.sort(sample);
    return sample[sample.length / 2];
  }
}
