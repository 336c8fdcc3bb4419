package weka.classifiers.functions.csmtl.ensemble.member.gp;

import weka.classifiers.functions.csmtl.core.ModelNode;

/**
 * What the training tasks imply for a new one, in whitened feature weights.
 *
 * @param means for each score, the posterior mean of the shared weights
 * @param covariance their posterior covariance, in single precision
 * @param deviations for some tasks and each score, the task's weights less the shared ones
 */
record SharedPosterior(double[][] means, double[][] covariance, double[][] deviations) {
  SharedPosterior {
    for (double[] row : covariance) {
      for (int j = 0; j < row.length; j++) {
        row[j] = (float) row[j];
      }
    }
  }

  ModelNode toModelNode() {
    float[] triangle = new float[covariance.length * (covariance.length + 1) / 2];
    for (int i = 0, next = 0; i < covariance.length; i++) {
      for (int j = 0; j <= i; j++) {
        triangle[next++] = (float) covariance[i][j];
      }
    }
    return new ModelNode("shared_posterior", 1)
        .put("means", means)
        .put("covariance", triangle)
        .put("deviations", deviations);
  }

  static SharedPosterior read(ModelNode node, int scoreCount, int width) {
    node.requireType("shared_posterior", 1);
    float[] triangle = node.get("covariance", float[].class);
    node.require(triangle.length == width * (width + 1L) / 2, "covariance");
    double[][] covariance = new double[width][width];
    for (int i = 0, next = 0; i < width; i++) {
      for (int j = 0; j <= i; j++) {
        covariance[i][j] = triangle[next];
        covariance[j][i] = triangle[next++];
      }
    }
    return new SharedPosterior(
        node.getMatrix("means", scoreCount, width),
        covariance,
        node.getMatrix("deviations", -1, width));
  }
}
