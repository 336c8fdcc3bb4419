package weka.classifiers.functions.csmtl.ensemble.member.gp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.MIN_INPUT_WARP_GAIN;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.FloatVectors;
import weka.classifiers.functions.csmtl.preprocessing.ArcsinhTransform;
import weka.classifiers.functions.csmtl.preprocessing.StandardScaler;

/**
 * Replaces each skewed input by its standardized {@link ArcsinhTransform}. A stationary kernel then
 * resolves the dense end of the input as well as its long tail.
 *
 * @param inputIndices the inputs that are replaced
 * @param scalers for each of them, the standardization after the transform
 */
record InputWarp(
    int[] inputIndices, List<ArcsinhTransform> transforms, List<StandardScaler> scalers) {
  static final InputWarp IDENTITY = new InputWarp(new int[0], List.of(), List.of());
  private static final int MAX_SAMPLED_ROWS = 600;

  static InputWarp fit(TrainingSet data) {
    double[][] columns = FloatVectors.toColumns(data.subsample(MAX_SAMPLED_ROWS).getRowInputs());
    IntStream.Builder indices = IntStream.builder();
    List<ArcsinhTransform> transforms = new ArrayList<>();
    List<StandardScaler> scalers = new ArrayList<>();
    for (int j = 0; j < columns.length; j++) {
      Parallel.stopIfInterrupted();
      Optional<ArcsinhTransform> transform =
          ArcsinhTransform.fit(new double[][] {columns[j]}, data.config().get(MIN_INPUT_WARP_GAIN));
      if (transform.isPresent()) {
        indices.add(j);
        transforms.add(transform.get());
        scalers.add(
            StandardScaler.fit(Arrays.stream(columns[j]).map(transform.get()::apply).toArray()));
      }
    }
    return new InputWarp(indices.build().toArray(), transforms, scalers);
  }

  private double apply(int index, double value) {
    return scalers.get(index).standardize(transforms.get(index).apply(value));
  }

  /** Warps one row in place. */
  void apply(float[] row) {
    for (int w = 0; w < inputIndices.length; w++) {
      row[inputIndices[w]] = (float) apply(w, row[inputIndices[w]]);
    }
  }

  /** Returns the warped block, which has one array per input. */
  double[][] apply(double[][] inputs, int rowCount) {
    double[][] warped = inputs.clone();
    for (int w = 0; w < inputIndices.length; w++) {
      double[] values = Arrays.copyOf(inputs[inputIndices[w]], rowCount);
      for (int i = 0; i < rowCount; i++) {
        values[i] = apply(w, values[i]);
      }
      warped[inputIndices[w]] = values;
    }
    return warped;
  }

  /** For each warped input: the transform's centre and scale, then the scaler's. */
  private double[][] toMatrix() {
    double[][] matrix = new double[inputIndices.length][];
    for (int w = 0; w < matrix.length; w++) {
      StandardScaler before = transforms.get(w).scaler();
      StandardScaler after = scalers.get(w);
      matrix[w] =
          new double[] {
            before.mean(), before.standardDeviation(), after.mean(), after.standardDeviation()
          };
    }
    return matrix;
  }

  ModelNode toModelNode() {
    return new ModelNode("input_warp", 1).put("inputs", inputIndices).put("parameters", toMatrix());
  }

  static InputWarp read(ModelNode node, int inputCount) {
    node.requireType("input_warp", 1);
    int[] indices = node.getIndices("inputs", inputCount);
    double[][] matrix = node.getMatrix("parameters", indices.length, 4);
    return new InputWarp(
        indices,
        Arrays.stream(matrix)
            .map(row -> new ArcsinhTransform(new StandardScaler(row[0], row[1])))
            .toList(),
        Arrays.stream(matrix).map(row -> new StandardScaler(row[2], row[3])).toList());
  }

  Map<String, Object> export() {
    return OrderedMap.of("inputs", inputIndices, "parameters", toMatrix());
  }
}
