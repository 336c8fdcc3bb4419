package weka.classifiers.functions.csmtl.network.backprop;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.ModelNode;

/** Converts the perceptron of formats 1 and 2. */
public final class LegacyPerceptronReader {
  private LegacyPerceptronReader() {}

  /** Returns nothing if {@code stored} is another learner. */
  public static Optional<ModelNode> convert(Object stored) {
    if (!(stored instanceof Perceptron model)) {
      return Optional.empty();
    }
    Scaling scaling = model.scaling;
    History history = model.history;
    Progress progress = history.progress();
    return Optional.of(
        new ModelNode("perceptron", 1)
            .put("context_count", scaling.contexts())
            .put("column_widths", scaling.widths())
            .put("input_centres", scaling.centres())
            .put("input_factors", scaling.factors())
            .put("target_centre", scaling.targetCentre())
            .put("target_spread", scaling.targetSpread())
            .put(
                "layers",
                Arrays.stream(model.network.layers())
                    .map(LegacyPerceptronReader::convertLayer)
                    .toList())
            .put("prior", model.prior)
            .put(
                "row_counts",
                new int[] {
                  history.primaryRows(), history.duplicatedRows(), history.validationRows()
                })
            .put("learning_rate", history.rate())
            .put("epoch", progress.epoch())
            .put("best_epoch", progress.bestEpoch())
            .put(
                "errors",
                new double[] {
                  progress.trainingError(),
                  progress.validationError(),
                  progress.lowestValidationError()
                }));
  }

  private static ModelNode convertLayer(Layer layer) {
    return new ModelNode("dense_layer", 1)
        .put("weights", layer.rows())
        .put("bias", layer.bias())
        .put("by_input", layer.byInput());
  }
}

final class Perceptron implements Serializable {
  private static final long serialVersionUID = 1L;
  Scaling scaling;
  Network network;
  double[] prior;
  History history;
}

record Scaling(
    int contexts,
    int[] widths,
    double[] centres,
    double[] factors,
    double targetCentre,
    double targetSpread)
    implements Serializable {}

record Network(Layer[] layers) implements Serializable {}

record Layer(double[][] rows, double[] bias, boolean byInput) implements Serializable {}

record History(
    int primaryRows, int duplicatedRows, int validationRows, double rate, Progress progress)
    implements Serializable {}

record Progress(
    int epoch,
    double trainingError,
    double validationError,
    int bestEpoch,
    double lowestValidationError)
    implements Serializable {}
