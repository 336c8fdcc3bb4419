package weka.classifiers.functions.csmtl.ui.transfer;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import weka.classifiers.functions.csmtl.evaluation.result.Arm;
import weka.classifiers.functions.csmtl.ui.ChartComponent;

/** A titled chart that can also be saved under a headline. */
abstract class ResultChart extends ChartComponent {
  private static final long serialVersionUID = 1L;
  private static final int IMAGE_WIDTH = 640;
  private static final int IMAGE_HEIGHT = 400;
  private static final int IMAGE_SCALE = 2;
  private static final int HEADLINE_HEIGHT = 36;

  private final String title;

  ResultChart(String title) {
    super("chart", 340, 200);
    this.title = title;
  }

  abstract void drawContent(Graphics2D g, int width, int height);

  @Override
  protected final void drawChart(Graphics2D g, int width, int height) {
    drawText(g, TEXT_COLOR, elideText(g, title, width - 16), 8, 13, ALIGN_LEFT);
    drawContent(g, width, height);
  }

  static Color getColor(Arm arm) {
    return switch (arm) {
      case SINGLE -> BLUE;
      case CSMTL -> ORANGE;
      case POOLED -> GREEN;
      case STANDARD_MTL -> new Color(0xB866C4);
      case CONSTANT -> SECONDARY_TEXT_COLOR;
    };
  }

  /** Returns the height that a saved image needs to show everything. */
  int getImageHeight() {
    return IMAGE_HEIGHT;
  }

  BufferedImage createImage(String headline) {
    BufferedImage image =
        new BufferedImage(
            IMAGE_SCALE * IMAGE_WIDTH,
            IMAGE_SCALE * (HEADLINE_HEIGHT + getImageHeight()),
            BufferedImage.TYPE_INT_RGB);
    Graphics2D g = image.createGraphics();
    g.setBackground(Color.WHITE);
    g.clearRect(0, 0, image.getWidth(), image.getHeight());
    g.scale(IMAGE_SCALE, IMAGE_SCALE);
    g.translate(0, HEADLINE_HEIGHT);
    render(g, IMAGE_WIDTH, getImageHeight());
    g.setFont(g.getFont().deriveFont(Font.BOLD));
    drawText(
        g,
        TEXT_COLOR,
        elideText(g, headline, IMAGE_WIDTH - 16),
        8,
        -HEADLINE_HEIGHT / 2.0,
        ALIGN_LEFT);
    g.dispose();
    return image;
  }
}
