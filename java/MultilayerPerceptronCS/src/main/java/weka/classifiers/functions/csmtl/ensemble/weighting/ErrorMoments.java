package weka.classifiers.functions.csmtl.ensemble.weighting;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * The summed products of the members' out-of-fold errors. For weights w that sum to one, wᵀ
 * products w is the ensemble's squared error or Brier score; with more than two classes, a bound
 * that is exact for a single member.
 *
 * @param rowCount the effective number of rows
 */
public record ErrorMoments(double[][] products, double rowCount) {
  public static ErrorMoments createEmpty(int memberCount) {
    return new ErrorMoments(new double[memberCount][memberCount], 0);
  }

  public static ErrorMoments compute(
      Likelihood likelihood, List<HeldOutPredictions> members, double[] rowWeights) {
    double efficiency = computeEfficiency(rowWeights);
    double[][] products = new double[members.size()][members.size()];
    double[] errors = new double[members.size()];
    for (int i = 0; i < rowWeights.length; i++) {
      int row = i;
      Arrays.setAll(errors, m -> members.get(m).outcomes()[row] - (likelihood.isNumeric() ? 0 : 1));
      DoubleVectors.addOuterProduct(errors, errors, efficiency * rowWeights[i], products);
      if (!likelihood.isNumeric()) {
        Arrays.setAll(errors, m -> members.get(m).otherClassNorms()[row]);
        DoubleVectors.addOuterProduct(errors, errors, efficiency * rowWeights[i], products);
      }
    }
    ErrorMoments moments = new ErrorMoments(products, efficiency * DoubleVectors.sum(rowWeights));
    return likelihood.isNumeric() ? moments.normalize() : moments;
  }

  /** Unequal row weights carry less evidence: Kish's effective sample size over the row count. */
  static double computeEfficiency(double[] rowWeights) {
    double total = DoubleVectors.sum(rowWeights);
    return total == 0
        ? 1
        : total * total / DoubleVectors.dot(rowWeights, rowWeights) / rowWeights.length;
  }

  /**
   * Scales the best member's mean squared error to about 1, so that a noisy task does not dominate
   * a sum.
   */
  private ErrorMoments normalize() {
    double[] losses =
        IntStream.range(0, products.length).mapToDouble(m -> products[m][m]).sorted().toArray();
    double factor = rowCount / (losses[0] + 0.1 * losses[losses.length / 2] + 1e-12);
    return new ErrorMoments(
        Arrays.stream(products)
            .map(row -> DoubleVectors.copyScaled(row, factor))
            .toArray(double[][]::new),
        rowCount);
  }

  public ErrorMoments addScaled(ErrorMoments other, double factor) {
    double[][] sum = DoubleVectors.copyMatrix(products);
    for (int m = 0; m < sum.length; m++) {
      DoubleVectors.addScaled(other.products[m], factor, sum[m]);
    }
    return new ErrorMoments(sum, rowCount + factor * other.rowCount);
  }
}
