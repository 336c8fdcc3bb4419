package weka.classifiers.functions.csmtl.ui.transfer;

import java.util.List;
import java.util.stream.Stream;
import javax.swing.DefaultListCellRenderer;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import javax.swing.ListSelectionModel;
import javax.swing.SwingUtilities;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.ui.Widgets;

/** A list of names, of which one is selected with a single click. */
final class ChoiceList extends JList<ChoiceList.Choice> {
  private static final long serialVersionUID = 1L;

  /** A name, and the text that the list shows for it. */
  record Choice(String name, String text) {
    Choice(String name) {
      this(name, name);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private transient List<Choice> choices = List.of();

  ChoiceList(String name, String tooltip) {
    setName(name);
    setToolTipText(tooltip);
    setSelectionMode(ListSelectionModel.SINGLE_SELECTION);
    setCellRenderer(Widgets.disableHtml(new DefaultListCellRenderer()));
    setPrototypeCellValue(new Choice("", "A name"));
    setVisibleRowCount(4);
  }

  JPanel createTitledPanel() {
    return Widgets.createTitledPanel(getName(), new JScrollPane(this));
  }

  /** Replaces the choices, and selects the first of {@code preferredNames} that is among them. */
  void setChoices(List<Choice> newChoices, String... preferredNames) {
    choices = newChoices;
    setListData(newChoices.toArray(Choice[]::new));
    Stream.of(preferredNames)
        .filter(name -> findIndex(name) >= 0)
        .findFirst()
        .ifPresent(this::selectName);
  }

  private int findIndex(String name) {
    return new NameIndex(choices.stream().map(Choice::name).toList()).findIndex(name);
  }

  /** Selects a name, and adds it if it is new: it may belong to a secondary file. */
  void selectName(String name) {
    if (findIndex(name) < 0 && !name.isEmpty()) {
      setChoices(Stream.concat(choices.stream(), Stream.of(new Choice(name))).toList());
    }
    setSelectedIndex(findIndex(name));
    // A list that is not laid out yet cannot scroll.
    SwingUtilities.invokeLater(() -> ensureIndexIsVisible(getSelectedIndex()));
  }

  /** Returns the selected name, or an empty string. */
  String getSelectedName() {
    return isSelectionEmpty() ? "" : getSelectedValue().name();
  }

  List<String> getSelectedNames() {
    return getSelectedValuesList().stream().map(Choice::name).toList();
  }
}
