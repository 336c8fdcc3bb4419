package weka.classifiers.functions.csmtl.ensemble.member.linear;

import java.util.Random;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.member.mlp.Activation;
import weka.classifiers.functions.csmtl.ensemble.member.mlp.MlpFeatures;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;

/** Randomized PCA by subspace iteration (Halko, Martinsson and Tropp, 2011). */
final class PrincipalComponents {
  private static final int MAX_ROWS = 1500;
  private static final int POWER_ITERATIONS = 3;
  private static final int BLOCK_ROWS = 256;

  private PrincipalComponents() {}

  /**
   * Returns a linear layer whose orthonormal weights approximate the leading principal subspace.
   */
  static MlpFeatures fit(TrainingSet data, int width, long seed) {
    float[][] rows = data.subsample(MAX_ROWS).getRowInputs();
    float[][] inputs = new float[data.getWidth()][rows.length];
    FloatVectors.transpose(rows, inputs.length, inputs);
    Random random = new Random(seed);
    float[][] projections = new float[Math.min(width, rows.length)][rows.length];
    for (float[] coefficients : projections) {
      for (int i = 0; i < coefficients.length; i++) {
        coefficients[i] = random.nextFloat() - 0.5f;
      }
    }
    float[][] directions = new float[projections.length][inputs.length + 1];
    for (int iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
      if (iteration > 0) {
        FloatVectors.applyAffine(inputs, directions, projections, 0, rows.length);
      }
      FloatVectors.clear(directions);
      for (int from = 0; from < rows.length; from += BLOCK_ROWS) {
        Parallel.stopIfInterrupted();
        int to = Math.min(rows.length, from + BLOCK_ROWS);
        FloatVectors.addCombinations(rows, from, to, projections, directions, 0, inputs.length);
      }
      orthonormalize(directions);
    }
    return new MlpFeatures(
        new double[][][] {FloatVectors.toDoubles(directions)}, Activation.LINEAR);
  }

  /** Gram-Schmidt orthonormalization. A numerically dependent direction becomes zero. */
  private static void orthonormalize(float[][] directions) {
    double[][] vectors = FloatVectors.toDoubles(directions);
    double[] overlaps = new double[vectors.length];
    for (int d = 0; d < vectors.length; d++) {
      Parallel.stopIfInterrupted();
      double initialNorm = DoubleVectors.dot(vectors[d], vectors[d]);
      DoubleVectors.computeDotProducts(vectors, d, vectors[d], overlaps);
      DoubleVectors.addCombination(vectors, DoubleVectors.copyScaled(overlaps, -1), d, vectors[d]);
      double remainingNorm = DoubleVectors.dot(vectors[d], vectors[d]);
      vectors[d] =
          DoubleVectors.copyScaled(
              vectors[d], remainingNorm > 1e-11 * initialNorm ? 1 / Math.sqrt(remainingNorm) : 0);
      for (int j = 0; j < vectors[d].length; j++) {
        directions[d][j] = (float) vectors[d][j];
      }
    }
  }
}
