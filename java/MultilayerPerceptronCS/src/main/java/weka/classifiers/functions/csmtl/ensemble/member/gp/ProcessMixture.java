package weka.classifiers.functions.csmtl.ensemble.member.gp;

import java.util.ArrayList;
import java.util.List;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.Cholesky;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.Matrices;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Fits a new task under a mixture of Gaussian process priors, each weighted by its evidence. The
 * priors differ in their mean (the shared function, another task's function, or none) and in the
 * size and directions of the task's deviation from it. The overall variance is integrated out under
 * an inverse gamma prior, so the evidence is a Student t density.
 */
final class ProcessMixture {
  /**
   * @param logPrior the log prior probability, up to a constant
   * @param taskFactor multiplies the task kernel
   * @param empiricalFactor multiplies the covariance of the other tasks' deviations
   * @param stretch the prior variance of a factor on the whole shared function
   */
  private record Component(
      Mean mean,
      double logPrior,
      double taskFactor,
      double empiricalFactor,
      double noiseFactor,
      double stretch) {}

  private enum Mean {
    SHARED,
    OTHER_TASK,
    NONE
  }

  private static final List<Component> COMPONENTS =
      List.of(
          // As close to the shared function as the other tasks, further, or independent of it.
          new Component(Mean.SHARED, 0, 1, 0, 1, 0.02),
          new Component(Mean.SHARED, -0.5, 4, 0, 1, 0.1),
          new Component(Mean.NONE, -3, 1, 0, 1, 0),
          // Closer to it, or deviating as the other tasks do.
          new Component(Mean.SHARED, -0.5, 0.25, 0, 1, 0.05),
          new Component(Mean.SHARED, 0, 0.3, 1, 1, 0.02),
          new Component(Mean.SHARED, -0.5, 0.05, 1.5, 1, 0.02),
          // Close to one other task, less noisy, or a multiple of the shared function.
          new Component(Mean.OTHER_TASK, -0.5, 0.3, 0, 1, 0.02),
          new Component(Mean.SHARED, -1, 1, 0, 0.3, 0.02),
          new Component(Mean.SHARED, -2, 1, 0, 1, 1));

  /** Larger blocks use only the first components, since their rows outweigh the prior. */
  private static final int MAX_ROWS_FOR_ALL_COMPONENTS = 100;

  private static final double SCALE_DEGREES_OF_FREEDOM = 3;

  /** One prior mean under one component. {@code alpha} is K⁻¹ (y - Φ mean) for each score. */
  private record Candidate(
      Component component,
      double[][] mean,
      double[][] alpha,
      double[] precisions,
      double squaredNorm,
      double logPosterior) {}

  private final ProcessPrior prior;
  private final SharedPosterior shared;
  private final ProcessRows rows;
  private final List<Candidate> candidates = new ArrayList<>();

  /** Σ Φᵀ by rows of Φ, for the posterior covariance Σ of the shared weights. */
  private final double[][] covarianceTimesFeatures;

  private final double[][] deviationValues;
  private final double[] stretchValues;

  /** The weights that cancel the mean function; zero if it is not among the features. */
  private final double[] meanFunctionWeights;

  ProcessMixture(
      ProcessPrior prior, SharedPosterior shared, ProcessRows rows, double[] meanFunctionWeights) {
    this.prior = prior;
    this.shared = shared;
    this.rows = rows;
    this.meanFunctionWeights = meanFunctionWeights;
    int size = rows.size();
    int scoreCount = shared.means().length;
    double[][] byRow = Matrices.transpose(rows.features(), size);
    covarianceTimesFeatures = Matrices.multiply(byRow, shared.covariance(), prior.getWidth());
    double[][] sharedKernel = Matrices.multiply(covarianceTimesFeatures, rows.features(), size);
    double[][] taskKernel = Matrices.computeGram(rows.features(), prior.taskVariances, size);
    double[][] sharedValues = Matrices.multiply(shared.means(), rows.features(), size);
    deviationValues = Matrices.multiply(shared.deviations(), rows.features(), size);
    int taskCount = deviationValues.length / scoreCount;
    double[][] empiricalKernel =
        scoreCount > 1 ? null : Matrices.computeGram(deviationValues, null, size);
    stretchValues = new double[size];
    if (scoreCount == 1) {
      DoubleVectors.addCombination(
          rows.features(), getStretchDirection(), prior.getWidth(), stretchValues);
    }
    for (Component component :
        size > MAX_ROWS_FOR_ALL_COMPONENTS ? COMPONENTS.subList(0, 3) : COMPONENTS) {
      Parallel.stopIfInterrupted();
      boolean needsTasks = component.mean() == Mean.OTHER_TASK || component.empiricalFactor() > 0;
      if (needsTasks && taskCount < 2
          || component.empiricalFactor() > 0 && scoreCount > 1
          || component.mean() == Mean.NONE && size == 0) {
        continue;
      }
      double[][] covariance =
          component.mean() == Mean.NONE
              ? Matrices.computeGram(rows.features(), prior.sharedVariances, size)
              : DoubleVectors.copyMatrix(sharedKernel);
      for (int i = 0; i < size; i++) {
        DoubleVectors.addScaled(taskKernel[i], component.taskFactor(), covariance[i]);
        DoubleVectors.addScaled(
            stretchValues, component.stretch() * stretchValues[i], covariance[i]);
        if (component.empiricalFactor() > 0) {
          DoubleVectors.addScaled(
              empiricalKernel[i], component.empiricalFactor() / taskCount, covariance[i]);
        }
        for (int j = i; j < size; j++) {
          covariance[i][j] += getExtraBiasVariance(component);
        }
        covariance[i][i] += component.noiseFactor() * rows.noise()[i];
      }
      addCandidates(component, new Cholesky(covariance), sharedValues, taskCount);
    }
  }

  /** The task's level keeps its full prior variance under every component. */
  private double getExtraBiasVariance(Component component) {
    return Math.max(
                0,
                (component.mean() == Mean.OTHER_TASK ? 0.5 : 1)
                    - component.taskFactor()
                    - component.empiricalFactor())
            * prior.parameters.taskBias()
        + (prior.centredTargets ? 1.0 / Math.max(1, rows.size()) : 0);
  }

  private double[] getStretchDirection() {
    double[] direction = shared.means()[0].clone();
    DoubleVectors.addScaled(meanFunctionWeights, 1, direction);
    direction[direction.length - 1] = 0;
    return direction;
  }

  private void addCandidates(
      Component component, Cholesky factor, double[][] sharedValues, int taskCount) {
    double[] precisions = factor.getInverseDiagonal();
    int scoreCount = sharedValues.length;
    int meanCount = component.mean() == Mean.OTHER_TASK ? taskCount : 1;
    for (int task = 0; task < meanCount; task++) {
      double[][] mean = DoubleVectors.copyMatrix(shared.means());
      double[][] alpha = new double[scoreCount][];
      double squaredNorm = 0;
      for (int k = 0; k < scoreCount; k++) {
        double[] residuals = rows.residuals()[k].clone();
        if (component.mean() == Mean.NONE) {
          mean[k] = DoubleVectors.copyScaled(meanFunctionWeights, -1);
          DoubleVectors.addCombination(
              rows.features(), meanFunctionWeights, mean[k].length, residuals);
        } else {
          DoubleVectors.addScaled(sharedValues[k], -1, residuals);
        }
        if (component.mean() == Mean.OTHER_TASK) {
          DoubleVectors.addScaled(shared.deviations()[task * scoreCount + k], 1, mean[k]);
          DoubleVectors.addScaled(deviationValues[task * scoreCount + k], -1, residuals);
        }
        alpha[k] = factor.solve(residuals);
        squaredNorm += DoubleVectors.dot(alpha[k], residuals);
      }
      double logPosterior =
          component.logPrior()
              - SpecialFunctions.log(meanCount)
              + getEvidenceWeight()
                  * (-scoreCount * factor.logDeterminant() / 2
                      + computeLogKernel(squaredNorm, rows.size()));
      candidates.add(new Candidate(component, mean, alpha, precisions, squaredNorm, logPosterior));
    }
  }

  /** Tempers the evidence, since residuals, and above all class indicators, are not normal. */
  private double getEvidenceWeight() {
    return 0.7 / Math.sqrt(shared.means().length);
  }

  private double computeLogKernel(double squaredNorm, int rowCount) {
    return -(SCALE_DEGREES_OF_FREEDOM + rowCount * shared.means().length)
        / 2
        * SpecialFunctions.log(SCALE_DEGREES_OF_FREEDOM + Math.max(0, squaredNorm));
  }

  /** Returns each score's posterior mean weights. */
  double[][] getWeights() {
    double[] probabilities =
        SpecialFunctions.applySoftmax(
            candidates.stream().mapToDouble(Candidate::logPosterior).toArray());
    double[][] weights = new double[shared.means().length][prior.getWidth()];
    for (int c = 0; c < probabilities.length; c++) {
      for (int k = 0; probabilities[c] > 1e-9 && k < weights.length; k++) {
        DoubleVectors.addScaled(computeWeights(candidates.get(c), k), probabilities[c], weights[k]);
      }
    }
    return weights;
  }

  private double[] computeWeights(Candidate candidate, int score) {
    Component component = candidate.component();
    double[] alpha = candidate.alpha()[score];
    double[] weights = candidate.mean()[score].clone();
    double[] projection = DoubleVectors.multiply(rows.features(), alpha);
    boolean independent = component.mean() == Mean.NONE;
    for (int j = 0; j < weights.length; j++) {
      weights[j] +=
          (component.taskFactor() * prior.taskVariances[j]
                  + (independent ? prior.sharedVariances[j] : 0))
              * projection[j];
    }
    weights[weights.length - 1] += getExtraBiasVariance(component) * DoubleVectors.sum(alpha);
    if (!independent) {
      DoubleVectors.addCombination(covarianceTimesFeatures, alpha, alpha.length, weights);
    }
    if (component.empiricalFactor() > 0) {
      double[] loadings =
          DoubleVectors.copyScaled(
              DoubleVectors.multiply(deviationValues, alpha),
              component.empiricalFactor() / deviationValues.length);
      DoubleVectors.addCombination(shared.deviations(), loadings, loadings.length, weights);
    }
    DoubleVectors.addScaled(
        getStretchDirection(),
        component.stretch() * DoubleVectors.dot(stretchValues, alpha),
        weights);
    return weights;
  }

  /** Predicts each row's residuals with the row left out of the fits and of their weights. */
  double[][] predictLeaveOneOut() {
    double[][] predictions = DoubleVectors.copyMatrix(rows.residuals());
    double[] probabilities = new double[candidates.size()];
    for (int i = 0; i < rows.size(); i++) {
      for (int c = 0; c < probabilities.length; c++) {
        Candidate candidate = candidates.get(c);
        double remainingNorm = candidate.squaredNorm();
        for (double[] alpha : candidate.alpha()) {
          remainingNorm -= alpha[i] * alpha[i] / candidate.precisions()[i];
        }
        probabilities[c] =
            candidate.logPosterior()
                + getEvidenceWeight()
                    * (computeLogKernel(remainingNorm, rows.size() - 1)
                        - computeLogKernel(candidate.squaredNorm(), rows.size())
                        - predictions.length * SpecialFunctions.log(candidate.precisions()[i]) / 2);
      }
      SpecialFunctions.applySoftmax(probabilities);
      for (int c = 0; c < probabilities.length; c++) {
        Candidate candidate = candidates.get(c);
        for (int k = 0; k < predictions.length; k++) {
          predictions[k][i] -=
              probabilities[c] * candidate.alpha()[k][i] / candidate.precisions()[i];
        }
      }
    }
    return predictions;
  }
}
