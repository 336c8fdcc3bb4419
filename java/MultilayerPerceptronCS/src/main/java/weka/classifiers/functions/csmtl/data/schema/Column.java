package weka.classifiers.functions.csmtl.data.schema;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.core.Attribute;

/**
 * A column of a model.
 *
 * @param labels the categories, or null if the column holds numbers or dates
 * @param date whether the numbers are epoch milliseconds
 * @param closed whether a new label is improbable, so that a column of only new labels is an error
 */
public record Column(String name, List<String> labels, boolean date, boolean closed) {
  /** A column with more labels than this may hold identifiers. */
  public static final int MAX_LOW_CARDINALITY = 20;

  /** Creates a column without training statistics, which is closed if it has few labels. */
  public Column(String name, List<String> labels) {
    this(
        name,
        labels,
        false,
        labels != null && labels.size() > 1 && labels.size() <= MAX_LOW_CARDINALITY);
  }

  public static Column of(Attribute attribute) {
    return attribute.isNumeric()
        ? new Column(attribute.name(), null, attribute.isDate(), false)
        : new Column(attribute.name(), Headers.getLabels(attribute));
  }

  public static List<String> getNames(List<Column> columns) {
    return columns.stream().map(Column::name).toList();
  }

  public boolean isNumeric() {
    return labels == null;
  }

  /** Returns the number of categories, or 0 for a numeric column. */
  public int getLabelCount() {
    return isNumeric() ? 0 : labels.size();
  }

  public String formatValue(double value) {
    return isNumeric() ? NameIndex.formatNumber(value) : labels.get((int) value);
  }

  Column sortLabels() {
    return isNumeric() ? this : new Column(name, NameIndex.sortByName(labels, label -> label));
  }

  public Map<String, Object> export() {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("name", name);
    fields.put("labels", labels);
    fields.put("date", date);
    fields.put("closed", closed);
    return fields;
  }
}
