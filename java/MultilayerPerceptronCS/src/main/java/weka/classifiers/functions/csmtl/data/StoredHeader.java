package weka.classifiers.functions.csmtl.data;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.schema.Column;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.core.Attribute;
import weka.core.Instances;

/**
 * Builds the WEKA header that a model stores: the primary table's columns in their order, without
 * the labels that the model left out. A column with no label left is a string attribute.
 */
final class StoredHeader {
  private StoredHeader() {}

  static Instances create(Table table, ModelSchema schema) {
    List<Column> columns = new ArrayList<>(List.of(schema.target()));
    columns.addAll(schema.inputs());
    if (schema.tasks().form() != TaskSet.Form.REAL) {
      columns.addAll(schema.tasks().contexts());
    }
    Instances source = table.header().stringFreeStructure();
    Column[] columnsByIndex = new Column[source.numAttributes()];
    int[] found = new NameIndex(table.getColumnNames()).findColumns(Column.getNames(columns));
    for (int i = 0; i < found.length; i++) {
      if (found[i] >= 0) {
        columnsByIndex[found[i]] = columns.get(i);
      }
    }
    Set<Column> inputs = new HashSet<>(schema.inputs());
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int index = 0; index < columnsByIndex.length; index++) {
      Column column = columnsByIndex[index];
      attributes.add(
          createAttribute(table, source.attribute(index), column, inputs.contains(column)));
    }
    Instances header = new Instances(source.relationName(), attributes, 0);
    header.setClassIndex(source.classIndex());
    return header;
  }

  /** {@code column} is the model's column for {@code source}, or null if that is unused. */
  private static Attribute createAttribute(
      Table table, Attribute source, Column column, boolean isInput) {
    if (column == null && !source.isNumeric()) {
      return new Attribute(source.name(), true);
    }
    boolean unlabelledTarget =
        source.index() == table.header().classIndex()
            && !column.isNumeric()
            && table.getDistinctValues(source.index()).isEmpty();
    boolean keepsLabels =
        table.isDeclaredNominal(source.index()) && (!isInput || column.isNumeric());
    if (keepsLabels || !source.isNominal() && !unlabelledTarget) {
      return (Attribute) source.copy();
    }
    List<String> labels = unlabelledTarget ? column.labels() : filterLabels(source, column);
    if (labels.isEmpty()) {
      return new Attribute(source.name(), !column.isNumeric());
    }
    return new Attribute(source.name(), labels, source.getMetadata());
  }

  private static List<String> filterLabels(Attribute source, Column column) {
    List<String> labels = Headers.getLabels(source);
    if (column.isNumeric()) {
      return labels.stream().filter(NameIndex::isBoolean).toList();
    }
    int[] found = new NameIndex(column.labels()).findLabels(labels);
    return IntStream.range(0, found.length)
        .filter(i -> found[i] >= 0)
        .mapToObj(labels::get)
        .toList();
  }
}
