package weka.classifiers.functions.csmtl.ensemble;

import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The constants that affect the ensemble's accuracy. Benchmarks override them for ablations. */
public final class EnsembleConfig {
  public static final EnsembleConfig DEFAULT = new EnsembleConfig(Map.of(), Set.of());

  /** A named constant and its default value. */
  public enum Setting {
    /** Heads, forests and ensemble weights are fitted on at most about this many rows. */
    MAX_HEAD_ROWS(40_000),
    /** With more inputs, members screen or project them. */
    MAX_UNSCREENED_INPUTS(100),
    /** With fewer rows in all, rules and networks are not trained. */
    MIN_CROSS_FITTED_ROWS(25),

    /** The total pseudo-count of the ensemble weights' Dirichlet prior. */
    WEIGHT_PRIOR_ROWS(8),
    /** The other tasks' errors count as at most this many of a task's own rows. */
    BORROWED_ROWS(200),
    /** A member with a smaller weight is dropped from a task. */
    MIN_MEMBER_WEIGHT(0.04),
    /** A cross-fitted member with less weight on the first fold is not trained further. */
    MIN_SCREENING_WEIGHT(0.05),
    /** The log likelihood that uninformative secondary tasks must add to the primary to be kept. */
    PRIMARY_ONLY_LOG_PRIOR(1),

    // Each member's relative weight a priori.
    BASE_RATE_PRIOR_WEIGHT(1),
    /** With one task, few rows must not give confident probabilities. */
    SINGLE_TASK_BASE_RATE_PRIOR_WEIGHT(2),
    LINEAR_PRIOR_WEIGHT(1),
    QUADRATIC_PRIOR_WEIGHT(0.3),
    RULES_PRIOR_WEIGHT(0.5),
    MLP_PRIOR_WEIGHT(1.5),
    SCREENED_MLP_PRIOR_WEIGHT(0.5),
    GP_PRIOR_WEIGHT(1),
    BOOSTING_PRIOR_WEIGHT(2),
    /** Applies to the pooled forest, or to the task's own if there is only one task. */
    FOREST_PRIOR_WEIGHT(1.5),
    TASK_FOREST_PRIOR_WEIGHT(0.5),

    /** The number of MacKay updates of the hierarchical prior. */
    EVIDENCE_ITERATIONS(12),
    /** The strength, in tasks, with which each weight's variance is shrunk towards their mean. */
    VARIANCE_SHRINKAGE_TASKS(1.5),

    /** The total pseudo-count of the base rate's Dirichlet prior. */
    BASE_RATE_PRIOR_ROWS(12),
    MAX_PRINCIPAL_COMPONENTS(48),
    MAX_QUADRATIC_INPUTS(12),
    MAX_RULE_COUNT(24),
    MAX_POOLED_FOREST_ROWS(5000),

    /** The multiplications that one network may spend on a small problem. */
    MLP_MULTIPLICATION_BUDGET(6e8),
    /** The steps of a network during model selection, or a sixth of its steps if that is more. */
    MLP_TRIAL_STEPS(300),

    /** Also limits the rows of the boosted trees. */
    GP_MAX_ROWS(6000),
    GP_MAX_INPUTS(300),
    GP_MAX_CENTRES(192),
    /** The limit on centres and inputs together. */
    GP_MAX_FEATURES(420),
    /** The kernel clamps z-scores to this magnitude. */
    GP_INPUT_BOUND(4),
    /** The rows of one gradient step on the marginal likelihood. */
    GP_BLOCK_ROWS(104),
    /** The minimum number of tasks that those rows come from, if there are so many. */
    GP_BLOCK_TASKS(5),
    GP_STEPS(40),
    GP_LEARNING_RATE(0.3),
    /** The prior precision of each input's log scale around their common one. */
    GP_ARD_PRECISION(2),
    /** With fewer rows per input, that precision rises and the kernel becomes isotropic. */
    GP_ROWS_PER_ARD_INPUT(8),
    /** A block has at least this fraction of the prior, since few blocks are seen. */
    GP_MIN_PRIOR_WEIGHT(0.1),

    /** The log likelihood per row that a transform must add for an input to be warped. */
    MIN_INPUT_WARP_GAIN(0.1),
    /** The same for the target. */
    MIN_TARGET_WARP_GAIN(0.015),
    /** The spread of the tasks' log standard deviations above which they are also standardized. */
    MIN_LOG_SCALE_SPREAD(0.25),
    /** The number of cross-fitting folds; more than two classes get four. */
    BOOSTING_FOLDS(6),
    BOOSTING_MAX_TREES(200),
    /** Boosting stops after this many trees without a lower validation loss. */
    BOOSTING_EARLY_STOPPING_TREES(20),
    BOOSTING_LEARNING_RATE(0.1),
    BOOSTING_MAX_DEPTH(5),
    /** The depth is limited so that a leaf has this many rows on average. */
    BOOSTING_ROWS_PER_LEAF(16),
    BOOSTING_BINS(64),
    /** The fraction of the rows that chooses a tree's splits. */
    BOOSTING_ROW_FRACTION(0.8),
    BOOSTING_MAX_SPLIT_ROWS(2000),
    /** The fraction of the inputs that is searched at each level. */
    BOOSTING_INPUT_FRACTION(0.5),
    BOOSTING_MAX_CANDIDATE_INPUTS(24),
    /** The range of the uniform noise on a split's gain, in gains of a random split. */
    BOOSTING_SPLIT_NOISE(7),
    BOOSTING_LEAF_RIDGE(3),
    BOOSTING_INTERCEPT_RIDGE(1),
    BOOSTING_SLOPE_RIDGE(10);

    private final double defaultValue;

    Setting(double defaultValue) {
      this.defaultValue = defaultValue;
    }
  }

  private final Map<Setting, Double> overrides;
  private final Set<String> excludedMembers;

  private EnsembleConfig(Map<Setting, Double> overrides, Set<String> excludedMembers) {
    this.overrides = overrides;
    this.excludedMembers = excludedMembers;
  }

  /** Parses space-separated terms: {@code MAX_RULE_COUNT=12} overrides, {@code -rules} excludes. */
  public static EnsembleConfig parse(String text) {
    Map<Setting, Double> overrides = new EnumMap<>(Setting.class);
    Set<String> excluded = new HashSet<>();
    for (String term : text.strip().split("\\s+")) {
      if (term.startsWith("-")) {
        excluded.add(term.substring(1));
      } else if (!term.isEmpty()) {
        String[] parts = term.split("=", 2);
        overrides.put(Setting.valueOf(parts[0]), Double.valueOf(parts[1]));
      }
    }
    return new EnsembleConfig(overrides, excluded);
  }

  public double get(Setting setting) {
    return overrides.getOrDefault(setting, setting.defaultValue);
  }

  public int getInt(Setting setting) {
    return (int) get(setting);
  }

  public boolean includesMember(String name) {
    return !excludedMembers.contains(name);
  }
}
