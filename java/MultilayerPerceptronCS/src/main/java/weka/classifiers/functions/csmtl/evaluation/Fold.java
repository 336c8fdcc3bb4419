package weka.classifiers.functions.csmtl.evaluation;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * One split of a task's rows, as indices into {@link EvaluationData#examples}.
 *
 * @param training the task's training rows, in random order
 */
record Fold(int[] training, int[] test) {
  /** Returns a fold with the test rows of all {@code folds}, in order, and no training rows. */
  static Fold mergeTestRows(List<Fold> folds) {
    return new Fold(
        new int[0], folds.stream().flatMapToInt(fold -> Arrays.stream(fold.test)).toArray());
  }

  /** Returns those of {@code rows} that share no subject with the test rows and precede them. */
  int[] filterUsableRows(EvaluationData data, int[] rows) {
    BitSet testSubjects = data.findSubjects(test);
    double[] times = data.times();
    double startTime =
        times == null ? 0 : Arrays.stream(test).mapToDouble(row -> times[row]).min().orElseThrow();
    return Arrays.stream(rows)
        .filter(row -> !testSubjects.get(data.examples().groups()[row]))
        .filter(row -> times == null || times[row] < startTime)
        .toArray();
  }
}
