package weka.classifiers.functions.csmtl.ui;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.Container;
import java.awt.event.FocusEvent;
import java.awt.event.KeyEvent;
import java.util.List;
import java.util.stream.Stream;
import javax.swing.AbstractButton;
import javax.swing.JButton;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JOptionPane;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.SwingConstants;
import org.junit.jupiter.api.Test;
import weka.classifiers.Classifier;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.classifiers.rules.ZeroR;
import weka.core.Utils;
import weka.gui.GenericObjectEditor;
import weka.gui.PropertyDialog;
import weka.gui.PropertySheetPanel;

/** The classifiers in WEKA's GenericObjectEditor. */
class OptionEditorTest extends SwingTestBase {
  private static void openEditor(Object classifier) {
    SwingDriver.runOnEventThread(
        () -> {
          GenericObjectEditor.registerEditors();
          PropertySheetPanel sheet = new PropertySheetPanel();
          sheet.setTarget(classifier);
          JFrame frame = new JFrame();
          frame.add(sheet);
          Widgets.showWindow(frame, 600, 800);
        });
    SwingDriver.findComponent(PropertySheetPanel.class);
  }

  private static JTextField findField(String option) {
    JLabel label =
        SwingDriver.findComponent(
            JLabel.class, option, candidate -> option.equals(candidate.getText()));
    Container editor =
        (Container) label.getParent().getComponent(label.getParent().getComponentZOrder(label) + 1);
    return SwingDriver.findComponent(JTextField.class, option, editor::isAncestorOf);
  }

  private static void typeKeyByKey(String option, String text) {
    JTextField field = findField(option);
    for (int length = 0; length <= text.length(); length++) {
      String prefix = text.substring(0, length);
      SwingDriver.runOnEventThread(
          () -> {
            field.setText(prefix);
            Stream.of(field.getKeyListeners())
                .forEach(
                    listener ->
                        listener.keyReleased(
                            new KeyEvent(field, KeyEvent.KEY_RELEASED, 0, 0, KeyEvent.VK_0, '0')));
          });
    }
    SwingDriver.callOnEventThread(field::getText);
  }

  @Test
  void everyOptionHasATooltipAndEveryFileABrowseButton() {
    for (CsMtlClassifier classifier :
        List.of(new MultilayerPerceptronCS(), new MultilayerPerceptronCSAuto())) {
      openEditor(classifier);
      List<JLabel> options =
          SwingDriver.callOnEventThread(
              () ->
                  SwingDriver.streamShowing(JLabel.class)
                      .filter(label -> label.getHorizontalAlignment() == SwingConstants.RIGHT)
                      .toList());
      assertThat(options)
          .allSatisfy(label -> assertThat(label.getToolTipText()).hasSizeGreaterThan(20));
      assertThat(options.stream().map(JLabel::getText).toList())
          .startsWith(
              "secondaryFile",
              "moreSecondaryFiles",
              "taskAttribute",
              "primaryTask",
              "validationFile");
      assertThat(
              SwingDriver.callOnEventThread(
                  () ->
                      SwingDriver.streamShowing(JButton.class)
                          .filter(button -> "Browse...".equals(button.getText()))
                          .count()))
          .isEqualTo(classifier instanceof MultilayerPerceptronCS ? 2 : 3);
      SwingDriver.clickButton("More");
      SwingDriver.findComponent(
          JTextArea.class,
          "the citation",
          text -> text.getText().contains("Daniel L. Silver: CsMTL MLP For WEKA"));
      SwingDriver.closeAllWindows();
    }
  }

  @Test
  void partiallyTypedValuesOpenNoErrorDialog() throws Exception {
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    openEditor(classifier);
    typeKeyByKey("learningRate", "0.05");
    typeKeyByKey("hiddenLayers", "12, 3");
    assertThat(
            SwingDriver.callOnEventThread(
                () -> SwingDriver.streamShowing(JOptionPane.class).toList()))
        .isEmpty();
    assertThat(Utils.joinOptions(classifier.getOptions())).contains("-L 0.05", "-H \"12, 3\"");

    classifier.setOptions(new String[] {"-L", "0"});
    assertThatThrownBy(() -> classifier.buildClassifier(readDataset("band-primary.arff")))
        .hasMessageContaining("(-L) must be above 0");
  }

  @Test
  void theDialogStaysOnScreenWhenThePerceptronReplacesASmallerClassifier() {
    OptionDialogBounds.install();
    GenericObjectEditor editor = SwingDriver.callOnEventThread(GenericObjectEditor::new);
    PropertyDialog dialog =
        SwingDriver.callOnEventThread(
            () -> {
              GenericObjectEditor.registerEditors();
              editor.setClassType(Classifier.class);
              editor.setValue(new ZeroR());
              PropertyDialog opened = new PropertyDialog((JFrame) null, editor, 100, 300);
              opened.setModal(false);
              opened.setVisible(true);
              return opened;
            });
    int initialHeight = SwingDriver.callOnEventThread(dialog::getHeight);
    SwingDriver.runOnEventThread(() -> editor.setValue(new MultilayerPerceptronCS()));
    AbstractButton okButton = SwingDriver.findButton("OK");
    int screenHeight = dialog.getToolkit().getScreenSize().height;
    SwingDriver.waitUntil(
        "the OK button to be on the screen",
        () ->
            dialog.getHeight() > initialHeight
                && okButton.getLocationOnScreen().y > 300 + initialHeight / 2
                && okButton.getLocationOnScreen().y + okButton.getHeight() <= screenHeight);
  }

  @Test
  void deletingAPathUnsetsTheFile() {
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    classifier.setSecFile(getDatasetPath("band-secondary.arff"));
    openEditor(classifier);
    JTextField path = findField("secondaryFile");
    assertThat(path.getText()).isEqualTo(classifier.getSecFile());
    SwingDriver.runOnEventThread(
        () -> {
          path.setText("");
          Stream.of(path.getFocusListeners())
              .forEach(listener -> listener.focusLost(new FocusEvent(path, FocusEvent.FOCUS_LOST)));
        });
    assertThat(SwingDriver.callOnEventThread(classifier::getOptions))
        .isEqualTo(new MultilayerPerceptronCS().getOptions());
  }
}
