package weka.classifiers.functions.csmtl.data.groups;

import java.util.stream.IntStream;

/** Union-find with path halving. The root of a set is its smallest element. */
final class DisjointSets {
  private final int[] parents;

  DisjointSets(int size) {
    parents = IntStream.range(0, size).toArray();
  }

  /** Copies a partition that {@link #toRoots} returned. */
  DisjointSets(int[] roots) {
    parents = roots.clone();
  }

  private int findRoot(int element) {
    int current = element;
    while (parents[current] != current) {
      parents[current] = parents[parents[current]];
      current = parents[current];
    }
    return current;
  }

  void union(int first, int second) {
    int firstRoot = findRoot(first);
    int secondRoot = findRoot(second);
    parents[Math.max(firstRoot, secondRoot)] = Math.min(firstRoot, secondRoot);
  }

  int[] toRoots() {
    return IntStream.range(0, parents.length).map(this::findRoot).toArray();
  }
}
