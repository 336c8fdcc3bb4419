package weka.classifiers.functions.csmtl.ensemble.member.mlp;

import java.util.Arrays;
import java.util.Random;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.ensemble.head.FeatureMap;
import weka.classifiers.functions.csmtl.ensemble.head.LinearHead;
import weka.classifiers.functions.csmtl.math.Adam;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;

/**
 * Trains a multi-task perceptron with hard parameter sharing (Caruana, 1997) by Adam. A task's
 * output weights are a shared head plus an L2-penalized offset.
 */
public final class MlpTrainer {
  private final Likelihood likelihood;
  private final MlpConfig config;
  private final int depth;

  /** The hidden layers, then the shared head. */
  public final Adam[] layers;

  public final Adam[] taskOffsets;
  public final Minibatch batch;
  private final double[] taskWeights;
  private boolean sharedHead = true;

  // Each layer's input, and the loss's gradient at each layer's sums.
  private final float[][][] values;
  private final float[][][] deltas;

  /**
   * The layer inputs in row-major order with a trailing 1, so that the gradient loops vectorize.
   */
  private final float[][][] rows;

  // Buffers for one task's head and for each layer's transposed weights.
  private final float[][] head;
  private final float[][][] transposedWeights;

  public MlpTrainer(TrainingSet data, MlpConfig config, long seed) {
    likelihood = data.likelihood();
    this.config = config;
    depth = config.hiddenSizes().length;
    Random random = new Random(seed);
    batch = new Minibatch(data, random);
    taskWeights = Arrays.stream(data.tasks()).mapToDouble(TaskData::getTotalWeight).toArray();
    layers = new Adam[depth + 1];
    values = new float[depth + 1][][];
    deltas = new float[depth + 1][][];
    rows = new float[depth + 1][][];
    transposedWeights = new float[depth + 1][][];
    for (int layer = 0; layer <= depth; layer++) {
      int width = layer == 0 ? data.getWidth() : config.hiddenSizes()[layer - 1];
      int units = layer == depth ? likelihood.getScoreCount() : config.hiddenSizes()[layer];
      layers[layer] = new Adam(units, width + 1);
      values[layer] = new float[width][batch.size()];
      deltas[layer] = new float[units][batch.size()];
      transposedWeights[layer] = new float[layer == 0 ? 0 : width][units];
      rows[layer] = new float[batch.size()][width + 1];
      for (float[] row : rows[layer]) {
        row[width] = 1;
      }
      double deviation = (layer == depth ? 0.3 : 0.7) / Math.sqrt(width + 1);
      for (float[] unit : layers[layer].weights) {
        for (int j = 0; j <= width; j++) {
          unit[j] = (float) (random.nextGaussian() * (j < width ? deviation : 0.3));
        }
      }
    }
    head = new float[likelihood.getScoreCount()][values[depth].length + 1];
    taskOffsets = new Adam[taskWeights.length];
    Arrays.setAll(taskOffsets, t -> new Adam(head.length, head[0].length));
  }

  /**
   * Hidden layers and the heads that were trained with them.
   *
   * @param heads for each task and score, the weights and then the bias
   */
  public record Result(FeatureMap featureMap, double[][][] heads) {
    /** The loss on the rows of the first fold. */
    double computeValidationLoss(TrainingSet data) {
      double loss = 0;
      for (int t = 0; t < heads.length; t++) {
        TaskData rows = data.tasks()[t].selectFold(0);
        loss +=
            data.likelihood()
                .computeLoss(
                    new LinearHead(heads[t]).computeOutcomes(data.likelihood(), featureMap, rows),
                    rows.weights());
      }
      return loss;
    }

    double[][] getMeanHead() {
      double[][] mean = new double[heads[0].length][featureMap.getWidth() + 1];
      for (double[][] head : heads) {
        for (int k = 0; k < head.length; k++) {
          DoubleVectors.addScaled(head[k], 1.0 / heads.length, mean[k]);
        }
      }
      return mean;
    }
  }

  /** Holds the shared head at zero, so that tasks share only the hidden layers. */
  public MlpTrainer withoutSharedHead() {
    sharedHead = false;
    FloatVectors.clear(layers[depth].weights);
    return this;
  }

  public Result train() {
    double unit = 1 / DoubleVectors.sum(taskWeights);
    for (int step = 0; step < config.stepCount(); step++) {
      Parallel.stopIfInterrupted();
      batch.drawNext();
      backpropagate();
      update(config.learningRate() * Math.min(1, 2 - 2.0 * step / config.stepCount()), unit);
    }
    return getResult();
  }

  public Result getResult() {
    double[][] sharedWeights = FloatVectors.toDoubles(layers[depth].weights);
    return new Result(
        getFeatures(),
        Arrays.stream(taskOffsets).map(own -> own.addTo(sharedWeights)).toArray(double[][][]::new));
  }

  public MlpFeatures getFeatures() {
    return new MlpFeatures(
        Arrays.stream(layers, 0, depth)
            .map(layer -> FloatVectors.toDoubles(layer.weights))
            .toArray(double[][][]::new),
        config.activation());
  }

  /** Computes the gradient of the batch's mean log loss, or of half its mean squared error. */
  public void backpropagate() {
    int size = batch.size();
    for (int i = 0; i < size; i++) {
      System.arraycopy(batch.inputs[i], 0, rows[0][i], 0, values[0].length);
    }
    FloatVectors.transpose(rows[0], values[0].length, values[0]);
    for (int layer = 0; layer < depth; layer++) {
      FloatVectors.applyAffine(values[layer], layers[layer].weights, values[layer + 1], 0, size);
      for (float[] unit : values[layer + 1]) {
        config.activation().apply(unit);
      }
      FloatVectors.transpose(values[layer + 1], size, rows[layer + 1]);
      FloatVectors.clear(deltas[layer]);
    }
    backpropagateHeads();
    for (int layer = depth - 1; layer >= 0; layer--) {
      for (int unit = 0; unit < deltas[layer].length; unit++) {
        config.activation().backpropagate(values[layer + 1][unit], deltas[layer][unit]);
      }
      backpropagateLayer(layer, layers[layer].weights, layers[layer].gradient, 0, size);
    }
  }

  private void backpropagateHeads() {
    for (int s = 0; s < batch.taskCount; s++) {
      FloatVectors.applyAffine(
          values[depth], getHead(s), deltas[depth], batch.starts[s], batch.starts[s + 1]);
    }
    likelihood.computeGradients(deltas[depth], batch.targets, batch.weights);
    for (int s = 0; s < batch.taskCount; s++) {
      float[][] gradient = taskOffsets[batch.tasks[s]].gradient;
      backpropagateLayer(depth, getHead(s), gradient, batch.starts[s], batch.starts[s + 1]);
      for (int k = 0; k < gradient.length; k++) {
        FloatVectors.addScaled(gradient[k], 1, layers[depth].gradient[k], 0, gradient[k].length);
      }
    }
  }

  /** The head of the batch's s-th task. */
  private float[][] getHead(int s) {
    float[][] offset = taskOffsets[batch.tasks[s]].weights;
    for (int k = 0; k < head.length; k++) {
      System.arraycopy(layers[depth].weights[k], 0, head[k], 0, head[k].length);
      FloatVectors.addScaled(offset[k], 1, head[k], 0, head[k].length);
    }
    return head;
  }

  /** Backpropagates rows [from, to) from a layer's sums to its weights and inputs. */
  private void backpropagateLayer(
      int layer, float[][] weights, float[][] gradient, int from, int to) {
    FloatVectors.addCombinations(
        rows[layer], from, to, deltas[layer], gradient, 0, gradient[0].length);
    if (layer > 0) {
      FloatVectors.transpose(weights, transposedWeights[layer].length, transposedWeights[layer]);
      FloatVectors.addCombinations(
          deltas[layer], 0, weights.length, transposedWeights[layer], deltas[layer - 1], from, to);
    }
  }

  private void update(double learningRate, double unit) {
    float ridge = (float) (config.ridge() * unit);
    for (int layer = 0; layer < depth; layer++) {
      double groupLasso = layer == 0 ? config.groupLasso() : 0;
      layers[layer].addPenaltyGradient(
          ridge, (float) (config.lasso() * unit), (float) (groupLasso * unit));
      layers[layer].step(learningRate);
    }
    if (sharedHead) {
      layers[depth].addPenaltyGradient(ridge);
      layers[depth].step(learningRate);
    }
    // Only the batch's tasks are updated, each with its rows' fraction of the penalty.
    for (int s = 0; s < batch.taskCount; s++) {
      double batchWeight = 0;
      for (int i = batch.starts[s]; i < batch.starts[s + 1]; i++) {
        batchWeight += batch.weights[i];
      }
      int task = batch.tasks[s];
      taskOffsets[task].addPenaltyGradient(
          (float) (config.taskRidge() * batchWeight / taskWeights[task]));
      taskOffsets[task].step(learningRate);
    }
  }
}
