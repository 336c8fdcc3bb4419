package weka.classifiers.functions.csmtl.math;

import java.util.Arrays;

/**
 * A weight matrix with its gradient and the state of the Adam optimizer (Kingma and Ba, 2015), with
 * β₁ = 0.9 and β₂ = 0.99.
 */
public final class Adam {
  public final float[][] weights;
  public final float[][] gradient;
  private final float[][] firstMoments;
  private final float[][] secondMoments;
  private double firstDecay = 1;
  private double secondDecay = 1;

  public Adam(int rows, int columns) {
    weights = new float[rows][columns];
    gradient = new float[rows][columns];
    firstMoments = new float[rows][columns];
    secondMoments = new float[rows][columns];
  }

  public double[][] addTo(double[][] base) {
    double[][] sum = FloatVectors.toDoubles(weights);
    for (int unit = 0; unit < sum.length; unit++) {
      DoubleVectors.addScaled(base[unit], 1, sum[unit]);
    }
    return sum;
  }

  /** Adds the gradient of an L2 penalty. The bias, in the last column, is not penalized. */
  public void addPenaltyGradient(float ridge) {
    for (int unit = 0; unit < weights.length; unit++) {
      FloatVectors.addScaled(weights[unit], ridge, gradient[unit], 0, weights[unit].length - 1);
    }
  }

  /**
   * Adds the gradient of the L2, L1 and group lasso penalties.
   *
   * @param lasso the L1 penalty, smoothed near zero
   * @param group the penalty on each column's norm, which removes whole inputs
   */
  public void addPenaltyGradient(float ridge, float lasso, float group) {
    int inputs = weights[0].length - 1;
    float[] decay = new float[inputs];
    for (int unit = 0; group > 0 && unit < weights.length; unit++) {
      float[] row = weights[unit];
      for (int j = 0; j < inputs; j++) {
        decay[j] += row[j] * row[j];
      }
    }
    for (int j = 0; j < inputs; j++) {
      decay[j] = ridge + group / (float) Math.sqrt(decay[j] + 1e-6f);
    }
    for (int unit = 0; unit < weights.length; unit++) {
      float[] row = weights[unit];
      float[] rowGradient = gradient[unit];
      for (int j = 0; j < inputs; j++) {
        rowGradient[j] += row[j] * (decay[j] + lasso / (Math.abs(row[j]) + 1e-3f));
      }
    }
  }

  /** Takes one descent step and clears the gradient. */
  public void step(double learningRate) {
    firstDecay *= 0.9;
    secondDecay *= 0.99;
    float stepSize = (float) (learningRate * Math.sqrt(1 - secondDecay) / (1 - firstDecay));
    for (int unit = 0; unit < weights.length; unit++) {
      float[] row = weights[unit];
      float[] rowGradient = gradient[unit];
      float[] first = firstMoments[unit];
      float[] second = secondMoments[unit];
      for (int j = 0; j < row.length; j++) {
        // The tiny terms keep idle weights out of the slow subnormal range.
        first[j] = 0.9f * first[j] + 0.1f * rowGradient[j] + 1e-15f;
        second[j] = 0.99f * second[j] + 0.01f * rowGradient[j] * rowGradient[j] + 1e-16f;
      }
      for (int j = 0; j < row.length; j++) {
        row[j] -= stepSize * first[j] / (float) Math.sqrt(second[j]);
      }
      Arrays.fill(rowGradient, 0);
    }
  }
}
