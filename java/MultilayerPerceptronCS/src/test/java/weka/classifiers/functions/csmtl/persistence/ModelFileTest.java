package weka.classifiers.functions.csmtl.persistence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.functions.Samples;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.ModelNode;
import weka.classifiers.functions.csmtl.ensemble.member.forest.Forest;
import weka.core.Attribute;
import weka.core.Instances;
import weka.core.SerializationHelper;

class ModelFileTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5})
  void savingAndLoadingChangeNoPrediction(int seed) throws Exception {
    Instances data = Samples.mixed(30, seed % 3 * 2, seed, seed);
    data.insertAttributeAt(new Attribute("day", "yyyy-MM-dd"), 0);
    data.forEach(row -> row.setValue(0, row.weight() * 1e12));
    CsMtlClassifier first =
        Samples.trained(
            seed < 3 ? new MultilayerPerceptronCS() : new MultilayerPerceptronCSAuto(), data);
    String path = directory.resolve(seed % 2 == 0 ? "m.model" : "m.model.gz").toString();
    ModelFile.save(first, path);
    CsMtlClassifier second = (CsMtlClassifier) ModelFile.load(path);
    assertThat(second.distributionsForInstances(data))
        .isDeepEqualTo(first.distributionsForInstances(data));
    assertThat(second).hasToString(first.toString());
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFlippedBitIsHarmlessOrRefused(boolean ensemble) throws Exception {
    Instances data = Samples.mixed(20, 2, 5, 0);
    CsMtlClassifier classifier =
        ensemble
            ? Samples.trained(new MultilayerPerceptronCSAuto(), data)
            : Samples.paper(data, "-N", "1");
    byte[] whole = ModelFile.toBytes(classifier);
    Random random = new Random(0);
    for (int i = 0; i < 600; i++) {
      byte[] changed = whole.clone();
      // The first and last 2,000 bytes hold the options and the header.
      int index =
          i % 2 == 0
              ? random.nextInt(whole.length)
              : Math.floorMod(random.nextInt(4000) - 2000, whole.length);
      changed[index] ^= (byte) (1 << random.nextInt(8));
      try {
        CsMtlClassifier loaded = (CsMtlClassifier) ModelFile.fromBytes(changed);
        assertThat(loaded.distributionsForInstances(data))
            .isDeepEqualTo(classifier.distributionsForInstances(data));
        assertThat(loaded.getOptions()).isEqualTo(classifier.getOptions());
      } catch (InputException e) {
        assertThat(e)
            .hasMessageStartingWith("Cannot load the model")
            .hasMessageContaining("damaged");
      }
      byte[] truncated = Arrays.copyOf(whole, random.nextInt(whole.length / 2));
      assertThatThrownBy(() -> ModelFile.fromBytes(truncated)).hasMessageContaining("cut short");
    }
  }

  @Test
  void wekasOwnLoaderRefusesDamagedWeights() throws Exception {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    SerializationHelper.write(
        stream, Samples.trained(new MultilayerPerceptronCSAuto(), Samples.mixed(20, 2, 5, 0)));
    byte[] bytes = stream.toByteArray();
    assertThat(new String(bytes, StandardCharsets.ISO_8859_1))
        .doesNotContain("functions.csmtl", "functions/csmtl");
    bytes[bytes.length / 2] ^= 1;
    assertThatThrownBy(() -> SerializationHelper.read(new ByteArrayInputStream(bytes)))
        .hasMessageContaining("checksum");
  }

  @Test
  void aLaterNodeVersionAndAnIndexOutOfRangeAreRefused() {
    ModelNode forest =
        new Forest(new int[1], new int[] {0, -1}, new float[2], new int[] {0, 0}, new float[1])
            .toModelNode();
    assertThatThrownBy(() -> Forest.read(forest, 1, 1)).hasMessageContainingAll("damaged", "links");
    assertThatThrownBy(() -> Forest.read(new ModelNode("forest", 9), 1, 1))
        .hasMessageContaining("later release");
  }

  @Test
  void otherClassesAreRefused() throws Exception {
    String path = directory.resolve("tree.model").toString();
    SerializationHelper.write(path, new weka.classifiers.trees.J48());
    assertThatThrownBy(() -> ModelFile.load(path)).hasMessageContainingAll(path, "J48");
  }

  @Test
  void aModelOfVersionOneMustBeRetrained() throws Exception {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    SerializationHelper.write(stream, Samples.paper(Samples.task(0, 0, 9, 0)));
    byte[] bytes = stream.toByteArray();
    // The class's serial version follows the stream's header and its name.
    bytes[8 + MultilayerPerceptronCS.class.getName().length()] = 7;
    assertThatThrownBy(() -> ModelFile.fromBytes(bytes)).hasMessageContaining("retrained");
  }

  @Test
  void aTaskCanBeAddedFromItsOwnRows() throws Exception {
    Instances old = Samples.sites(60, 60, 0);
    CsMtlClassifier base =
        Samples.trained(
            new MultilayerPerceptronCSAuto(),
            old,
            "-task-attribute",
            "site",
            "-primary-task",
            "t0");
    String path = directory.resolve("base.model").toString();
    ModelFile.save(base, path);
    CsMtlClassifier extended =
        Samples.trained(
            new MultilayerPerceptronCSAuto(), Samples.sites(0, 0, 15), "-base-model", path);
    assertThat(extended.distributionsForInstances(old))
        .isDeepEqualTo(base.distributionsForInstances(old));
    assertThat(extended.toString()).containsPattern("t2 \\(primary\\) +15");
    assertThat(Samples.accuracy(extended, Samples.sites(0, 0, 300))).isGreaterThan(0.85);
    assertThatThrownBy(
            () ->
                Samples.trained(
                    new MultilayerPerceptronCSAuto(), Samples.sites(9), "-base-model", path))
        .hasMessageContaining("already has the task 't0'");
  }
}
