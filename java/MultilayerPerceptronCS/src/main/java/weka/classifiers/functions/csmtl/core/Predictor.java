package weka.classifiers.functions.csmtl.core;

import java.util.Map;

/** A trained model. It is immutable and holds no training rows. */
public interface Predictor {
  /** The task of a row whose real-valued context matches no trained task. */
  int UNSEEN_TASK = -1;

  Shape shape();

  /**
   * Predicts on the calling thread.
   *
   * @return {@link Shape#outputs()} values for each row, row after row
   */
  double[] predict(Rows rows, int[] tasks);

  /** The weights and scaling, as maps, lists, arrays, strings and numbers that JSON can hold. */
  Map<String, Object> export();
}
