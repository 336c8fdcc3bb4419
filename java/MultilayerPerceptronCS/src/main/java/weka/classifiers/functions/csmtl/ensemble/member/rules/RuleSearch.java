package weka.classifiers.functions.csmtl.ensemble.member.rules;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Greedy search for the conjunction with the largest second-order gain G² / (2 (H + ridge)), less a
 * description-length penalty per condition and weight. A rule has one weight for all tasks, or one
 * in each task whose gain exceeds the penalty.
 */
final class RuleSearch {
  /** The penalty for one weight, in units of log likelihood. */
  static final double WEIGHT_PENALTY = 2.5;

  private static final int MAX_CONDITIONS = 4;
  private static final int CANDIDATE_INPUT_COUNT = 16;

  private final double[][] inputs;
  private final int[] rowTasks;
  private final int[][] sorted;
  private final double ridge;
  private final double conditionPenalty;
  private final double[] gains;
  private final double[] thresholds;
  private final int[] gathered;
  private int splitCount;
  private int[] candidateInputs;
  private double[] gradients;
  private double[] hessians;

  /** The reciprocal of each task's total Hessian. */
  private final double[] inverseTaskHessians;

  /** A rule and its penalized gain. */
  record ScoredRule(RuleFeatures.Condition[] rule, double gain) {
    ScoredRule max(ScoredRule other) {
      return other.gain > gain ? other : this;
    }
  }

  RuleSearch(double[][] inputs, int[] rowTasks, int tasks, double ridge) {
    this.inputs = inputs;
    this.rowTasks = rowTasks;
    this.ridge = ridge;
    sorted = Arrays.stream(inputs).map(RuleSearch::argsort).toArray(int[][]::new);
    conditionPenalty = SpecialFunctions.log(8.0 * inputs.length);
    gains = new double[rowTasks.length];
    thresholds = new double[rowTasks.length];
    gathered = new int[rowTasks.length];
    inverseTaskHessians = new double[tasks];
  }

  private static int[] argsort(double[] values) {
    Parallel.stopIfInterrupted();
    long[] keys = new long[values.length];
    for (int i = 0; i < keys.length; i++) {
      keys[i] = (long) FloatVectors.toSortKey(Float.floatToIntBits((float) values[i])) << 32 | i;
    }
    Arrays.sort(keys);
    return Arrays.stream(keys).mapToInt(key -> (int) key).toArray();
  }

  /** Sets the first and second derivatives of each row's log likelihood, the second negated. */
  void setDerivatives(double[] rowGradients, double[] rowHessians) {
    gradients = rowGradients;
    hessians = rowHessians;
    Arrays.fill(inverseTaskHessians, 1e-9);
    for (int i = 0; i < rowTasks.length; i++) {
      inverseTaskHessians[rowTasks[i]] += hessians[i];
    }
    Arrays.setAll(inverseTaskHessians, t -> 1 / inverseTaskHessians[t]);
  }

  /** Extends both sides of the two best stumps, and refines the best result. */
  ScoredRule findRule() {
    double[] all = DoubleVectors.createFilled(rowTasks.length, 1);
    List<ScoredRule> stumps =
        IntStream.range(0, inputs.length)
            .mapToObj(
                input ->
                    findSplit(
                        new RuleFeatures.Condition[0], gatherRows(all, input), input, false, null))
            .sorted(Comparator.comparingDouble(scored -> -scored.gain()))
            .toList();
    candidateInputs =
        stumps.stream()
            .limit(CANDIDATE_INPUT_COUNT)
            .mapToInt(scored -> scored.rule()[0].input())
            .toArray();
    ScoredRule best = stumps.get(0);
    for (ScoredRule stump : stumps.subList(0, Math.min(2, stumps.size()))) {
      RuleFeatures.Condition first = stump.rule()[0];
      best = best.max(extendRule(new RuleFeatures.Condition[] {first}, candidateInputs));
      best = best.max(extendRule(new RuleFeatures.Condition[] {first.negate()}, candidateInputs));
    }
    return refineRule(best.rule());
  }

  /** Re-optimizes or drops each condition in turn, then tries one more. */
  ScoredRule refineRule(RuleFeatures.Condition[] rule) {
    int[] candidates =
        IntStream.concat(
                Arrays.stream(candidateInputs),
                Arrays.stream(rule).mapToInt(RuleFeatures.Condition::input))
            .distinct()
            .toArray();
    ScoredRule best = new ScoredRule(rule, Double.NEGATIVE_INFINITY);
    for (int step = 0; step < rule.length; step++) {
      // A new condition is appended, so each old one reaches index 0 once.
      RuleFeatures.Condition[] rest = Arrays.copyOfRange(best.rule(), 1, best.rule().length);
      best = extendRule(rest, candidates);
      if (rest.length > 0) {
        best = best.max(new ScoredRule(rest, gain(rest)));
      }
    }
    RuleFeatures.Condition[] kept = best.rule();
    if (kept.length == 1) {
      best = best.max(extendRule(new RuleFeatures.Condition[] {kept[0].negate()}, candidates));
    }
    return kept.length < MAX_CONDITIONS ? best.max(extendRule(kept, candidates)) : best;
  }

  private double gain(RuleFeatures.Condition[] rule) {
    double[] coverage = RuleFeatures.evaluateRule(rule, inputs, rowTasks.length);
    GainAccumulator accumulator = new GainAccumulator();
    for (int i = 0; i < coverage.length; i++) {
      if (coverage[i] > 0) {
        accumulator.add(i);
      }
    }
    return accumulator.gain() - conditionPenalty * rule.length;
  }

  /** The rule with the best further condition. */
  private ScoredRule extendRule(RuleFeatures.Condition[] rule, int[] candidates) {
    double[] coverage = RuleFeatures.evaluateRule(rule, inputs, rowTasks.length);
    ScoredRule best = null;
    for (int input : candidates) {
      int count = gatherRows(coverage, input);
      best = findSplit(rule, count, input, false, best);
      // Alone, a condition and its opposite are the same feature.
      best = rule.length == 0 ? best : findSplit(rule, count, input, true, best);
    }
    return best;
  }

  /**
   * Collects the covered rows in the order of an input, without a branch, and returns their count.
   */
  private int gatherRows(double[] coverage, int input) {
    Parallel.stopIfInterrupted();
    int count = 0;
    for (int row : sorted[input]) {
      gathered[count] = row;
      count += (int) coverage[row];
    }
    return count;
  }

  /**
   * The rule with the best further condition on one side of the gathered input, or {@code
   * incumbent} if that is no worse.
   */
  private ScoredRule findSplit(
      RuleFeatures.Condition[] rule, int count, int input, boolean above, ScoredRule incumbent) {
    double[] values = inputs[input];
    GainAccumulator accumulator = new GainAccumulator();
    double best = Double.NEGATIVE_INFINITY;
    double last = Double.NaN;
    splitCount = 0;
    for (int step = 0; step < count; step++) {
      int i = gathered[above ? count - 1 - step : step];
      if (step > 0 && values[i] != last) {
        gains[splitCount] = accumulator.gain();
        best = gains[splitCount] > best ? gains[splitCount] : best;
        thresholds[splitCount++] = (values[i] + last) / 2;
      }
      accumulator.add(i);
      last = values[i];
    }
    double gain = best - conditionPenalty * (rule.length + 1);
    if (incumbent != null && !(gain > incumbent.gain())) {
      return incumbent;
    }
    RuleFeatures.Condition[] longer = Arrays.copyOf(rule, rule.length + 1);
    longer[rule.length] =
        new RuleFeatures.Condition(input, splitCount == 0 ? 0 : getMedianThreshold(best), above);
    return new ScoredRule(longer, gain);
  }

  /** The posterior median of the threshold, which has less variance than the maximum. */
  private double getMedianThreshold(double best) {
    double total = 0;
    for (int c = 0; c < splitCount; c++) {
      total += gains[c] > best - 4 ? SpecialFunctions.exp(gains[c] - best) : 0;
      gains[c] = total;
    }
    int middle = 0;
    while (gains[middle] < total / 2) {
      middle++;
    }
    return thresholds[middle];
  }

  /** Computes the gain of a growing set of rows incrementally. */
  private final class GainAccumulator {
    private final double[] sums = new double[4 * inverseTaskHessians.length];
    private double gradient;
    private double hessian;
    private double perTaskGain;

    void add(int row) {
      int offset = 4 * rowTasks[row];
      double taskGradient = sums[offset] + gradients[row];
      double coveredHessian = sums[offset + 1] + hessians[row];
      // The task's bias is refitted with the rule's weight, which reduces the Hessian.
      double netHessian =
          coveredHessian * (1 - coveredHessian * inverseTaskHessians[rowTasks[row]]);
      double excess = taskGradient * taskGradient / (2 * (netHessian + ridge)) - WEIGHT_PENALTY;
      double gain = (excess + Math.abs(excess)) / 2;
      gradient += gradients[row];
      hessian += netHessian - sums[offset + 2];
      perTaskGain += gain - sums[offset + 3];
      sums[offset] = taskGradient;
      sums[offset + 1] = coveredHessian;
      sums[offset + 2] = netHessian;
      sums[offset + 3] = gain;
    }

    double gain() {
      double shared = gradient * gradient / (2 * (hessian + ridge)) - WEIGHT_PENALTY;
      return shared > perTaskGain ? shared : perTaskGain;
    }
  }
}
