package weka.classifiers.functions.csmtl.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weka.classifiers.Classifier;
import weka.classifiers.evaluation.Evaluation;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.functions.Samples;
import weka.classifiers.functions.csmtl.data.io.TableFile;
import weka.classifiers.functions.csmtl.persistence.ModelFile;
import weka.classifiers.misc.InputMappedClassifier;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.core.converters.CSVLoader;

/**
 * Identifiers, labels, absent columns and class weights through the calls that the Explorer makes.
 */
class WekaInstancesTest {
  @TempDir Path directory;

  /** Writes 60 rows with a unique patient, in which y is 2x, plus 5 for males. */
  private File writeCsv(String male, String female) throws IOException {
    StringBuilder text = new StringBuilder("patient,sex,x,y\n");
    for (int row = 0; row < 60; row++) {
      int isMale = row % 2;
      text.append(
          "MRN-%d,%s,%d,%d\n"
              .formatted(row, isMale == 1 ? male : female, row, 2 * row + 5 * isMale));
    }
    return Files.writeString(directory.resolve(male + ".csv"), text).toFile();
  }

  private static Instances loadAsExplorer(File file) throws IOException {
    CSVLoader loader = new CSVLoader();
    loader.setSource(file);
    Instances data = loader.getDataSet();
    data.setClassIndex(data.numAttributes() - 1);
    return data;
  }

  private byte[] trainAndSave(File file) throws Exception {
    Instances data = TableFile.read(file.getPath());
    data.setClassIndex(3);
    return ModelFile.toBytes(Samples.trained(new MultilayerPerceptronCSAuto(), data));
  }

  @Test
  void theExplorerReevaluatesAModelThatStoresNoIdentifier() throws Exception {
    File file = writeCsv("Male", "Female");
    byte[] content = trainAndSave(file);
    assertThat(new String(content, StandardCharsets.ISO_8859_1)).doesNotContain("MRN-");
    Object[] saved = SerializationHelper.readAll(new ByteArrayInputStream(content));
    // The Explorer offers this wrapper whenever the test header differs from the saved one.
    InputMappedClassifier mapped = new InputMappedClassifier();
    mapped.setSuppressMappingReport(true);
    mapped.setClassifier((Classifier) saved[0]);
    mapped.setModelHeader((Instances) saved[1]);
    for (Instance row : loadAsExplorer(file)) {
      assertThat(mapped.classifyInstance(row)).isCloseTo(row.classValue(), within(0.1));
    }
  }

  @Test
  void identifiersFromWekasLoaderAreNotStored() throws Exception {
    Instances data = loadAsExplorer(writeCsv("Male", "Female"));
    MultilayerPerceptronCSAuto model = Samples.trained(new MultilayerPerceptronCSAuto(), data);
    assertThat(model.toString()).contains("Left out column 'patient'");
    assertThat(new String(ModelFile.toBytes(model), StandardCharsets.ISO_8859_1))
        .doesNotContain("MRN-");
    assertThat(model.classifyInstance(data.get(31))).isCloseTo(67, within(0.1));
  }

  @Test
  void aDeclaredColumnKeepsOnlyItsFrequentLabelAmongIdentifiers() throws Exception {
    Instances data = loadAsExplorer(writeCsv("Male", "Female"));
    data.renameAttributeValue(0, 0, "anonymous");
    data.subList(0, 20).forEach(row -> row.setValue(0, "anonymous"));
    byte[] content = ModelFile.toBytes(Samples.trained(new MultilayerPerceptronCSAuto(), data));
    assertThat(new String(content, StandardCharsets.ISO_8859_1))
        .contains("anonymous")
        .doesNotContain("MRN-");
  }

  @Test
  void otherLabelsAreRefusedForABatchAndForOneInstance() throws Exception {
    CsMtlClassifier model =
        (CsMtlClassifier) ModelFile.fromBytes(trainAndSave(writeCsv("Male", "Female")));
    Instances test = loadAsExplorer(writeCsv("man", "woman"));
    assertThatThrownBy(() -> model.distributionsForInstances(test))
        .hasMessageContaining("'woman', 'man', but the model's are 'Female', 'Male'");
    assertThatThrownBy(() -> model.distributionForInstance(test.get(0)))
        .hasMessageContaining("'woman', but the model's are 'Female', 'Male'");
  }

  @Test
  void anUnlabelledPrimaryWithFewerColumnsIsPredictedFromTheOtherTask() throws Exception {
    Instances labelled = Samples.task(0, 0, 60, 0);
    Instances secondary = Samples.task(0, 0, 200, 1);
    secondary.insertAttributeAt(new Attribute("extra"), 0);
    secondary.forEach(row -> row.setValue(0, 1));
    Instances primary = new Instances(labelled);
    primary.forEach(Instance::setClassMissing);
    MultilayerPerceptronCSAuto model =
        Samples.trained(
            new MultilayerPerceptronCSAuto(),
            primary,
            "-T",
            Samples.save(directory, "other.arff", secondary));
    assertThat(model.toString()).contains("Task 'primary' has no value in column 'extra'");
    assertThat(Samples.accuracy(model, labelled)).isGreaterThan(0.85);
  }

  @Test
  void wekaReportsTheCoverageOfIntervals() throws Exception {
    Instances data = Samples.arff("@attribute x numeric", "@attribute y numeric", "@data");
    Random random = new Random(0);
    for (int row = 0; row < 1000; row++) {
      double x = random.nextGaussian();
      data.add(new DenseInstance(1, new double[] {x, 2 * x + random.nextGaussian()}));
    }
    MultilayerPerceptronCSAuto model =
        Samples.trained(new MultilayerPerceptronCSAuto(), new Instances(data, 0, 200));
    Evaluation evaluation = new Evaluation(data);
    for (Instance row : data.subList(200, 1000)) {
      evaluation.evaluateModelOnce(model, row);
    }
    assertThat(evaluation.coverageOfTestCasesByPredictedRegions()).isCloseTo(95, within(4.0));
  }

  @Test
  void balancedClassWeightsEqualTheirRowWeights() throws Exception {
    Instances data =
        Samples.arff(
            "@attribute x numeric",
            "@attribute y {a,b,unused}",
            "@data",
            "1,a",
            "2,a",
            "3,a",
            "4,b");
    Instances weighted = new Instances(data);
    weighted.forEach(row -> row.setWeight(row.classValue() == 0 ? 4.0 / 6 : 2));
    assertThat(Samples.paper(data, "-class-weight", "balanced").distributionsForInstances(data))
        .isDeepEqualTo(Samples.paper(weighted).distributionsForInstances(data));
  }
}
