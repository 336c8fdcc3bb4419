package weka.classifiers.functions.csmtl.ensemble.member.gp;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_ARD_PRECISION;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_BLOCK_ROWS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_BLOCK_TASKS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_LEARNING_RATE;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_MIN_PRIOR_WEIGHT;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_ROWS_PER_ARD_INPUT;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.GP_STEPS;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.ensemble.data.TrainingSet;
import weka.classifiers.functions.csmtl.math.Adam;
import weka.classifiers.functions.csmtl.math.Cholesky;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;
import weka.classifiers.functions.csmtl.math.IntArrays;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Fits {@link KernelParameters}, with automatic relevance determination (ARD), by stochastic
 * gradient ascent on the log marginal likelihood of random blocks of rows (Chen et al., 2020). The
 * gradient is tr((α αᵀ - K⁻¹) ∂K) / 2 with α = K⁻¹ y (Rasmussen and Williams, 2006, equation 5.9).
 * A step costs O(b³ + b² d) for b rows of d inputs.
 */
final class MarginalLikelihoodOptimizer {
  private static final int MAX_OUTPUTS = 24;
  private static final double MIN_NOISE = 1e-4;

  /** The centres cannot resolve a finer scale, and single precision would fail on it. */
  private static final double MAX_LOG_SCALE = 3;

  /** The prior means of the log amplitudes, in the order of {@link KernelParameters}. */
  private static final double[] INITIAL_AMPLITUDES = {0.4, 0.1, 0.15, 0.05, 0.15, 0.2};

  private final TaskData[] tasks;
  private final double[][][] targets;
  private final int width;
  private final int blockSize;
  private final int tasksPerBlock;
  private final Random random;

  /** Row 0: the log amplitudes, the common log input scale, and each input's offset from it. */
  final Adam adam;

  /** {@code targets} has, for each task and output, the rows' targets with a variance near one. */
  MarginalLikelihoodOptimizer(TrainingSet data, double[][][] targets, long seed) {
    tasks = data.tasks();
    this.targets = targets;
    width = data.getWidth();
    blockSize = Math.min(data.size(), data.config().getInt(GP_BLOCK_ROWS));
    tasksPerBlock = data.config().getInt(GP_BLOCK_TASKS);
    random = new Random(seed);
    adam = new Adam(1, INITIAL_AMPLITUDES.length + 1 + width);
  }

  static KernelParameters fit(TrainingSet data, double[][][] targets, long seed) {
    MarginalLikelihoodOptimizer optimizer = new MarginalLikelihoodOptimizer(data, targets, seed);
    EnsembleConfig config = data.config();
    int stepCount = config.getInt(GP_STEPS);
    double priorWeight =
        Math.max(config.get(GP_MIN_PRIOR_WEIGHT), (double) optimizer.blockSize / data.size());
    // With few rows per input, ARD overfits, and leave-one-out predictions would not show it.
    double shortage =
        Math.max(1, config.get(GP_ROWS_PER_ARD_INPUT) * optimizer.width / data.size());
    double ardPrecision = config.get(GP_ARD_PRECISION) * shortage * shortage * shortage;
    float[] parameters = optimizer.adam.weights[0];

    double[] mean = new double[parameters.length];
    int averagedSteps = Math.max(1, 2 * stepCount / 5);
    for (int step = 0; step < stepCount; step++) {
      Parallel.stopIfInterrupted();
      optimizer.addGradient(optimizer.sampleBlock());
      for (int p = 0; p < parameters.length; p++) {
        double precision = p <= INITIAL_AMPLITUDES.length ? 0.4 : ardPrecision;
        optimizer.adam.gradient[0][p] += (float) (priorWeight * precision * parameters[p]);
      }
      optimizer.adam.step(
          config.get(GP_LEARNING_RATE) * Math.min(1, 1.6 * (stepCount - step) / stepCount + 0.2));
      if (step >= stepCount - averagedSteps) {
        DoubleVectors.addScaled(FloatVectors.toDoubles(parameters), 1.0 / averagedSteps, mean);
      }
    }
    // Polyak averaging removes most of the noise of the last blocks.
    for (int p = 0; p < parameters.length; p++) {
      parameters[p] = (float) mean[p];
    }
    return optimizer.getParameters();
  }

  KernelParameters getParameters() {
    float[] values = adam.weights[0];
    double[] amplitudes = new double[INITIAL_AMPLITUDES.length];
    Arrays.setAll(amplitudes, p -> INITIAL_AMPLITUDES[p] * SpecialFunctions.exp(values[p]));
    double[] scales = new double[width];
    int common = amplitudes.length;
    Arrays.setAll(
        scales,
        j ->
            0.6
                / Math.sqrt(width)
                * SpecialFunctions.exp(
                    Math.min(MAX_LOG_SCALE, values[common] + values[common + 1 + j])));
    return new KernelParameters(
        scales,
        amplitudes[0],
        amplitudes[1],
        amplitudes[2],
        amplitudes[3],
        amplitudes[4],
        amplitudes[5] + MIN_NOISE);
  }

  /** Returns (task, row) pairs from a few random tasks, sorted by task. */
  int[][] sampleBlock() {
    int[] order = IntStream.range(0, tasks.length).toArray();
    IntArrays.shuffle(order, random);
    int[] counts = new int[tasks.length];
    int remaining = blockSize;
    while (remaining > 0) {
      for (int t : order) {
        int count =
            Math.min(
                Math.min(remaining, blockSize / tasksPerBlock + 1), tasks[t].size() - counts[t]);
        counts[t] += count;
        remaining -= count;
      }
    }
    int[][] block = new int[blockSize][];
    int next = 0;
    for (int t : order) {
      int start = counts[t] == 0 ? 0 : random.nextInt(tasks[t].size());
      for (int i = 0; i < counts[t]; i++) {
        block[next++] = new int[] {t, (start + i) % tasks[t].size()};
      }
    }
    return block;
  }

  /** Adds the gradient of the block's negative log marginal likelihood, and returns that value. */
  double addGradient(int[][] block) {
    KernelParameters kernel = getParameters();
    int size = block.length;
    float[][] rows = new float[size][width];
    for (int i = 0; i < size; i++) {
      float[] inputs = tasks[block[i][0]].inputs()[block[i][1]];
      for (int j = 0; j < width; j++) {
        rows[i][j] = (float) (inputs[j] * kernel.inputScales()[j]);
      }
    }
    float[][] columns = new float[width][size];
    FloatVectors.transpose(rows, width, columns);
    float[][] products = new float[size][size];
    FloatVectors.addCombinations(columns, 0, width, rows, products, 0, size);

    double[] norms = new double[size];
    Arrays.setAll(norms, i -> products[i][i]);
    double[][] matern = new double[size][];
    double[][] decay = new double[size][];
    double[][] covariance = new double[size][size];
    for (int i = 0; i < size; i++) {
      matern[i] = new double[i + 1];
      for (int j = 0; j <= i; j++) {
        matern[i][j] = norms[i] + norms[j] - 2 * products[i][j];
      }
      decay[i] = KernelParameters.computeDecay(matern[i]);
      for (int j = 0; j <= i; j++) {
        double m = (1 + matern[i][j]) * decay[i][j];
        matern[i][j] = m;
        covariance[j][i] =
            1
                + kernel.sharedMatern() * m
                + kernel.sharedLinear() * products[i][j]
                + (block[i][0] == block[j][0]
                    ? kernel.taskBias()
                        + kernel.taskMatern() * m
                        + kernel.taskLinear() * products[i][j]
                    : 0);
      }
      covariance[i][i] +=
          kernel.noise() / getRowWeight(block[i]) + 1e-6 * covariance[i][i] * (1 + norms[i]);
    }

    Cholesky factor = new Cholesky(covariance);
    double[][] sensitivity = factor.invert();
    int outputCount = Math.min(MAX_OUTPUTS, targets[0].length);
    double loss = factor.logDeterminant() / 2;
    for (int k = 0; k < outputCount; k++) {
      int output = k;
      double[] y =
          Arrays.stream(block).mapToDouble(pair -> targets[pair[0]][output][pair[1]]).toArray();
      double[] alpha = factor.solve(y);
      loss += DoubleVectors.dot(alpha, y) / 2 / outputCount;
      DoubleVectors.addOuterProduct(alpha, alpha, -1.0 / outputCount, sensitivity);
    }

    // The gradient of input j's log scale is uⱼᵀ Q uⱼ, for the column uⱼ of scaled inputs.
    float[][] q = new float[size][size];
    double[] sums = new double[INITIAL_AMPLITUDES.length];
    for (int i = 0; i < size; i++) {
      for (int j = 0; j <= i; j++) {
        double s = sensitivity[i][j];
        double pair = i == j ? s / 2 : s;
        boolean sameTask = block[i][0] == block[j][0];
        sums[0] += pair * matern[i][j];
        sums[1] += pair * products[i][j];
        if (sameTask) {
          sums[2] += pair * matern[i][j];
          sums[3] += pair * products[i][j];
          sums[4] += pair;
        }
        float radial =
            i == j
                ? 0
                : (float)
                    (3
                        * s
                        * decay[i][j]
                        * (kernel.sharedMatern() + (sameTask ? kernel.taskMatern() : 0)));
        q[i][j] =
            radial + (float) (s * (kernel.sharedLinear() + (sameTask ? kernel.taskLinear() : 0)));
        q[j][i] = q[i][j];
        norms[i] = j == 0 ? radial : norms[i] + radial;
        norms[j] += i == j ? 0 : radial;
      }
      sums[5] += sensitivity[i][i] / 2 / getRowWeight(block[i]);
    }
    for (int i = 0; i < size; i++) {
      q[i][i] -= (float) norms[i];
    }
    float[] gradient = adam.gradient[0];
    double[] amplitudes = {
      kernel.sharedMatern(),
      kernel.sharedLinear(),
      kernel.taskMatern(),
      kernel.taskLinear(),
      kernel.taskBias(),
      kernel.noise() - MIN_NOISE
    };
    for (int p = 0; p < sums.length; p++) {
      gradient[p] += (float) (sums[p] * amplitudes[p]);
    }
    float[][] projected = new float[width][size];
    FloatVectors.addCombinations(q, 0, size, columns, projected, 0, size);
    for (int j = 0; j < width; j++) {
      float sum = 0;
      for (int i = 0; i < size; i++) {
        sum += projected[j][i] * columns[j][i];
      }
      gradient[sums.length] += sum;
      gradient[sums.length + 1 + j] += sum;
    }
    return loss;
  }

  /** A heavy row, such as one of a rare class, is more important but no less noisy. */
  private double getRowWeight(int[] pair) {
    return Math.min(1, tasks[pair[0]].weights()[pair[1]]);
  }
}
