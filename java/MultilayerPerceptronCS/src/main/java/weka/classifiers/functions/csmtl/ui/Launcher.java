package weka.classifiers.functions.csmtl.ui;

import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.swing.JFrame;
import javax.swing.SwingUtilities;
import javax.swing.WindowConstants;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.classifiers.functions.csmtl.data.io.ReadOptions;
import weka.classifiers.functions.csmtl.data.io.TableFile;
import weka.classifiers.functions.csmtl.ui.transfer.TransferPanel;
import weka.core.Instances;
import weka.gui.GenericObjectEditor;
import weka.gui.LookAndFeel;
import weka.gui.explorer.Explorer;
import weka.gui.explorer.ExplorerDefaults;

/** Opens the Explorer when this package is on the class path and not installed. */
public final class Launcher {
  private Launcher() {}

  /** Takes no arguments, or a file to open and optionally its encoding. */
  public static void main(String[] arguments) throws IOException {
    try {
      Widgets.requireDisplay("The Explorer");
      ReadOptions options =
          ReadOptions.DEFAULT.withEncoding(arguments.length > 1 ? arguments[1] : "");
      Optional<Instances> data =
          Stream.of(arguments).findFirst().map(path -> TableFile.read(path, options));
      // The look and feel from the user's WEKA settings, or WEKA's default.
      LookAndFeel.setLookAndFeel(
          "guichooser", "guichooser.lookAndFeel", "com.formdev.flatlaf.FlatLightLaf");
      GenericObjectEditor.determineClasses();
      // The user may have installed this package too, and then the tab is listed already.
      String tabClassName = TransferPanel.class.getName();
      if (!List.of(ExplorerDefaults.getTabs()).contains(tabClassName)) {
        ExplorerDefaults.set("Tabs", ExplorerDefaults.get("Tabs", "") + "," + tabClassName);
      }
      File directory =
          new File(arguments.length > 0 ? arguments[0] : ".").getAbsoluteFile().getParentFile();
      SwingUtilities.invokeLater(() -> openExplorer(data, directory));
    } catch (InputException e) {
      System.err.println("csmtl: " + e.getMessage());
      System.exit(1);
    }
  }

  private static void openExplorer(Optional<Instances> data, File directory) {
    OptionDialogBounds.install();
    Explorer explorer = new Explorer();
    JFrame frame = new JFrame("Weka Explorer");
    frame.setDefaultCloseOperation(WindowConstants.EXIT_ON_CLOSE);
    frame.add(explorer);
    Widgets.findOpenFileChooser(explorer)
        .ifPresent(chooser -> chooser.setCurrentDirectory(directory));
    data.ifPresent(explorer.getPreprocessPanel()::setInstances);
    Widgets.showWindow(frame, 1000, 720);
  }
}
