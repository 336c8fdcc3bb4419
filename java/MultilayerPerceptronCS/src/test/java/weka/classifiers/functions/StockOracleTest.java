package weka.classifiers.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;
import weka.core.Utils;

/** With no other task, the paper's classifier is WEKA's perceptron. */
class StockOracleTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "-S 7",
        "-H 0",
        "-H 20,1",
        "-H t,i,o",
        "-H 9,12 -L 0.05 -M 0.9",
        "-B",
        "-C",
        "-I",
        "-D",
        "-R -M 0",
        "-B -I -C -L 0.01"
      })
  void predictsAsStockDoes(String options) throws Exception {
    for (int classes : new int[] {0, 2, 4}) {
      // A high rate makes regression chaotic, and then even a sum's order shows.
      String rate = classes == 0 && !options.contains("-L") ? " -L 0.05" : "";
      assertSame(Samples.mixed(60, classes, classes, 1), "-N 100 " + options + rate);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-H 9", "-H 12,2 -M 0", "-H 8 -M 0.35 -D"})
  void predictsAsStockDoesWithManyInputs(String options) throws Exception {
    Instances data = Samples.task(0, 25, 303, 0);
    Random random = new Random(0);
    data.forEach(row -> IntStream.range(0, 25).forEach(i -> row.setValue(i, random.nextDouble())));
    assertSame(data, "-N 100 " + options);
  }

  @ParameterizedTest
  @ValueSource(strings = {"-H 33,1 -M 0.9", "-H 32 -M 0.99 -L 0.003", "-H 40 -M 0.5 -D"})
  void predictsAsStockDoesWithAWideLayerAndHighMomentum(String options) throws Exception {
    // The last block is full with 360 rows, and has one row with 361.
    for (int extra = 0; extra < 3; extra++) {
      Instances data = Samples.task(0, 33 + extra, 360 + extra, 0);
      Random random = new Random(0);
      data.forEach(
          row -> IntStream.range(0, 33).forEach(i -> row.setValue(i, random.nextDouble())));
      assertSame(data, "-N 10 " + options + (options.contains("-L") ? "" : " -L 0.05"));
    }
  }

  @Test
  void predictsAsStockDoesWithTooManyInputsToStore() throws Exception {
    Instances data = Samples.mixed(4500, 2, 5, 4);
    data.insertAttributeAt(
        new Attribute("code", IntStream.range(0, 990).mapToObj(i -> "v" + i).toList()), 1);
    Random random = new Random(0);
    // Some codes are missing, and some labels never used.
    data.stream().skip(50).forEach(row -> row.setValue(1, random.nextInt(980)));
    assertSame(data, "-N 1 -H 2");
  }

  @Test
  void takesSparseRows() throws Exception {
    Instances dense = Samples.mixed(60, 3, 5, 2);
    Instances sparse = new Instances(dense, 0);
    dense.forEach(row -> sparse.add(new SparseInstance(row)));
    assertSame(sparse, "-N 100");
  }

  @Test
  void predictsThePriorWithNoInput() throws Exception {
    assertSame(Samples.arff("@attribute c {a,b}", "@data", "a", "a", "b"), "");
  }

  @Test
  void startsAgainAtHalfTheRateWhenItDiverges() throws Exception {
    Instances data = Samples.mixed(60, 0, 5, 3);
    data.forEach(row -> row.setValue(0, row.value(0) * 30));
    MultilayerPerceptronCS ours = Samples.paper(data, "-H", "0", "-I", "-L", "1", "-N", "100");
    assertThat(ours.classifyInstance(data.get(0))).isFinite();
    assertThatThrownBy(() -> Samples.paper(data, "-H", "0", "-I", "-L", "1", "-R"))
        .hasMessageContaining("cannot train");
  }

  @Test
  void hasStockDefaults() {
    assertThat(new MultilayerPerceptronCS().getOptions())
        .isEqualTo(new MultilayerPerceptron().getOptions());
  }

  private static void assertSame(Instances data, String options) throws Exception {
    String[] words = Utils.splitOptions(options);
    Classifier stock = Samples.trained(new MultilayerPerceptron(), data, words);
    MultilayerPerceptronCS ours = Samples.paper(data, words);
    double[][] batch = ours.distributionsForInstances(data);
    for (int row = 0; row < data.size(); row++) {
      double[] expected = stock.distributionForInstance((Instance) data.get(row).copy());
      assertThat(batch[row]).as(options).containsExactly(expected, within(1e-6));
      assertThat(ours.distributionForInstance(data.get(row))).isEqualTo(batch[row]);
    }
  }
}
