package weka.classifiers.functions.csmtl.core;

/**
 * The columns, target and tasks of a learning problem.
 *
 * @param levels each input column's number of categories, or 0 if it is numeric
 * @param classes the number of classes, or 0 if the target is numeric
 * @param tasks the number of tasks; task 0 is the primary
 */
public record Shape(int[] levels, int classes, int tasks) {
  public int getColumnCount() {
    return levels.length;
  }

  public boolean isNumeric() {
    return classes == 0;
  }

  /** The length of one prediction: a probability for each class, or one number. */
  public int getOutputCount() {
    return Math.max(1, classes);
  }

  public Shape withTasks(int count) {
    return new Shape(levels, classes, count);
  }
}
