package weka.classifiers.functions.csmtl.bridge;

import weka.classifiers.functions.csmtl.core.Rows;
import weka.classifiers.functions.csmtl.data.ColumnMapping;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.data.tasks.TaskReader;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.classifiers.functions.csmtl.model.FittedModel;

/**
 * A table as a model reads it, for Python.
 *
 * @param values the model's inputs, in row-major order
 * @param tasks each row's task, or -1 for an unknown one
 */
public record ModelRows(double[] values, int[] tasks) {
  /** All rows belong to the primary task if the table has no context column. */
  public static ModelRows read(FittedModel model, Table table) {
    TaskSet taskSet = model.getSchema().tasks();
    ColumnMapping mapping = new ColumnMapping(model.getSchema(), table);
    String task = TaskReader.hasContext(taskSet, table) ? null : taskSet.getPrimaryName();
    int[] tasks = mapping.readTasks(table, task, true);
    Rows rows = mapping.createView(table);
    double[] row = new double[model.getSchema().inputs().size()];
    double[] values = new double[Math.multiplyExact(rows.size(), row.length)];
    for (int i = 0; i < rows.size(); i++) {
      rows.read(i, row);
      System.arraycopy(row, 0, values, i * row.length, row.length);
    }
    return new ModelRows(values, tasks);
  }
}
