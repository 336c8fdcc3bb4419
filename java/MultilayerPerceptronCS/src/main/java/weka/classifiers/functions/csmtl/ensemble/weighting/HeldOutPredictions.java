package weka.classifiers.functions.csmtl.ensemble.weighting;

import weka.classifiers.functions.csmtl.core.Likelihood;

/**
 * One member's out-of-fold predictions of some rows, in the form that ensemble weights need.
 *
 * @param outcomes each row's {@link Likelihood#computeOutcomes outcome}
 * @param otherClassNorms the norm of each row's probabilities of the other classes; 0 for numbers
 */
public record HeldOutPredictions(double[] outcomes, double[] otherClassNorms) {
  public HeldOutPredictions(int rowCount) {
    this(new double[rowCount], new double[rowCount]);
  }

  /** {@code predictions} has one array per score. */
  public static HeldOutPredictions of(
      Likelihood likelihood, double[][] predictions, double[] targets) {
    double[] outcomes = likelihood.computeOutcomes(predictions, targets);
    double[] norms = new double[targets.length];
    for (int i = 0; !likelihood.isNumeric() && i < norms.length; i++) {
      double squares = 0;
      for (int k = 0; k < predictions.length; k++) {
        squares += k == targets[i] ? 0 : predictions[k][i] * predictions[k][i];
      }
      norms[i] = predictions.length == 1 ? 1 - outcomes[i] : Math.sqrt(squares);
    }
    return new HeldOutPredictions(outcomes, norms);
  }

  public HeldOutPredictions select(int[] rows) {
    HeldOutPredictions selected = new HeldOutPredictions(rows.length);
    for (int i = 0; i < rows.length; i++) {
      selected.setRow(i, this, rows[i]);
    }
    return selected;
  }

  public void setRow(int row, HeldOutPredictions source, int sourceRow) {
    outcomes[row] = source.outcomes[sourceRow];
    otherClassNorms[row] = source.otherClassNorms[sourceRow];
  }
}
