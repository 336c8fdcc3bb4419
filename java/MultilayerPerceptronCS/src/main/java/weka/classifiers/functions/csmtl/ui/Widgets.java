package weka.classifiers.functions.csmtl.ui;

import java.awt.AWTError;
import java.awt.BorderLayout;
import java.awt.Color;
import java.awt.Component;
import java.awt.Dimension;
import java.awt.FlowLayout;
import java.awt.Font;
import java.awt.GraphicsEnvironment;
import java.awt.HeadlessException;
import java.awt.Rectangle;
import java.lang.reflect.Field;
import java.util.Optional;
import java.util.stream.Stream;
import javax.swing.BorderFactory;
import javax.swing.ImageIcon;
import javax.swing.JButton;
import javax.swing.JComponent;
import javax.swing.JFileChooser;
import javax.swing.JFrame;
import javax.swing.JLabel;
import javax.swing.JOptionPane;
import javax.swing.JPanel;
import javax.swing.JTextArea;
import javax.swing.UIManager;
import weka.classifiers.functions.csmtl.core.InputException;
import weka.gui.Logger;
import weka.gui.explorer.Explorer;
import weka.gui.explorer.PreprocessPanel;

/**
 * Swing components that show users' text as text: Swing renders a string that starts with an html
 * tag.
 */
public final class Widgets {
  public static final int GAP = 6;

  private static final int MESSAGE_COLUMNS = 44;
  private static final int MAX_MESSAGE_HEIGHT = 400;

  private Widgets() {}

  /** Throws if the JVM has no display. */
  public static void requireDisplay(String featureName) {
    try {
      GraphicsEnvironment.getLocalGraphicsEnvironment().getDefaultScreenDevice();
    } catch (HeadlessException | AWTError | LinkageError e) {
      throw new InputException(
          "%s needs a display, and Java has none: there is no desktop, or Java runs headless.",
          featureName);
    }
  }

  public static <T extends JComponent> T disableHtml(T component) {
    component.putClientProperty("html.disable", true);
    return component;
  }

  /** Creates a read-only text area that serves as a wrapping, selectable label. */
  public static JTextArea createTextLabel(String name) {
    JTextArea text = new JTextArea();
    text.setName(name);
    text.setEditable(false);
    text.setLineWrap(true);
    text.setWrapStyleWord(true);
    text.setOpaque(false);
    // Nimbus paints the background of a text area even if it is not opaque.
    text.setBackground(new Color(0, 0, 0, 0));
    text.putClientProperty("caretWidth", 0);
    text.setDisabledTextColor(Color.GRAY);
    text.setBorder(BorderFactory.createEmptyBorder());
    text.setFont(UIManager.getFont("Label.font").deriveFont(Font.PLAIN));
    return text;
  }

  public static JButton createButton(String text, String tooltip, Runnable action) {
    JButton button = new JButton(text);
    button.setToolTipText(tooltip);
    button.addActionListener(event -> action.run());
    return button;
  }

  public static JPanel createRow(Component... components) {
    JPanel row = new JPanel(new FlowLayout(FlowLayout.LEADING, GAP, 2));
    Stream.of(components).forEach(row::add);
    return row;
  }

  /** Creates a label for {@code field}, and sets the field's name and tooltip. */
  public static JLabel createLabel(String text, JComponent field, String tooltip) {
    JLabel label = new JLabel(text);
    label.setLabelFor(field);
    label.setToolTipText(tooltip);
    field.setToolTipText(tooltip);
    field.setName(text);
    return label;
  }

  public static JPanel createTitledPanel(String title, Component content) {
    JPanel panel = new JPanel(new BorderLayout());
    panel.setBorder(BorderFactory.createTitledBorder(title));
    panel.add(content);
    return panel;
  }

  /** Gives a window WEKA's icon and a size that fits the screen, and shows it. */
  public static void showWindow(JFrame frame, int width, int height) {
    Rectangle screenBounds =
        GraphicsEnvironment.getLocalGraphicsEnvironment().getMaximumWindowBounds();
    frame.setIconImage(new ImageIcon(Logger.class.getResource("weka_icon_new_48.png")).getImage());
    frame.setSize(Math.min(width, screenBounds.width), Math.min(height, screenBounds.height));
    frame.setLocationRelativeTo(null);
    frame.setVisible(true);
  }

  /** Returns the "Open file..." chooser, which holds the data's directory. WEKA has no getter. */
  public static Optional<JFileChooser> findOpenFileChooser(Explorer explorer) {
    try {
      Field chooser = PreprocessPanel.class.getDeclaredField("m_FileChooser");
      chooser.setAccessible(true);
      return Optional.ofNullable((JFileChooser) chooser.get(explorer.getPreprocessPanel()));
    } catch (ReflectiveOperationException e) {
      return Optional.empty();
    }
  }

  public static void showError(Component parent, String title, Throwable error) {
    String cause =
        error instanceof OutOfMemoryError
            ? "Java has run out of memory. Raise the heap size (-Xmx)."
            : error instanceof InputException ? error.getMessage() : error.toString();
    JOptionPane.showMessageDialog(
        parent, createMessageArea(cause), title, JOptionPane.ERROR_MESSAGE);
  }

  public static boolean confirmAction(Component parent, String title, String question) {
    return JOptionPane.showConfirmDialog(
            parent, createMessageArea(question), title, JOptionPane.YES_NO_OPTION)
        == JOptionPane.YES_OPTION;
  }

  private static Component createMessageArea(String content) {
    JTextArea text = createTextLabel("message");
    text.setText(content);
    text.setColumns(MESSAGE_COLUMNS);
    // The preferred height of wrapped text is valid only after its width is set.
    text.setSize(text.getPreferredSize().width, 1);
    Dimension size = text.getPreferredSize();
    text.setPreferredSize(new Dimension(size.width, Math.min(size.height, MAX_MESSAGE_HEIGHT)));
    return text;
  }
}
