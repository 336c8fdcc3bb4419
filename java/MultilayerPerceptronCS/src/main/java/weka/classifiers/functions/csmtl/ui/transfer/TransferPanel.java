package weka.classifiers.functions.csmtl.ui.transfer;

import java.awt.BorderLayout;
import java.io.File;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import javax.swing.BorderFactory;
import javax.swing.JButton;
import javax.swing.JFileChooser;
import javax.swing.JPanel;
import javax.swing.JProgressBar;
import javax.swing.SwingUtilities;
import javax.swing.SwingWorker;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.core.OutputFile;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.evaluation.Experiment;
import weka.classifiers.functions.csmtl.evaluation.result.ExperimentResult;
import weka.classifiers.functions.csmtl.persistence.ModelFile;
import weka.classifiers.functions.csmtl.ui.OptionDialogBounds;
import weka.classifiers.functions.csmtl.ui.Widgets;
import weka.core.Instances;
import weka.gui.Logger;
import weka.gui.SysErrLog;
import weka.gui.TaskLogger;
import weka.gui.explorer.Explorer;

/** The Explorer's Transfer tab, which tests whether related tasks help the primary task. */
public final class TransferPanel extends JPanel
    implements Explorer.ExplorerPanel, Explorer.LogHandler {
  private static final long serialVersionUID = 1L;

  private final DataSelector dataSelector = new DataSelector();
  private final ExperimentControls controls = new ExperimentControls(dataSelector);
  private final JButton startButton =
      Widgets.createButton(
          "Start",
          "Test learning with and without the related tasks",
          () -> runAction("Cannot compare", this::startComparison));
  private final JButton stopButton =
      Widgets.createButton("Stop", "Stop the comparison or the training", this::stopJob);
  private final JProgressBar progressBar = new JProgressBar();
  private final ResultPanel resultPanel = new ResultPanel();
  private final JButton saveCsvButton =
      Widgets.createButton(
          "Save CSV...",
          "Save the folds, the measures, the tasks and the predictions",
          () -> runAction("Cannot save", this::saveTables));
  private final JButton savePngButton =
      Widgets.createButton(
          "Save PNG...",
          "Save the chart with the verdict",
          () -> runAction("Cannot save", this::saveChart));
  private final JButton saveModelButton =
      Widgets.createButton(
          "Save model...",
          "Train on all rows of all tasks, and save the model",
          () -> runAction("Cannot save", this::saveModel));
  private Explorer explorer;
  private transient Logger log = new SysErrLog();
  private transient Job<?> job;
  private transient List<String> resultInputPaths = List.of();

  public TransferPanel() {
    super(new BorderLayout());
    OptionDialogBounds.install();
    progressBar.setName("progress");
    progressBar.setStringPainted(true);
    progressBar.setString("");
    JPanel progressPanel = new JPanel(new BorderLayout());
    progressPanel.setBorder(BorderFactory.createEmptyBorder(3, 0, 3, 0));
    progressPanel.add(progressBar);
    JPanel actions = new JPanel(new BorderLayout());
    actions.add(Widgets.createRow(startButton, stopButton), BorderLayout.WEST);
    actions.add(progressPanel);
    actions.add(
        Widgets.createRow(saveCsvButton, savePngButton, saveModelButton), BorderLayout.EAST);
    JPanel setup = new JPanel(new BorderLayout());
    setup.add(dataSelector, BorderLayout.NORTH);
    setup.add(controls);
    setup.add(actions, BorderLayout.SOUTH);
    add(setup, BorderLayout.NORTH);
    add(resultPanel);
    updateButtons();
  }

  private void runAction(String errorTitle, Runnable action) {
    try {
      action.run();
    } catch (InputException e) {
      reportError(errorTitle, e);
    }
  }

  private void reportError(String title, Throwable cause) {
    log.logMessage("Transfer: " + cause.getMessage());
    log.statusMessage(title);
    SwingUtilities.invokeLater(() -> Widgets.showError(this, title, cause));
  }

  private void startComparison() {
    ExperimentRequest request = controls.createRequest();
    resultPanel.setStale(true);
    new Job<ExperimentResult>("Cannot compare") {
      @Override
      protected ExperimentResult doInBackground() {
        Experiment experiment = request.createExperiment();
        publish(0.0);
        return experiment.runJobs(request.getThreadCount(), this::publish);
      }

      @Override
      String showResult(ExperimentResult result) {
        resultInputPaths = request.getInputPaths();
        resultPanel.showResult(result);
        result.getCommonNotes().forEach(log::logMessage);
        log.logMessage(result.formatVerdict());
        return "Done";
      }
    }.startJob("Reading the data");
  }

  private void saveModel() {
    ExperimentRequest request = controls.createRequest();
    for (File file :
        createSaveDialog(request.getInputPaths()).chooseFiles("model", "Models", List.of(""))) {
      new Job<CsMtlClassifier>("Cannot train") {
        @Override
        protected CsMtlClassifier doInBackground() {
          return request.trainModel();
        }

        @Override
        String showResult(CsMtlClassifier model) {
          ModelFile.save(model, file.getPath());
          model.requireModel().getSchema().notices().forEach(log::logMessage);
          return "Saved " + file.getName();
        }
      }.startJob("Training on all rows");
    }
  }

  private void saveTables() {
    Map<String, ResultTable> tables =
        ResultTables.createFileTables(resultPanel.getResult(), resultPanel.getComparison());
    List<File> files =
        createSaveDialog(resultInputPaths)
            .chooseFiles("csv", "Tables", List.copyOf(tables.keySet()));
    Iterator<ResultTable> contents = tables.values().iterator();
    files.forEach(file -> OutputFile.replace(file.getPath(), contents.next()::writeCsv));
    logSaved(files);
  }

  private void saveChart() {
    List<File> files =
        createSaveDialog(resultInputPaths).chooseFiles("png", "Pictures", List.of(""));
    files.forEach(file -> OutputFile.replace(file.getPath(), resultPanel::writePng));
    logSaved(files);
  }

  private SaveDialog createSaveDialog(List<String> inputPaths) {
    Stream<String> loadedPath =
        findOpenDialog().map(JFileChooser::getSelectedFile).map(File::getPath).stream();
    return new SaveDialog(
        this,
        dataSelector.getFileList().getDirectory(),
        Stream.concat(inputPaths.stream(), loadedPath).toList());
  }

  private Optional<JFileChooser> findOpenDialog() {
    return Optional.ofNullable(explorer).flatMap(Widgets::findOpenFileChooser);
  }

  private void logSaved(List<File> files) {
    if (!files.isEmpty()) {
      log.statusMessage(
          "Saved " + NameIndex.formatList(files.stream().map(File::getName).toList()));
    }
  }

  private void stopJob() {
    job.cancel(true);
  }

  private void updateButtons() {
    Stream.of(startButton, saveModelButton).forEach(button -> button.setEnabled(job == null));
    stopButton.setEnabled(job != null);
    Stream.of(saveCsvButton, savePngButton)
        .forEach(button -> button.setEnabled(job == null && resultPanel.getResult() != null));
  }

  /** Background work that drives the progress bar, the buttons and the Explorer's log. */
  private abstract class Job<T> extends SwingWorker<T, Double> {
    private final String errorTitle;

    Job(String errorTitle) {
      this.errorTitle = errorTitle;
    }

    /** Uses the result on the event thread, and returns the text of the progress bar. */
    abstract String showResult(T result);

    void startJob(String status) {
      job = this;
      progressBar.setIndeterminate(true);
      progressBar.setString(status);
      updateButtons();
      log.statusMessage("Transfer: training...");
      if (log instanceof TaskLogger monitor) {
        monitor.taskStarted();
      }
      execute();
    }

    @Override
    protected void process(List<Double> shares) {
      if (!isDone()) {
        int percent = (int) (100 * Collections.max(shares));
        progressBar.setIndeterminate(false);
        progressBar.setValue(percent);
        progressBar.setString("Training: " + percent + "%");
      }
    }

    @Override
    protected void done() {
      // A worker that is cancelled just as it starts may be notified twice.
      if (job != this) {
        return;
      }
      job = null;
      progressBar.setIndeterminate(false);
      progressBar.setValue(0);
      String staleNotice =
          resultPanel.getResult() == null ? "" : ". The result below is of an earlier run";
      try {
        progressBar.setString(showResult(get()));
        progressBar.setValue(progressBar.getMaximum());
        log.statusMessage("OK");
      } catch (CancellationException | InterruptedException e) {
        progressBar.setString("Stopped" + staleNotice);
        log.statusMessage("Interrupted");
      } catch (ExecutionException | InputException e) {
        progressBar.setString("Failed" + staleNotice);
        reportError(errorTitle, e instanceof ExecutionException ? e.getCause() : e);
      }
      updateButtons();
      if (log instanceof TaskLogger monitor) {
        monitor.taskFinished();
      }
    }
  }

  @Override
  public void setInstances(Instances data) {
    dataSelector.setData(data);
    controls.setColumns(Headers.getNames(data));
    // Related files are usually in the loaded file's directory.
    findOpenDialog()
        .map(JFileChooser::getCurrentDirectory)
        .ifPresent(dataSelector.getFileList()::setDirectory);
  }

  @Override
  public void setLog(Logger logger) {
    log = logger;
  }

  @Override
  public void setExplorer(Explorer parent) {
    explorer = parent;
  }

  @Override
  public Explorer getExplorer() {
    return explorer;
  }

  @Override
  public String getTabTitle() {
    return "Transfer";
  }

  @Override
  public String getTabTitleToolTip() {
    return "Test whether related tasks help to learn the primary task";
  }
}
