package weka.classifiers.functions.csmtl.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.Samples;
import weka.classifiers.functions.csmtl.model.TextTable;
import weka.classifiers.meta.Bagging;
import weka.core.Instances;

class FoldMetricTest {
  private static String crossValidate(Classifier classifier, Instances data) throws Exception {
    Evaluation evaluation = new Evaluation(data);
    evaluation.crossValidateModel(classifier, data, 4, new Random(1));
    return evaluation.toSummaryString();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void eachFoldHasTheMetricsOfItsOwnEvaluation(int classes) throws Exception {
    Instances data = Samples.mixed(40, classes, 5, 0);
    String summary = crossValidate(new MultilayerPerceptronCS(), data);
    Random random = new Random(1);
    data.randomize(random);
    data.stratify(4);
    for (int fold = 0; fold < 4; fold++) {
      Evaluation own = new Evaluation(data);
      own.evaluateModel(Samples.paper(data.trainCV(4, fold, random)), data.testCV(4, fold));
      assertThat(summary)
          .containsPattern("\n" + (fold + 1) + " .* " + TextTable.formatNumber(own.errorRate(), 4));
      assertThat(own.toSummaryString()).doesNotContain("Per-fold");
    }
    assertThat(summary).contains("Mean", "Std. dev.", "95% CI from");
  }

  @Test
  void itIsSilentForOtherClassifiers() throws Exception {
    Instances data = Samples.mixed(40, 3, 5, 0);
    Samples.paper(data).distributionsForInstances(data);
    assertThat(crossValidate(new weka.classifiers.trees.J48(), data)).doesNotContain("Per-fold");
  }

  @Test
  void itShowsInsideAMetaClassifier() throws Exception {
    Bagging bagging = new Bagging();
    bagging.setClassifier(new MultilayerPerceptronCS());
    assertThat(crossValidate(bagging, Samples.task(0, 0, 40, 0)))
        .containsPattern("\n4 +10 .*\nMean");
  }

  private static Instances repeatRows(Instances data) {
    Instances twice = new Instances(data);
    twice.addAll(data);
    return twice;
  }

  @Test
  void foldsThatShareSubjectsAreRefusedUnlessTheGroupIsNone() throws Exception {
    Instances twice = repeatRows(Samples.task(0, 0, 20, 0));
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    classifier.setTrainingTime(5);
    assertThatThrownBy(() -> crossValidate(classifier, twice))
        .hasMessageContainingAll("leak", "equal inputs", "-group none");
    classifier.buildClassifier(twice);
    assertThat(new Evaluation(twice).evaluateModel(classifier, twice))
        .as("the training set")
        .hasSize(40);
    classifier.setGroup("none");
    assertThat(crossValidate(classifier, twice)).contains("Per-fold");
  }

  @Test
  void oneDuplicateDoesNotStopAnEvaluation() throws Exception {
    Instances data = Samples.task(0, 0, 40, 0);
    data.add(data.get(0));
    assertThat(crossValidate(new MultilayerPerceptronCS(), data)).contains("Per-fold");
  }

  @Test
  void aTestSetThatIsAlsoASecondaryFileIsRefused(@TempDir Path directory) throws Exception {
    Instances primary = Samples.task(0, 0, 20, 0);
    Instances test = Samples.task(0, 0, 30, 1);
    MultilayerPerceptronCS classifier =
        Samples.paper(primary, "-N", "5", "-T", Samples.save(directory, "test.arff", test));
    assertThatThrownBy(() -> new Evaluation(primary).evaluateModel(classifier, test))
        .hasMessageContaining("30 of the first 30");
    assertThat(new Evaluation(primary).evaluateModel(classifier, Samples.task(0, 0, 30, 2)))
        .hasSize(30);
  }

  @Test
  void itCountsOnlyPrimaryRows() throws Exception {
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    classifier.setOptions("-task-attribute site -primary-task t0".split(" "));
    String summary = crossValidate(classifier, Samples.sites(24, 60));
    assertThat(summary).contains("primary task only");
    assertThat(
            Pattern.compile("\n\\d +(\\d+) ")
                .matcher(summary)
                .results()
                .mapToInt(m -> Integer.parseInt(m.group(1)))
                .sum())
        .isEqualTo(24);
  }
}
