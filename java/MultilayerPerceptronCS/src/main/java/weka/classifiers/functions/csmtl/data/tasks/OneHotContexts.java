package weka.classifiers.functions.csmtl.data.tasks;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.ConcatenatedTable;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;

/**
 * Finds the paper's context columns: one that is 1 on the primary rows alone, and others of which
 * exactly one is 1 on each secondary row.
 */
final class OneHotContexts {
  private static final Pattern CONTEXT_NAME =
      Pattern.compile("(?i)[ct][_ -]?t?\\d+|(ctx|context|task)([_ -].+|t?\\d+)");

  /** Bounds the search if many ordinary 0/1 columns are 0 on all primary rows. */
  private static final int MAX_BACKTRACKS = 1000;

  /** A column of 0s and 1s, with the secondary rows on which it is 1. */
  private record Indicator(String name, boolean primary, BitSet rows) {
    boolean hasContextName() {
      return CONTEXT_NAME.matcher(name).matches();
    }
  }

  private OneHotContexts() {}

  static Optional<TaskAssignment> assignTasks(ConcatenatedTable table, ConstantColumns constants) {
    List<Indicator> all = findIndicators(table, constants);
    List<Indicator> candidates = all.stream().filter(column -> !column.primary()).toList();
    for (Indicator primary : all.stream().filter(Indicator::primary).toList()) {
      if (primary.rows().isEmpty()) {
        return findExactCover(table, primary, candidates)
            .map(others -> createAssignment(table, primary, others));
      }
      // Without the names this could be an ordinary category that all primary rows share.
      List<Indicator> named = candidates.stream().filter(Indicator::hasContextName).toList();
      if (primary.hasContextName()
          && !named.isEmpty()
          && findExactCover(table, primary, named).isPresent()) {
        throw new InputException(
            "%s holds rows of the primary task (%s is 1 on %d secondary rows). Secondary data must"
                + " hold other tasks only.",
            table.getTables().get(table.getTableIndex(primary.rows().nextSetBit(0))).name(),
            primary.name(),
            primary.rows().cardinality());
      }
    }
    return Optional.empty();
  }

  /** Returns the 0/1 columns, those with a context name first. */
  private static List<Indicator> findIndicators(
      ConcatenatedTable table, ConstantColumns constants) {
    ConstantColumns binary =
        constants.filterColumns(
            j -> {
              Column column = constants.columns().get(j);
              return column.isNumeric()
                  || column.labels().stream()
                      .allMatch(label -> isBinary(NameIndex.parseNumber(label)));
            });
    List<Column> columns = binary.columns().stream().map(c -> new Column(c.name(), null)).toList();
    Rows rows = table.createView(columns);
    double[] row = new double[columns.size()];
    rows.read(0, row);
    if (Arrays.stream(row).noneMatch(value -> value == 1)) {
      return List.of();
    }
    Indicator[] found = new Indicator[row.length];
    Arrays.setAll(
        found,
        j ->
            isBinary(row[j])
                ? new Indicator(columns.get(j).name(), row[j] == 1, new BitSet())
                : null);
    for (int i = table.getPrimaryRowCount(); i < table.size(); i++) {
      Parallel.stopIfInterrupted();
      rows.read(i, row);
      for (int j = 0; j < row.length; j++) {
        if (!isBinary(row[j])) {
          found[j] = null;
        } else if (row[j] == 1 && found[j] != null) {
          found[j].rows().set(i);
        }
      }
    }
    return Arrays.stream(found)
        .filter(Objects::nonNull)
        .sorted(Comparator.comparing(column -> !column.hasContextName()))
        .toList();
  }

  private static boolean isBinary(double value) {
    return value == 0 || value == 1;
  }

  /** Backtracks for columns that, with {@code first}, cover each secondary row exactly once. */
  private static Optional<List<Indicator>> findExactCover(
      ConcatenatedTable table, Indicator first, List<Indicator> candidates) {
    BitSet covered = (BitSet) first.rows().clone();
    Deque<Integer> chosen = new ArrayDeque<>();
    int firstCandidate = 0;
    int backtrackCount = 0;
    while (backtrackCount < MAX_BACKTRACKS) {
      int row = covered.nextClearBit(table.getPrimaryRowCount());
      if (row >= table.size()) {
        return Optional.of(chosen.stream().map(candidates::get).toList());
      }
      int next = firstCandidate;
      while (next < candidates.size()
          && !coversWithoutOverlap(candidates.get(next).rows(), row, covered)) {
        next++;
      }
      if (next < candidates.size()) {
        chosen.push(next);
        covered.or(candidates.get(next).rows());
        firstCandidate = 0;
      } else if (chosen.isEmpty()) {
        break;
      } else {
        covered.andNot(candidates.get(chosen.peek()).rows());
        firstCandidate = chosen.pop() + 1;
        backtrackCount++;
      }
    }
    return Optional.empty();
  }

  private static boolean coversWithoutOverlap(BitSet rows, int row, BitSet covered) {
    return rows.get(row) && !rows.intersects(covered);
  }

  private static TaskAssignment createAssignment(
      ConcatenatedTable table, Indicator primary, List<Indicator> others) {
    List<Indicator> ordered = new ArrayList<>(List.of(primary));
    ordered.addAll(NameIndex.sortByName(others, Indicator::name));
    int[] rowTasks = new int[table.size()];
    for (int task = 1; task < ordered.size(); task++) {
      int taskIndex = task;
      ordered.get(task).rows().stream().forEach(row -> rowTasks[row] = taskIndex);
    }
    List<String> names = ordered.stream().map(Indicator::name).toList();
    List<Column> columns = names.stream().map(name -> new Column(name, null)).toList();
    return new TaskAssignment(
        new TaskSet(TaskSet.Form.ONE_HOT, names, 0, columns, List.of(), false), rowTasks);
  }
}
