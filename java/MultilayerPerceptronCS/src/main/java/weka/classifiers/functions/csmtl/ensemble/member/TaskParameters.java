package weka.classifiers.functions.csmtl.ensemble.member;

import weka.classifiers.functions.csmtl.core.ModelNode;

/** One task's parameters of one {@link MemberModel}. They are opaque to the ensemble. */
public interface TaskParameters {
  ModelNode toModelNode();

  /** The value in the exported JSON. */
  Object export();

  /** The exported transform of the head's score, or null if the link alone applies. */
  default double[] exportInverseWarp() {
    return null;
  }
}
