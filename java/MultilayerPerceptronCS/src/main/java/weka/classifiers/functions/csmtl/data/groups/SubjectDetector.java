package weka.classifiers.functions.csmtl.data.groups;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.Examples;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.Grouping;
import weka.classifiers.functions.csmtl.data.schema.Sources;

/** Finds the rows that belong to one subject, by merging the links of several rules. */
public final class SubjectDetector {
  private static final int MAX_INPUTS = Long.SIZE;
  private static final int MIN_INPUTS = 6;
  private static final int MAX_CELLS = 1_000_000;
  private static final int MAX_RANKED_INPUTS = 256;
  private static final int RANKING_ROWS = 128;

  /** The rules on input values would slow the training of a larger table noticeably. */
  private static final int MAX_TRAINING_ROWS_FOR_VALUE_RULES = 30_000;

  /** Which rules apply. */
  enum Scope {
    /** All of them, for folds: a needless group costs little. */
    PROBABLE,
    /** Those that justify an error. */
    CERTAIN,
    /** Only identifier columns. */
    IDENTIFIERS
  }

  private final Scope scope;
  private final int[] tasks;
  private final List<String> reasons = new ArrayList<>();
  private int[] groups;

  private SubjectDetector(Scope scope, int[] tasks) {
    this.scope = scope;
    this.tasks = tasks;
    groups = new DisjointSets(tasks.length).toRoots();
  }

  /** Returns {@code dataset}, which was built from {@code sources}, with its subjects as groups. */
  public static Dataset addGroups(Sources sources, Dataset dataset) {
    Grouping grouping = sources.grouping();
    StackedColumns columns =
        new StackedColumns(
            sources.getTrainingTables(), grouping.ignoredColumns(), dataset.sourceRows());
    Examples examples = dataset.examples();
    Scope scope =
        examples.size() > MAX_TRAINING_ROWS_FOR_VALUE_RULES ? Scope.IDENTIFIERS : Scope.PROBABLE;
    Subjects subjects = detect(columns, grouping, dataset.schema(), examples, scope);
    return dataset.withExamples(examples.withGroups(subjects.groups()));
  }

  /** Returns the subjects of the rows of {@code columns}, which {@code examples} encodes. */
  static Subjects detect(
      StackedColumns columns,
      Grouping grouping,
      ModelSchema schema,
      Examples examples,
      Scope scope) {
    if (grouping.isDisabled()) {
      return Subjects.NONE;
    }
    SubjectDetector detector = new SubjectDetector(scope, examples.tasks());
    if (grouping.column().isEmpty()) {
      detector.applyRules(columns, schema, examples.targets());
    } else {
      double[] values = columns.readRequired(grouping.column(), "group").values();
      detector.merge(
          RowLinks.ofEqualValues(List.of(values), "the same '" + grouping.column() + "'", 1));
    }
    return detector.reasons.isEmpty()
        ? Subjects.NONE
        : new Subjects(detector.groups, List.copyOf(detector.reasons));
  }

  private void applyRules(StackedColumns columns, ModelSchema schema, double[] targets) {
    Set<String> excluded = new HashSet<>(List.of(schema.target().name()));
    schema.tasks().contexts().forEach(context -> excluded.add(context.name()));
    List<StackedColumns.Values> inputs =
        scope == Scope.IDENTIFIERS ? List.of() : readInputs(columns, schema, excluded);
    // These inputs are identifiers only if their names say so.
    Set<String> ordinaryInputs =
        schema.inputs().stream()
            .filter(input -> input.isNumeric() || scope != Scope.PROBABLE)
            .map(Column::name)
            .collect(Collectors.toSet());
    List<String> ignoredNames = columns.getIgnoredNames();
    Stream.concat(ignoredNames.stream(), columns.getNames().stream())
        .filter(name -> !excluded.contains(name))
        .filter(name -> !ordinaryInputs.contains(name) || IdentifierRule.hasIdentifierName(name))
        .sorted(Comparator.comparing(name -> !IdentifierRule.hasIdentifierName(name)))
        .limit(MAX_INPUTS)
        .forEach(
            name ->
                IdentifierRule.apply(
                        columns.read(name, columns.size()), ignoredNames.contains(name), inputs)
                    .ifPresent(this::merge));
    if (inputs.isEmpty()) {
      return;
    }
    boolean hasIdentifier = !reasons.isEmpty() && computeTaskShare(groups) > 0;
    Parallel.stopIfInterrupted();
    List<double[]> values = inputs.stream().map(StackedColumns.Values::values).toList();
    DuplicateRule.apply(values, targets).ifPresent(this::merge);
    if (scope == Scope.PROBABLE && !hasIdentifier) {
      NearDuplicateRule.apply(values).ifPresent(this::merge);
    }
    RoundedCopyRule.apply(inputs, tasks).ifPresent(this::merge);
    Parallel.stopIfInterrupted();
    if (!hasIdentifier) {
      mergeRepeatedValues(inputs);
    }
    if (scope == Scope.PROBABLE && !hasIdentifier) {
      NearestNeighbourRule.apply(inputs, tasks).ifPresent(this::merge);
    }
  }

  /** Merges one key, a panel's if there is one. A further key would add only coincidences. */
  private void mergeRepeatedValues(List<StackedColumns.Values> inputs) {
    List<RowLinks> candidates = new ArrayList<>(RepeatedValueRule.apply(inputs));
    candidates.removeIf(links -> scope == Scope.CERTAIN && !links.isPanel());
    candidates.sort(Comparator.comparing(links -> !links.isPanel()));
    for (RowLinks links : candidates) {
      if (merge(links)) {
        return;
      }
    }
  }

  /** Reads the inputs that best distinguish rows, in ascending order of collision probability. */
  private static List<StackedColumns.Values> readInputs(
      StackedColumns columns, ModelSchema schema, Set<String> excluded) {
    Map<String, Double> collisionProbabilities = new LinkedHashMap<>();
    schema.inputs().stream()
        .map(Column::name)
        .filter(name -> !excluded.contains(name))
        .limit(MAX_RANKED_INPUTS)
        .forEach(
            name -> {
              double[] sample = columns.read(name, Math.min(RANKING_ROWS, columns.size())).values();
              collisionProbabilities.put(name, ValueCounts.count(sample).getCollisionProbability());
            });
    return collisionProbabilities.keySet().stream()
        .sorted(Comparator.comparing(collisionProbabilities::get))
        .limit(Math.min(MAX_INPUTS, Math.max(MIN_INPUTS, MAX_CELLS / columns.size())))
        .map(name -> columns.read(name, columns.size()))
        .toList();
  }

  /** Adds a rule's links unless the subjects would become too large, and returns whether it did. */
  private boolean merge(RowLinks links) {
    DisjointSets sets = new DisjointSets(groups);
    for (int row = 0; row < groups.length; row++) {
      sets.union(row, links.linkedRows()[row]);
    }
    int[] merged = sets.toRoots();
    if (computeTaskShare(merged) > links.maxTaskShare()) {
      return false;
    }
    if (!Arrays.equals(merged, groups)) {
      groups = merged;
      reasons.add(links.reason());
    }
    return true;
  }

  /** Returns the mean over rows of the share of the task's other rows that are of its subject. */
  private double computeTaskShare(int[] candidateGroups) {
    int[] taskSizes = new int[Arrays.stream(tasks).max().orElse(0) + 1];
    long[] hashes = new long[tasks.length];
    for (int row = 0; row < tasks.length; row++) {
      taskSizes[tasks[row]]++;
      hashes[row] = ValueCounts.hashValue(candidateGroups[row], tasks[row]);
    }
    int[] firstRows = ValueCounts.findFirstOccurrences(hashes);
    int[] sizes = new int[tasks.length];
    Arrays.stream(firstRows).forEach(first -> sizes[first]++);
    return IntStream.range(0, tasks.length)
        .mapToDouble(row -> (sizes[firstRows[row]] - 1.0) / Math.max(1, taskSizes[tasks[row]] - 1))
        .average()
        .orElse(0);
  }
}
