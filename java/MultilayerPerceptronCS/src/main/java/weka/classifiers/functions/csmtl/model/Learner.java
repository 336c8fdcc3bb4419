package weka.classifiers.functions.csmtl.model;

import weka.classifiers.Classifier;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.core.OptionHandler;

/** One of this package's classifiers, as the code below them sees it. */
public interface Learner extends Classifier, OptionHandler {
  /** The primary table with the files and task options that the classifier has been given. */
  Sources readSources(Table primary);

  /** The trained model. */
  FittedModel requireModel();
}
