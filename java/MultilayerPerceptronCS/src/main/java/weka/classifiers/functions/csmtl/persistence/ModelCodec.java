package weka.classifiers.functions.csmtl.persistence;

import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.data.ModelSchema;
import weka.classifiers.functions.csmtl.ensemble.EnsembleModel;
import weka.classifiers.functions.csmtl.model.FittedModel;
import weka.classifiers.functions.csmtl.model.LegacyModelReader;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;

/** Converts a fitted model to the bytes that its classifier serializes, and back. */
public final class ModelCodec {
  private ModelCodec() {}

  public static byte[] encode(FittedModel model) {
    ModelNode learner =
        model.getPredictor() instanceof Perceptron perceptron
            ? perceptron.toModelNode()
            : ((EnsembleModel) model.getPredictor()).toModelNode();
    return NodeCodec.encode(
        new ModelNode("model", 1)
            .put("schema", SchemaCodec.encodeSchema(model.getSchema()))
            .put("header", SchemaCodec.encodeHeader(model.getHeader()))
            .put("learner", learner)
            .put("task_rows", model.getTaskRowCounts())
            .put("validation_rows", model.getValidationRowCount())
            .put("validation_error", model.getValidationError()));
  }

  /** Decodes the bytes of {@link #encode}, or the object graph of format 1 or 2. */
  public static FittedModel decode(Object stored) {
    ModelNode node =
        stored instanceof byte[] bytes
            ? NodeCodec.decode(bytes)
            : LegacyModelReader.convert(stored);
    node.requireType("model", 1);
    ModelSchema schema = SchemaCodec.decodeSchema(node.getNode("schema"));
    ModelNode learner = node.getNode("learner");
    return new FittedModel(
        schema,
        SchemaCodec.decodeHeader(node.getNode("header")),
        "perceptron".equals(learner.getType())
            ? Perceptron.read(learner, schema.getShape())
            : EnsembleModel.read(learner, schema.getShape()),
        node.getInts("task_rows", schema.getShape().tasks()),
        node.getInt("validation_rows"),
        node.getDouble("validation_error"));
  }
}
