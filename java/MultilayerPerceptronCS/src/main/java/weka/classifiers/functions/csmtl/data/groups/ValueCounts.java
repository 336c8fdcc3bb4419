package weka.classifiers.functions.csmtl.data.groups;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How often the values of a column, or the rows of several columns, are equal.
 *
 * @param size the number of values
 * @param equalPairs the number of unordered pairs of equal values
 */
record ValueCounts(int size, int distinctCount, double equalPairs) {
  static ValueCounts count(long[] hashes) {
    int[] firstRows = findFirstOccurrences(hashes);
    int[] sizes = new int[hashes.length];
    int distinctCount = 0;
    double equalPairs = 0;
    for (int first : firstRows) {
      distinctCount += sizes[first] == 0 ? 1 : 0;
      equalPairs += sizes[first]++;
    }
    return new ValueCounts(hashes.length, distinctCount, equalPairs);
  }

  /** Counts a column in which missing values are equal to each other. */
  static ValueCounts count(double[] column) {
    return count(hashRows(List.of(column)));
  }

  static ValueCounts countPresent(double[] column) {
    return count(Arrays.stream(column).filter(value -> !Double.isNaN(value)).toArray());
  }

  /** Returns the probability that two rows drawn without replacement are equal. */
  double getCollisionProbability() {
    return size < 2 ? 1 : equalPairs / (size * (size - 1.0) / 2);
  }

  double getMeanRowsPerValue() {
    return (double) size / distinctCount;
  }

  /** Returns each row's sum of {@link #hashValue}, so that a column can be subtracted again. */
  static long[] hashRows(List<double[]> columns) {
    long[] hashes = new long[columns.get(0).length];
    for (int j = 0; j < columns.size(); j++) {
      double[] column = columns.get(j);
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] += hashValue(column[row], j);
      }
    }
    return hashes;
  }

  /** The SplitMix64 finalizer. Fractions are cast to float, so that a float32 copy is equal. */
  static long hashValue(double value, int column) {
    double canonical = (value == Math.rint(value) ? value : (float) value) + 0.0;
    long bits = Double.doubleToLongBits(canonical) + (column + 1) * 0x9E3779B97F4A7C15L;
    bits = (bits ^ bits >>> 30) * 0xBF58476D1CE4E5B9L;
    bits = (bits ^ bits >>> 27) * 0x94D049BB133111EBL;
    return bits ^ bits >>> 31;
  }

  /** Returns for each hash the index of its first occurrence, by open addressing. */
  static int[] findFirstOccurrences(long[] hashes) {
    int[] slots = new int[Integer.highestOneBit(hashes.length + 1) * 4];
    int[] firstRows = new int[hashes.length];
    for (int row = 0; row < hashes.length; row++) {
      int slot = (int) hashes[row] & slots.length - 1;
      while (slots[slot] != 0 && hashes[slots[slot] - 1] != hashes[row]) {
        slot = slot + 1 & slots.length - 1;
      }
      if (slots[slot] == 0) {
        slots[slot] = row + 1;
      }
      firstRows[row] = slots[slot] - 1;
    }
    return firstRows;
  }

  /** Returns the rows where {@code column} is present, in ascending order of its float value. */
  static int[] sortRows(double[] column) {
    return IntStream.range(0, column.length)
        .filter(row -> !Double.isNaN(column[row]))
        .mapToLong(
            row -> {
              int bits = Float.floatToIntBits((float) column[row] + 0f);
              return (long) (bits ^ bits >> 31 & Integer.MAX_VALUE) << 32 | row;
            })
        .sorted()
        .mapToInt(key -> (int) key)
        .toArray();
  }
}
