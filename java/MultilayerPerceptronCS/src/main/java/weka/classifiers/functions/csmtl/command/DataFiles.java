package weka.classifiers.functions.csmtl.command;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.io.ReadOptions;
import weka.classifiers.functions.csmtl.data.io.TableFile;
import weka.classifiers.functions.csmtl.data.schema.Table;
import weka.classifiers.functions.csmtl.model.Learner;
import weka.core.Attribute;
import weka.core.Instances;

/**
 * The training and test files of a command line. WEKA's CSV loader misreads common dialects, so the
 * files are parsed here and passed to WEKA as temporary files.
 */
final class DataFiles implements AutoCloseable {
  private final Arguments arguments;
  private final ReadOptions readOptions;
  private final List<TemporaryObjectFile> temporaryFiles = new ArrayList<>();
  private Table trainingTable;
  private Table testTable;

  DataFiles(Arguments arguments) {
    this.arguments = arguments;
    readOptions =
        ReadOptions.DEFAULT
            .withEncoding(arguments.getValue("-encoding").orElse(""))
            .withNominal(arguments.getValues("-task-attribute"));
  }

  /** Returns the rows of -t, with the class attribute that -c selects. */
  Table getTrainingTable() {
    if (trainingTable == null) {
      String path = arguments.getValue("-t").orElseThrow();
      Instances data = TableFile.read(path, readOptions);
      data.setClassIndex(parseClassIndex(data));
      trainingTable = Table.of(path, data);
    }
    return trainingTable;
  }

  /** Reads a test file with the column types of -t. */
  Table readTestTable(String path) {
    return Table.of(path, TableFile.read(path, getTrainingTable().header(), readOptions));
  }

  private int parseClassIndex(Instances data) {
    int columnCount = data.numAttributes();
    String value = arguments.getValue("-c").orElse("last");
    String digits = value.replace("first", "1").replace("last", String.valueOf(columnCount));
    int column = digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : 0;
    if (column < 1 || column > columnCount) {
      throw new InputException(
          "-c must be first, last or from 1 to %d, not '%s'.", columnCount, value);
    }
    return column - 1;
  }

  /**
   * Reads -T for a saved model. The rows keep the file's columns and labels, which the model
   * matches by name, and get the model's class attribute.
   *
   * @return empty if only WEKA's own loader may be able to read the file
   */
  Optional<Instances> readTestData(Instances modelHeader) {
    String path = arguments.getValue("-T").orElseThrow();
    boolean usesColumnIndices =
        !arguments.getValue("-p").orElse("0").equals("0")
            || arguments.hasOption("-classifications")
            || arguments.hasOption("-c");
    List<String> modelColumns =
        new ArrayList<>(
            Collections.list(modelHeader.enumerateAttributes()).stream()
                .map(Attribute::name)
                .toList());
    modelColumns.add(modelHeader.classAttribute().name());
    Instances data;
    try {
      data =
          TableFile.read(
              path,
              modelHeader,
              usesColumnIndices ? readOptions : readOptions.withColumns(modelColumns));
    } catch (InputException e) {
      if (needsOwnReader(path)) {
        throw e;
      }
      return Optional.empty();
    }
    setClassAttribute(data, modelHeader.classAttribute(), path);
    return Optional.of(data);
  }

  private void setClassAttribute(Instances data, Attribute target, String path) {
    Attribute fileTarget = data.attribute(target.name());
    if (fileTarget == null) {
      data.insertAttributeAt(target, data.numAttributes());
    } else if (arguments.hasOption("-c") && parseClassIndex(data) != fileTarget.index()) {
      throw new InputException(
          "-c selects '%s' in %s, and the model predicts '%s'.",
          data.attribute(parseClassIndex(data)).name(), path, target.name());
    } else if (!fileTarget.equals(target)) {
      Instances targetHeader =
          new Instances("", new ArrayList<>(List.of(target.copy(target.name()))), 0);
      targetHeader.setClassIndex(0);
      Instances targets = Table.of(path, data).toInstances(targetHeader);
      data.replaceAttributeAt(target, fileTarget.index());
      for (int row = 0; row < data.size(); row++) {
        data.get(row).setValue(fileTarget.index(), targets.get(row).classValue());
      }
    }
    data.setClass(data.attribute(target.name()));
  }

  /** Points -l and -T at a saved model and at the result of {@link #readTestData}. */
  void redirectSavedModel(Learner classifier, Instances testData) throws Exception {
    // Without a header in the model file, WEKA does not require identical columns and labels.
    redirectOption("-l", classifier);
    redirectOption("-T", testData);
    arguments.removeOption("-c");
    arguments.addOption("-c", String.valueOf(testData.classIndex() + 1));
  }

  /** Points -t and -T at the parsed rows, unless WEKA reads them correctly. */
  void redirectTrainingFiles() throws Exception {
    Optional<String> testPath = arguments.getValue("-T");
    if (!needsOwnReader(arguments.getValue("-t").orElseThrow())
        && !needsOwnReader(testPath.orElse(""))) {
      return;
    }
    Instances trainingData = getTrainingTable().header();
    redirectOption("-t", trainingData);
    if (testPath.isPresent()) {
      testTable = readTestTable(testPath.get());
      // WEKA requires both files to have the same header.
      redirectOption("-T", testTable.toInstances(trainingData));
    }
    if (!arguments.hasOption("-c")) {
      arguments.addOption("-c", String.valueOf(trainingData.classIndex() + 1));
    }
  }

  /** Returns -T with its own labels, if {@link #redirectTrainingFiles} has converted it. */
  Optional<Table> getTestTable() {
    return Optional.ofNullable(testTable);
  }

  private boolean needsOwnReader(String path) {
    return TableFile.isText(path) || arguments.hasOption("-encoding");
  }

  private void redirectOption(String option, Object content) throws Exception {
    TemporaryObjectFile file = new TemporaryObjectFile();
    temporaryFiles.add(file);
    arguments.setValue(option, file.writeContent(content));
  }

  /** Throws the reader's error for the first unreadable file: WEKA does not report the cause. */
  void checkReadable(List<String> paths) {
    paths.forEach(path -> TableFile.read(path, readOptions));
  }

  @Override
  public void close() {
    temporaryFiles.forEach(TemporaryObjectFile::delete);
  }
}
