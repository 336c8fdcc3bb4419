package weka.classifiers.functions.csmtl.ui;

import java.awt.event.MouseEvent;
import java.beans.PropertyDescriptor;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.swing.JFrame;
import javax.swing.JOptionPane;
import javax.swing.JTabbedPane;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.JTree;
import javax.swing.MenuSelectionManager;
import javax.swing.tree.DefaultMutableTreeNode;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.rules.ZeroR;
import weka.core.Environment;
import weka.core.Instances;
import weka.core.SerializationHelper;
import weka.core.Utils;
import weka.core.converters.ArffLoader;
import weka.core.converters.ConverterUtils.DataSource;
import weka.experiment.ClassifierSplitEvaluator;
import weka.experiment.CrossValidationResultProducer;
import weka.experiment.Experiment;
import weka.experiment.InstancesResultListener;
import weka.experiment.PropertyNode;
import weka.experiment.RegressionSplitEvaluator;
import weka.experiment.SplitEvaluator;
import weka.gui.PropertyPanel;
import weka.gui.SimpleCLIPanel;
import weka.gui.SysErrLog;
import weka.gui.explorer.ClassifierPanel;
import weka.gui.explorer.Explorer;
import weka.knowledgeflow.BaseExecutionEnvironment;
import weka.knowledgeflow.Flow;
import weka.knowledgeflow.FlowRunner;
import weka.knowledgeflow.StepManagerImpl;
import weka.knowledgeflow.steps.ClassAssigner;
import weka.knowledgeflow.steps.ClassifierPerformanceEvaluator;
import weka.knowledgeflow.steps.CrossValidationFoldMaker;
import weka.knowledgeflow.steps.Loader;
import weka.knowledgeflow.steps.Step;
import weka.knowledgeflow.steps.TextViewer;

/**
 * Drives each of WEKA's applications, with only WEKA on the class path, and writes their output to
 * the directory "recorded". tests/desktop creates the data, runs this, and checks the texts.
 */
public final class ExplorerScenario {
  private static final String PERCEPTRON = "weka.classifiers.functions.MultilayerPerceptronCS";
  private static final List<String> CLASSIFIERS = List.of(PERCEPTRON, PERCEPTRON + "Auto");
  private static final List<String> TARGETS = List.of("nominal", "numeric");

  private ExplorerScenario() {}

  /** With the argument "launcher", it opens the Explorer as {@code csmtl explorer} does. */
  public static void main(String[] arguments) throws Exception {
    // WEKA redirects the standard error stream, and its threads would keep the JVM alive.
    PrintStream standardError = System.err;
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, error) -> {
          error.printStackTrace(standardError);
          Runtime.getRuntime().halt(1);
        });
    boolean usesLauncher = List.of(arguments).contains("launcher");
    Class.forName(
            usesLauncher
                ? ExplorerScenario.class.getPackageName() + ".Launcher"
                : Explorer.class.getName())
        .getMethod("main", String[].class)
        .invoke(null, (Object) new String[] {"nominal.arff"});
    runTransferTab();
    if (usesLauncher) {
      recordOutput("explorer", crossValidateInExplorer(PERCEPTRON, "nominal", ""));
    } else {
      runClassifyTab();
      SwingDriver.closeAllWindows();
      for (String name : CLASSIFIERS) {
        for (String target : TARGETS) {
          recordOutput("experimenter", name, target, runExperimenter(name, target));
          recordOutput("flow", name, target, runKnowledgeFlow(name, target, false));
        }
      }
      FutureTask<String> interactiveFlow =
          new FutureTask<>(() -> runKnowledgeFlow(PERCEPTRON, "numeric", true));
      new Thread(interactiveFlow).start();
      trainAndAccept();
      recordOutput("flow window", interactiveFlow.get());
      runSimpleCli();
      saveAndReloadModels();
    }
    Runtime.getRuntime().halt(0);
  }

  private static void recordOutput(String title, String text) throws IOException {
    Files.writeString(Files.createDirectories(Path.of("recorded")).resolve(title), text);
  }

  private static void recordOutput(String application, String name, String target, String text)
      throws IOException {
    recordOutput(
        application + " " + name.substring(name.lastIndexOf('.') + 1) + " " + target, text);
  }

  private static String formatConfiguration(String name, String secondaryPath) {
    return name + " " + Utils.joinOptions(new String[] {"-secondary-training", secondaryPath});
  }

  private static String getSecondaryPath(String target) {
    return "related tasks/" + target + ".arff";
  }

  private static Classifier createClassifier(String name, String secondaryPath) throws Exception {
    return AbstractClassifier.forName(name, new String[] {"-T", secondaryPath});
  }

  private static void runTransferTab() throws IOException {
    SwingDriver.selectTab("Transfer");
    SwingDriver.clickButton("Add...");
    SwingDriver.chooseFiles(new File(getSecondaryPath("nominal")).getAbsoluteFile());
    SwingDriver.typeText("Folds", "2");
    SwingDriver.clickButton("Start");
    recordOutput("verdict", SwingDriver.waitForText("verdict", "with csMTL"));
    JTabbedPane tabs = SwingDriver.findComponent(Explorer.class).getTabbedPane();
    recordOutput(
        "tabs",
        IntStream.range(0, tabs.getTabCount())
            .mapToObj(tabs::getTitleAt)
            .collect(Collectors.joining("\n")));
    SwingDriver.selectTab("Classify");
    SwingDriver.findComponent(ClassifierPanel.class);
    SwingDriver.clickButton("Choose");
    var root = (DefaultMutableTreeNode) SwingDriver.findComponent(JTree.class).getModel().getRoot();
    recordOutput(
        "classifiers",
        Collections.list(root.depthFirstEnumeration()).stream()
            .map(node -> node.getParent() + "." + node)
            .collect(Collectors.joining("\n"))
            .replaceAll("<.*?>", ""));
    SwingDriver.clickButton("Close");
  }

  private static void runClassifyTab() throws Exception {
    for (String target : TARGETS) {

      SwingDriver.findComponent(Explorer.class).getPreprocessPanel().setInstances(readData(target));
      for (String name : CLASSIFIERS) {
        recordOutput("explorer", name, target, crossValidateInExplorer(name, target, ""));
      }
    }
    recordOutput("window", crossValidateInExplorer(PERCEPTRON, "numeric", " -G"));

    pasteConfiguration(formatConfiguration(PERCEPTRON, "C:\\new data\\absent.arff"));
    recordOutput("error", startAndReadError());

    SwingDriver.findComponent(Explorer.class)
        .getPreprocessPanel()
        .setInstances(DataSource.read("patients.csv"));
    pasteConfiguration(PERCEPTRON + "Auto");
    recordOutput("identifier error", startAndReadError());
  }

  private static String startAndReadError() {
    SwingDriver.clickButton("Start");
    String message = SwingDriver.findComponent(JOptionPane.class).getMessage().toString();
    SwingDriver.clickButton("OK");
    SwingDriver.findButton("Start");
    return message;
  }

  /** Enters a configuration as a user does, by a right click on the classifier. */
  private static void pasteConfiguration(String configuration) {
    SwingDriver.selectTab("Classify");
    ClassifierPanel tab = SwingDriver.findComponent(ClassifierPanel.class);
    PropertyPanel classifierField =
        SwingDriver.findComponent(
            PropertyPanel.class,
            "the classifier",
            panel -> tab.isAncestorOf(panel) && panel.getComponentCount() == 0);
    SwingDriver.runOnEventThread(
        () ->
            classifierField.dispatchEvent(
                new MouseEvent(
                    classifierField,
                    MouseEvent.MOUSE_CLICKED,
                    0,
                    0,
                    5,
                    5,
                    1,
                    true,
                    MouseEvent.BUTTON3)));
    SwingDriver.clickButton("Enter configuration...");
    SwingDriver.runOnEventThread(() -> MenuSelectionManager.defaultManager().clearSelectedPath());
    SwingDriver.typeText("OptionPane.textField", configuration);
    SwingDriver.clickButton("OK");
    String pasted = configuration.replace(" -G", "");
    SwingDriver.waitUntil(
        "the pasted classifier",
        () ->
            Utils.toCommandLine(tab.getClassifier()).startsWith(pasted)
                && SwingDriver.streamShowing(JOptionPane.class).findAny().isEmpty());
  }

  private static String crossValidateInExplorer(String name, String target, String options) {
    pasteConfiguration(formatConfiguration(name, getSecondaryPath(target)) + options);
    ClassifierPanel tab = SwingDriver.findComponent(ClassifierPanel.class);
    JTextField folds =
        SwingDriver.findComponent(
            JTextField.class, "the folds", field -> tab.isAncestorOf(field) && field.isEnabled());
    JTextArea output = SwingDriver.findComponent(JTextArea.class, "the output", tab::isAncestorOf);
    SwingDriver.runOnEventThread(
        () -> {
          folds.setText("3");
          // Results are listed by the second, so an earlier one could hide the next.
          tab.getResultHistory().clearResults();
          output.setText("");
        });
    SwingDriver.clickButton("Start");
    if (options.contains("-G")) {
      trainAndAccept();
    }
    SwingDriver.waitUntil(
        "the evaluation", () -> output.getText().contains("Total Number of Instances"));
    SwingDriver.findButton("Start");
    return SwingDriver.callOnEventThread(output::getText);
  }

  private static void trainAndAccept() {
    SwingDriver.waitForText("status", "press Start");
    SwingDriver.clickButton("Start");
    SwingDriver.waitForText("status", "All epochs have run");
    SwingDriver.clickButton("Accept");
  }

  /** Saves and loads a model as the Explorer does, deleting its secondary file in between. */
  private static void saveAndReloadModels() throws Exception {
    Instances data = readData("nominal");
    data.setClassIndex(data.numAttributes() - 1);
    for (String name : CLASSIFIERS) {
      Path copy = Files.copy(Path.of(getSecondaryPath("nominal")), Path.of("copy.arff"));
      Classifier model = createClassifier(name, copy.toString());
      model.buildClassifier(data);
      SerializationHelper.writeAll("saved.model", new Object[] {model, new Instances(data, 0)});
      Files.delete(copy);
      Classifier loaded = (Classifier) SerializationHelper.read("saved.model");
      recordOutput(
          "built",
          name,
          "nominal",
          model + Arrays.toString(model.distributionForInstance(data.get(0))));
      recordOutput(
          "loaded",
          name,
          "nominal",
          loaded + Arrays.toString(loaded.distributionForInstance(data.get(0))));
    }
  }

  private static Instances readData(String target) throws Exception {
    return DataSource.read(target + ".arff");
  }

  private static String runExperimenter(String name, String target) throws Exception {
    SplitEvaluator evaluator =
        target.equals("nominal") ? new ClassifierSplitEvaluator() : new RegressionSplitEvaluator();
    CrossValidationResultProducer producer = new CrossValidationResultProducer();
    producer.setNumFolds(2);
    producer.setSplitEvaluator(evaluator);
    InstancesResultListener results = new InstancesResultListener();
    results.setOutputFile(new File("results.arff"));
    Experiment experiment = new Experiment();
    experiment.setResultProducer(producer);
    experiment.setResultListener(results);
    experiment.setRunUpper(1);
    experiment.getDatasets().addElement(new File(target + ".arff"));
    experiment.setUsePropertyIterator(true);
    experiment.setPropertyPath(
        new PropertyNode[] {
          new PropertyNode(
              evaluator,
              new PropertyDescriptor("splitEvaluator", producer.getClass()),
              producer.getClass()),
          new PropertyNode(
              null,
              new PropertyDescriptor("classifier", evaluator.getClass()),
              evaluator.getClass())
        });
    experiment.setPropertyArray(
        new Classifier[] {createClassifier(name, getSecondaryPath(target)), new ZeroR()});
    experiment.initialize();
    experiment.runExperiment(false);
    experiment.postProcess();
    return Files.readString(Path.of("results.arff"));
  }

  private static String runKnowledgeFlow(String name, String target, boolean showsWindow)
      throws Exception {
    ArffLoader file = new ArffLoader();
    file.setFile(new File(target + ".arff"));
    Loader loader = new Loader();
    loader.setLoader(file);
    CrossValidationFoldMaker folds = new CrossValidationFoldMaker();
    folds.setNumFolds("3");
    var learner = new weka.knowledgeflow.steps.Classifier();
    learner.setClassifier(
        AbstractClassifier.forName(
            name, new String[] {"-T", getSecondaryPath("${kind}"), showsWindow ? "-G" : ""}));
    List<StepManagerImpl> steps =
        Stream.<Step>of(
                loader,
                new ClassAssigner(),
                folds,
                learner,
                new ClassifierPerformanceEvaluator(),
                new TextViewer())
            .map(StepManagerImpl::new)
            .toList();
    Flow flow = new Flow();
    flow.addAll(steps);
    String[] connectionTypes = {
      "dataSet", "dataSet", "trainingSet testSet", "batchClassifier", "text"
    };
    for (int i = 0; i < connectionTypes.length; i++) {
      for (String connectionType : connectionTypes[i].split(" ")) {
        flow.connectSteps(steps.get(i), steps.get(i + 1), connectionType, true);
      }
    }

    Flow saved = Flow.JSONToFlow(flow.toJSON());
    Environment variables = new Environment();
    variables.addVariable("kind", target);
    BaseExecutionEnvironment environment = new BaseExecutionEnvironment();
    environment.setEnvironmentVariables(variables);
    environment.setLog(new SysErrLog());
    FlowRunner runner = new FlowRunner();
    runner.setFlow(saved);
    runner.setExecutionEnvironment(environment);
    runner.run();
    runner.waitUntilFinished();
    TextViewer viewer = (TextViewer) saved.findStep("TextViewer").getManagedStep();
    SwingDriver.waitUntil("the flow's result", () -> !viewer.getResults().isEmpty());
    return String.join("\n", viewer.getResults().values());
  }

  private static void runSimpleCli() throws Exception {
    SimpleCLIPanel shell = SwingDriver.callOnEventThread(SimpleCLIPanel::new);
    SwingDriver.runOnEventThread(
        () -> {
          JFrame frame = new JFrame();
          frame.add(shell);
          frame.pack();
          frame.setVisible(true);
        });
    recordOutput(
        "shell error",
        runShellCommand(
            shell,
            formatConfiguration(PERCEPTRON, "absent.arff") + " -t nominal.arff",
            "no such file"));
    for (String name : CLASSIFIERS) {
      for (String target : TARGETS) {
        String command =
            formatConfiguration(name, getSecondaryPath(target)) + " -x 3 -v -t " + target + ".arff";
        recordOutput(
            "shell", name, target, runShellCommand(shell, command, "Total Number of Instances"));
      }
    }
  }

  private static String runShellCommand(SimpleCLIPanel shell, String command, String expectedOutput)
      throws Exception {
    SwingDriver.callOnEventThread(
        () -> {
          shell.getOutput().setText("");
          // Plain "java" does not look in packages.
          shell.runCommand("java weka.Run " + command);
          return null;
        });
    SwingDriver.waitUntil(
        command, () -> !shell.isBusy() && shell.getOutput().getText().contains(expectedOutput));
    return SwingDriver.callOnEventThread(shell.getOutput()::getText);
  }
}
