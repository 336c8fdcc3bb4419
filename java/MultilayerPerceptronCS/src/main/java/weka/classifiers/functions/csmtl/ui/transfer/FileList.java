package weka.classifiers.functions.csmtl.ui.transfer;

import java.awt.BorderLayout;
import java.awt.Component;
import java.awt.GridLayout;
import java.awt.Insets;
import java.io.File;
import java.util.Collections;
import java.util.stream.Stream;
import javax.swing.BorderFactory;
import javax.swing.DefaultListCellRenderer;
import javax.swing.DefaultListModel;
import javax.swing.JButton;
import javax.swing.JFileChooser;
import javax.swing.JList;
import javax.swing.JPanel;
import javax.swing.JScrollPane;
import weka.classifiers.functions.csmtl.ui.Widgets;

/** The secondary files, with buttons to add and remove them. */
final class FileList extends JPanel {
  private static final long serialVersionUID = 1L;

  private final DefaultListModel<File> files = new DefaultListModel<>();
  private final JList<File> list = new JList<>(files);
  private File directory = new File(System.getProperty("user.dir"));

  FileList() {
    super(new BorderLayout());
    setBorder(BorderFactory.createTitledBorder("Secondary files"));
    list.setName("Secondary files");
    list.setVisibleRowCount(2);
    list.setCellRenderer(
        Widgets.disableHtml(
            new DefaultListCellRenderer() {
              @Override
              public Component getListCellRendererComponent(
                  JList<?> owner, Object file, int index, boolean isSelected, boolean hasFocus) {
                setToolTipText(((File) file).getAbsolutePath());
                return super.getListCellRendererComponent(
                    owner, ((File) file).getName(), index, isSelected, hasFocus);
              }
            }));
    JButton removeButton =
        Widgets.createButton(
            "Remove",
            "Take the selected files off the list",
            () -> list.getSelectedValuesList().forEach(files::removeElement));
    removeButton.setEnabled(false);
    list.addListSelectionListener(event -> removeButton.setEnabled(!list.isSelectionEmpty()));
    JPanel buttons = new JPanel(new GridLayout(1, 0, 2, 0));
    buttons.add(
        Widgets.createButton(
            "Add...",
            "Add files that hold related tasks",
            () -> addFiles(chooseFiles("Add secondary files", true))));
    buttons.add(removeButton);
    Stream.of(buttons.getComponents())
        .forEach(button -> ((JButton) button).setMargin(new Insets(2, 2, 2, 2)));
    add(new JScrollPane(list));
    add(buttons, BorderLayout.SOUTH);
  }

  /** Shows an open dialog in the current directory. Returns no file if the user cancels. */
  File[] chooseFiles(String title, boolean allowsSeveral) {
    JFileChooser chooser = new JFileChooser(directory);
    chooser.setDialogTitle(title);
    chooser.setMultiSelectionEnabled(allowsSeveral);
    if (chooser.showOpenDialog(getTopLevelAncestor()) != JFileChooser.APPROVE_OPTION) {
      return new File[0];
    }
    directory = chooser.getCurrentDirectory();
    return allowsSeveral ? chooser.getSelectedFiles() : new File[] {chooser.getSelectedFile()};
  }

  private void addFiles(File... newFiles) {
    Stream.of(newFiles)
        .filter(file -> !file.getPath().isEmpty() && !files.contains(file))
        .forEach(files::addElement);
    list.setSelectedIndex(files.size() - 1);
    list.ensureIndexIsVisible(files.size() - 1);
  }

  void setFiles(File... newFiles) {
    files.clear();
    addFiles(newFiles);
  }

  File[] getFiles() {
    return Collections.list(files.elements()).toArray(File[]::new);
  }

  void setDirectory(File newDirectory) {
    directory = newDirectory;
  }

  File getDirectory() {
    return directory;
  }
}
