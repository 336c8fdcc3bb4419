package weka.classifiers.functions.csmtl.data.schema;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MisspellingsTest {
  @ParameterizedTest
  @CsvSource({
    "age, aeg, true",
    "chol, cholesterol, true",
    "blood pressure, blood_pressure, true",
    "glucose, glukoze, true",
    "x1, x_1, true",
    "x1, x2, false",
    "lab_a, lab_b, false",
    "week9, week10, false",
    "a, b, false",
    "age, sex, false",
    "bmi, bp, false"
  })
  void distinguishesAMisspellingFromAnotherColumn(String first, String second, boolean expected) {
    assertThat(Misspellings.areSimilar(first, second)).isEqualTo(expected);
    assertThat(Misspellings.areSimilar(second, first)).isEqualTo(expected);
  }
}
