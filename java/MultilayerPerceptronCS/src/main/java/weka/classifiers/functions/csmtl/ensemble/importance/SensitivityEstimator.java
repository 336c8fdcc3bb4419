package weka.classifiers.functions.csmtl.ensemble.importance;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.math.IntArrays;

/**
 * Estimates each column's total effect on a prediction function f, as the mean of (f(x) - f(x'))²,
 * where x' is x with that column taken from another row (Jansen, 1999). Many columns are screened
 * by sequential bifurcation (Bettonvil and Kleijnen, 1997): groups are permuted together, and those
 * with the largest effects are halved. The columns of an unsplit group share its effect equally.
 */
public final class SensitivityEstimator {
  private static final int MIN_ROWS = 12;
  private static final int MAX_ROWS = 128;
  private static final int MIN_GROUPS = 24;
  private static final int BLOCK_ROWS = 256;
  private static final int MAX_BLOCK_VALUES = 1 << 20;

  /** The columns from {@code start} to before {@code end}. */
  private record Group(int start, int end, double effect) {
    int size() {
      return end - start;
    }
  }

  private final UnaryOperator<double[][]> function;

  /** For each column that varies, its index and the indices of its encoded inputs. */
  private final int[] columns;

  private final int[][] columnInputs;
  private final int groupCount;
  private final int rowCount;

  /** One array per input: the sampled rows, and the rows that replace their values. */
  private final double[][] originals;

  private final double[][] donors;

  private SensitivityEstimator(
      UnaryOperator<double[][]> function, float[][] rows, int[][] allInputs, int budget) {
    this.function = function;
    columns =
        IntStream.range(0, allInputs.length)
            .filter(column -> Arrays.stream(allInputs[column]).anyMatch(j -> isVariable(rows, j)))
            .toArray();
    columnInputs = Arrays.stream(columns).mapToObj(c -> allInputs[c]).toArray(int[][]::new);
    int maxGroups = Math.max(MIN_GROUPS, budget / 32);
    groupCount = columns.length <= 2 * maxGroups ? columns.length : maxGroups;
    rowCount = Math.max(MIN_ROWS, Math.min(MAX_ROWS, budget / (groupCount + 1)));
    originals = new double[rows[0].length][rowCount];
    donors = new double[rows[0].length][rowCount];
    for (int i = 0; i < rowCount; i++) {
      // A row that is sampled again gets another donor, which is never itself.
      float[] donor = rows[(i + 1 + i / rows.length % (rows.length - 1)) % rows.length];
      for (int j = 0; j < originals.length; j++) {
        originals[j][i] = rows[i % rows.length][j];
        donors[j][i] = donor[j];
      }
    }
  }

  /**
   * Returns the effect of each of {@code columnCount} columns.
   *
   * @param function maps one array per input to one array per output
   * @param rows encoded rows, in random order
   * @param inputColumns the column that each input encodes
   * @param budget the approximate number of rows to predict, which many columns may exceed
   */
  public static double[] estimate(
      UnaryOperator<double[][]> function,
      float[][] rows,
      int[] inputColumns,
      int columnCount,
      int budget) {
    double[] effects = new double[columnCount];
    if (rows.length > 1) {
      int[][] inputs = IntArrays.groupIndices(inputColumns, columnCount);
      new SensitivityEstimator(function, rows, inputs, budget).writeEffects(effects);
    }
    return effects;
  }

  private static boolean isVariable(float[][] rows, int input) {
    return Arrays.stream(rows).limit(MAX_ROWS + 1).anyMatch(row -> row[input] != rows[0][input]);
  }

  private void writeEffects(double[] effects) {
    if (groupCount == 0) {
      return;
    }
    double[][] baseline = function.apply(originals);
    List<Group> groups = measure(split(new Group(0, columns.length, 0), groupCount), baseline);
    for (int size = (columns.length - 1) / groupCount + 1; size > 1; size = (size + 1) / 2) {
      List<Group> largest =
          groups.stream()
              .filter(group -> group.size() > 1)
              .sorted(Comparator.comparingDouble(group -> -group.effect()))
              .limit(groupCount / 5)
              .toList();
      groups.removeAll(largest);
      groups.addAll(
          measure(largest.stream().flatMap(group -> split(group, 2).stream()).toList(), baseline));
    }
    for (Group group : groups) {
      for (int index = group.start(); index < group.end(); index++) {
        effects[columns[index]] = group.effect() / group.size();
      }
    }
  }

  private static List<Group> split(Group group, int parts) {
    return IntStream.range(0, parts)
        .mapToObj(
            part ->
                new Group(
                    group.start() + part * group.size() / parts,
                    group.start() + (part + 1) * group.size() / parts,
                    0))
        .toList();
  }

  /** Returns the groups with their effects. It predicts several groups in one block. */
  private List<Group> measure(List<Group> groups, double[][] baseline) {
    int batchSize =
        Math.max(1, Math.min(BLOCK_ROWS, MAX_BLOCK_VALUES / originals.length) / rowCount);
    List<Group> measured = new ArrayList<>();
    for (int first = 0; first < groups.size(); first += batchSize) {
      Parallel.stopIfInterrupted();
      List<Group> batch = groups.subList(first, Math.min(groups.size(), first + batchSize));
      double[][] predictions = function.apply(permute(batch));
      for (int g = 0; g < batch.size(); g++) {
        double sum = 0;
        for (int k = 0; k < baseline.length; k++) {
          for (int i = 0; i < rowCount; i++) {
            double change = predictions[k][g * rowCount + i] - baseline[k][i];
            sum += change * change;
          }
        }
        measured.add(new Group(batch.get(g).start(), batch.get(g).end(), sum / rowCount));
      }
    }
    return measured;
  }

  /** Returns one copy of the rows for each group, with that group's columns from the donors. */
  private double[][] permute(List<Group> batch) {
    double[][] block = new double[originals.length][batch.size() * rowCount];
    for (int g = 0; g < batch.size(); g++) {
      for (int j = 0; j < block.length; j++) {
        System.arraycopy(originals[j], 0, block[j], g * rowCount, rowCount);
      }
      for (int index = batch.get(g).start(); index < batch.get(g).end(); index++) {
        for (int j : columnInputs[index]) {
          System.arraycopy(donors[j], 0, block[j], g * rowCount, rowCount);
        }
      }
    }
    return block;
  }
}
