package weka.classifiers.functions.csmtl.ui.training;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.csmtl.data.Dataset;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.perceptron.HiddenLayers;
import weka.classifiers.functions.csmtl.perceptron.Perceptron;
import weka.classifiers.functions.csmtl.perceptron.PerceptronConfig;
import weka.classifiers.functions.csmtl.perceptron.PerceptronTrainer;
import weka.classifiers.functions.csmtl.perceptron.TrainingProgress;
import weka.classifiers.functions.csmtl.ui.SwingTestBase;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

class SegmentedTrainerTest {
  private static final HiddenLayers HIDDEN = HiddenLayers.parse("4");
  private static final PerceptronConfig SETTINGS =
      new PerceptronConfig(HIDDEN, 0.3, 0.2, 500, 30, 5, 0, true, true, true, true, false);
  private static final TrainingSegment FULL_SEGMENT = new TrainingSegment(0.3, 0.2, 500, false);

  private static Dataset createDataset(Instances data, Instances... secondary) {
    List<Table> secondaryTables =
        Stream.of(secondary).map(rows -> Table.of("other", rows)).toList();
    return new MultilayerPerceptronCS()
        .buildDataset(new Sources(Table.of("primary", data), secondaryTables, List.of(), "", ""));
  }

  private final Dataset logic = createDataset(SwingTestBase.readDataset("logic-test.arff"));

  @Test
  void pausingDoesNotChangeTheNetwork() {
    SegmentedTrainer trainer = new SegmentedTrainer(logic, SETTINGS, HIDDEN);
    TrainingState state = TrainingState.PAUSED;
    while (state == TrainingState.PAUSED) {
      state = trainer.trainSegment(FULL_SEGMENT, progress -> progress.epoch() % 3 != 0);
    }
    assertThat(state).isEqualTo(TrainingState.STOPPED_EARLY);
    assertThat(trainer.getNetwork())
        .usingRecursiveComparison()
        .withEqualsForType(Double::equals, Double.class)
        .isEqualTo(PerceptronTrainer.run(logic.examples(), logic.validation(), true, SETTINGS));
  }

  @Test
  void replayReproducesEverySegment() {
    SegmentedTrainer trainer = new SegmentedTrainer(logic, SETTINGS, HiddenLayers.parse("3, 2"));
    trainer.trainSegment(
        new TrainingSegment(0.9, 0.5, 500, false), progress -> progress.epoch() < 2);
    assertThat(trainer.trainSegment(FULL_SEGMENT, progress -> true))
        .isEqualTo(TrainingState.STOPPED_EARLY);
    int stopEpoch = trainer.getProgress().epoch();
    trainer.trainSegment(
        new TrainingSegment(0.01, 0, 500, true), progress -> progress.epoch() < stopEpoch + 3);
    assertThat(trainer.getProgress().epoch()).isEqualTo(stopEpoch + 3);
    assertThat(trainer.getSchedule().replaySchedule(logic, SETTINGS))
        .usingRecursiveComparison()
        .withEqualsForType(Double::equals, Double.class)
        .isEqualTo(trainer.getNetwork());
  }

  @Test
  void historyIsBoundedAndSpansAllEpochs() {
    ProgressHistory history = new ProgressHistory();
    IntFunction<TrainingProgress> progressAt = epoch -> new TrainingProgress(epoch, 0, 0, 0, 0);
    IntStream.rangeClosed(1, 100_000).mapToObj(progressAt).forEach(history::add);
    assertThat(history.getPoints(progressAt.apply(100_000)))
        .hasSizeBetween(256, 514)
        .startsWith(progressAt.apply(1))
        .endsWith(progressAt.apply(100_000));
  }

  @Test
  void realValuedContextsAreGroupedAtAnyIndex() {
    Instances[] tasks = new Instances[3];
    Random random = new Random(0);
    for (int task = 0; task < tasks.length; task++) {
      tasks[task] =
          new Instances(
              "",
              new ArrayList<>(Stream.of("a", "depth", "x", "y").map(Attribute::new).toList()),
              0);
      for (int row = 0; row < 20; row++) {
        tasks[task].add(
            new DenseInstance(
                1,
                new double[] {
                  random.nextDouble(), task + 0.5, random.nextDouble(), random.nextDouble()
                }));
      }
    }
    tasks[0].setClassIndex(3);
    Dataset dataset = createDataset(tasks[0], tasks[1], tasks[2]);
    Perceptron network = new SegmentedTrainer(dataset, SETTINGS, HIDDEN).getNetwork();
    NetworkSnapshot snapshot = NetworkSnapshot.of(dataset.schema(), network);
    assertThat(snapshot.layers().get(0))
        .extracting(NetworkSnapshot.UnitGroup::names)
        .containsExactly(List.of("depth"), List.of("a", "x"));
    assertThat(snapshot.layers().get(0).get(0).isContext()).isTrue();
    assertThat(snapshot.weights()[0][0][2]).isEqualTo(network.getWeight(0, 1, 2));
  }

  @Test
  void withoutTheWindowTheHiddenLayersAreAlwaysBuilt() throws Exception {
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    classifier.setOptions(new String[] {"-A"});
    assertThat(classifier.getOptions()).doesNotContain("-A");
    classifier.setOptions(new String[] {"-A", "-G"});
    assertThat(classifier.getOptions()).contains("-A", "-G");
    classifier.setGUI(false);
    assertThat(classifier.getAutoBuild()).isTrue();
  }
}
