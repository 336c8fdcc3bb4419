package weka.classifiers.functions.csmtl.math;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** Permutations and groupings of indices. */
public final class IntArrays {
  private IntArrays() {}

  public static void shuffle(int[] values, Random random) {
    for (int i = 1; i < values.length; i++) {
      swap(values, i, random.nextInt(i + 1));
    }
  }

  public static void swap(int[] values, int a, int b) {
    int temporary = values[a];
    values[a] = values[b];
    values[b] = temporary;
  }

  /** For each key in [0, count), the ascending indices at which it occurs. */
  public static int[][] groupIndices(int[] keys, int count) {
    int[] sizes = new int[count];
    for (int key : keys) {
      sizes[key]++;
    }
    int[][] groups = Arrays.stream(sizes).mapToObj(int[]::new).toArray(int[][]::new);
    for (int i = keys.length - 1; i >= 0; i--) {
      groups[keys[i]][--sizes[keys[i]]] = i;
    }
    return groups;
  }

  /** Returns at most {@code maxCount} evenly spaced elements, in order. */
  public static int[] sampleEvenly(int[] values, int maxCount) {
    int count = Math.min(maxCount, values.length);
    return IntStream.range(0, count)
        .map(i -> values[(int) ((long) i * values.length / count)])
        .toArray();
  }
}
