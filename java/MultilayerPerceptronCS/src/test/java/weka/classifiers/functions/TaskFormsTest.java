package weka.classifiers.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.tasks.TaskSet;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** The forms in which tasks are given, and the data that must be refused. */
class TaskFormsTest {
  @TempDir Path directory;

  private String saveArff(String name, Instances data) throws IOException {
    return Samples.save(directory, name + ".arff", data);
  }

  private static TaskSet getTasks(MultilayerPerceptronCS model) {
    return model.requireModel().getSchema().tasks();
  }

  @Test
  void allThreeFormsGiveOneModel() throws Exception {
    Instances plain = Samples.task(0, 0, 20, 0);
    Instances encoded = Samples.task(0, 3, 20, 0);
    Instances table = Samples.sites(20, 60, 60);
    MultilayerPerceptronCS files =
        Samples.paper(
            plain,
            "-T",
            saveArff("a", Samples.task(1, 0, 60, 0)),
            "-T",
            saveArff("b", Samples.task(2, 0, 60, 0)));
    MultilayerPerceptronCS contexts =
        Samples.paper(encoded, "-T", saveArff("s", Samples.secondary(60)));
    MultilayerPerceptronCS named =
        Samples.paper(table, "-task-attribute", "site", "-primary-task", "t0");
    assertThat(getTasks(files).names()).containsExactly("primary", "a", "b");
    assertThat(contexts.distributionsForInstances(encoded))
        .isDeepEqualTo(files.distributionsForInstances(plain));
    assertThat(contexts.distributionsForInstances(Samples.secondary(60)))
        .isDeepEqualTo(named.distributionsForInstances(new Instances(table, 20, 120)));
  }

  @Test
  void realValuedContextsNameTasksAndStayInputs() throws Exception {
    Instances primary = Samples.task(0, 1, 20, 0);
    Instances secondary = new Instances(primary, 0);
    for (int task = 1; task <= 3; task++) {
      for (Instance row : Samples.task(task, 1, 30, 0)) {
        row.setValue(0, task / 4.0);
        secondary.add(row);
      }
    }
    MultilayerPerceptronCS model =
        Samples.paper(primary, "-T", saveArff("s", secondary), "-H", "2");
    assertThat(getTasks(model).names()).containsExactly("c0=1", "c0=0.25", "c0=0.5", "c0=0.75");
    assertThat(model.toString()).contains("Network: 4-2-2", "duplicated to 30");
  }

  @Test
  void aRareFlagIsNoContext() throws Exception {
    Instances primary = Samples.task(0, 3, 4, 0);
    Instances secondary = Samples.secondary(50);
    primary.forEach(row -> row.setValue(5, 0));
    IntStream.range(0, 100).forEach(row -> secondary.get(row).setValue(5, row % 3 == 0 ? 1 : 0));
    assertThat(getTasks(Samples.paper(primary, "-T", saveArff("s", secondary))).names())
        .containsExactly("c0", "c1", "c2");
  }

  @Test
  void aCategoryThatAllPrimaryRowsShareIsNoContext() throws Exception {
    Instances primary = Samples.task(0, 2, 20, 0);
    Instances secondary = Samples.task(0, 2, 30, 1);
    secondary.addAll(Samples.task(1, 2, 30, 1));
    for (Instances data : List.of(primary, secondary)) {
      data.renameAttribute(0, "male");
      data.renameAttribute(1, "female");
    }
    assertThat(getTasks(Samples.paper(primary, "-T", saveArff("other", secondary))).names())
        .containsExactly("primary", "other");
  }

  @Test
  void aPlainPrimaryCanJoinATableOfSites() throws Exception {
    Instances primary = Samples.task(0, 0, 20, 5);
    MultilayerPerceptronCS model =
        Samples.paper(
            primary, "-T", saveArff("s", Samples.sites(40, 40)), "-task-attribute", "SITE");
    assertThat(getTasks(model).names()).containsExactly("primary", "t0", "t1");
    assertThat(Samples.accuracy(model, primary)).isGreaterThan(0.9);
  }

  @Test
  void aDeclaredTaskWithNoRowsStillGetsAPrediction() throws Exception {
    MultilayerPerceptronCS model =
        Samples.paper(Samples.sites(20, 40, 0), "-task-attribute", "site", "-primary-task", "t0");
    assertThat(getTasks(model).names()).containsExactly("t0", "t1");
    assertThat(Samples.accuracy(model, new Instances(Samples.sites(0, 0, 50)))).isGreaterThan(0.7);
  }

  @Test
  void aClassThatOnlyOtherTasksHaveLeavesADistribution() throws Exception {
    Instances primary = Samples.mixed(30, 2, 5, 0);
    MultilayerPerceptronCS model =
        Samples.paper(primary, "-T", saveArff("s", Samples.mixed(60, 4, 0, 1)));
    double[] distribution = model.distributionForInstance(primary.get(0));
    assertThat(distribution).hasSize(2);
    assertThat(Utils.sum(distribution)).isCloseTo(1, within(1e-12));
  }

  @Test
  void validationDrawsFromPrimaryRowsBeforeDuplication() throws Exception {
    MultilayerPerceptronCS model =
        Samples.paper(
            Samples.sites(18, 200, 200),
            "-task-attribute",
            "site",
            "-primary-task",
            "t0",
            "-V",
            "30");
    assertThat(model.toString())
        .contains("Primary training rows: 13, duplicated to 200", "Validation rows: 5");
  }

  @Test
  void reorderingColumnsAndLabelsChangesNoResult() throws Exception {
    for (int seed = 0; seed < 6; seed++) {
      Instances data = Samples.mixed(40, 3, 5, seed);
      Instances permuted = Samples.shuffled(data, new Random(seed));
      String[] options = {"-T", saveArff("s", Samples.mixed(50, 3, 2, seed + 100))};
      Supplier<CsMtlClassifier> factory =
          seed < 4 ? MultilayerPerceptronCS::new : MultilayerPerceptronCSAuto::new;
      assertThat(Samples.trained(factory.get(), permuted, options).distributionsForInstances(data))
          .isDeepEqualTo(
              Samples.trained(factory.get(), data, options).distributionsForInstances(data));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-T", "-X"})
  void thePrimarysOwnRowsAreRefused(String option) throws Exception {
    Instances primary = Samples.task(0, 0, 20, 0);
    Instances other = Samples.task(0, 0, 100, 1);
    other.add(primary.get(7));
    String file = saveArff("other", other);
    assertThatThrownBy(() -> Samples.paper(primary, option, file))
        .hasMessageContainingAll(file, "1 of the primary rows");
  }

  @Test
  void rowsThatRepeatByChanceAreAccepted() throws Exception {
    for (int seed = 0; seed < 40; seed++) {
      Instances[] parts = {Samples.task(0, 0, 30, seed), Samples.task(0, 0, 200, seed + 100)};
      int step = 1 + seed % 5;
      for (Instances part : parts) {
        part.forEach(
            row -> IntStream.range(0, 3).forEach(i -> row.setValue(i, (int) row.value(i) / step)));
      }
      assertThat(getTasks(Samples.paper(parts[0], "-T", saveArff("s", parts[1]), "-N", "1")).size())
          .isEqualTo(2);
    }
  }

  @Test
  void badDataIsRefusedWithItsCause() throws Exception {
    Instances primary = Samples.task(0, 3, 20, 0);
    String secondary = saveArff("s", Samples.secondary(20));
    Instances renamed = Samples.secondary(20);
    renamed.renameAttribute(3, "x_1");
    Instances relabelled = Samples.secondary(20);
    relabelled.renameAttributeValue(6, 0, "f");
    relabelled.renameAttributeValue(6, 1, "t");
    Instances infinite = new Instances(primary);
    infinite.get(2).setValue(4, Double.POSITIVE_INFINITY);
    Instances sites = Samples.sites(10, 10);
    assertRefused("but there is 'x_1'", primary, "-T", saveArff("r", renamed));
    assertRefused("must share their labels", primary, "-T", saveArff("l", relabelled));
    assertRefused("no rows", primary, "-T", saveArff("e", new Instances(primary, 0)));
    assertRefused("given twice", primary, "-T", secondary, "-T", secondary);
    assertRefused(
        "Give only one", primary, "-V", "30", "-X", saveArff("v", Samples.task(0, 3, 9, 1)));
    assertRefused(
        "primary task, 'c0', only",
        primary,
        "-T",
        secondary,
        "-X",
        saveArff("w", Samples.task(1, 3, 9, 1)));
    assertRefused("'x2' of the training data must hold finite numbers, but row 3", infinite);
    assertRefused("no task attribute 'ward'", sites, "-task-attribute", "ward");
    assertRefused("Name the primary task", sites, "-task-attribute", "site");
    assertRefused(
        "No row is of the task 't9'", sites, "-task-attribute", "site", "-primary-task", "t9");
    assertRefused("needs a task attribute", sites, "-primary-task", "t0");
    assertRefused("both the task attribute and the target", sites, "-task-attribute", "class");
    assertRefused("Too many weights", primary, "-H", "1000000000");
  }

  private static void assertRefused(String cause, Instances data, String... options) {
    assertThatThrownBy(() -> Samples.paper(data, options))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(cause);
  }
}
