package weka.classifiers.functions.csmtl.core;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Labelled rows of one or more tasks.
 *
 * @param targets each row's class index or finite numeric target
 * @param weights each row's weight, which is not negative
 * @param tasks each row's task index
 * @param groups each row's subject, whose rows must share a validation fold; or null
 */
public record Examples(
    Shape shape, Rows rows, double[] targets, double[] weights, int[] tasks, int[] groups) {
  public Examples(Shape shape, Rows rows, double[] targets, double[] weights, int[] tasks) {
    this(shape, rows, targets, weights, tasks, null);
  }

  public int size() {
    return targets.length;
  }

  /** A view of the given rows, in the given order. */
  public Examples select(int[] indices) {
    return new Examples(
        shape,
        rows.select(indices),
        Arrays.stream(indices).mapToDouble(row -> targets[row]).toArray(),
        Arrays.stream(indices).mapToDouble(row -> weights[row]).toArray(),
        Arrays.stream(indices).map(row -> tasks[row]).toArray(),
        groups == null ? null : Arrays.stream(indices).map(row -> groups[row]).toArray());
  }

  /** Copies a row as {@link Rows#read} does. */
  public interface Reader {
    void read(int row, double[] destination);
  }

  /** The same targets, weights and tasks, with inputs that come from the reader. */
  public Examples withReader(Shape newShape, Reader reader) {
    Rows view =
        new Rows() {
          @Override
          public int size() {
            return targets.length;
          }

          @Override
          public void read(int row, double[] destination) {
            reader.read(row, destination);
          }
        };
    return new Examples(newShape, view, targets, weights, tasks, groups);
  }

  /** The same rows as one task. */
  public Examples poolTasks() {
    return new Examples(shape.withTasks(1), rows, targets, weights, new int[size()], groups);
  }

  public int[] getTaskRows(int task) {
    return IntStream.range(0, size()).filter(row -> tasks[row] == task).toArray();
  }

  public int[] countTaskRows() {
    int[] sizes = new int[shape.tasks()];
    for (int task : tasks) {
      sizes[task]++;
    }
    return sizes;
  }

  public Examples withWeights(double[] newWeights) {
    return new Examples(shape, rows, targets, newWeights, tasks, groups);
  }

  public Examples withGroups(int[] newGroups) {
    return new Examples(shape, rows, targets, weights, tasks, newGroups);
  }
}
