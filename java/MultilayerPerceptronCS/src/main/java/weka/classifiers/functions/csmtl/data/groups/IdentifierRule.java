package weka.classifiers.functions.csmtl.data.groups;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;

/** Links rows by a column whose name or distribution shows that it identifies subjects. */
final class IdentifierRule {
  private static final String NOUNS =
      "subject|subj|usubj|patient|pat|participant|person|individual|respondent|customer|client"
          + "|user|student|animal|household";
  private static final Pattern IDENTIFIER_NAME =
      Pattern.compile(
          "(.* )?(id|uid|uuid|pid|mrn|identifier)|id .*|("
              + NOUNS
              + ")( ?(id|no|nr|num|number|name|code))?");
  private static final double MAX_NAMED_TASK_SHARE = 0.4;
  private static final double MAX_COLLISION_PROBABILITY = 0.05;
  private static final int MAX_ROWS_PER_LABEL = 10;
  private static final int MAX_ROWS_PER_CONFIRMED_LABEL = 50;
  private static final int MIN_REPEATS = 10;

  private IdentifierRule() {}

  static boolean hasIdentifierName(String name) {
    String words =
        name.replaceAll("(?<=\\p{Ll})(?=\\p{Lu})|[^\\p{L}\\p{N}]+", " ")
            .strip()
            .toLowerCase(Locale.ROOT);
    return IDENTIFIER_NAME.matcher(words).matches();
  }

  /**
   * Tests one column.
   *
   * @param isIgnored whether the user excluded it from the inputs
   */
  static Optional<RowLinks> apply(
      StackedColumns.Values column, boolean isIgnored, List<StackedColumns.Values> inputs) {
    double[] values = column.values();
    double[] numbers =
        column.isNominal()
            ? column.labels().stream().mapToDouble(NameIndex::parseNumber).toArray()
            : values;
    boolean isText = column.isNominal() && Arrays.stream(numbers).anyMatch(Double::isNaN);
    boolean isNamed = hasIdentifierName(column.name());
    if (!isText
        && !isNamed
        && Arrays.stream(numbers).anyMatch(number -> Math.abs(number % 1) > 0)) {
      return Optional.empty();
    }
    ValueCounts counts = ValueCounts.countPresent(values);
    if (counts.equalPairs() == 0
        || !isNamed && counts.getCollisionProbability() > MAX_COLLISION_PROBABILITY) {
      return Optional.empty();
    }
    RowLinks links =
        RowLinks.ofEqualValues(
            List.of(values),
            "the same '" + column.name() + "'",
            isNamed ? MAX_NAMED_TASK_SHARE : RowLinks.DEFAULT_MAX_TASK_SHARE);
    double rowsPerLabel = counts.getMeanRowsPerValue();
    boolean isIdentifier =
        isNamed
            || (isText || !isIgnored) && rowsPerLabel <= MAX_ROWS_PER_LABEL
            || isIgnored && isContiguous(values, counts)
            || (isIgnored || rowsPerLabel <= MAX_ROWS_PER_CONFIRMED_LABEL)
                && inputs.stream()
                    .filter(input -> !input.name().equals(column.name()))
                    .anyMatch(input -> isConstantWithinLinks(input.values(), links.linkedRows()));
    return isIdentifier ? Optional.of(links) : Optional.empty();
  }

  /** Whether most repeats of a value directly follow it, as visits in a long table do. */
  private static boolean isContiguous(double[] values, ValueCounts counts) {
    long adjacentCount =
        IntStream.range(1, values.length).filter(row -> values[row] == values[row - 1]).count();
    return adjacentCount >= Math.max(MIN_REPEATS, 0.8 * (counts.size() - counts.distinctCount()));
  }

  private static boolean isConstantWithinLinks(double[] input, int[] linkedRows) {
    int repeatCount = 0;
    int equalCount = 0;
    for (int row = 0; row < input.length; row++) {
      if (linkedRows[row] != row && !Double.isNaN(input[row])) {
        repeatCount++;
        equalCount += input[row] == input[linkedRows[row]] ? 1 : 0;
      }
    }
    return repeatCount >= MIN_REPEATS
        && equalCount >= 0.95 * repeatCount
        && ValueCounts.countPresent(input).getCollisionProbability() <= 0.8;
  }
}
