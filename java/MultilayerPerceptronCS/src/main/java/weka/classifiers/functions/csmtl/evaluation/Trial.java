package weka.classifiers.functions.csmtl.evaluation;

import java.util.Arrays;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;

/** One model to test: an arm that trains on the first {@code size} training rows of a fold. */
record Trial(Arm arm, int size, Fold fold) {
  /** The size that stands for all of a fold's training rows. */
  static final int ALL_ROWS = Integer.MAX_VALUE;

  int[] getTrainingRows() {
    return Arrays.copyOf(fold.training(), Math.min(size, fold.training().length));
  }
}
