package weka.classifiers.functions.csmtl.ensemble.member.boosting;

import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_INPUT_FRACTION;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_MAX_CANDIDATE_INPUTS;
import static weka.classifiers.functions.csmtl.ensemble.EnsembleConfig.Setting.BOOSTING_SPLIT_NOISE;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.ensemble.EnsembleConfig;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.IntArrays;

/**
 * Chooses the tests of one oblivious tree, level by level, from histograms of a row sample. A
 * gradient and a Hessian are quantized and packed into one long, so that a histogram update is one
 * addition (Shi et al., 2022).
 */
final class SplitFinder {
  /** At least this many evenly spaced thresholds are scored for an input, from a random start. */
  private static final int MIN_THRESHOLDS = 8;

  /** The sum of the quantized magnitudes, which must fit in 31 bits. */
  private static final double QUANTIZED_TOTAL = 1 << 30;

  private final BinnedInputs binned;
  private final SplittableRandom random;
  private final float leafRidge;
  private final double noiseFactor;
  private final int[] usableInputs;
  private final int candidateCount;
  private final long[] histogram;
  private final long[] totals;

  /** Each row's leaf in the tree so far. */
  final int[] leaves;

  /** Each row's packed derivatives; 0 outside the sample. */
  private final long[] derivatives;

  private int[] sampleRows;
  private float gradientUnit;
  private float hessianUnit;
  private double maxNoise;

  /** The test {@code bin of input > bin}. */
  record Split(int input, int bin, double score) {}

  SplitFinder(
      BinnedInputs binned,
      EnsembleConfig config,
      int depth,
      double leafRidge,
      SplittableRandom random) {
    this.binned = binned;
    this.random = random;
    this.leafRidge = (float) leafRidge;
    noiseFactor = config.get(BOOSTING_SPLIT_NOISE);
    usableInputs =
        IntStream.range(0, binned.bins().length)
            .filter(j -> binned.thresholds()[j].length > 0)
            .toArray();
    candidateCount =
        Math.min(
            (int) Math.ceil(config.get(BOOSTING_INPUT_FRACTION) * usableInputs.length),
            config.getInt(BOOSTING_MAX_CANDIDATE_INPUTS));
    histogram = new long[(2 * MIN_THRESHOLDS + 2) << depth];
    totals = new long[1 << depth];
    leaves = new int[binned.bins()[0].length];
    derivatives = new long[leaves.length];
  }

  boolean hasInputs() {
    return usableInputs.length > 0;
  }

  /** Starts a tree. {@code gradients} and {@code hessians} are parallel to {@code rows}. */
  void startTree(int[] rows, double[] gradients, double[] hessians) {
    sampleRows = rows;
    double absoluteSum = 1e-30;
    for (double gradient : gradients) {
      absoluteSum += Math.abs(gradient);
    }
    double hessianSum = DoubleVectors.sum(hessians) + 1e-9;
    // Noise in units of the gain of a random split decorrelates the trees.
    maxNoise = noiseFactor * DoubleVectors.dot(gradients, gradients) / hessianSum;
    double gradientFactor = QUANTIZED_TOTAL / absoluteSum;
    double hessianFactor = QUANTIZED_TOTAL / hessianSum;
    gradientUnit = (float) (1 / gradientFactor);
    hessianUnit = (float) (1 / hessianFactor);
    Arrays.fill(leaves, 0);
    Arrays.fill(derivatives, 0);
    for (int s = 0; s < rows.length; s++) {
      derivatives[rows[s]] =
          ((long) (gradients[s] * gradientFactor) << 32) + (long) (hessians[s] * hessianFactor);
    }
  }

  /** Applies the test with the largest gain, summed over the leaves, among random inputs. */
  Split addLevel(int level) {
    Arrays.fill(totals, 0);
    for (int row : sampleRows) {
      totals[leaves[row]] += derivatives[row];
    }
    Split best = null;
    for (int c = 0; c < candidateCount; c++) {
      IntArrays.swap(usableInputs, c, c + random.nextInt(usableInputs.length - c));
      Split split = findSplit(usableInputs[c], level);
      best = best == null || split.score() > best.score() ? split : best;
    }
    byte[] bins = binned.bins()[best.input()];
    int bin = best.bin();
    for (int i = 0; i < leaves.length; i++) {
      leaves[i] |= (bin - bins[i] >>> 31) << level;
    }
    return best;
  }

  /** Merges the input's bins in runs of 2^shift, and scores the thresholds between the runs. */
  private Split findSplit(int input, int level) {
    int thresholdCount = binned.thresholds()[input].length;
    int shift = 31 - Integer.numberOfLeadingZeros(Math.max(1, thresholdCount / MIN_THRESHOLDS));
    int offset = random.nextInt(1 << shift);
    int lastRun = thresholdCount + offset >> shift;
    int leafCount = 1 << level;
    Arrays.fill(histogram, 0, lastRun + 1 << level, 0);
    // Only the runs above the first are read, so the rows in bin 0 can be skipped.
    int[] nonzeroRows = binned.nonzeroRows()[input];
    addRows(
        nonzeroRows.length < sampleRows.length ? nonzeroRows : sampleRows,
        binned.bins()[input],
        offset,
        shift,
        level);
    int bestRun = lastRun;
    double bestScore = Double.NEGATIVE_INFINITY;
    for (int run = lastRun; run > 0; run--) {
      double score = computeGain(run << level, leafCount) + maxNoise * random.nextDouble();
      bestRun = score > bestScore ? run : bestRun;
      bestScore = score > bestScore ? score : bestScore;
    }
    return new Split(input, (bestRun << shift) - offset - 1, bestScore);
  }

  private void addRows(int[] rows, byte[] bins, int offset, int shift, int level) {
    for (int row : rows) {
      histogram[(bins[row] + offset >> shift << level) + leaves[row]] += derivatives[row];
    }
  }

  /** Scores the rows from one run upwards against the rest, and adds them to the run below. */
  private float computeGain(int start, int leafCount) {
    float gain = 0;
    for (int leaf = 0; leaf < leafCount; leaf++) {
      long upper = histogram[start + leaf];
      histogram[start + leaf - leafCount] += upper;
      gain += computeLeafGain(upper) + computeLeafGain(totals[leaf] - upper);
    }
    return gain;
  }

  private float computeLeafGain(long packed) {
    float gradient = (int) (packed >> 32) * gradientUnit;
    return gradient * gradient / ((int) packed * hessianUnit + leafRidge);
  }
}
