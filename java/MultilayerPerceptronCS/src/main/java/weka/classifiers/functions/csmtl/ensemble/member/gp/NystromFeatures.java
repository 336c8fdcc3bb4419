package weka.classifiers.functions.csmtl.ensemble.member.gp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_MAX_CENTRES;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_MAX_FEATURES;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.core.OrderedMap;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.math.Cholesky;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;
import weka.classifiers.functions.csmtl.math.Matrices;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Matérn 3/2 kernel values at cluster centres, followed by some of the scaled inputs. Whitened by
 * the centres' kernel matrix they are Nyström features (Williams and Seeger, 2001), whose inner
 * products approximate the kernel, so that no training row needs to be stored.
 *
 * @param warp applies to the inputs first
 * @param inputIndices the inputs that are read, in order of decreasing relevance
 * @param scales the factor of each of those inputs
 * @param bounds the magnitude to which each input is clamped before it is scaled
 * @param centres the centres, in scaled inputs
 * @param linearCount the number of leading inputs that are also features
 */
record NystromFeatures(
    InputWarp warp,
    int[] inputIndices,
    double[] scales,
    double[] bounds,
    double[][] centres,
    int linearCount)
    implements FeatureMap {
  private static final double JITTER = 1e-6;
  private static final int MAX_CLUSTERED_ROWS = 4000;

  /** {@code firstInput} is placed first whatever its relevance; it may be -1. */
  static NystromFeatures fit(TrainingSet data, double[] inputScales, int firstInput) {
    EnsembleConfig config = data.config();
    int[] indices =
        IntStream.range(0, inputScales.length)
            .boxed()
            .sorted(
                Comparator.comparingDouble(
                    j -> j == firstInput ? Double.NEGATIVE_INFINITY : -inputScales[j]))
            .mapToInt(j -> j)
            .toArray();
    double[] scales = Arrays.stream(indices).mapToDouble(j -> inputScales[j]).toArray();
    // Interleaving the tasks gives a small task its share of the initial centres.
    TaskData[] tasks = data.subsample(MAX_CLUSTERED_ROWS).tasks();
    List<float[]> rows = new ArrayList<>();
    for (int i = 0, before = -1; rows.size() > before; i++) {
      before = rows.size();
      for (int t = 0; t < tasks.length; t++) {
        if (i < tasks[t].size()) {
          float[] row = new float[indices.length];
          for (int j = 0; j < row.length; j++) {
            row[j] = (float) (tasks[t].inputs()[i][indices[j]] * scales[j]);
          }
          rows.add(row);
        }
      }
    }
    float[][] centres =
        KMeans.findCentres(
            rows.toArray(float[][]::new),
            Math.min(
                Math.min(
                    config.getInt(GP_MAX_CENTRES), config.getInt(GP_MAX_FEATURES) - indices.length),
                rows.size() / Limits.MIN_AVERAGED_ROWS));
    return new NystromFeatures(
        InputWarp.IDENTITY,
        indices,
        scales,
        DoubleVectors.createFilled(scales.length, Float.MAX_VALUE),
        FloatVectors.toDoubles(centres),
        indices.length);
  }

  @Override
  public int getWidth() {
    return centres.length + linearCount;
  }

  @Override
  public double[][] transform(double[][] inputs, int rows) {
    double[][] warped = warp.apply(inputs, rows);
    double[][] scaled = new double[scales.length][];
    for (int j = 0; j < scaled.length; j++) {
      scaled[j] = new double[rows];
      for (int i = 0; i < rows; i++) {
        scaled[j][i] =
            SpecialFunctions.clamp(warped[inputIndices[j]][i], -bounds[j], bounds[j]) * scales[j];
      }
    }
    double[][] features = Arrays.copyOf(evaluateKernel(scaled, rows), getWidth());
    System.arraycopy(scaled, 0, features, centres.length, linearCount);
    return features;
  }

  private double[][] evaluateKernel(double[][] scaled, int rows) {
    double[] halfNorms = new double[rows];
    for (double[] input : scaled) {
      for (int i = 0; i < rows; i++) {
        halfNorms[i] -= input[i] * input[i] / 2;
      }
    }
    double[][] values = new double[centres.length][];
    for (int c = 0; c < values.length; c++) {
      double[] r = halfNorms.clone();
      DoubleVectors.addCombination(scaled, centres[c], scaled.length, r);
      double norm = DoubleVectors.dot(centres[c], centres[c]);
      for (int i = 0; i < rows; i++) {
        r[i] = norm - 2 * r[i];
      }
      double[] decay = KernelParameters.computeDecay(r);
      for (int i = 0; i < rows; i++) {
        r[i] = (1 + r[i]) * decay[i];
      }
      values[c] = r;
    }
    return values;
  }

  /** Factors the centres' kernel matrix. */
  Cholesky createWhitener() {
    double[][] matrix = evaluateKernel(Matrices.transpose(centres, scales.length), centres.length);
    for (int c = 0; c < matrix.length; c++) {
      matrix[c][c] += JITTER;
    }
    return new Cholesky(matrix);
  }

  @Override
  public ModelNode toModelNode() {
    return new ModelNode("nystrom", 1)
        .put("warp", warp.inputIndices().length == 0 ? null : warp.toModelNode())
        .put("inputs", inputIndices)
        .put("scales", scales)
        .put("bounds", bounds)
        .put("centres", centres)
        .put("linear_count", linearCount);
  }

  static NystromFeatures read(ModelNode node, int inputCount) {
    node.requireType("nystrom", 1);
    int[] indices = node.getIndices("inputs", inputCount);
    int linearCount = node.getInt("linear_count");
    node.require(linearCount >= 0 && linearCount <= indices.length, "linear_count");
    return new NystromFeatures(
        node.has("warp") ? InputWarp.read(node.getNode("warp"), inputCount) : InputWarp.IDENTITY,
        indices,
        node.getDoubles("scales", indices.length),
        node.getDoubles("bounds", indices.length),
        node.getMatrix("centres", -1, indices.length),
        linearCount);
  }

  @Override
  public Map<String, Object> export() {
    return OrderedMap.of(
        "kind",
        "matern",
        "warp",
        warp.inputIndices().length == 0 ? null : warp.export(),
        "inputs",
        inputIndices,
        "scales",
        scales,
        "bounds",
        bounds,
        "centres",
        centres,
        "linear",
        linearCount);
  }
}
