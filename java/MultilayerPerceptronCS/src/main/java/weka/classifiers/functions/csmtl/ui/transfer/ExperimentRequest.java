package weka.classifiers.functions.csmtl.ui.transfer;

import java.io.File;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.functions.csmtl.command.Flags;
import weka.classifiers.functions.csmtl.data.io.ReadOptions;
import weka.classifiers.functions.csmtl.data.io.TableFile;
import weka.classifiers.functions.csmtl.data.schema.Sources;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.evaluation.CrossValidationConfig;
import weka.classifiers.functions.csmtl.evaluation.Experiment;
import weka.classifiers.functions.csmtl.evaluation.SplitOptions;
import weka.classifiers.functions.csmtl.evaluation.TableViews;

/**
 * The tab's settings at the start of a job. Its methods read files, so a worker thread calls them.
 *
 * @param config the design, without the test table
 * @param testFile null to cross-validate
 */
record ExperimentRequest(
    CsMtlClassifier learner, Table primary, CrossValidationConfig config, File testFile) {
  static CsMtlClassifier copyLearner(CsMtlClassifier original) {
    CsMtlClassifier copy =
        original instanceof MultilayerPerceptronCS
            ? new MultilayerPerceptronCS()
            : new MultilayerPerceptronCSAuto();
    Flags.parseOptions(copy, original.getOptions());
    return copy;
  }

  private Sources readSources() {
    return TableViews.classifyBinaryTarget(learner.readSources(primary));
  }

  Experiment createExperiment() {
    Table test = null;
    if (testFile != null) {
      ReadOptions options =
          ReadOptions.DEFAULT
              .withEncoding(learner.getEncoding())
              .withNominal(List.of(learner.getTaskAttribute()));
      test =
          Table.of(
              testFile.getPath(), TableFile.read(testFile.getPath(), primary.header(), options));
    }
    SplitOptions split =
        new SplitOptions(config.split().timeColumn(), config.split().ignoredColumns(), test, null);
    return new Experiment(
        learner,
        readSources(),
        new CrossValidationConfig(
            config.folds(), config.repeats(), config.seed(), config.features(), split));
  }

  /** Trains on all rows, with the same inputs and kind of target as the experiment. */
  CsMtlClassifier trainModel() {
    learner.fit(TableViews.ignoreColumns(readSources(), config.split().ignoredColumns()));
    return learner;
  }

  int getThreadCount() {
    return learner instanceof MultilayerPerceptronCSAuto auto ? auto.getNumExecutionSlots() : 0;
  }

  /** Returns the files that the request reads, which no output may replace. */
  List<String> getInputPaths() {
    Stream<File> otherFiles = Stream.of(learner.getValidationFile(), testFile);
    return Stream.concat(Stream.of(learner.getSecondaryFiles()), otherFiles)
        .filter(Objects::nonNull)
        .map(File::getPath)
        .filter(path -> !path.isEmpty())
        .toList();
  }
}
