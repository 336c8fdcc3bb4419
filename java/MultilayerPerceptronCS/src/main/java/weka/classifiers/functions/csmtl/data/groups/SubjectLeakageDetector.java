package weka.classifiers.functions.csmtl.data.groups;

import java.lang.ref.SoftReference;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.DatasetBuilder;
import weka.classifiers.functions.csmtl.data.schema.Cells;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Counts the test rows of a WEKA evaluation that share a subject with a model's training rows. It
 * refers to the training tables softly, and is never stored with the model.
 */
public final class SubjectLeakageDetector {
  private static final int MAX_TEST_ROWS = 2000;

  private final SoftReference<Sources> trainingSources;

  /**
   * Counts of the primary task's test rows.
   *
   * @param leakedCount rows that share a subject with a training row, other than those below
   * @param trainingRowCount rows that share one and are equal to a row of the primary table, which
   *     is no leak in an evaluation on the training set
   * @param reasons what the rows of a subject have in common
   */
  public record Counts(
      int checkedCount, int leakedCount, int trainingRowCount, List<String> reasons) {
    public static final Counts NONE = new Counts(0, 0, 0, List.of());
  }

  /** Takes a shallow copy of {@code data}, the primary table's rows, which its owner may change. */
  public SubjectLeakageDetector(Sources sources, Instances data) {
    trainingSources =
        new SoftReference<>(
            new Sources(
                Table.of(sources.primary().name(), new Instances(data)),
                sources.secondary(),
                List.of(),
                sources.taskAttribute(),
                sources.primaryTask(),
                sources.grouping()));
  }

  public Counts countLeaks(List<Instance> testRows) {
    Sources sources = trainingSources.get();
    if (sources == null
        || sources.grouping().isDisabled()
        || testRows.isEmpty()
        || testRows.get(0).dataset() == null) {
      return Counts.NONE;
    }
    Table test =
        new Table(
            "the test data",
            testRows.get(0).dataset(),
            Cells.of(testRows.subList(0, Math.min(MAX_TEST_ROWS, testRows.size()))));
    try {
      Dataset dataset = DatasetBuilder.build(sources, true);
      return countLeaks(dataset, CombinedRows.create(sources, dataset, test, null, false));
    } catch (InputException e) {
      // The model accepted these rows, so it knows tasks that the tables lack, as a base model
      // does.
      return Counts.NONE;
    }
  }

  private static Counts countLeaks(Dataset dataset, CombinedRows rows) {
    Subjects subjects = rows.subjects();
    int trainingCount = dataset.examples().size();
    int[] tasks = rows.examples().tasks();
    int[] primaryTestRows =
        IntStream.range(trainingCount, tasks.length).filter(row -> tasks[row] == 0).toArray();
    if (subjects.groups() == null) {
      return new Counts(primaryTestRows.length, 0, 0, List.of());
    }
    int[] leakedRows =
        Arrays.stream(primaryTestRows)
            .filter(row -> subjects.groups()[row] < trainingCount)
            .toArray();
    Set<Long> trainingHashes = new HashSet<>();
    Arrays.stream(dataset.examples().getTaskRows(0))
        .forEach(row -> trainingHashes.add(hashRow(rows.examples(), row)));
    int trainingRowCount =
        (int)
            Arrays.stream(leakedRows)
                .filter(row -> trainingHashes.contains(hashRow(rows.examples(), row)))
                .count();
    return new Counts(
        primaryTestRows.length,
        leakedRows.length - trainingRowCount,
        trainingRowCount,
        subjects.reasons());
  }

  private static long hashRow(Examples examples, int row) {
    double[] values = new double[examples.shape().getColumnCount()];
    examples.rows().read(row, values);
    return IntStream.range(0, values.length)
        .mapToLong(j -> ValueCounts.hashValue(values[j], j))
        .sum();
  }
}
