package weka.classifiers.functions.csmtl.model;

import java.io.Serializable;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.data.LegacySchemaReader;
import weka.classifiers.functions.csmtl.network.auto.LegacyEnsembleReader;
import weka.classifiers.functions.csmtl.network.backprop.LegacyPerceptronReader;
import weka.classifiers.functions.csmtl.persistence.SchemaCodec;
import weka.core.Instances;

/**
 * Converts a model of format 1 or 2 to the nodes of format 3. Those formats are Java-serialized
 * object graphs, and the Explorer reads them with its own stream, so every class name in them must
 * exist. The stubs in this source root have the stored fields and no behaviour. Never rename a stub
 * or a field: a renamed field is read as 0 or null without an error.
 */
public final class LegacyModelReader {
  private LegacyModelReader() {}

  public static ModelNode convert(Object stored) {
    try {
      TrainedModel model = (TrainedModel) stored;
      Score score = model.validation;
      double meanLoss = score.first / score.weight;
      return new ModelNode("model", 1)
          .put("schema", LegacySchemaReader.convert(model.encoding))
          .put("header", SchemaCodec.encodeHeader(model.header))
          .put(
              "learner",
              LegacyPerceptronReader.convert(model.predictor)
                  .orElseGet(() -> LegacyEnsembleReader.convert(model.predictor)))
          .put("task_rows", model.taskRows)
          .put("validation_rows", model.validationRows)
          .put("validation_error", score.numeric ? Math.sqrt(meanLoss) : meanLoss);
    } catch (RuntimeException e) {
      throw new InputException("it is damaged: a part of the model is missing");
    }
  }
}

final class TrainedModel implements Serializable {
  private static final long serialVersionUID = 1L;
  Object encoding;
  Instances header;
  Object predictor;
  int[] taskRows;
  int validationRows;
  Score validation;
}

final class Score implements Serializable {
  private static final long serialVersionUID = 1L;
  boolean numeric;
  double weight;
  double first;
}
