package weka.classifiers.functions.csmtl.data.schema;

import java.util.List;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.io.values.NameNormalizer;

/**
 * Merges the type and labels of one column over several tables. The first table with a value
 * decides the type. An inferred column contributes only the labels that occur in its rows.
 */
final class ColumnUnion {
  private final boolean target;
  private final String name;

  /** The table and index that decided the type. */
  private Table table;

  private int index;

  /** Null if the column is numeric. */
  private List<String> labels;

  ColumnUnion(Table table, int index, boolean target) {
    this.target = target;
    name = table.header().attribute(index).name();
    setType(table, index);
  }

  private void setType(Table source, int sourceIndex) {
    table = source;
    index = sourceIndex;
    labels = source.header().attribute(index).isNumeric() ? null : readLabels(source, index);
    boolean inferredBoolean =
        labels != null
            && !target
            && !isDeclared()
            && labels.stream().allMatch(NameIndex::isBoolean);
    // Booleans are 0 and 1, so that either representation gives the same model.
    if (labels != null && (labels.isEmpty() || inferredBoolean)) {
      labels = null;
    }
  }

  private static List<String> readLabels(Table source, int sourceIndex) {
    return source.isDeclaredNominal(sourceIndex)
        ? Headers.getLabels(source.header().attribute(sourceIndex))
        : source.getDistinctValues(sourceIndex);
  }

  void add(Table other, int otherIndex) {
    if (labels == null) {
      if (table.isAllMissing(index)) {
        setType(other, otherIndex);
      }
      return;
    }
    List<String> otherLabels = readLabels(other, otherIndex);
    List<String> added =
        NameIndex.getUnmatched(otherLabels, new NameIndex(labels).findLabels(otherLabels)).stream()
            .filter(
                label ->
                    other.isDeclaredNominal(otherIndex) || !NameNormalizer.isMissingValue(label))
            .toList();
    boolean disjoint = !added.isEmpty() && added.size() == otherLabels.size();
    // A primary table with one class may lack the other, and sites may have their own wards.
    if (disjoint
        && labels.size() > 1
        && (target
            || other.header().attribute(otherIndex).isNumeric()
            || UnknownLabels.areAbbreviations(added, labels))) {
      throw new InputException(
          "Column '%s' of %s holds %s, but that of %s holds %s. They must share their labels.",
          name,
          other.name(),
          NameIndex.formatList(otherLabels),
          table.name(),
          NameIndex.formatList(labels));
    }
    labels = Stream.concat(labels.stream(), added.stream()).toList();
  }

  String getName() {
    return name;
  }

  boolean isDeclared() {
    return table.isDeclaredNominal(index);
  }

  Column toColumn() {
    return labels == null
        ? new Column(name, null, table.header().attribute(index).isDate(), false)
        : new Column(name, labels);
  }
}
