package weka.classifiers.functions.csmtl.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.GraphicsEnvironment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import weka.classifiers.functions.csmtl.data.io.TableFile;
import weka.core.Instances;

/** The base of tests that open windows. */
@Timeout(120)
public abstract class SwingTestBase {
  private final List<Throwable> uncaughtErrors = Collections.synchronizedList(new ArrayList<>());

  public static String getDatasetPath(String name) {
    return Path.of("../../datasets", name).toAbsolutePath().normalize().toString();
  }

  public static Instances readDataset(String name) {
    Instances data = TableFile.read(getDatasetPath(name));
    data.setClassIndex(data.numAttributes() - 1);
    return data;
  }

  @BeforeEach
  void requireDisplay() {
    Assumptions.assumeFalse(GraphicsEnvironment.isHeadless(), "There is no display: use xvfb-run.");
    Thread.setDefaultUncaughtExceptionHandler((thread, error) -> uncaughtErrors.add(error));
  }

  @AfterEach
  void closeWindows() {
    SwingDriver.closeAllWindows();
    Thread.setDefaultUncaughtExceptionHandler(null);
    assertThat(uncaughtErrors).as("errors on the event thread").isEmpty();
  }
}
