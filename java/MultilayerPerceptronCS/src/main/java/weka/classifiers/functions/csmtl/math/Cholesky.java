package weka.classifiers.functions.csmtl.math;

/** The Cholesky factorization A = L Lᵀ of a symmetric positive definite matrix, in O(n³ / 3). */
public final class Cholesky {
  /** The number of rows of a block that fit the cache. */
  private static final int BLOCK_ROWS = 128;

  /** The entries of L below its diagonal, negated, as substitution needs them. */
  private final double[][] negatedLower;

  /** The reciprocal of each diagonal entry of L. */
  private final double[] inverseDiagonal;

  /** Reads the upper triangle only, and overwrites it. */
  public Cholesky(double[][] matrix) {
    int size = matrix.length;
    negatedLower = new double[size][];
    inverseDiagonal = new double[size];
    // Row j becomes column j of L, so that updates run along arrays.
    for (int j = 0; j < size; j++) {
      double[] column = matrix[j];
      negatedLower[j] = new double[j];
      for (int k = 0; k < j; k++) {
        negatedLower[j][k] = -matrix[k][j];
      }
      // Rounding can leave a nearly singular matrix without a positive pivot.
      double floor = 1e-13 * Math.abs(column[j]) + Double.MIN_NORMAL;
      DoubleVectors.addCombination(matrix, negatedLower[j], 0, j, column, j, size);
      inverseDiagonal[j] = 1 / Math.sqrt(Math.max(column[j], floor));
      DoubleVectors.scaleRange(column, column[j] > floor ? inverseDiagonal[j] : 0, j, size);
    }
  }

  public double logDeterminant() {
    double sum = 0;
    for (double scale : inverseDiagonal) {
      sum -= 2 * SpecialFunctions.log(scale);
    }
    return sum;
  }

  public double[] solve(double[] rightHandSide) {
    double[] solution = rightHandSide.clone();
    for (int j = 0; j < solution.length; j++) {
      solution[j] =
          (solution[j] + DoubleVectors.dot(solution, negatedLower[j])) * inverseDiagonal[j];
    }
    solveUpper(solution);
    return solution;
  }

  public double[][] invert() {
    int size = inverseDiagonal.length;
    double[][] inverseFactor = invertFactor();
    double[][] inverse = new double[size][size];
    double[] factors = new double[size];
    for (int j = 0; j < size; j++) {
      for (int k = j; k < size; k++) {
        factors[k] = inverseFactor[k][j];
      }
      DoubleVectors.addCombination(inverseFactor, factors, j, size, inverse[j], 0, j + 1);
      for (int k = 0; k < j; k++) {
        inverse[k][j] = inverse[j][k];
      }
    }
    return inverse;
  }

  /** Returns xᵀ A⁻¹ x for each row x of a block that has one array per feature. */
  public double[] computeQuadraticForms(double[][] block) {
    double[] forms = new double[block[0].length];
    double[][] solved = new double[inverseDiagonal.length][Math.min(BLOCK_ROWS, forms.length)];
    for (int start = 0; start < forms.length; start += BLOCK_ROWS) {
      int count = Math.min(BLOCK_ROWS, forms.length - start);
      double[] sums = new double[count];
      for (int j = 0; j < solved.length; j++) {
        double[] part = solved[j];
        double scale = inverseDiagonal[j];
        System.arraycopy(block[j], start, part, 0, count);
        DoubleVectors.addCombination(solved, negatedLower[j], 0, j, part, 0, count);
        for (int i = 0; i < count; i++) {
          part[i] *= scale;
          sums[i] += part[i] * part[i];
        }
      }
      System.arraycopy(sums, 0, forms, start, count);
    }
    return forms;
  }

  /** Replaces a matrix B, given by its rows, with L⁻¹ B, and returns it. */
  public double[][] solveLower(double[][] rows) {
    for (int j = 0; j < rows.length; j++) {
      DoubleVectors.addCombination(rows, negatedLower[j], j, rows[j]);
      DoubleVectors.scaleRange(rows[j], inverseDiagonal[j], 0, rows[j].length);
    }
    return rows;
  }

  /** Replaces a matrix B, given by its rows, with L⁻ᵀ B, and returns it. */
  public double[][] solveUpper(double[][] rows) {
    double[] factors = new double[rows.length];
    for (int j = rows.length - 1; j >= 0; j--) {
      for (int k = j + 1; k < rows.length; k++) {
        factors[k] = negatedLower[k][j];
      }
      DoubleVectors.addCombination(rows, factors, j + 1, rows.length, rows[j], 0, rows[j].length);
      DoubleVectors.scaleRange(rows[j], inverseDiagonal[j], 0, rows[j].length);
    }
    return rows;
  }

  /** Replaces the first elements of a vector v with L⁻ᵀ v. */
  public void solveUpper(double[] vector) {
    for (int j = inverseDiagonal.length - 1; j >= 0; j--) {
      vector[j] *= inverseDiagonal[j];
      DoubleVectors.addScaled(negatedLower[j], vector[j], vector, 0, j);
    }
  }

  /** Returns the diagonal of A⁻¹. */
  public double[] getInverseDiagonal() {
    double[] diagonal = new double[inverseDiagonal.length];
    for (double[] row : invertFactor()) {
      for (int j = 0; j < row.length; j++) {
        diagonal[j] += row[j] * row[j];
      }
    }
    return diagonal;
  }

  private double[][] invertFactor() {
    int size = inverseDiagonal.length;
    double[][] inverseFactor = new double[size][size];
    for (int j = 0; j < size; j++) {
      // Row k of L⁻¹ ends at column k.
      for (int first = 0; first < j; first += 16) {
        int last = Math.min(j, first + 16);
        DoubleVectors.addCombination(
            inverseFactor, negatedLower[j], first, last, inverseFactor[j], 0, last);
      }
      inverseFactor[j][j] = 1;
      DoubleVectors.scaleRange(inverseFactor[j], inverseDiagonal[j], 0, j + 1);
    }
    return inverseFactor;
  }
}
