package weka.classifiers.functions.csmtl.ensemble.member.rules;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MAX_RULE_COUNT;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Forward stagewise rule induction with backfitting, on all tasks: each round adds a few rules by
 * Newton boosting, then removes and refines each rule in turn.
 */
final class RuleTrainer {

  private static final int ROUND_COUNT = 6;
  private static final int MAX_VALUES = 1_000_000;

  private final int maxRuleCount;
  private final boolean numeric;
  private final int tasks;
  private final int[] rowTasks;
  private final double[][] inputs;
  private final double[] targets;
  private final double[] weights;
  private final double[] scores;
  private final double[] gradients;
  private final double[] hessians;
  private final double ridge;
  private final RuleSearch search;
  private final List<Term> terms = new ArrayList<>();
  private double noiseVariance = 1;

  /** A rule, the rows that it covers, and its weight in each task. */
  private record Term(RuleFeatures.Condition[] rule, double[] coverage, double[] weights) {}

  private RuleTrainer(TrainingSet data) {
    maxRuleCount = data.config().getInt(MAX_RULE_COUNT);
    TaskData all = data.poolTasks();
    numeric = data.likelihood().isNumeric();
    tasks = data.tasks().length;
    rowTasks = data.getRowTasks();
    inputs = FloatVectors.toColumns(all.inputs());
    targets = all.targets();
    weights = all.weights();
    scores = new double[targets.length];
    gradients = new double[targets.length];
    hessians = new double[targets.length];
    ridge = numeric ? 1 : 0.1;
    search = new RuleSearch(inputs, rowTasks, tasks, ridge);
  }

  static RuleFeatures train(TrainingSet data) {
    int rows = (int) SpecialFunctions.clamp(data.size() / 10.0, 2500, 8000);
    return new RuleTrainer(
            data.toOneVersusRest().subsample(Math.min(rows, MAX_VALUES / data.getWidth() + 1)))
        .train();
  }

  private RuleFeatures train() {
    for (int round = 0; round < ROUND_COUNT; round++) {
      int previousCount = terms.size();
      for (int added = 0; added < maxRuleCount / ROUND_COUNT; added++) {
        updateDerivatives();
        if (!addRule(search.findRule())) {
          break;
        }
      }
      boolean grew = terms.size() > previousCount;
      for (int remaining = terms.size(); remaining > 0; remaining--) {
        Term old = terms.remove(0);
        updateScores(
            old.coverage(), DoubleVectors.copyScaled(old.weights(), -1), new double[tasks]);
        updateDerivatives();
        addRule(search.refineRule(old.rule()));
      }
      if (!grew) {
        break;
      }
    }
    return new RuleFeatures(
        terms.stream().map(Term::rule).toArray(RuleFeatures.Condition[][]::new));
  }

  /** Refits the biases, and passes the new derivatives to the search. */
  private void updateDerivatives() {
    Term interceptOnly = new Term(null, new double[targets.length], new double[tasks]);
    for (int step = 0; step < (numeric ? 1 : 4); step++) {
      refitTerm(interceptOnly);
    }
    computeGradients();
    search.setDerivatives(gradients, hessians);
  }

  private boolean addRule(RuleSearch.ScoredRule scored) {
    if (scored.gain() > 0) {
      Term term =
          new Term(
              scored.rule(),
              RuleFeatures.evaluateRule(scored.rule(), inputs, targets.length),
              new double[tasks]);
      for (int step = 0; step < (numeric ? 1 : 3); step++) {
        refitTerm(term);
      }
      terms.add(term);
      terms.forEach(this::refitTerm);
    }
    if (numeric) {
      double error = 1e-3;
      for (int i = 0; i < targets.length; i++) {
        error += weights[i] * (targets[i] - scores[i]) * (targets[i] - scores[i]);
      }
      noiseVariance = error / DoubleVectors.sum(weights);
    }
    return scored.gain() > 0;
  }

  private void computeGradients() {
    for (int i = 0; i < targets.length; i++) {
      double predicted = numeric ? scores[i] : SpecialFunctions.sigmoid(scores[i]);
      gradients[i] = weights[i] * (targets[i] - predicted) / noiseVariance;
      hessians[i] = weights[i] * (numeric ? 1 / noiseVariance : predicted * (1 - predicted) + 1e-3);
    }
  }

  /** Takes a Newton step on a rule's weights and the tasks' biases together. */
  private void refitTerm(Term term) {
    Parallel.stopIfInterrupted();
    computeGradients();
    double[] gradient = new double[tasks];
    double[] hessian = DoubleVectors.createFilled(tasks, 1e-9);
    double[] newtonNumerators = new double[tasks];
    double[] coveredHessian = new double[tasks];
    for (int i = 0; i < targets.length; i++) {
      gradient[rowTasks[i]] += gradients[i];
      hessian[rowTasks[i]] += hessians[i];
      newtonNumerators[rowTasks[i]] += gradients[i] * term.coverage()[i];
      coveredHessian[rowTasks[i]] += hessians[i] * term.coverage()[i];
    }
    double[] netHessian = new double[tasks];
    for (int t = 0; t < tasks; t++) {
      netHessian[t] = coveredHessian[t] * (1 - coveredHessian[t] / hessian[t]);
      newtonNumerators[t] +=
          netHessian[t] * term.weights()[t] - gradient[t] * coveredHessian[t] / hessian[t];
    }
    double[] targetWeights = solveSparseWeights(newtonNumerators, netHessian);
    double limit = numeric ? Double.POSITIVE_INFINITY : 2;
    double[] steps = new double[tasks];
    Arrays.setAll(
        steps, t -> SpecialFunctions.clamp(targetWeights[t] - term.weights()[t], -limit, limit));
    DoubleVectors.addScaled(steps, 1, term.weights());
    double[] biases = new double[tasks];
    Arrays.setAll(
        biases,
        t ->
            SpecialFunctions.clamp(
                (gradient[t] - steps[t] * coveredHessian[t]) / hessian[t], -limit, limit));
    updateScores(term.coverage(), steps, biases);
  }

  /** Solves the L0-penalized Newton step: a common weight or zero, with per-task exceptions. */
  private double[] solveSparseWeights(double[] newtonNumerators, double[] hessian) {
    double[] best = new double[tasks];
    double bestGain = Double.NEGATIVE_INFINITY;
    for (double common :
        new double[] {
          0, DoubleVectors.sum(newtonNumerators) / (DoubleVectors.sum(hessian) + ridge)
        }) {
      double[] candidate = new double[tasks];
      double total = common == 0 ? 0 : -RuleSearch.WEIGHT_PENALTY;
      for (int t = 0; t < tasks; t++) {
        double own = newtonNumerators[t] / (hessian[t] + ridge);
        double ownGain = own * newtonNumerators[t] / 2 - RuleSearch.WEIGHT_PENALTY;
        double commonGain = common * (newtonNumerators[t] - common * hessian[t] / 2);
        candidate[t] = ownGain > commonGain ? own : common;
        total += Math.max(ownGain, commonGain);
      }
      best = total > bestGain ? candidate : best;
      bestGain = Math.max(bestGain, total);
    }
    return best;
  }

  private void updateScores(double[] coverage, double[] steps, double[] biases) {
    for (int i = 0; i < scores.length; i++) {
      scores[i] += coverage[i] * steps[rowTasks[i]] + biases[rowTasks[i]];
    }
  }
}
