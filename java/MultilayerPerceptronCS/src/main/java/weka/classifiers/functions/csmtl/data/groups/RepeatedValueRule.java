package weka.classifiers.functions.csmtl.data.groups;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.math.Binomial;
import weka.classifiers.functions.csmtl.math.IntArrays;

/**
 * Links rows in which precise values repeat together, as baseline measurements do across visits.
 *
 * <p>Pairs of rows that are equal in a seed column are compared with control pairs whose seed
 * values are adjacent. If another column agrees in a share a of the former and c of the latter, (a
 * - c) / (1 - c) estimates the share of pairs that are one subject. Columns join the key greedily
 * until that share is high. A monotone function of the seed is no evidence.
 */
final class RepeatedValueRule {
  private static final int MAX_SEED_COLUMNS = 8;
  private static final int MAX_KEY_STEPS = 3;
  private static final int MAX_PAIRS = 2000;
  private static final double MAX_SEED_COLLISION_PROBABILITY = 0.06;
  private static final double SIGNIFICANCE_LEVEL = 1e-4;
  private static final double MIN_STEP_SHARE = 0.15;
  private static final double MIN_SUBJECT_SHARE = 0.8;
  private static final int MAX_ROWS_PER_GRID_LEVEL = 12;
  private static final int MIN_MEASUREMENT_VALUES = 30;

  private final List<StackedColumns.Values> inputs;
  private final int seedColumn;

  /** Each pair is a bit mask of the columns in which its rows are equal. */
  private long[] pairs;

  private long[] controls;
  private final int[] increaseCounts;
  private final int[] decreaseCounts;

  private RepeatedValueRule(List<StackedColumns.Values> inputs, int seedColumn) {
    this.inputs = inputs;
    this.seedColumn = seedColumn;
    increaseCounts = new int[inputs.size()];
    decreaseCounts = new int[inputs.size()];
  }

  /** Tests at most 64 {@code inputs}, ordered by ascending collision probability. */
  static List<RowLinks> apply(List<StackedColumns.Values> inputs) {
    List<ValueCounts> counts =
        inputs.stream().map(input -> ValueCounts.countPresent(input.values())).toList();
    return IntStream.range(0, inputs.size())
        .filter(j -> !inputs.get(j).isNominal() && counts.get(j).getMeanRowsPerValue() >= 1.2)
        .filter(j -> counts.get(j).getCollisionProbability() <= MAX_SEED_COLLISION_PROBABILITY)
        .limit(MAX_SEED_COLUMNS)
        .mapToObj(j -> new RepeatedValueRule(inputs, j).findLinks(counts))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<RowLinks> findLinks(List<ValueCounts> counts) {
    samplePairs();
    long key = 1L << seedColumn;
    for (int step = 0; step < MAX_KEY_STEPS; step++) {
      int best = -1;
      double bestShare = MIN_STEP_SHARE;
      for (int j = 0; j < inputs.size(); j++) {
        double share = (key >> j & 1) == 1 || isMonotone(j) ? 0 : estimateSubjectShare(key, j);
        if (share > bestShare) {
          best = j;
          bestShare = share;
        }
      }
      if (best < 0) {
        break;
      }
      key |= 1L << best;
      if (bestShare >= MIN_SUBJECT_SHARE) {
        return createLinks(key, counts);
      }
    }
    return Optional.empty();
  }

  /** Draws one pair for every two rows of a run of equal seed values, and one control for each. */
  private void samplePairs() {
    double[] seed = inputs.get(seedColumn).values();
    int[] order = ValueCounts.sortRows(seed);
    Random random = new Random(0);
    LongStream.Builder pairMasks = LongStream.builder();
    LongStream.Builder controlMasks = LongStream.builder();
    double samplingRate = 2.0 * MAX_PAIRS / order.length;
    int[] previousRun = {};
    int end;
    for (int start = 0; start < order.length; start = end) {
      end = start + 1;
      while (end < order.length && (float) seed[order[end]] == (float) seed[order[start]]) {
        end++;
      }
      int[] run = Arrays.copyOfRange(order, start, end);
      IntArrays.shuffle(run, random);
      for (int i = 0; i < run.length; i += 2) {
        if (random.nextDouble() < samplingRate) {
          if (i + 1 < run.length) {
            pairMasks.add(compareRows(run[i], run[i + 1]));
          }
          if (previousRun.length > 0) {
            int neighbour = previousRun[random.nextInt(previousRun.length)];
            controlMasks.add(compareRows(run[i], neighbour));
            countTrends(neighbour, run[i]);
          }
        }
      }
      previousRun = run;
    }
    pairs = pairMasks.build().toArray();
    controls = controlMasks.build().toArray();
  }

  private long compareRows(int first, int second) {
    long mask = 0;
    for (int j = 0; j < inputs.size(); j++) {
      double[] column = inputs.get(j).values();
      mask |= Double.compare(column[first], column[second]) == 0 ? 1L << j : 0;
    }
    return mask;
  }

  private void countTrends(int lowerRow, int upperRow) {
    for (int j = 0; j < inputs.size(); j++) {
      double[] column = inputs.get(j).values();
      increaseCounts[j] += column[upperRow] > column[lowerRow] ? 1 : 0;
      decreaseCounts[j] += column[upperRow] < column[lowerRow] ? 1 : 0;
    }
  }

  private boolean isMonotone(int column) {
    return Math.min(increaseCounts[column], decreaseCounts[column])
        <= 0.05 * (increaseCounts[column] + decreaseCounts[column]);
  }

  private static int countMatches(long[] masks, long columns) {
    int count = 0;
    for (long mask : masks) {
      count += (mask & columns) == columns ? 1 : 0;
    }
    return count;
  }

  /** Returns (a - c) / (1 - c) among the pairs that match {@code key}, or 0 if not significant. */
  private double estimateSubjectShare(long key, int column) {
    int trials = countMatches(pairs, key);
    int successes = countMatches(pairs, key | 1L << column);
    // The controls match the rest of the key too, so that dependence on it is no evidence.
    long otherColumns = key & ~(1L << seedColumn);
    double unconditional = (countMatches(controls, 1L << column) + 1.0) / (controls.length + 2);
    double chance =
        (countMatches(controls, otherColumns | 1L << column) + 2 * unconditional)
            / (countMatches(controls, otherColumns) + 2);
    return Binomial.computeUpperTail(successes, trials, chance) < SIGNIFICANCE_LEVEL
        ? ((double) successes / trials - chance) / (1 - chance)
        : 0;
  }

  private Optional<RowLinks> createLinks(long key, List<ValueCounts> counts) {
    List<StackedColumns.Values> keyColumns = new ArrayList<>(List.of(inputs.get(seedColumn)));
    boolean hasMeasurement = false;
    for (int j = 0; j < inputs.size(); j++) {
      if (countMatches(pairs, key | 1L << j) < countMatches(pairs, key)) {
        hasMeasurement |= counts.get(j).distinctCount() >= MIN_MEASUREMENT_VALUES;
      } else if (j != seedColumn) {
        keyColumns.add(inputs.get(j));
      }
    }
    List<double[]> values = keyColumns.stream().map(StackedColumns.Values::values).toList();
    // The descriptors of one factor of a designed grid repeat together too.
    if (!hasMeasurement
        && ValueCounts.count(ValueCounts.hashRows(values)).getMeanRowsPerValue()
            > MAX_ROWS_PER_GRID_LEVEL) {
      return Optional.empty();
    }
    List<String> names = keyColumns.stream().map(StackedColumns.Values::name).toList();
    return Optional.of(
        RowLinks.ofEqualValues(
            values, "the same " + NameIndex.formatList(names), RowLinks.DEFAULT_MAX_TASK_SHARE));
  }
}
