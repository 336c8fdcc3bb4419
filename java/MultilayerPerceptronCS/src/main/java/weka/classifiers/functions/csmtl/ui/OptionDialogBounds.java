package weka.classifiers.functions.csmtl.ui;

import java.awt.AWTEvent;
import java.awt.GraphicsConfiguration;
import java.awt.Insets;
import java.awt.Rectangle;
import java.awt.Toolkit;
import java.awt.event.ComponentEvent;
import java.util.concurrent.atomic.AtomicBoolean;
import weka.classifiers.functions.csmtl.model.Learner;
import weka.gui.PropertyDialog;

/**
 * Keeps WEKA's option dialog on the screen while it edits one of this package's classifiers. WEKA
 * limits the dialog's size only when creating it, and packs it to full height whenever another
 * classifier is chosen, which can put the OK button below the screen.
 */
public final class OptionDialogBounds {
  private static final AtomicBoolean INSTALLED = new AtomicBoolean();

  private OptionDialogBounds() {}

  /** Registers the listener. Further calls do nothing. */
  public static void install() {
    if (!INSTALLED.getAndSet(true)) {
      Toolkit.getDefaultToolkit()
          .addAWTEventListener(OptionDialogBounds::handleEvent, AWTEvent.COMPONENT_EVENT_MASK);
    }
  }

  private static void handleEvent(AWTEvent event) {
    boolean resizedOrShown =
        event.getID() == ComponentEvent.COMPONENT_RESIZED
            || event.getID() == ComponentEvent.COMPONENT_SHOWN;
    if (resizedOrShown
        && event.getSource() instanceof PropertyDialog dialog
        && dialog.getEditor().getValue() instanceof Learner) {
      fitVertically(dialog);
    }
  }

  private static void fitVertically(PropertyDialog dialog) {
    GraphicsConfiguration screen = dialog.getGraphicsConfiguration();
    Insets taskBars = dialog.getToolkit().getScreenInsets(screen);
    int top = screen.getBounds().y + taskBars.top;
    int bottom = screen.getBounds().y + screen.getBounds().height - taskBars.bottom;
    Rectangle bounds = dialog.getBounds();
    if (bounds.y + bounds.height > bottom) {
      int height = Math.min(bounds.height, bottom - top);
      dialog.setBounds(bounds.x, bottom - height, bounds.width, height);
      dialog.validate();
    }
  }
}
