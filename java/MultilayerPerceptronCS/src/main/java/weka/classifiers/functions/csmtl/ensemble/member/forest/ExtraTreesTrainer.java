package weka.classifiers.functions.csmtl.ensemble.member.forest;

import java.util.Arrays;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Likelihood;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.ensemble.data.TaskData;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.FloatVectors;
import weka.classifiers.functions.csmtl.math.IntArrays;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Extremely randomized trees (Geurts, Ernst and Wehenkel, 2006). Each tree omits a fifth of the
 * rows, which gives out-of-bag predictions.
 */
public final class ExtraTreesTrainer {
  private static final int FOLD_COUNT = 5;

  /** A node's value is shrunk towards its parent's with this weight, in rows. */
  private static final double PARENT_PRIOR_ROWS = 0.5;

  /** The maximum number of rows on which a split is evaluated. */
  private static final int MAX_SPLIT_SAMPLE = 192;

  private final Likelihood likelihood;
  private final TaskData task;
  private final SplittableRandom random;
  private final int minLeafRows;
  private final int minSplitRows;
  private final int maxFeatures;
  private int[] inputs = {};
  private float[] thresholds = {};
  private int[] links = {};
  private float[] values = {};
  private int nodeCount;
  private int valueCount;
  private int[] rows;

  // The split sample's inputs, weights, weighted targets and class indices.
  private final float[][] splitSample = new float[MAX_SPLIT_SAMPLE][];
  private final double[] weights = new double[MAX_SPLIT_SAMPLE];
  private final double[] weightedTargets = new double[MAX_SPLIT_SAMPLE];
  private final int[] classIndices = new int[MAX_SPLIT_SAMPLE];
  private final float[] column = new float[MAX_SPLIT_SAMPLE];
  private final double[] upperSums;

  /** The forest, and one array of out-of-bag predictions per score. */
  public record Result(Forest forest, double[][] outOfBag) {}

  private record Split(int input, float threshold, double gain) {}

  private ExtraTreesTrainer(
      Likelihood likelihood, TaskData task, int leaves, int minLeafRows, long seed) {
    this.likelihood = likelihood;
    this.task = task;
    random = new SplittableRandom(seed);
    this.minLeafRows = minLeafRows;
    minSplitRows =
        Math.max(
            Math.max(likelihood.isNumeric() ? 4 : 2, 2 * minLeafRows), 3 * task.size() / leaves);
    int width = task.size() == 0 ? 0 : task.inputs()[0].length;
    maxFeatures =
        (int)
            Math.min(
                width, Math.min(24, likelihood.isNumeric() ? width / 2 + 1 : 2 * Math.sqrt(width)));

    upperSums = new double[likelihood.getScoreCount()];
  }

  /** Grows a forest that stores about {@code budget} numbers. */
  public static Result fit(
      Likelihood likelihood, TaskData task, int budget, int minLeafRows, long seed) {
    int leaves = Math.max(FOLD_COUNT * 8, budget / (likelihood.getScoreCount() + 6));
    int trees =
        FOLD_COUNT
            * (int) SpecialFunctions.clamp(leaves / (FOLD_COUNT * 0.4 * task.size() + 1), 4, 30);
    return new ExtraTreesTrainer(likelihood, task, Math.max(4, leaves / trees), minLeafRows, seed)
        .grow(trees);
  }

  private Result grow(int trees) {
    int size = task.size();
    int[] roots = new int[trees];
    int[] folds = IntStream.range(0, size).map(i -> i % FOLD_COUNT).toArray();
    double[][] outOfBag = new double[likelihood.getScoreCount()][size];

    double[] uniform =
        DoubleVectors.createFilled(likelihood.getScoreCount(), likelihood.getUniformPrediction());
    int[] order = IntStream.range(0, size).toArray();
    Random shuffler = new Random(random.nextLong());
    for (int tree = 0; tree < trees; tree++) {
      int fold = tree % FOLD_COUNT;
      if (fold == 0) {
        IntArrays.shuffle(folds, shuffler);
      }
      IntArrays.shuffle(order, shuffler);
      rows = Arrays.stream(order).filter(i -> folds[i] != fold).toArray();
      roots[tree] = nodeCount;
      reserveCapacity(size + 1);
      // Too few rows for a leaf leave it at the uniform prediction.
      grow(0, rows.length < minLeafRows ? 0 : rows.length, uniform, 0);
      Forest partial = new Forest(roots, inputs, thresholds, links, values);
      for (int i = 0; i < size; i++) {
        if (folds[i] == fold) {
          int leaf = partial.findLeaf(roots[tree], task.inputs()[i]);
          for (int k = 0; k < outOfBag.length; k++) {
            outOfBag[k][i] += values[leaf + k] * FOLD_COUNT / trees;
          }
        }
      }
    }
    Forest forest =
        new Forest(
            roots,
            Arrays.copyOf(inputs, nodeCount),
            Arrays.copyOf(thresholds, nodeCount),
            Arrays.copyOf(links, nodeCount),
            Arrays.copyOf(values, valueCount));
    return new Result(forest, outOfBag);
  }

  /** Enlarges the arrays for one more tree. */
  private void reserveCapacity(int leaves) {
    if (nodeCount + 2 * leaves > inputs.length) {
      int length = 2 * nodeCount + 2 * leaves;
      inputs = Arrays.copyOf(inputs, length);
      thresholds = Arrays.copyOf(thresholds, length);
      links = Arrays.copyOf(links, length);
    }
    if (valueCount + leaves * likelihood.getScoreCount() > values.length) {
      values = Arrays.copyOf(values, 2 * valueCount + leaves * likelihood.getScoreCount());
    }
  }

  private void grow(int from, int to, double[] parent, int depth) {
    Parallel.stopIfInterrupted();
    double[] sums = new double[parent.length];
    double weight = 0;
    boolean pure = true;
    for (int i = from; i < to; i++) {
      weight += accumulateRow(rows[i], sums);
      pure &= task.targets()[rows[i]] == task.targets()[rows[from]];
    }
    double[] value = DoubleVectors.copyScaled(sums, 1 / (weight + PARENT_PRIOR_ROWS));
    DoubleVectors.addScaled(parent, PARENT_PRIOR_ROWS / (weight + PARENT_PRIOR_ROWS), value);
    Split best = pure || to - from < minSplitRows || depth >= 40 ? null : findSplit(from, to);
    int node = nodeCount++;
    if (best == null) {
      inputs[node] = -1;
      links[node] = valueCount;
      for (double part : value) {
        values[valueCount++] = (float) part;
      }
      return;
    }
    inputs[node] = best.input();
    thresholds[node] = best.threshold();
    int middle = partition(from, to, best);
    grow(from, middle, value, depth + 1);
    links[node] = nodeCount;
    grow(middle, to, value, depth + 1);
  }

  /** Moves the rows up to the threshold to the front, and returns the index of the next. */
  private int partition(int from, int to, Split split) {
    int middle = from;
    for (int i = from; i < to; i++) {
      int greater = FloatVectors.exceeds(task.inputs()[rows[i]][split.input()], split.threshold());
      IntArrays.swap(rows, i, middle);
      middle += 1 - greater;
    }
    return middle;
  }

  /** Returns the best of up to {@code maxFeatures} random splits, or null if none is valid. */
  private Split findSplit(int from, int to) {
    int count = Math.min(to - from, MAX_SPLIT_SAMPLE);
    double[] sums = new double[upperSums.length];
    double weight = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[from + i];
      splitSample[i] = task.inputs()[row];
      weights[i] = task.weights()[row];
      weightedTargets[i] = sums.length == 1 ? weights[i] * task.targets()[row] : weights[i];
      classIndices[i] = sums.length == 1 ? 0 : (int) task.targets()[row];
      weight += accumulateRow(row, sums);
    }
    Split best = null;
    for (int attempt = 0, found = 0; found < maxFeatures && attempt < 3 * maxFeatures; attempt++) {
      long bits = random.nextLong();
      int input = (int) ((bits >>> 32) * splitSample[0].length >>> 32);
      float threshold = drawThreshold(count, input, (bits & 0xffffff) * 0x1p-24f);
      double gain = Float.isNaN(threshold) ? -1 : computeGain(count, threshold, sums, weight);
      if (gain >= 0) {
        found++;
        best = best == null || gain > best.gain() ? new Split(input, threshold, gain) : best;
      }
    }
    return best;
  }

  /**
   * Loads an input, and returns the value at {@code fraction} of its range, or NaN if it is
   * constant.
   */
  private float drawThreshold(int count, int input, float fraction) {
    int minKey = Integer.MAX_VALUE;
    int maxKey = Integer.MIN_VALUE;
    for (int i = 0; i < count; i++) {
      column[i] = splitSample[i][input];
      int key = FloatVectors.toSortKey(Float.floatToRawIntBits(column[i]));
      minKey = Math.min(minKey, key);
      maxKey = Math.max(maxKey, key);
    }
    float low = Float.intBitsToFloat(FloatVectors.toSortKey(minKey));
    float high = Float.intBitsToFloat(FloatVectors.toSortKey(maxKey));
    float threshold = low + fraction * (high - low);
    return threshold < high ? threshold : Float.NaN;
  }

  /** Returns -1 if a side has too few rows. */
  private double computeGain(int count, float threshold, double[] sums, double weight) {
    double upperWeight = 0;
    int upperCount = 0;
    if (upperSums.length == 1) {
      // A local accumulator avoids a store per row.
      double sum = 0;
      for (int i = 0; i < count; i++) {
        int greater = FloatVectors.exceeds(column[i], threshold);
        upperCount += greater;
        sum += greater * weightedTargets[i];
        upperWeight += greater * weights[i];
      }
      upperSums[0] = sum;
    } else {
      Arrays.fill(upperSums, 0);
      for (int i = 0; i < count; i++) {
        int greater = FloatVectors.exceeds(column[i], threshold);
        upperCount += greater;
        double rowWeight = greater * weights[i];
        upperSums[classIndices[i]] += rowWeight;
        upperWeight += rowWeight;
      }
    }
    if (Math.min(upperCount, count - upperCount) < minLeafRows) {
      return -1;
    }
    double upper = 0;
    double lower = 0;
    for (int k = 0; k < sums.length; k++) {
      upper += upperSums[k] * upperSums[k];
      lower += (sums[k] - upperSums[k]) * (sums[k] - upperSums[k]);
    }
    return upper / upperWeight + lower / (weight - upperWeight + 1e-12);
  }

  /** Adds a row's weighted target to the sums, and returns its weight. */
  private double accumulateRow(int row, double[] sums) {
    double weight = task.weights()[row];
    if (sums.length == 1) {
      sums[0] += weight * task.targets()[row];
    } else {
      sums[(int) task.targets()[row]] += weight;
    }
    return weight;
  }
}
