package weka.classifiers.functions.csmtl.evaluation;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.ensemble.EnsembleModel;
import weka.classifiers.functions.csmtl.ensemble.member.mlp.StandardMtl;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;
import weka.classifiers.functions.csmtl.evaluation.statistics.PredictionSet;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/** Trains an {@link Arm} and predicts with it. */
final class ArmTrainer {
  private ArmTrainer() {}

  /** Trains on {@code training} and predicts {@code test} as task 0. */
  static TrialRunner.Outcome trainAndPredict(
      Arm arm, CsMtlClassifier learner, Dataset training, Examples test, int threads) {
    Dataset plain = training.withoutContexts();
    Examples rows = plain.examples();
    Examples primaryRows = rows.select(rows.getTaskRows(0)).poolTasks();
    if (arm == Arm.CONSTANT) {
      return new TrialRunner.Outcome(null, predictConstant(primaryRows, test.size()));
    }
    // The perceptron cannot train a context that has no rows.
    if (arm == Arm.CSMTL
        && primaryRows.size() == 0
        && !(learner instanceof MultilayerPerceptronCSAuto)) {
      return trainAndPredict(Arm.POOLED, learner, training, test, threads);
    }
    Predictor model =
        switch (arm) {
          case SINGLE -> learner.train(plain.withExamples(primaryRows), threads);
          case POOLED -> learner.train(plain.withExamples(rows.poolTasks()), threads);
          case STANDARD_MTL ->
              StandardMtl.train(
                  learner.applyClassWeights(plain).examples(), learner.getSeed(), threads);
          default -> learner.train(training, threads);
        };
    Examples inputs =
        arm == Arm.CSMTL ? test : training.withExamples(test).withoutContexts().examples();
    return new TrialRunner.Outcome(model, predictRows(model, inputs));
  }

  /** Returns the number of values in one row of a {@link PredictionSet}. */
  static int getPredictionWidth(Shape shape) {
    return shape.isNumeric() ? 3 : shape.classes();
  }

  /** Predicts {@code test} as task 0, as the values of a {@link PredictionSet}, row after row. */
  static double[] predictRows(Predictor model, Examples test) {
    int[] tasks = new int[test.size()];
    if (!test.shape().isNumeric()) {
      return model.predict(test.rows(), tasks);
    }
    if (model instanceof EnsembleModel ensemble && ensemble.hasIntervals()) {
      double[] values = ensemble.predictIntervals(test.rows(), tasks, PredictionSet.COVERAGE);
      // Each row has four values, of which the second is the standard deviation.
      return IntStream.range(0, values.length)
          .filter(i -> i % 4 != 1)
          .mapToDouble(i -> values[i])
          .toArray();
    }
    return Arrays.stream(model.predict(test.rows(), tasks))
        .flatMap(mean -> DoubleStream.of(mean, Double.NaN, Double.NaN))
        .toArray();
  }

  /** Predicts the training rows' mean, or their class frequencies. */
  private static double[] predictConstant(Examples training, int rowCount) {
    boolean isNumeric = training.shape().isNumeric();
    double[] prediction =
        isNumeric
            ? new double[] {0, Double.NaN, Double.NaN}
            : new double[training.shape().classes()];
    double totalWeight = DoubleVectors.sum(training.weights());
    for (int row = 0; row < training.size(); row++) {
      double share = training.weights()[row] / totalWeight;
      double target = training.targets()[row];
      prediction[isNumeric ? 0 : (int) target] += isNumeric ? share * target : share;
    }
    return IntStream.range(0, rowCount * prediction.length)
        .mapToDouble(i -> prediction[i % prediction.length])
        .toArray();
  }
}
