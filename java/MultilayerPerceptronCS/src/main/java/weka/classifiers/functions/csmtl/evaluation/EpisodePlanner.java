package weka.classifiers.functions.csmtl.evaluation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.math.IntArrays;

/**
 * Plans few-shot episodes on secondary tasks: each trains on as many rows as the primary has, and
 * is tested on its other rows. They measure the gain from transfer for a task like the primary.
 */
final class EpisodePlanner {
  private static final int EPISODE_COUNT = 6;
  private static final int MAX_TEST_ROWS = 200;
  private static final int MIN_TEST_ROWS = 8;

  /** Bounds the episodes' training rows, and so their cost, as a share of the secondary rows. */
  private static final double MAX_ROW_SHARE = 0.25;

  private EpisodePlanner() {}

  /** Returns episodes on at most half of the secondary tasks, so that the others can train. */
  static List<Fold> planEpisodes(EvaluationData data, int trainingSize, long seed) {
    int[] groups = data.examples().groups();
    int[] secondaryRows = data.findTrainingRows(task -> task > 0);
    Random random = new Random(seed);
    // All tasks order the subjects alike, so that their test rows exclude the same subjects.
    int[] ranks = IntStream.range(0, groups.length).toArray();
    IntArrays.shuffle(ranks, random);
    Map<Integer, List<Integer>> taskRows =
        Arrays.stream(secondaryRows)
            .boxed()
            .sorted(Comparator.comparingInt(row -> ranks[groups[row]]))
            .collect(
                Collectors.groupingBy(
                    row -> data.examples().tasks()[row], TreeMap::new, Collectors.toList()));
    List<List<Integer>> candidates =
        new ArrayList<>(
            taskRows.values().stream()
                .filter(rows -> rows.size() >= trainingSize + MIN_TEST_ROWS)
                .toList());
    Collections.shuffle(candidates, random);
    int taskCount =
        Math.min(
            Math.min(EPISODE_COUNT, candidates.size()),
            Math.min((taskRows.size() + 2) / 3, taskRows.size() / 2));
    boolean hasCommonSubjects =
        data.findSubjects(secondaryRows).cardinality() < 0.75 * secondaryRows.length;
    int affordableCount = (int) Math.ceil(MAX_ROW_SHARE * secondaryRows.length / trainingSize);
    int episodeCount = Math.min(Math.min(EPISODE_COUNT, affordableCount), 3 * taskCount);
    List<Fold> episodes = new ArrayList<>();
    for (int episode = 0; episode < episodeCount; episode++) {
      List<Integer> order = new ArrayList<>(candidates.get(episode % taskCount));
      // A task's later episodes train on later rows. Common subjects keep their test rows fixed.
      int offset = episode / taskCount * trainingSize;
      Collections.rotate(order, hasCommonSubjects ? 0 : -offset);
      int[] rows = order.stream().mapToInt(Integer::intValue).toArray();
      int testCount =
          Math.min(
              Math.min(MAX_TEST_ROWS, rows.length - trainingSize),
              hasCommonSubjects ? rows.length / 3 : rows.length);
      Fold split = new Fold(rows, Arrays.copyOf(rows, testCount));
      int[] usable = split.filterUsableRows(data, rows);
      int start = hasCommonSubjects ? offset : 0;
      if (2 * (usable.length - start) >= trainingSize) {
        episodes.add(
            new Fold(
                Arrays.copyOfRange(usable, start, Math.min(usable.length, start + trainingSize)),
                split.test()));
      }
    }
    return episodes;
  }
}
