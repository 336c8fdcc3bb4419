package weka.classifiers.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.Parallel;
import weka.classifiers.functions.csmtl.persistence.ModelFile;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Instances;

/** Each test is a fault of version 1 of the package. */
class KnownFaultsTest {
  @TempDir Path folder;
  private final Instances primary = Samples.task(0, 3, 40, 0);
  private String secondary;

  @BeforeEach
  void saveSecondary() throws IOException {
    secondary = save(Samples.secondary(200));
  }

  private String save(Instances data) throws IOException {
    return Samples.save(folder, "data" + folder.toFile().list().length + ".arff", data);
  }

  @Test
  void aValidationFileDoesNotRescaleTheModel() throws Exception {
    Instances validation = Samples.task(0, 3, 20, 1);
    validation.get(0).setValue(3, 1e6);
    MultilayerPerceptronCS stopped = Samples.paper(primary, "-X", save(validation));
    String epochs = "" + (int) stopped.getMeasure("measureBestEpoch");
    assertThat(stopped.distributionsForInstances(primary))
        .isDeepEqualTo(Samples.paper(primary, "-N", epochs).distributionsForInstances(primary));
  }

  @Test
  void aValidationFileDropsNoTrainingRow() throws Exception {
    MultilayerPerceptronCS model = Samples.paper(primary, "-X", save(Samples.task(0, 3, 40, 1)));
    assertThat(model.toString()).contains("Primary training rows: 40,", "Validation rows: 40");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-T", "-X"})
  void aMistypedFileNameIsAnError(String option) {
    assertThatThrownBy(() -> Samples.paper(primary, option, "secnodary.arff"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("secnodary.arff");
  }

  @Test
  void duplicationCountsTasksWhereverTheContextsStand() throws Exception {
    for (int seed = 0; seed < 5; seed++) {
      Instances moved = Samples.shuffled(primary, new Random(seed));
      MultilayerPerceptronCS model = Samples.paper(moved, "-T", secondary, "-N", "1");
      assertThat(model.getMeasure("measureDuplicatedPrimaryRows")).isEqualTo(200);
      assertThat(model.getMeasure("measureNumTasks")).isEqualTo(3);
    }
  }

  @Test
  void patienceCountsEveryEpochSinceTheLowestError() throws Exception {
    for (int seed = 0; seed < 5; seed++) {
      MultilayerPerceptronCS model =
          Samples.paper(Samples.mixed(60, 4, 5, seed), "-V", "30", "-N", "5000");
      assertThat(model.getMeasure("measureEpochsRun"))
          .isEqualTo(model.getMeasure("measureBestEpoch") + 20);
    }
  }

  @Test
  void theBestWeightsComeBackWhenTheEpochsRunOut() throws Exception {
    Instances data = Samples.mixed(60, 4, 5, 0);
    MultilayerPerceptronCS all = Samples.paper(data, "-V", "30", "-N", "3000", "-E", "9999");
    int best = (int) all.getMeasure("measureBestEpoch");
    assertThat(best).isLessThan(3000);
    MultilayerPerceptronCS cut = Samples.paper(data, "-V", "30", "-N", "" + best, "-E", "9999");
    assertThat(all.distributionsForInstances(data))
        .isDeepEqualTo(cut.distributionsForInstances(data));
  }

  @Test
  void filesMayOrderColumnsAndLabelsAsTheyLike() throws Exception {
    double[][] expected =
        Samples.paper(primary, "-T", secondary, "-N", "5").distributionsForInstances(primary);
    String moved = save(Samples.shuffled(Samples.secondary(200), new Random(3)));
    assertThat(Samples.paper(primary, "-T", moved, "-N", "5").distributionsForInstances(primary))
        .isDeepEqualTo(expected);
  }

  @Test
  void aLabelMayBeAbsentFromACsvFile() throws Exception {
    Path csv =
        Files.writeString(folder.resolve("v.csv"), "class,x3,x2,x1,c2,c1,c0\nyes,1,9,9,0,0,1\n");
    MultilayerPerceptronCS model = Samples.paper(primary, "-X", csv.toString());
    assertThat(model.getMeasure("measureLowestValidationError")).isLessThan(0.01);
  }

  @Test
  void aSmallSecondaryFileCutsNoPrimaryRow() throws Exception {
    MultilayerPerceptronCS model =
        Samples.paper(primary, "-T", save(Samples.secondary(5)), "-N", "1");
    assertThat(model.getMeasure("measureDuplicatedPrimaryRows")).isEqualTo(40);
  }

  @Test
  void onePrimaryRowCannotValidate() {
    assertThatThrownBy(
            () -> Samples.paper(new Instances(primary, 0, 1), "-T", secondary, "-V", "30"))
        .hasMessageContaining("at least two primary rows");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"-L 5", "-M -1", "-V 150", "-N 0", "-E 0", "-H -3", "-L NaN", "-N 2.5", "-S x"})
  void anOptionOutOfRangeIsAnError(String option) {
    assertThatThrownBy(() -> new MultilayerPerceptronCS().setOptions(option.split(" ")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(option.substring(0, 2));
  }

  @Test
  void rowsOfThePrimaryTaskCannotBeSecondary() throws Exception {
    Instances mixed = Samples.secondary(50);
    mixed.addAll(Samples.task(0, 3, 10, 1));
    for (String file : List.of(save(Samples.task(0, 3, 50, 1)), save(mixed))) {
      assertThatThrownBy(() -> Samples.paper(primary, "-T", file))
          .hasMessageContainingAll(file, "rows of the primary task");
    }
  }

  @Test
  void threadsCanPredictAtOnce() throws Exception {
    MultilayerPerceptronCS model = Samples.paper(primary, "-T", secondary, "-N", "5");
    double[][] expected = model.distributionsForInstances(primary);
    List<Boolean> right =
        Parallel.map(
            20_000,
            4,
            i ->
                Arrays.equals(
                    model.distributionForInstance(primary.get(i % 40)), expected[i % 40]));
    assertThat(right).containsOnly(true);
  }

  @Test
  void predictionLeavesTheInstanceAlone() throws Exception {
    double[] before = primary.get(0).toDoubleArray();
    Samples.paper(primary, "-B", "-N", "1").distributionForInstance(primary.get(0));
    assertThat(primary.get(0).toDoubleArray()).isEqualTo(before);
  }

  @Test
  void secondaryRowsCannotBypassAFilter() throws Exception {
    FilteredClassifier filtered = new FilteredClassifier();
    filtered.setFilter(new weka.filters.unsupervised.attribute.Standardize());
    MultilayerPerceptronCS inner = new MultilayerPerceptronCS();
    inner.setSecFile(secondary);
    filtered.setClassifier(inner);
    assertThatThrownBy(() -> filtered.buildClassifier(primary))
        .hasMessageContainingAll("Standardize", secondary);
  }

  @Test
  void aSavedModelHoldsNoRows() throws Exception {
    String large = save(Samples.secondary(5000));
    assertThat(ModelFile.toBytes(Samples.paper(primary, "-T", large, "-N", "1")))
        .hasSameSizeAs(ModelFile.toBytes(Samples.paper(primary, "-T", secondary, "-N", "1")));
  }
}
