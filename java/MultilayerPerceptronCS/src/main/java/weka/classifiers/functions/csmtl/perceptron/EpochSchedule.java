package weka.classifiers.functions.csmtl.perceptron;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;

/**
 * The training rows and their order in an epoch, with the primary rows duplicated as in csMTL.
 *
 * @param training each training row once, in the order of its first step
 * @param order one epoch, as indices into {@code training}
 * @param bySource the indices into {@code training} in the table's order
 * @param validation the primary rows held out for early stopping
 * @param primaryRows the number of distinct primary training rows
 * @param primaryStepCount their number of steps in an epoch, duplicates included
 */
record EpochSchedule(
    int[] training,
    int[] order,
    int[] bySource,
    int[] validation,
    int primaryRows,
    int primaryStepCount) {
  static EpochSchedule create(Examples examples, int validationPercent, Random random) {
    int[] primary = shuffleRows(examples.getTaskRows(0), random);
    int validationPart = heldOutCount(primary.length, validationPercent);
    int trainingPart = primary.length - validationPart;
    int[] secondary =
        IntStream.range(0, examples.size()).filter(row -> examples.tasks()[row] > 0).toArray();
    int secondaryTasks = Math.max(1, examples.shape().tasks() - 1);
    int stepCount =
        Math.max(trainingPart, (int) Math.round((double) secondary.length / secondaryTasks));
    IntStream copies =
        IntStream.range(0, stepCount).map(step -> primary[validationPart + step % trainingPart]);
    int[] epoch = IntStream.concat(copies, Arrays.stream(secondary)).toArray();
    if (secondary.length > 0) {
      shuffleRows(epoch, random);
    }

    // Rows are indexed by first occurrence, so that an epoch reads memory sequentially.
    int[] training = new int[trainingPart + secondary.length];
    int[] newIndices = new int[examples.size()];
    Arrays.fill(newIndices, -1);
    int count = 0;
    for (int i = 0; i < epoch.length; i++) {
      int row = epoch[i];
      if (newIndices[row] < 0) {
        newIndices[row] = count;
        training[count++] = row;
      }
      epoch[i] = newIndices[row];
    }
    int[] bySource = Arrays.stream(newIndices).filter(index -> index >= 0).toArray();
    return new EpochSchedule(
        training, epoch, bySource, Arrays.copyOf(primary, validationPart), trainingPart, stepCount);
  }

  private static int heldOutCount(int rows, int percent) {
    if (percent == 0) {
      return 0;
    }
    if (rows < 2) {
      throw new InputException(
          "-V %d needs at least two primary rows, one to train on and one to validate with, but"
              + " there is only one. Use -V 0 or a validation file.",
          percent);
    }
    return Math.max(1, (int) ((long) percent * rows / 100));
  }

  /** The same permutation as WEKA's Instances.randomize. */
  private static int[] shuffleRows(int[] rows, Random random) {
    for (int i = rows.length - 1; i > 0; i--) {
      int other = random.nextInt(i + 1);
      int row = rows[i];
      rows[i] = rows[other];
      rows[other] = row;
    }
    return rows;
  }
}
