package weka.classifiers.functions.csmtl.math;

/** Dense matrix products on arrays of rows. */
public final class Matrices {
  private Matrices() {}

  public static double[][] transpose(double[][] matrix, int columnCount) {
    double[][] result = new double[columnCount][matrix.length];
    for (int start = 0; start < matrix.length; start += 8) {
      int end = Math.min(matrix.length, start + 8);
      for (int j = 0; j < columnCount; j++) {
        double[] column = result[j];
        for (int i = start; i < end; i++) {
          column[i] = matrix[i][j];
        }
      }
    }
    return result;
  }

  /** Returns {@code left} times {@code right}, which has {@code columnCount} columns. */
  public static double[][] multiply(double[][] left, double[][] right, int columnCount) {
    double[][] product = new double[left.length][columnCount];
    for (int i = 0; i < left.length; i++) {
      DoubleVectors.addCombination(right, left[i], right.length, product[i]);
    }
    return product;
  }

  /**
   * Adds Σ weights[i] rows[i]ᵀ rows[i] to the upper triangle of {@code sum}; null weights are 1.
   */
  public static void addGram(double[][] rows, double[] weights, double[][] sum) {
    double[] factors = new double[rows.length];
    for (int first = 0; first < rows.length; first += 32) {
      int last = Math.min(rows.length, first + 32);
      for (int j = 0; j < sum.length; j++) {
        for (int i = first; i < last; i++) {
          factors[i] = weights == null ? rows[i][j] : weights[i] * rows[i][j];
        }
        DoubleVectors.addCombination(rows, factors, first, last, sum[j], j, sum.length);
      }
    }
  }

  /** Returns the upper triangle of Σ weights[i] rows[i]ᵀ rows[i]; null weights are 1. */
  public static double[][] computeGram(double[][] rows, double[] weights, int columnCount) {
    double[][] gram = new double[columnCount][columnCount];
    addGram(rows, weights, gram);
    return gram;
  }
}
