package weka.classifiers.functions.csmtl.ensemble.head;

import java.util.List;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Bayesian model averaging of one task's head over a mixture of Gaussian priors. Component c has a
 * responsibility proportional to its evidence times (componentCounts[c] + DIRICHLET_PSEUDO_COUNT).
 */
final class MixturePrior {
  private static final int EM_ITERATIONS = 10;

  private static final double DIRICHLET_PSEUDO_COUNT = 0.15;

  private final double[] logEvidence;
  private final double[][] heads;
  private final double[][] scores;
  private final double[][] logDensities;

  /** {@code start} must have converged under some prior. */
  MixturePrior(
      BayesianRegression start,
      HeadHyperparameters hyperparameters,
      List<PriorComponent> components) {
    int count = components.size();
    logEvidence = new double[count];
    heads = new double[count][];
    scores = new double[count][];
    logDensities = new double[count][];
    double best = Double.NEGATIVE_INFINITY;
    for (int c = 0; c < count; c++) {
      PriorComponent component = components.get(c);
      BayesianRegression fit = start.copySites();
      double noiseVariance =
          component.isIndependent()
              ? Math.max(0.3, hyperparameters.noiseVariance())
              : hyperparameters.noiseVariance();
      if (fit.isOverdetermined()) {
        fit.iterate(hyperparameters.createPrior(component), noiseVariance);
      } else {
        fit.converge(hyperparameters.createPrior(component), noiseVariance, best);
      }
      best = Math.max(best, fit.logEvidence);
      // A task without rows is assumed to resemble the others.
      logEvidence[c] = fit.size() == 0 && component.meanFactor() <= 0 ? -100 : fit.logEvidence;
      heads[c] = fit.getWeights();
      scores[c] = fit.getLeaveOneOutScores();
      logDensities[c] = fit.getLeaveOneOutLogDensities();
    }
  }

  static MixturePrior fit(
      BayesianRegression fit,
      HeadHyperparameters hyperparameters,
      List<PriorComponent> components) {
    fit.converge(
        hyperparameters.createPrior(components.get(0)),
        hyperparameters.noiseVariance(),
        Double.NEGATIVE_INFINITY);
    return new MixturePrior(fit, hyperparameters, components);
  }

  /** Estimates the number of tasks in each component by expectation maximization. */
  static double[] estimateComponentCounts(MixturePrior[] tasks) {
    double[] componentCounts = new double[tasks[0].logEvidence.length];
    for (int iteration = 0; iteration < EM_ITERATIONS; iteration++) {
      double[] counts = new double[componentCounts.length];
      for (MixturePrior task : tasks) {
        DoubleVectors.addScaled(task.getResponsibilities(componentCounts), 1, counts);
      }
      componentCounts = counts;
    }
    return componentCounts;
  }

  /** Returns each component's posterior probability. */
  double[] getResponsibilities(double[] componentCounts) {
    return SpecialFunctions.applySoftmax(getLogJoint(componentCounts));
  }

  private double[] getLogJoint(double[] componentCounts) {
    double[] logJoint = logEvidence.clone();
    for (int c = 0; c < logJoint.length; c++) {
      logJoint[c] += SpecialFunctions.log(Math.max(0, componentCounts[c]) + DIRICHLET_PSEUDO_COUNT);
    }
    return logJoint;
  }

  double[] getWeights(double[] componentCounts) {
    double[] head = new double[heads[0].length];
    DoubleVectors.addCombination(heads, getResponsibilities(componentCounts), heads.length, head);
    return head;
  }

  /** Returns leave-one-out scores; each row is also excluded from the responsibilities. */
  double[] getLeaveOneOutScores(double[] componentCounts) {
    double[] logJoint = getLogJoint(componentCounts);
    double[] responsibilities = new double[logJoint.length];
    double[] mixed = new double[scores[0].length];
    for (int i = 0; i < mixed.length; i++) {
      for (int c = 0; c < logJoint.length; c++) {
        responsibilities[c] = logJoint[c] - logDensities[c][i];
      }
      SpecialFunctions.applySoftmax(responsibilities);
      for (int c = 0; c < logJoint.length; c++) {
        mixed[i] += responsibilities[c] * scores[c][i];
      }
    }
    return mixed;
  }
}
