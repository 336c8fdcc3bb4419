package weka.classifiers.functions.csmtl.ui;

import java.awt.Component;
import java.awt.Container;
import java.awt.Window;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.swing.AbstractButton;
import javax.swing.JComboBox;
import javax.swing.JComponent;
import javax.swing.JFileChooser;
import javax.swing.JLabel;
import javax.swing.JList;
import javax.swing.JTabbedPane;
import javax.swing.JTextArea;
import javax.swing.JTextField;
import javax.swing.ListModel;
import javax.swing.SwingUtilities;
import javax.swing.text.JTextComponent;

/** Drives real Swing windows. It depends on neither this package nor JUnit. */
public final class SwingDriver {
  private static final long TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(60);

  private SwingDriver() {}

  /**
   * Calls {@code callable} on the event thread, after all queued events, and returns its result.
   */
  public static <T> T callOnEventThread(Callable<T> callable) {
    FutureTask<T> task = new FutureTask<>(callable);
    SwingUtilities.invokeLater(task);
    try {
      return task.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new AssertionError(e);
    }
  }

  /** Queues an action and does not wait, since it may open a modal dialog. */
  public static void runOnEventThread(Runnable action) {
    SwingUtilities.invokeLater(action);
  }

  public static void waitUntil(String description, Callable<Boolean> condition) {
    long start = System.nanoTime();
    while (!callOnEventThread(condition)) {
      if (System.nanoTime() - start > TIMEOUT_NANOS) {
        throw new AssertionError(
            "Timed out waiting for "
                + description
                + ". On screen: "
                + callOnEventThread(SwingDriver::getVisibleTexts));
      }
      LockSupport.parkNanos(5_000_000);
    }
  }

  private static List<String> getVisibleTexts() {
    return streamShowing(JTextComponent.class).map(JTextComponent::getText).toList();
  }

  private static Stream<Component> streamComponentTree(Component root) {
    Stream<Component> descendants =
        root instanceof Container container
            ? Stream.of(container.getComponents()).flatMap(SwingDriver::streamComponentTree)
            : Stream.empty();
    return Stream.concat(Stream.of(root), descendants);
  }

  /** The components of a type on the screen, those of the newest window first. */
  public static <T> Stream<T> streamShowing(Class<T> type) {
    List<Window> windows = new ArrayList<>(List.of(Window.getWindows()));
    Collections.reverse(windows);
    return windows.stream()
        .flatMap(SwingDriver::streamComponentTree)
        .filter(Component::isShowing)
        .filter(type::isInstance)
        .map(type::cast);
  }

  /** Waits for a component. */
  public static <T> T findComponent(Class<T> type, String description, Predicate<T> predicate) {
    List<T> matches = new ArrayList<>();
    waitUntil(
        description, () -> matches.addAll(streamShowing(type).filter(predicate).limit(1).toList()));
    return matches.get(0);
  }

  public static <T> T findComponent(Class<T> type) {
    return findComponent(type, type.getName(), component -> true);
  }

  public static <T extends Component> T findByName(Class<T> type, String name) {
    return findComponent(type, name, component -> name.equals(component.getName()));
  }

  /** Waits until a button can be pressed. */
  public static AbstractButton findButton(String text) {
    return findComponent(
        AbstractButton.class,
        "the button " + text,
        button -> text.equals(button.getText()) && button.isEnabled());
  }

  public static void clickButton(String text) {
    AbstractButton button = findButton(text);
    runOnEventThread(() -> button.doClick(0));
  }

  public static void typeText(String field, String text) {
    JTextField component =
        findComponent(
            JTextField.class,
            field,
            candidate -> field.equals(candidate.getName()) && candidate.isEnabled());
    runOnEventThread(() -> component.setText(text));
  }

  /** Selects the first item of a list or combo box that starts with {@code prefix}. */
  public static void selectItem(String name, String prefix) {
    JComponent component = findByName(JComponent.class, name);
    ListModel<?> model =
        component instanceof JList<?> list
            ? list.getModel()
            : ((JComboBox<?>) component).getModel();
    int index =
        callOnEventThread(
            () ->
                IntStream.range(0, model.getSize())
                    .filter(i -> model.getElementAt(i).toString().startsWith(prefix))
                    .findFirst()
                    .orElseThrow());
    runOnEventThread(
        component instanceof JList<?> list
            ? () -> list.setSelectedIndex(index)
            : () -> ((JComboBox<?>) component).setSelectedIndex(index));
  }

  public static void selectTab(String title) {
    JTabbedPane tabs =
        findComponent(
            JTabbedPane.class,
            "the tab " + title,
            pane -> pane.indexOfTab(title) >= 0 && pane.isEnabledAt(pane.indexOfTab(title)));
    runOnEventThread(() -> tabs.setSelectedIndex(tabs.indexOfTab(title)));
  }

  /** Waits for a file chooser, and approves {@code files}. */
  public static void chooseFiles(File... files) {
    JFileChooser chooser = findComponent(JFileChooser.class);
    runOnEventThread(
        () -> {
          chooser.setSelectedFiles(files);
          chooser.approveSelection();
        });
    waitUntil("the chooser to close", () -> !chooser.isShowing());
  }

  /** Waits until a named component contains {@code expectedText}, and returns its text. */
  public static String waitForText(String name, String expectedText) {
    JTextComponent text =
        findComponent(
            JTextComponent.class,
            "'" + expectedText + "' in " + name,
            candidate ->
                name.equals(candidate.getName()) && candidate.getText().contains(expectedText));
    return callOnEventThread(text::getText);
  }

  public static String getLabelText(String name) {
    return callOnEventThread(findByName(JLabel.class, name)::getText);
  }

  /** Returns the text of a message dialog, after closing it with {@code button}. */
  public static String answerDialog(String button) {
    JTextArea message = findByName(JTextArea.class, "message");
    clickButton(button);
    waitUntil("the dialog to close", () -> !message.isShowing());
    return message.getText();
  }

  public static void closeAllWindows() {
    runOnEventThread(() -> Stream.of(Window.getWindows()).forEach(Window::dispose));
    waitUntil("the windows to close", () -> streamShowing(Window.class).findAny().isEmpty());
  }
}
