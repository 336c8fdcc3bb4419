package weka.classifiers.functions.csmtl.ui.training;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.geom.Path2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import weka.classifiers.functions.csmtl.perceptron.TrainingProgress;
import weka.classifiers.functions.csmtl.ui.Axis;
import weka.classifiers.functions.csmtl.ui.ChartComponent;

/** The training and validation errors by epoch, with the lowest validation error marked. */
final class LossCurveChart extends ChartComponent {
  private static final long serialVersionUID = 1L;
  private static final int MIN_AXIS_EPOCHS = 10;
  private static final Color LABEL_BACKGROUND = new Color(255, 255, 255, 200);

  private final String axisTitle;
  private transient List<TrainingProgress> points;

  LossCurveChart(String axisTitle) {
    super("curves", 450, 380);
    this.axisTitle = axisTitle;
  }

  void updateView(List<TrainingProgress> newPoints) {
    points = newPoints;
    repaint();
  }

  @Override
  protected void drawChart(Graphics2D g, int width, int height) {
    TrainingProgress last = points.get(points.size() - 1);
    Rectangle plot = new Rectangle(62, 38, width - 92, height - 86);
    Axis epochAxis = Axis.createUpTo(Math.max(MIN_AXIS_EPOCHS, last.epoch()));
    Axis errorAxis =
        Axis.createUpTo(
            points.stream()
                .flatMapToDouble(p -> DoubleStream.of(p.trainingError(), p.validationError()))
                .filter(Double::isFinite)
                .max()
                .orElse(1));
    drawGrid(g, errorAxis, plot);
    for (int tick = 0; tick <= epochAxis.steps(); tick++) {
      drawText(
          g,
          SECONDARY_TEXT_COLOR,
          epochAxis.formatTick(tick),
          plot.x + plot.width * tick / (double) epochAxis.steps(),
          plot.getMaxY() + 13,
          ALIGN_CENTER);
    }
    drawText(g, TEXT_COLOR, "Epoch", plot.getCenterX(), height - 15, ALIGN_CENTER);
    drawText(g, TEXT_COLOR, axisTitle, 10, 16, ALIGN_LEFT);
    drawText(g, BLUE, "— training", width - 112, 16, ALIGN_RIGHT);
    if (last.epoch() > 0
        && Double.isNaN(points.get(0).validationError())
        && !points.get(0).hasDiverged()) {
      drawText(g, SECONDARY_TEXT_COLOR, "no validation", width - 14, 16, ALIGN_RIGHT);
    } else {
      drawText(g, ORANGE, "— validation", width - 14, 16, ALIGN_RIGHT);
    }

    PlotTransform transform = new PlotTransform(plot, epochAxis, errorAxis);
    g.setStroke(new BasicStroke(1.6f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_BEVEL));
    g.setColor(BLUE);
    g.draw(createCurve(transform, TrainingProgress::trainingError));
    g.setColor(ORANGE);
    g.draw(createCurve(transform, TrainingProgress::validationError));
    if (last.bestEpoch() > 0) {
      double x = transform.toX(last.bestEpoch());
      double y = transform.toY(last.lowestValidationError());
      g.fill(createCircle(x, y, 4));
      g.setColor(TEXT_COLOR);
      g.draw(createCircle(x, y, 5));
      String label = "lowest, epoch " + last.bestEpoch();
      double align = (x - plot.x) / plot.width;
      double labelY = y + (y > plot.getMaxY() - 30 ? -18 : 18);
      int labelWidth = g.getFontMetrics().stringWidth(label);
      g.setColor(LABEL_BACKGROUND);
      g.fill(new Rectangle2D.Double(x - align * labelWidth, labelY - 8, labelWidth, 16));
      drawText(g, TEXT_COLOR, label, x, labelY, align);
    }
  }

  private record PlotTransform(Rectangle plot, Axis epochAxis, Axis errorAxis) {
    double toX(int epoch) {
      return plot.x + epochAxis.getFraction(epoch) * plot.width;
    }

    double toY(double error) {
      return plot.getMaxY() - errorAxis.getFraction(error) * plot.height;
    }
  }

  private Path2D createCurve(PlotTransform transform, ToDoubleFunction<TrainingProgress> error) {
    Path2D path = new Path2D.Double();
    for (TrainingProgress point : points) {
      double x = transform.toX(point.epoch());
      double y = transform.toY(error.applyAsDouble(point));
      if (Double.isFinite(y) && path.getCurrentPoint() == null) {
        path.moveTo(x, y);
      } else if (Double.isFinite(y)) {
        path.lineTo(x, y);
      }
    }
    return path;
  }
}
