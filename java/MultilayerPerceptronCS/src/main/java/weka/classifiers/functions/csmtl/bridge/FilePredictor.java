package weka.classifiers.functions.csmtl.bridge;

import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonParser;
import com.grack.nanojson.JsonParserException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import weka.classifiers.functions.csmtl.data.io.ReadOptions;
import weka.classifiers.functions.csmtl.data.io.TableFile;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.model.FittedModel;
import weka.classifiers.functions.csmtl.model.Learner;
import weka.classifiers.functions.csmtl.model.PredictionOptions;
import weka.classifiers.functions.csmtl.persistence.ModelFile;
import weka.core.Attribute;
import weka.core.Instances;

/**
 * Predicts a small file for {@code csmtl predict}, in a process that ends before Python could
 * import pandas.
 *
 * <p>Standard input has the request as JSON. Standard output gets one line of JSON with the model's
 * metadata, and then the predictions as doubles in native byte order. If the file needs an error or
 * a notice, the output is empty, and Python's reader takes over.
 */
public final class FilePredictor {
  private FilePredictor() {}

  public static void main(String[] arguments) throws IOException, JsonParserException {
    JsonObject request = JsonParser.object().from(System.in);
    Learner classifier = ModelFile.load(request.getString("model"));
    FittedModel model = classifier.requireModel();
    Map<String, Object> metadata = ModelMetadata.collectSummary(classifier);
    Map<String, Object> columnTypes = ModelMetadata.collectColumnTypes(model);
    metadata.put("column_types", columnTypes);

    String path = request.getString("data");
    String task = request.getString("task");
    String taskColumn = (String) metadata.get("task_column");
    Table table = Table.of(path, readInputs(path, model, columnTypes, taskColumn));
    boolean lacksTaskColumn =
        (boolean) metadata.get("needs_task_column") && table.header().attribute(taskColumn) == null;
    // SimpleDateFormat accepts malformed dates, such as a five-digit year, that Python refuses.
    boolean hasArffDates =
        !TableFile.isText(path) && table.header().checkForAttributeType(Attribute.DATE);
    if (lacksTaskColumn && task == null || hasArffDates || !model.listNotices(table).isEmpty()) {
      return;
    }
    double[] values =
        model.predict(
            table,
            new PredictionOptions(
                task, request.getBoolean("average"), request.getDouble("coverage"), 1));

    ByteBuffer bytes = ByteBuffer.allocate(values.length * Double.BYTES);
    bytes.order(ByteOrder.nativeOrder()).asDoubleBuffer().put(values);
    metadata.put("row_count", table.size());
    metadata.put("value_count", values.length);
    System.out.write(Buffers.toJson(metadata));
    System.out.write('\n');
    System.out.write(bytes.array());
    System.out.flush();
  }

  private static Instances readInputs(
      String path, FittedModel model, Map<String, Object> columnTypes, String taskColumn) {
    Map<String, String[]> labels = new LinkedHashMap<>();
    for (Map.Entry<String, Object> column : columnTypes.entrySet()) {
      if (!"unused".equals(column.getValue())) {
        labels.put(column.getKey(), toLabels(column.getValue()));
      }
    }
    List<String> inputs = new ArrayList<>(labels.keySet());
    for (String target : model.getSchema().getTargetNames()) {
      labels.put(target, toLabels(model.getSchema().target().labels()));
    }
    Instances header =
        Buffers.createHeader(
            "",
            labels.keySet().toArray(new String[0]),
            labels.values().toArray(new String[0][]),
            new String[0],
            -1);
    ReadOptions options =
        ReadOptions.DEFAULT.withNominal(taskColumn == null ? List.of() : List.of(taskColumn));
    Instances data = TableFile.read(path, header, options.withColumns(inputs));
    // An absent column may be among the unread ones under a misspelt name.
    return data.numAttributes() < inputs.size() ? TableFile.read(path, header, options) : data;
  }

  /** Converts a column type to an element of the labels of {@link Buffers#createHeader}. */
  private static String[] toLabels(Object columnType) {
    if (columnType instanceof List<?> labels) {
      return labels.toArray(new String[0]);
    }
    return "date".equals(columnType) ? new String[0] : null;
  }
}
