package weka.classifiers.functions.csmtl.math;

/** A multivariate normal distribution; {@code logDeterminant} is that of the covariance. */
public record Gaussian(double[] mean, double[][] precision, double logDeterminant) {
  public static Gaussian fromCovariance(double[] mean, double[][] covariance) {
    Cholesky factored = new Cholesky(covariance);
    return new Gaussian(mean, factored.invert(), factored.logDeterminant());
  }

  public static Gaussian fromVariances(double[] mean, double[] variances) {
    double[][] precision = new double[mean.length][mean.length];
    double logDeterminant = 0;
    for (int j = 0; j < mean.length; j++) {
      precision[j][j] = 1 / variances[j];
      logDeterminant += SpecialFunctions.log(variances[j]);
    }
    return new Gaussian(mean, precision, logDeterminant);
  }
}
