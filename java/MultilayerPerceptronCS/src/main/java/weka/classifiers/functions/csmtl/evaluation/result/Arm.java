package weka.classifiers.functions.csmtl.evaluation.result;

/** A way to learn the primary task. */
public enum Arm {
  SINGLE("single-task"),
  CSMTL("csMTL"),
  POOLED("pooled"),
  STANDARD_MTL("standard MTL"),
  CONSTANT("constant");

  private final String title;

  Arm(String title) {
    this.title = title;
  }

  public String getTitle() {
    return title;
  }
}
