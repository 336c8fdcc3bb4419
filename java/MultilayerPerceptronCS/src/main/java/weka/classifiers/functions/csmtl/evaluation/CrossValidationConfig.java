package weka.classifiers.functions.csmtl.evaluation;

import java.util.Arrays;
import java.util.List;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;

/**
 * The design of a transfer experiment.
 *
 * @param folds the number of folds, or 0 for the default
 * @param repeats how often to cross-validate, each time on other folds
 * @param seed draws the folds; the learner has its own
 * @param sizes the numbers of primary training rows on the learning curve; may be empty
 */
public record CrossValidationConfig(
    int folds, int repeats, long seed, List<Feature> features, SplitOptions split, int... sizes) {
  private static final int MAX_REPEATS = 1000;

  public static final CrossValidationConfig DEFAULT =
      new CrossValidationConfig(0, 1, 1, List.of(), SplitOptions.RANDOM);

  /** An option that is off by default. */
  public enum Feature {
    /** Adds pooling and standard MTL. */
    BASELINES,
    /** Tests every task as the primary. */
    ALL_TASKS,
    /** Chooses the sizes of a learning curve for both arms. */
    AUTOMATIC_SIZES,
    /** Trains the whole model in each fold, even if the folds could share the secondary fit. */
    REFIT,
    /** Omits the relatedness, the secondary tasks' episodes and the default learning curve. */
    FOLDS_ONLY
  }

  public CrossValidationConfig {
    if (folds < 0 || folds == 1) {
      throw new InputException("There must be at least 2 folds, not %d.", folds);
    }
    if (repeats < 1 || repeats > MAX_REPEATS) {
      throw new InputException("The repeats must be from 1 to %d, not %d.", MAX_REPEATS, repeats);
    }
    if (split.test() != null && (folds > 0 || repeats > 1)) {
      throw new InputException(
          "A test file replaces the folds, so give no folds or repeats with it.");
    }
    if (!split.timeColumn().isEmpty() && repeats > 1) {
      throw new InputException(
          "A time column fixes the folds, so the repeats must be 1, not %d.", repeats);
    }
    sizes = Arrays.stream(sizes).sorted().distinct().toArray();
  }

  boolean hasFeature(Feature feature) {
    return features.contains(feature);
  }

  List<Arm> getArms() {
    return hasFeature(Feature.BASELINES)
        ? List.of(Arm.values())
        : List.of(Arm.SINGLE, Arm.CSMTL, Arm.CONSTANT);
  }
}
