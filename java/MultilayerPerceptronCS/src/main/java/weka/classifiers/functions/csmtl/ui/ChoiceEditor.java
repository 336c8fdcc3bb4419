package weka.classifiers.functions.csmtl.ui;

import java.awt.Component;
import java.awt.Container;
import java.awt.Window;
import java.beans.PropertyEditorSupport;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.swing.DefaultComboBoxModel;
import javax.swing.DefaultListCellRenderer;
import javax.swing.JComboBox;
import javax.swing.JList;
import javax.swing.SwingUtilities;
import javax.swing.event.DocumentEvent;
import javax.swing.event.DocumentListener;
import javax.swing.event.PopupMenuEvent;
import javax.swing.event.PopupMenuListener;
import javax.swing.text.JTextComponent;
import weka.classifiers.functions.csmtl.data.io.values.Headers;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.core.Attribute;
import weka.core.Instances;
import weka.gui.explorer.ClassifierPanel;

/**
 * Edits a text option with a drop-down list of values from the Classify tab's data. WEKA passes no
 * data to an option's editor, so this finds the tab in the windows that own the dialog. The value
 * can also be typed, as it must be in the Experimenter and the KnowledgeFlow, which have no data.
 */
public abstract class ChoiceEditor extends PropertyEditorSupport {
  private static final String TASK_ATTRIBUTE = "taskAttribute";

  private final JComboBox<String> comboBox = new JComboBox<>();

  /** The text that the list shows for each value. */
  private Map<String, String> choices = Map.of();

  /** Whether this editor, and not the user, is changing the combo box. */
  private boolean updating;

  ChoiceEditor(String optionName) {
    comboBox.setName(optionName);
    comboBox.setEditable(true);
    comboBox.setPrototypeDisplayValue(optionName);
    comboBox.setRenderer(Widgets.disableHtml(new ChoiceRenderer()));
    ComboBoxListener listener = new ComboBoxListener();
    comboBox.addPopupMenuListener(listener);
    getTextField(comboBox).getDocument().addDocumentListener(listener);
  }

  /** Returns the values to offer, in order, each with its text in the list. */
  abstract Map<String, String> listChoices(Instances data);

  @Override
  public boolean supportsCustomEditor() {
    return true;
  }

  @Override
  public Component getCustomEditor() {
    return comboBox;
  }

  @Override
  public void setValue(Object value) {
    super.setValue(value);
    if (!getTextField(comboBox).getText().equals(value)) {
      applyChange(() -> comboBox.setSelectedItem(value));
    }
  }

  // The listeners that the change fires read the flag.
  @SuppressWarnings("PMD.UnusedAssignment")
  private void applyChange(Runnable change) {
    updating = true;
    try {
      change.run();
    } finally {
      updating = false;
    }
  }

  private static JTextComponent getTextField(JComboBox<?> box) {
    return (JTextComponent) box.getEditor().getEditorComponent();
  }

  private Optional<Instances> findData() {
    return Stream.iterate(
            SwingUtilities.getWindowAncestor(comboBox), Objects::nonNull, Window::getOwner)
        .flatMap(window -> findComponents(window, ClassifierPanel.class))
        .findFirst()
        .map(ClassifierPanel::getInstances);
  }

  String getTaskAttributeName() {
    return findComponents(comboBox.getParent().getParent(), JComboBox.class)
        .filter(box -> TASK_ATTRIBUTE.equals(box.getName()))
        .map(box -> getTextField(box).getText())
        .findFirst()
        .orElse("");
  }

  private static <T> Stream<T> findComponents(Component root, Class<T> type) {
    if (type.isInstance(root)) {
      return Stream.of(type.cast(root));
    }
    return root instanceof Container container
        ? Stream.of(container.getComponents()).flatMap(child -> findComponents(child, type))
        : Stream.empty();
  }

  private static Map<String, String> listAttributes(Instances data, Map<String, String> leading) {
    Map<String, String> names = new LinkedHashMap<>(leading);
    for (Attribute column : Collections.list(data.enumerateAttributes())) {
      if (TaskCandidates.canNameTasks(data, column)) {
        names.putIfAbsent(column.name(), column.name());
      }
    }
    return names;
  }

  /** Lists the attributes that can name tasks. */
  public static final class TaskAttribute extends ChoiceEditor {
    public TaskAttribute() {
      super(TASK_ATTRIBUTE);
    }

    @Override
    Map<String, String> listChoices(Instances data) {
      return listAttributes(data, Map.of("", "(none)"));
    }
  }

  /** Lists the attributes that can name subjects. */
  public static final class Group extends ChoiceEditor {
    public Group() {
      super("group");
    }

    @Override
    Map<String, String> listChoices(Instances data) {
      Map<String, String> keywords = new LinkedHashMap<>(Map.of("", "(detect subjects)"));
      keywords.put("none", "none");
      return listAttributes(data, keywords);
    }
  }

  /** Lists the values of the task attribute, with their row counts. */
  public static final class PrimaryTask extends ChoiceEditor {
    public PrimaryTask() {
      super("primaryTask");
    }

    @Override
    Map<String, String> listChoices(Instances data) {
      int index = new NameIndex(Headers.getNames(data)).findIndex(getTaskAttributeName());
      Map<String, String> tasks = new LinkedHashMap<>(Map.of("", "(none)"));
      TaskCandidates.countRows(data, index < 0 ? null : data.attribute(index))
          .forEach((name, rowCount) -> tasks.put(name, TaskCandidates.formatTask(name, rowCount)));
      return tasks;
    }
  }

  private final class ChoiceRenderer extends DefaultListCellRenderer {
    private static final long serialVersionUID = 1L;

    @Override
    public Component getListCellRendererComponent(
        JList<?> list, Object value, int index, boolean selected, boolean focused) {
      String name = Objects.toString(value, "");
      return super.getListCellRendererComponent(
          list, choices.getOrDefault(name, name), index, selected, focused);
    }
  }

  /** Fills the list whenever it opens, since the data may have changed, and stores each edit. */
  private final class ComboBoxListener implements PopupMenuListener, DocumentListener {
    @Override
    public void popupMenuWillBecomeVisible(PopupMenuEvent event) {
      choices = findData().map(ChoiceEditor.this::listChoices).orElse(Map.of());
      DefaultComboBoxModel<String> model =
          new DefaultComboBoxModel<>(choices.keySet().toArray(String[]::new));
      model.setSelectedItem(getValue());
      applyChange(() -> comboBox.setModel(model));
    }

    @Override
    public void popupMenuWillBecomeInvisible(PopupMenuEvent event) {
      // A selection arrives as an edit of the text.
    }

    @Override
    public void popupMenuCanceled(PopupMenuEvent event) {
      // The value is unchanged.
    }

    @Override
    public void insertUpdate(DocumentEvent event) {
      changedUpdate(event);
    }

    @Override
    public void removeUpdate(DocumentEvent event) {
      changedUpdate(event);
    }

    @Override
    public void changedUpdate(DocumentEvent event) {
      if (!updating) {
        setValue(getTextField(comboBox).getText());
      }
    }
  }
}
