package weka.classifiers.functions.csmtl.perceptron;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Predictor;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.core.Shape;
import weka.classifiers.functions.csmtl.math.DoubleVectors;

/** A network trained by back-propagation, with the scaling of its inputs. */
public final class Perceptron implements Predictor {
  /** Rows go through the network so many at a time, or fewer if it has very many units. */
  private static final int BLOCK_ROWS = 256;

  private static final int BLOCK_VALUES = 1 << 20;

  private final Shape shape;
  private final MinMaxScaling scaling;
  private final SigmoidNetwork network;
  private final double[] prior;
  private final TrainingHistory history;
  private volatile InputEncoder inputEncoder;

  Perceptron(
      Shape shape,
      MinMaxScaling scaling,
      SigmoidNetwork network,
      double[] prior,
      TrainingHistory history) {
    this.shape = shape;
    this.scaling = scaling;
    this.network = network;
    this.prior = prior;
    this.history = history;
  }

  @Override
  public Shape shape() {
    return shape;
  }

  public TrainingHistory getHistory() {
    return history;
  }

  /** The units in every layer, from the inputs to the outputs. */
  public int[] getLayerSizes() {
    return network.getLayerSizes();
  }

  /** The factor that converts the output to the units of a numeric target. */
  public double getTargetScale() {
    return scaling.targetSpread();
  }

  /** The number of leading inputs that are task indicators. */
  public int getContextCount() {
    return scaling.contexts();
  }

  /** The number of inputs that a column became. */
  public int getColumnWidth(int column) {
    return scaling.widths()[column];
  }

  /** A weight into a unit; layer 0 is the first after the inputs. */
  public double getWeight(int layer, int input, int unit) {
    return network.layers()[layer].getWeight(input, unit);
  }

  public double getBias(int layer, int unit) {
    return network.layers()[layer].bias()[unit];
  }

  @Override
  public double[] predict(Rows rows, int[] tasks) {
    if (rows.size() == 1) {
      return predictOne(rows, tasks[0]);
    }
    int width = shape.getOutputCount();
    double[] predictions = new double[Math.multiplyExact(rows.size(), width)];
    int[] sizes = network.getLayerSizes();
    int block =
        Math.max(
            1,
            Math.min(Math.min(BLOCK_ROWS, rows.size()), BLOCK_VALUES / Arrays.stream(sizes).sum()));
    double[][][] values = new double[sizes.length][][];
    Arrays.setAll(values, layer -> new double[sizes[layer]][block]);
    for (int first = 0; first < rows.size(); first += block) {
      Parallel.stopIfInterrupted();
      int count = Math.min(block, rows.size() - first);
      inputEncoder().readBlock(rows, tasks, first, count, values[0]);
      writePredictions(network.forwardBlock(values), count, predictions, first * width);
    }
    return predictions;
  }

  private double[] predictOne(Rows rows, int task) {
    double[] row = new double[shape.getColumnCount()];
    double[] inputs = new double[scaling.getInputCount()];
    rows.read(0, row);
    inputEncoder().scaleRow(row, 0);
    inputEncoder().expandIndicators(row, 0, task, inputs);
    double[] outputs = network.forwardOne(inputs);
    double total = 0;
    for (double output : outputs) {
      total += output;
    }
    for (int unit = 0; unit < outputs.length; unit++) {
      outputs[unit] = toPrediction(unit, outputs[unit], total);
    }
    return outputs;
  }

  private InputEncoder inputEncoder() {
    if (inputEncoder == null) {
      inputEncoder = new InputEncoder(scaling);
    }
    return inputEncoder;
  }

  private void writePredictions(double[][] outputs, int count, double[] predictions, int from) {
    double[] totals = new double[count];
    for (double[] unit : outputs) {
      DoubleVectors.addScaled(unit, 1, totals);
    }
    for (int unit = 0; unit < outputs.length; unit++) {
      double[] values = outputs[unit];
      for (int i = 0; i < count; i++) {
        predictions[from + i * outputs.length + unit] = toPrediction(unit, values[i], totals[i]);
      }
    }
  }

  private double toPrediction(int unit, double output, double total) {
    if (scaling.getInputCount() == 0 || !shape.isNumeric() && total <= 0) {
      return prior[unit];
    }
    return shape.isNumeric()
        ? output * scaling.targetSpread() + scaling.targetCentre()
        : output / total;
  }

  @Override
  public Map<String, Object> export() {
    List<Object> layers = new ArrayList<>();
    for (DenseLayer layer : network.layers()) {
      double[][] weights = new double[layer.getInputCount()][layer.getUnitCount()];
      for (int i = 0; i < weights.length; i++) {
        int input = i;
        Arrays.setAll(weights[i], unit -> layer.getWeight(input, unit));
      }
      layers.add(Map.of("weights", weights, "bias", layer.bias().clone()));
    }
    Map<String, Object> parts = new LinkedHashMap<>();
    parts.put("context_inputs", scaling.contexts());
    parts.put("column_widths", scaling.widths().clone());
    parts.put("input_centres", scaling.centres().clone());
    parts.put("input_factors", scaling.factors().clone());
    parts.put("layers", layers);
    parts.put("target_centre", scaling.targetCentre());
    parts.put("target_spread", scaling.targetSpread());
    parts.put("prior", prior.clone());
    return parts;
  }

  public ModelNode toModelNode() {
    TrainingProgress progress = history.progress();
    List<ModelNode> layers = Arrays.stream(network.layers()).map(DenseLayer::toModelNode).toList();
    return new ModelNode("perceptron", 1)
        .put("context_count", scaling.contexts())
        .put("column_widths", scaling.widths())
        .put("input_centres", scaling.centres())
        .put("input_factors", scaling.factors())
        .put("target_centre", scaling.targetCentre())
        .put("target_spread", scaling.targetSpread())
        .put("layers", layers)
        .put("prior", prior)
        .put(
            "row_counts",
            new int[] {history.primaryRows(), history.duplicatedRows(), history.validationRows()})
        .put("learning_rate", history.rate())
        .put("epoch", progress.epoch())
        .put("best_epoch", progress.bestEpoch())
        .put(
            "errors",
            new double[] {
              progress.trainingError(), progress.validationError(), progress.lowestValidationError()
            });
  }

  public static Perceptron read(ModelNode node, Shape shape) {
    node.requireType("perceptron", 1);
    int contextCount = node.getInt("context_count");
    int[] widths = node.getInts("column_widths", shape.getColumnCount());
    node.require(contextCount == 0 || contextCount == shape.tasks(), "context_count");
    node.require(Arrays.stream(widths).allMatch(width -> width > 0), "column_widths");
    int width = contextCount + Arrays.stream(widths).sum();
    MinMaxScaling scaling =
        new MinMaxScaling(
            contextCount,
            widths,
            node.getDoubles("input_centres", width),
            node.getDoubles("input_factors", width),
            node.getDouble("target_centre"),
            node.getDouble("target_spread"));
    List<ModelNode> layerNodes = node.getNodes("layers");
    DenseLayer[] layers = new DenseLayer[layerNodes.size()];
    for (int i = 0; i < layers.length; i++) {
      layers[i] = DenseLayer.read(layerNodes.get(i), width);
      width = layers[i].getUnitCount();
    }
    node.require(layers.length > 0 && width == shape.getOutputCount(), "layers");
    int[] rows = node.getInts("row_counts", 3);
    double[] errors = node.getDoubles("errors", 3);
    TrainingProgress progress =
        new TrainingProgress(
            node.getInt("epoch"), errors[0], errors[1], node.getInt("best_epoch"), errors[2]);
    return new Perceptron(
        shape,
        scaling,
        new SigmoidNetwork(layers, shape.isNumeric()),
        node.getDoubles("prior", shape.getOutputCount()),
        new TrainingHistory(rows[0], rows[1], rows[2], node.getDouble("learning_rate"), progress));
  }
}
