package weka.classifiers.functions.csmtl.core;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * The observation model: Gaussian with the identity link for numbers, Bernoulli with one logit for
 * two classes, and categorical with one logit per class for more.
 */
public record Likelihood(int classes) {
  /** Bounds the log loss of one row, so that a few confident errors cannot decide. */
  private static final double PROBABILITY_FLOOR = 0.03;

  public boolean isNumeric() {
    return classes == 0;
  }

  public int getScoreCount() {
    return classes > 2 ? classes : 1;
  }

  /** The prediction that uses no data: 0 for a standardized number, or 1 / classes. */
  public double getUniformPrediction() {
    return isNumeric() ? 0 : 1.0 / classes;
  }

  /** The regression target of one score: the number itself, or a class indicator. */
  public double encodeTarget(double target, int score) {
    return classes <= 2 ? target : target == score ? 1 : 0;
  }

  public double[] encodeTarget(double[] targets, int score) {
    return Arrays.stream(targets).map(target -> encodeTarget(target, score)).toArray();
  }

  /** Replaces a block of scores with the gradient of the rows' weighted losses. */
  public void computeGradients(float[][] scores, double[] targets, float[] weights) {
    if (classes > 2) {
      FloatVectors.applySoftmax(scores);
    } else if (classes > 0) {
      FloatVectors.applySigmoid(scores[0]);
    }
    for (int i = 0; i < targets.length; i++) {
      scores[classes > 2 ? (int) targets[i] : 0][i] -= classes > 2 ? 1 : (float) targets[i];
    }
    for (float[] score : scores) {
      FloatVectors.multiply(score, weights);
    }
  }

  /** Returns one array of predictions per score, for a linear head on the features. */
  public double[][] predict(double[][] head, double[][] features, int rows) {
    return applyLink(DoubleVectors.applyAffine(features, head, rows));
  }

  /** Applies the inverse link in place, which turns scores into predictions. */
  public double[][] applyLink(double[][] scores) {
    if (classes > 2) {
      SpecialFunctions.applySoftmax(scores);
    } else if (classes > 0) {
      SpecialFunctions.applySigmoid(scores[0]);
    }
    return scores;
  }

  /**
   * Returns each row's outcome: its residual, or the probability predicted for its class. Outcomes
   * are linear in the predictions, so they can be averaged with the ensemble weights.
   */
  public double[] computeOutcomes(double[][] predictions, double[] targets) {
    double[] outcomes = new double[targets.length];
    for (int i = 0; i < targets.length; i++) {
      double value = predictions[classes > 2 ? (int) targets[i] : 0][i];
      outcomes[i] =
          isNumeric() ? value - targets[i] : classes > 2 || targets[i] > 0 ? value : 1 - value;
    }
    return outcomes;
  }

  /** Returns the log likelihood up to a constant; the noise variance of numbers is profiled out. */
  public double computeLogLikelihood(double[] outcomes, double[] weights) {
    double loss = computeLoss(outcomes, weights);
    return isNumeric()
        ? -DoubleVectors.sum(weights) / 2 * SpecialFunctions.log(loss + 1e-12)
        : -loss;
  }

  /** The weighted sum of squared errors, or of log losses. */
  public double computeLoss(double[] outcomes, double[] weights) {
    double sum = 0;
    for (int i = 0; i < outcomes.length; i++) {
      sum +=
          weights[i]
              * (isNumeric()
                  ? outcomes[i] * outcomes[i]
                  : -SpecialFunctions.log(outcomes[i] + PROBABILITY_FLOOR));
    }
    return sum;
  }

  /** Returns the scores of the best constant prediction, with one smoothing row per class. */
  public double[] fitConstantScores(double[] targets, double[] weights) {
    double total = DoubleVectors.sum(weights) + classes;
    double[] scores = new double[getScoreCount()];
    for (int k = 0; k < scores.length; k++) {
      double mean =
          (DoubleVectors.dot(encodeTarget(targets, k), weights) + (isNumeric() ? 0 : 1))
              / (total + 1e-9);
      scores[k] = isNumeric() ? mean : SpecialFunctions.log(classes > 2 ? mean : mean / (1 - mean));
    }
    return scores;
  }
}
