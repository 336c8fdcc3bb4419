package weka.classifiers.functions.csmtl.ui;

import java.awt.Color;
import java.awt.Dimension;
import java.awt.Font;
import java.awt.FontMetrics;
import java.awt.Graphics;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.geom.Ellipse2D;
import javax.swing.JComponent;

/** The base of charts: a white background and a colour-blind-safe palette. */
public abstract class ChartComponent extends JComponent {
  protected static final Color TEXT_COLOR = new Color(0x222222);
  protected static final Color SECONDARY_TEXT_COLOR = new Color(0x666666);
  protected static final Color GRID_COLOR = new Color(0xE4E4E4);
  protected static final Color BLUE = new Color(0x0072B2);
  protected static final Color ORANGE = new Color(0xD55E00);
  protected static final Color GREEN = new Color(0x007A5A);

  /** Text alignment, as the fraction of the text width that is left of the anchor. */
  protected static final double ALIGN_LEFT = 0;

  protected static final double ALIGN_CENTER = 0.5;
  protected static final double ALIGN_RIGHT = 1;

  private static final long serialVersionUID = 1L;
  private static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);

  protected ChartComponent(String description, int width, int height) {
    setName(description);
    setOpaque(true);
    setPreferredSize(new Dimension(width, height));
    setMinimumSize(new Dimension(240, 120));
  }

  protected abstract void drawChart(Graphics2D g, int width, int height);

  @Override
  protected void paintComponent(Graphics graphics) {
    Graphics2D g = (Graphics2D) graphics.create();
    render(g, getWidth(), getHeight());
    g.dispose();
  }

  protected final void render(Graphics2D g, int width, int height) {
    g.setColor(Color.WHITE);
    g.fillRect(0, 0, width, height);
    g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    g.setRenderingHint(
        RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
    g.setFont(FONT);
    drawChart(g, width, height);
  }

  /** Draws one line of text, vertically centred on {@code y}. */
  protected static void drawText(
      Graphics2D g, Color colour, String text, double x, double y, double align) {
    FontMetrics metrics = g.getFontMetrics();
    g.setColor(colour);
    g.drawString(
        text,
        Math.round(x - align * metrics.stringWidth(text)),
        Math.round(y + (metrics.getAscent() - metrics.getDescent()) / 2.0));
  }

  /** Elides the middle of a text wider than {@code width}: names often differ at one end. */
  protected static String elideText(Graphics2D g, String text, int width) {
    // No glyph is narrower than a pixel, so this bounds the work for a very long name.
    int end = Math.min(text.length(), Math.max(0, width));
    String elided = text;
    while (end > 0 && g.getFontMetrics().stringWidth(elided) > width) {
      elided = text.substring(0, --end - end / 3) + "…" + text.substring(text.length() - end / 3);
    }
    return elided;
  }

  protected static Ellipse2D createCircle(double x, double y, double radius) {
    return new Ellipse2D.Double(x - radius, y - radius, 2 * radius, 2 * radius);
  }

  /** Draws the y axis on the left of a plot, with a grid line at each tick. */
  protected static void drawGrid(Graphics2D g, Axis axis, Rectangle plot) {
    for (int tick = 0; tick <= axis.steps(); tick++) {
      int y = (int) Math.round(plot.getMaxY() - (double) tick / axis.steps() * plot.height);
      g.setColor(tick == 0 ? SECONDARY_TEXT_COLOR : GRID_COLOR);
      g.fillRect(plot.x, y, plot.width, 1);
      drawText(g, SECONDARY_TEXT_COLOR, axis.formatTick(tick), plot.x - 6, y, ALIGN_RIGHT);
    }
  }
}
