package weka.classifiers.functions.csmtl.data.schema;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.core.Attribute;

/**
 * The values in one column of a table that are none of the model's labels.
 *
 * @param rowCount the number of rows with such a value
 * @param hasKnownLabel whether some row has one of the model's labels
 */
public record UnknownLabels(
    Table table, ColumnReader reader, List<String> labels, int rowCount, boolean hasKnownLabel) {
  /** From this many rows on, a single new label that fills its column is not a rare one. */
  private static final int MIN_UNMATCHED_ROWS = 5;

  public static Optional<UnknownLabels> find(Table table, ColumnReader reader) {
    if (!reader.mayHaveUnknownLabels()) {
      return Optional.empty();
    }
    Set<String> labels = new LinkedHashSet<>();
    int rowCount = 0;
    boolean hasKnownLabel = false;
    for (int row = 0; row < table.size(); row++) {
      if (!Double.isNaN(reader.read(table, row))) {
        hasKnownLabel = true;
      } else if (!reader.isMissing(table, row)) {
        labels.add(reader.formatCell(table, row));
        rowCount++;
      }
    }
    return rowCount == 0
        ? Optional.empty()
        : Optional.of(
            new UnknownLabels(table, reader, List.copyOf(labels), rowCount, hasKnownLabel));
  }

  /** Throws if a closed column matches nothing, unless it may just have one rare new label. */
  public void checkNotRecoded() {
    Column column = reader.getColumn();
    if (hasKnownLabel || !column.closed()) {
      return;
    }
    Attribute attribute = table.header().attribute(reader.getIndex());
    boolean recoded =
        labels.size() > 1
            || rowCount >= MIN_UNMATCHED_ROWS
            || attribute.isNumeric()
            || attribute.numValues() > 1 && reader.hasDisjointLabels()
            || areAbbreviations(labels, column.labels());
    if (recoded) {
      throw new InputException(
          "Column '%s' of %s has the labels %s, but the model's are %s. Use the model's labels,"
              + " or leave the cells empty.",
          column.name(),
          table.name(),
          NameIndex.formatList(labels),
          NameIndex.formatList(column.labels()));
    }
  }

  /** Returns whether each label abbreviates or extends a known one, as M does Male. */
  static boolean areAbbreviations(List<String> labels, List<String> known) {
    return labels.stream()
        .allMatch(label -> known.stream().anyMatch(other -> isAbbreviation(label, other)));
  }

  private static boolean isAbbreviation(String first, String second) {
    String shorter = first.length() < second.length() ? first : second;
    return shorter.chars().allMatch(Character::isLetter)
        && first.regionMatches(true, 0, second, 0, shorter.length());
  }

  /** Describes the labels. A notice that a model stores must not list them. */
  public String formatNotice(boolean listLabels) {
    return String.format(
        Locale.ROOT,
        "Column '%s' has a label that the model does not know in %d of %d rows, where it counts"
            + " as missing%s.",
        reader.getColumn().name(),
        rowCount,
        table.size(),
        listLabels ? ": " + NameIndex.formatList(labels) : "");
  }
}
