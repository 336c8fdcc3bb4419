package weka.classifiers.functions.csmtl.preprocessing;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Limits;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.DoubleVectors;
import weka.classifiers.functions.csmtl.math.IntArrays;
import weka.classifiers.functions.csmtl.math.SpecialFunctions;

/**
 * Shuffles examples into a seeded order that is independent of their input order, and makes an
 * integer weight equivalent to that many duplicates.
 *
 * <p>If the inputs take few distinct values, duplicates are separate observations and may fall into
 * different folds. Otherwise they are copies and are merged, so that no held-out row has a copy in
 * training.
 */
public final class RowCanonicalizer {
  private static final int MIN_GROUPS = 2;
  private static final int CARDINALITY_SAMPLE_ROWS = 500;

  private RowCanonicalizer() {}

  public static Examples canonicalize(Examples source, long seed) {
    Limits.checkMemory(100L * source.size(), "Ordering the rows");
    Examples examples =
        source.select(
            IntStream.range(0, source.size()).filter(i -> source.weights()[i] > 0).toArray());
    if (examples.size() == 0) {
      throw new InputException("There is no row to learn from: none has a weight above zero.");
    }
    long[] inputs = hashInputs(examples, seed);
    long[] hashes = new long[inputs.length];
    Arrays.setAll(hashes, i -> mixHash(inputs[i], examples.targets()[i]));
    Examples merged = mergeDuplicates(examples, hashes);
    boolean hasIntegerWeights =
        Arrays.stream(examples.weights())
            .allMatch(weight -> weight == Math.rint(weight) && weight < 1e9);
    // Fractional weights are relative, so they are normalized to a mean of one.
    double[] counts =
        hasIntegerWeights ? merged.weights() : rescaleWeights(merged.weights(), examples.size());
    Arrays.sort(inputs);
    long distinctInputCount =
        1 + IntStream.range(1, inputs.length).filter(i -> inputs[i] != inputs[i - 1]).count();
    return renumberGroups(
        distinctInputCount < 0.95 * merged.size() || hasFewCells(merged, DoubleVectors.sum(counts))
            ? expandCounts(withWeights(merged, counts), seed)
            : withWeights(merged, rescaleWeights(counts, merged.size())));
  }

  /** Numbers the groups in order of occurrence within each task, or drops them if none repeats. */
  private static Examples renumberGroups(Examples examples) {
    if (examples.groups() == null) {
      return examples;
    }
    Map<Integer, Integer> numbers = new HashMap<>();
    int[] renumbered = new int[examples.size()];
    for (int[] rows : IntArrays.groupIndices(examples.tasks(), examples.shape().tasks())) {
      for (int row : rows) {
        renumbered[row] = numbers.computeIfAbsent(examples.groups()[row], group -> numbers.size());
      }
    }
    return examples.withGroups(
        numbers.size() < renumbered.length && numbers.size() >= MIN_GROUPS ? renumbered : null);
  }

  private static double[] rescaleWeights(double[] weights, int total) {
    double mean = StandardScaler.fit(weights, DoubleVectors.createFilled(weights.length, 1)).mean();
    return Arrays.stream(weights)
        .map(weight -> Math.max(weight / mean * total / weights.length, 1e-12))
        .toArray();
  }

  private static long[] hashInputs(Examples examples, long seed) {
    long[] hashes = new long[examples.size()];
    double[] row = new double[examples.shape().getColumnCount()];
    long[] salts = new SplittableRandom(seed).longs(row.length + 1).toArray();
    for (int i = 0; i < hashes.length; i++) {
      Parallel.stopIfInterrupted();
      examples.rows().read(i, row);
      // A sum has no dependency chain, so the processor hashes several values at once.
      long sum = salts[row.length];
      for (int j = 0; j < row.length; j++) {
        sum += mixHash(salts[j], row[j]);
      }
      hashes[i] = mixHash(sum, examples.tasks()[i]);
    }
    return hashes;
  }

  private static long mixHash(long hash, double value) {
    // Adding zero turns -0.0 into 0.0.
    return new SplittableRandom(hash ^ Double.doubleToLongBits(value + 0.0)).nextLong();
  }

  /** Orders rows by their hashes, and merges those with the same one. */
  private static Examples mergeDuplicates(Examples examples, long[] hashes) {
    long[] sorted = hashes.clone();
    Arrays.sort(sorted);
    int[] rows = new int[sorted.length];
    double[] weights = new double[sorted.length];
    for (int i = 0; i < rows.length; i++) {
      Parallel.stopIfInterrupted();
      // Binary search returns the same index for equal hashes.
      int index = Arrays.binarySearch(sorted, hashes[i]);
      rows[index] = i;
      weights[index] = Math.min(Double.MAX_VALUE, weights[index] + examples.weights()[i]);
    }
    int[] used = IntStream.range(0, rows.length).filter(index -> weights[index] > 0).toArray();
    return withWeights(
        examples.select(Arrays.stream(used).map(index -> rows[index]).toArray()),
        Arrays.stream(used).mapToDouble(index -> weights[index]).toArray());
  }

  /** Whether the columns' values combine in fewer ways than there are rows. */
  private static boolean hasFewCells(Examples examples, double rows) {
    int columns = examples.shape().getColumnCount();
    double[][] values = new double[Math.min(CARDINALITY_SAMPLE_ROWS, examples.size())][columns];
    for (int i = 0; i < values.length; i++) {
      examples.rows().read(i, values[i]);
    }
    double cells = 1;
    for (int j = 0; j < columns && cells < rows; j++) {
      int column = j;
      long distinct =
          Arrays.stream(values).mapToDouble(row -> row[column] + 0.0).distinct().count();
      cells *= distinct > 30 ? rows : distinct;
    }
    return cells < rows;
  }

  /**
   * Expands each count into rows, up to a cap above which rows keep a weight, and shuffles them.
   */
  private static Examples expandCounts(Examples merged, long seed) {
    double maxCopies = SpecialFunctions.clamp(20_000 / merged.size(), 4, 200);
    int[] copies =
        Arrays.stream(merged.weights())
            .mapToInt(weight -> (int) SpecialFunctions.clamp(Math.rint(weight), 1, maxCopies))
            .toArray();
    int[] rows =
        IntStream.range(0, copies.length)
            .flatMap(i -> IntStream.range(0, copies[i]).map(copy -> i))
            .toArray();
    IntArrays.shuffle(rows, new Random(seed));
    return withWeights(
        merged.select(rows),
        Arrays.stream(rows).mapToDouble(i -> merged.weights()[i] / copies[i]).toArray());
  }

  private static Examples withWeights(Examples examples, double[] weights) {
    return examples.withWeights(weights);
  }
}
