package weka.classifiers.functions.csmtl.ui.transfer;

import java.awt.Component;
import java.io.File;
import java.util.List;
import javax.swing.JFileChooser;
import javax.swing.filechooser.FileNameExtensionFilter;
import weka.classifiers.functions.csmtl.core.OutputFile;
import weka.classifiers.functions.csmtl.data.schema.NameIndex;
import weka.classifiers.functions.csmtl.ui.Widgets;

/** Asks for the name of output files, and refuses a name that would replace an input. */
record SaveDialog(Component parent, File directory, List<String> inputPaths) {
  /** Returns the chosen name with each of {@code suffixes}, or nothing if the user cancels. */
  List<File> chooseFiles(String extension, String description, List<String> suffixes) {
    JFileChooser chooser = new JFileChooser(directory);
    chooser.setFileFilter(
        new FileNameExtensionFilter(description + " (*." + extension + ")", extension));
    chooser.setSelectedFile(new File(directory, "transfer." + extension));
    if (chooser.showSaveDialog(parent) != JFileChooser.APPROVE_OPTION) {
      return List.of();
    }
    String path = chooser.getSelectedFile().getPath();
    OutputFile.checkFormat(path, "." + extension);
    String stem = path.replaceFirst("(?i)\\." + extension + "$", "");
    List<File> files =
        suffixes.stream().map(suffix -> new File(stem + suffix + "." + extension)).toList();
    OutputFile.checkDistinct(files.stream().map(File::getPath).toList(), inputPaths);
    List<String> existingNames = files.stream().filter(File::exists).map(File::getName).toList();
    boolean isConfirmed =
        existingNames.isEmpty()
            || Widgets.confirmAction(
                parent, "Replace files", "Replace " + NameIndex.formatList(existingNames) + "?");
    return isConfirmed ? files : List.of();
  }
}
