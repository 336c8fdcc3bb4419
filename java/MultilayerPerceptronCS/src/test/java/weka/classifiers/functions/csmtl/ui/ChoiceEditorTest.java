package weka.classifiers.functions.csmtl.ui;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import javax.swing.JComboBox;
import javax.swing.JFrame;
import javax.swing.text.JTextComponent;
import org.junit.jupiter.api.Test;
import weka.classifiers.Classifier;
import weka.classifiers.functions.CsMtlClassifier;
import weka.classifiers.functions.MultilayerPerceptronCS;
import weka.classifiers.functions.MultilayerPerceptronCSAuto;
import weka.gui.GenericObjectEditor;
import weka.gui.PropertyDialog;
import weka.gui.explorer.ClassifierPanel;

/** The drop-down lists in the option dialog of the Classify tab. */
class ChoiceEditorTest extends SwingTestBase {
  private static GenericObjectEditor openDialog(JFrame owner, CsMtlClassifier classifier) {
    return SwingDriver.callOnEventThread(
        () -> {
          GenericObjectEditor.registerEditors();
          GenericObjectEditor editor = new GenericObjectEditor();
          editor.setClassType(Classifier.class);
          editor.setValue(classifier);
          PropertyDialog dialog = new PropertyDialog(owner, editor, 100, 0);
          dialog.setModal(false);
          dialog.setVisible(true);
          return editor;
        });
  }

  private static List<String> listChoices(String option) {
    JComboBox<?> box = SwingDriver.findByName(JComboBox.class, option);
    return SwingDriver.callOnEventThread(
        () -> {
          box.showPopup();
          box.hidePopup();
          return IntStream.range(0, box.getItemCount())
              .mapToObj(index -> (String) box.getItemAt(index))
              .toList();
        });
  }

  @Test
  void theListsFollowTheLoadedDataAndSetTheOptions() {
    ClassifierPanel tab = SwingDriver.callOnEventThread(ClassifierPanel::new);
    JFrame frame = SwingDriver.callOnEventThread(JFrame::new);
    SwingDriver.runOnEventThread(() -> frame.add(tab));
    SwingDriver.runOnEventThread(() -> tab.setInstances(readDataset("band.csv")));
    GenericObjectEditor editor = openDialog(frame, new MultilayerPerceptronCSAuto());
    assertThat(listChoices("primaryTask")).containsExactly("");
    assertThat(listChoices("taskAttribute")).containsExactly("", "task");
    assertThat(listChoices("group")).containsExactly("", "none", "task");

    SwingDriver.selectItem("taskAttribute", "task");
    assertThat(listChoices("primaryTask")).startsWith("", "T0", "T1", "T2");
    SwingDriver.selectItem("primaryTask", "T1");
    CsMtlClassifier edited = (CsMtlClassifier) SwingDriver.callOnEventThread(editor::getValue);
    assertThat(edited.getOptions())
        .containsSequence("-task-attribute", "task")
        .containsSequence("-primary-task", "T1");

    SwingDriver.runOnEventThread(() -> tab.setInstances(readDataset("band-primary.arff")));
    assertThat(listChoices("primaryTask")).containsExactly("");
    assertThat(edited.getPrimaryTask()).isEqualTo("T1");
  }

  @Test
  void withoutDataAValueIsShownAndCanBeTyped() {
    MultilayerPerceptronCS classifier = new MultilayerPerceptronCS();
    classifier.setTaskAttribute("site");
    GenericObjectEditor editor = openDialog(null, classifier);
    assertThat(listChoices("taskAttribute")).isEmpty();
    JTextComponent field =
        (JTextComponent)
            SwingDriver.findByName(JComboBox.class, "taskAttribute")
                .getEditor()
                .getEditorComponent();
    assertThat(field.getText()).isEqualTo("site");
    SwingDriver.runOnEventThread(() -> field.setText("ward"));
    assertThat(
            ((CsMtlClassifier) SwingDriver.callOnEventThread(editor::getValue)).getTaskAttribute())
        .isEqualTo("ward");
  }
}
