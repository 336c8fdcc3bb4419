package weka.classifiers.functions.csmtl.evaluation.statistics;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/** Builds predictions with known errors. */
public final class PredictionFixtures {
  private PredictionFixtures() {}

  /** Returns predictions for targets of 0 with the given errors. Each subject is one fold. */
  public static PredictionSet createPredictions(int[] subjects, double... errors) {
    int count = errors.length;
    Examples rows =
        new Examples(
            new Shape(new int[0], 0, 1),
            null,
            new double[count],
            DoubleVectors.createFilled(count, 1),
            new int[count],
            subjects);
    double[][] values =
        Arrays.stream(errors)
            .mapToObj(error -> new double[] {error, 0, 0})
            .toArray(double[][]::new);
    return new PredictionSet(rows, subjects, values);
  }
}
