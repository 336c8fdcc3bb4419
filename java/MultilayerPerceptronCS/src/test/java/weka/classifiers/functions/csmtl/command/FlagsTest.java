package weka.classifiers.functions.csmtl.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.core.Utils;

class FlagsTest {
  private static final List<String> AWKWARD_STRINGS =
      List.of("a b", "C:\\new data\\t.arff", "-L", "it's \"x\"", "été", "100%", "<html>x", "-T");

  @Test
  void optionsRoundTripThroughAString() throws Exception {
    Random random = new Random(0);
    Supplier<String> randomString =
        () -> AWKWARD_STRINGS.get(random.nextInt(AWKWARD_STRINGS.size()));
    for (int i = 0; i < 300; i++) {
      MultilayerPerceptronCS original = new MultilayerPerceptronCS();
      original.setLearningRate(1 - random.nextDouble());
      original.setMomentum(random.nextDouble());
      original.setSeed(random.nextInt());
      original.setHiddenLayers("a, " + (1 + random.nextInt(9)));
      original.setDecay(random.nextBoolean());
      original.setReset(random.nextBoolean());
      original.setNormalizeAttributes(random.nextBoolean());
      original.setSecondaryFiles(
          Stream.generate(randomString)
              .limit(random.nextInt(3))
              .map(File::new)
              .toArray(File[]::new));
      original.setValFile(randomString.get());
      original.setTaskAttribute(randomString.get());
      original.setPrimaryTask(randomString.get());
      MultilayerPerceptronCS restored = new MultilayerPerceptronCS();
      restored.setOptions(Utils.splitOptions(Utils.joinOptions(original.getOptions())));
      assertThat(restored).usingRecursiveComparison().isEqualTo(original);
    }
  }

  @Test
  void onlyLongNamesAreWrittenAndAbsentOptionsAreReset() throws Exception {
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    classifier.setOptions("-T a -X b -D".split(" "));
    assertThat(classifier.getOptions())
        .doesNotContain("-T", "-X")
        .startsWith("-secondary-training", "a", "-validation-set", "b");
    classifier.setOptions(new String[0]);
    assertThat(classifier.getOptions()).isEqualTo(new MultilayerPerceptronCS().getOptions());
  }

  @ParameterizedTest
  @CsvSource({"-L 0.1 -L 0.2,more than once", "-N,needs a value", "-Q,Illegal options"})
  void invalidOptionsAreRejected(String options, String cause) {
    assertThatThrownBy(() -> new MultilayerPerceptronCS().setOptions(options.split(" ")))
        .hasMessageContaining(cause);
  }

  @Test
  void randomOptionsAreParsedOrRejectedByName() {
    List<String> tokens =
        List.of(
            "-L",
            "-M",
            "-N",
            "-V",
            "-S",
            "-E",
            "-H",
            "-T",
            "-D",
            "0",
            "1",
            ".5",
            "a,",
            ",",
            "1e999999999",
            "",
            "--",
            "-1",
            "t,2");
    Random random = new Random(0);
    for (int i = 0; i < 3000; i++) {
      String[] options =
          random
              .ints(random.nextInt(5), 0, tokens.size())
              .mapToObj(tokens::get)
              .toArray(String[]::new);
      try {
        Flags.parseOptions(new MultilayerPerceptronCS(), options);
      } catch (InputException e) {
        assertThat(e).hasMessageMatching(".*-[A-Z].*");
      }
    }
  }
}
