package weka.classifiers.functions.csmtl.model;

import java.util.ServiceLoader;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.perceptron.PerceptronConfig;

/** Lets a person steer back-propagation. The training window is the one service that does. */
public interface TrainingController {
  /** Trains on the calling thread, and returns the network that the person accepts. */
  Perceptron train(Dataset problem, PerceptronConfig settings);

  static TrainingController find() {
    return ServiceLoader.load(TrainingController.class, TrainingController.class.getClassLoader())
        .findFirst()
        .orElseThrow();
  }
}
