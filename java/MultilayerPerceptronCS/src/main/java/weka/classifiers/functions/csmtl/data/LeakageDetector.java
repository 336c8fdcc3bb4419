package weka.classifiers.functions.csmtl.data;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.math.Binomial;

/**
 * Detects rows that are copies of reference rows. Equal inputs alone are no evidence: discrete data
 * repeats by chance, and tasks may label the same inputs differently. Rows are copies if a binomial
 * test finds more equal rows than expected, and nearly all of them have the same target.
 */
final class LeakageDetector {
  private static final double SIGNIFICANCE_LEVEL = 1e-4;
  private static final double MIN_TARGET_AGREEMENT = 0.95;
  private static final int MAX_SAMPLED_ROWS = 500;

  private final Examples reference;
  private final long[] hashes;
  private final Map<Long, Set<Double>> targets = new HashMap<>();

  LeakageDetector(Examples reference) {
    this.reference = reference;
    hashes = hashRows(reference);
    for (int i = 0; i < hashes.length; i++) {
      targets.computeIfAbsent(hashes[i], unused -> new HashSet<>(2)).add(reference.targets()[i]);
    }
  }

  /** Returns the number of distinct reference rows that the other data copies, or 0. */
  int countCopies(Examples other) {
    long[] otherHashes = hashRows(other);
    Set<Long> matched = new HashSet<>();
    Set<Long> agreed = new HashSet<>();
    for (int i = 0; i < otherHashes.length; i++) {
      Set<Double> expectedTargets = targets.get(otherHashes[i]);
      if (expectedTargets != null) {
        matched.add(otherHashes[i]);
        if (expectedTargets.contains(other.targets()[i])) {
          agreed.add(otherHashes[i]);
        }
      }
    }
    int count = agreed.size();
    if (count == 0 || count < MIN_TARGET_AGREEMENT * matched.size()) {
      return 0;
    }
    if (Arrays.equals(sortCopy(hashes), sortCopy(otherHashes)) && count == targets.size()) {
      return count;
    }
    double pairProbability =
        Math.max(
            Math.max(computeCollisionRate(hashes), computeCollisionRate(otherHashes)),
            estimateIndependentCollisionRate(other));
    double matchProbability = -Math.expm1(otherHashes.length * Math.log1p(-pairProbability));
    double pValue = Binomial.computeUpperTail(count, targets.size(), matchProbability);
    return pValue < SIGNIFICANCE_LEVEL ? count : 0;
  }

  /** Returns the probability that two rows are equal if the columns are independent. */
  private double estimateIndependentCollisionRate(Examples other) {
    int columns = other.shape().getColumnCount();
    List<double[]> sample = new ArrayList<>();
    for (Examples examples : List.of(reference, other)) {
      int count = Math.min(MAX_SAMPLED_ROWS, examples.size());
      for (int i = 0; i < count; i++) {
        double[] row = new double[columns];
        examples.rows().read((int) ((long) i * examples.size() / count), row);
        sample.add(row);
      }
    }
    return IntStream.range(0, columns)
        .mapToObj(j -> sample.stream().mapToLong(row -> Double.doubleToLongBits(row[j])).toArray())
        .mapToDouble(LeakageDetector::computeCollisionRate)
        .reduce(1, (a, b) -> a * b);
  }

  /** Returns the fraction of pairs that are equal. */
  private static double computeCollisionRate(long[] values) {
    long[] sorted = sortCopy(values);
    double pairs = 0;
    int run = 0;
    for (int i = 1; i < sorted.length; i++) {
      run = sorted[i] == sorted[i - 1] ? run + 1 : 0;
      pairs += run;
    }
    return pairs == 0 ? 0 : 2 * pairs / sorted.length / (sorted.length - 1);
  }

  private static long[] sortCopy(long[] values) {
    return Arrays.stream(values).sorted().toArray();
  }

  private static long[] hashRows(Examples examples) {
    double[] row = new double[examples.shape().getColumnCount()];
    long[] hashes = new long[examples.size()];
    for (int i = 0; i < hashes.length; i++) {
      examples.rows().read(i, row);
      for (double value : row) {
        long mixed = (hashes[i] ^ Double.doubleToLongBits(value + 0.0)) * 0x9E3779B97F4A7C15L + 1;
        hashes[i] = (mixed ^ mixed >>> 32) * 0xD6E8FEB86659FD93L;
        hashes[i] ^= hashes[i] >>> 29;
      }
    }
    return hashes;
  }
}
