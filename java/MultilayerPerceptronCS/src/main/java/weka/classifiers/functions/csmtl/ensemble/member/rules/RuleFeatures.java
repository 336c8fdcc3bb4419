package weka.classifiers.functions.csmtl.ensemble.member.rules;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/**
 * Rule features, as in RuleFit (Friedman and Popescu, 2008): 1 where a conjunction holds, else 0.
 */
public record RuleFeatures(Condition[][] rules) implements FeatureMap {
  /** Holds if whether the input exceeds the threshold equals {@code above}. */
  record Condition(int input, double threshold, boolean above) {
    Condition negate() {
      return new Condition(input, threshold, !above);
    }

    Map<String, Object> export() {
      return OrderedMap.of(
          "input", input, "threshold", threshold, "side", above ? "above" : "below");
    }
  }

  public static RuleFeatures createEmpty() {
    return new RuleFeatures(new Condition[0][]);
  }

  @Override
  public int getWidth() {
    return rules.length;
  }

  @Override
  public double[][] transform(double[][] inputs, int rows) {
    return Arrays.stream(rules)
        .map(rule -> evaluateRule(rule, inputs, rows))
        .toArray(double[][]::new);
  }

  /** Returns these rules on all inputs, given that they were fitted on the selected ones. */
  RuleFeatures remapInputs(int[] inputIndices) {
    return new RuleFeatures(
        Arrays.stream(rules)
            .map(
                rule ->
                    Arrays.stream(rule)
                        .map(c -> new Condition(inputIndices[c.input()], c.threshold(), c.above()))
                        .toArray(Condition[]::new))
            .toArray(Condition[][]::new));
  }

  static double[] evaluateRule(Condition[] rule, double[][] inputs, int rows) {
    double[] coverage = DoubleVectors.createFilled(rows, 1);
    for (Condition condition : rule) {
      double[] values = inputs[condition.input()];
      for (int i = 0; i < rows; i++) {
        coverage[i] *= values[i] > condition.threshold() == condition.above() ? 1 : 0;
      }
    }
    return coverage;
  }

  @Override
  public Map<String, Object> export() {
    return OrderedMap.of(
        "kind",
        "rules",
        "rules",
        Arrays.stream(rules)
            .map(rule -> Arrays.stream(rule).map(RuleFeatures.Condition::export).toList())
            .toList());
  }

  @Override
  public ModelNode toModelNode() {
    List<Condition> all = Arrays.stream(rules).flatMap(Arrays::stream).toList();
    return new ModelNode("rules", 1)
        .put("lengths", Arrays.stream(rules).mapToInt(rule -> rule.length).toArray())
        .put("inputs", all.stream().mapToInt(Condition::input).toArray())
        .put("thresholds", all.stream().mapToDouble(Condition::threshold).toArray())
        .put("above", all.stream().mapToInt(condition -> condition.above() ? 1 : 0).toArray());
  }

  static RuleFeatures read(ModelNode node, int inputCount) {
    node.requireType("rules", 1);
    int[] inputs = node.getIndices("inputs", inputCount);
    int[] lengths = node.getIndices("lengths", inputs.length + 1);
    node.require(Arrays.stream(lengths).asLongStream().sum() == inputs.length, "lengths");
    double[] thresholds = node.getDoubles("thresholds", inputs.length);
    int[] above = node.getInts("above", inputs.length);
    Condition[][] rules = new Condition[lengths.length][];
    for (int r = 0, next = 0; r < rules.length; r++) {
      rules[r] = new Condition[lengths[r]];
      for (int c = 0; c < lengths[r]; c++) {
        rules[r][c] = new Condition(inputs[next], thresholds[next], above[next] != 0);
        next++;
      }
    }
    return new RuleFeatures(rules);
  }
}
