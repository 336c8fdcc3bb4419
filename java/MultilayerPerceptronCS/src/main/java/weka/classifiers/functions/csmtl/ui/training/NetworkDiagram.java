package weka.classifiers.functions.csmtl.ui.training;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.geom.Ellipse2D;
import java.awt.geom.Line2D;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import weka.classifiers.functions.csmtl.ui.ChartComponent;

/** A network from left to right, with its context inputs in a separate box. */
final class NetworkDiagram extends ChartComponent {
  private static final long serialVersionUID = 1L;
  private static final Color CONTEXT_BACKGROUND = new Color(0xE3F4EC);
  private static final int TOP_MARGIN = 34;
  private static final int BOTTOM_MARGIN = 28;
  private static final int INPUT_LABEL_WIDTH = 116;
  private static final int OUTPUT_LABEL_WIDTH = 84;
  private static final int MAX_LINE_HEIGHT = 34;

  private transient NetworkSnapshot snapshot;

  NetworkDiagram() {
    super("network", 450, 380);
  }

  void updateView(NetworkSnapshot newSnapshot) {
    if (!newSnapshot.equals(snapshot)) {
      snapshot = newSnapshot;
      repaint();
    }
  }

  /** A group of units and its coordinates. */
  private record GroupLayout(
      NetworkSnapshot.UnitGroup group, double x, double top, double lineHeight) {
    double getUnitY(int unit) {
      return top + (unit + 0.5) * lineHeight;
    }
  }

  @Override
  protected void drawChart(Graphics2D g, int width, int height) {
    int layerCount = snapshot.layers().size();
    List<List<GroupLayout>> layers =
        IntStream.range(0, layerCount)
            .mapToObj(
                i ->
                    layOutGroups(
                        snapshot.layers().get(i),
                        INPUT_LABEL_WIDTH
                            + (width - INPUT_LABEL_WIDTH - OUTPUT_LABEL_WIDTH)
                                * i
                                / (layerCount - 1.0),
                        height))
            .toList();
    layers.get(0).stream()
        .filter(layout -> layout.group().isContext())
        .forEach(layout -> drawContextBox(g, layout));
    for (int i = 0; i + 1 < layerCount; i++) {
      drawConnections(g, layers.get(i), layers.get(i + 1).get(0), snapshot.weights()[i]);
    }
    for (int i = 0; i < layerCount; i++) {
      for (GroupLayout layout : layers.get(i)) {
        drawUnits(
            g, layout, i == 0 ? ALIGN_RIGHT : i == layerCount - 1 ? ALIGN_LEFT : ALIGN_CENTER);
      }
    }
    String sizes =
        Arrays.stream(snapshot.sizes()).mapToObj(String::valueOf).collect(Collectors.joining("-"));
    drawText(g, TEXT_COLOR, elideText(g, "Network " + sizes, width - 20), 10, 16, ALIGN_LEFT);
    drawText(g, BLUE, "— positive weight", width / 2.0 - 8, height - 15, ALIGN_RIGHT);
    drawText(g, ORANGE, "— negative weight", width / 2.0 + 8, height - 15, ALIGN_LEFT);
  }

  private static List<GroupLayout> layOutGroups(
      List<NetworkSnapshot.UnitGroup> groups, double x, int height) {
    // A box of contexts takes a line for its title, and half a line after it.
    double lineCount =
        groups.stream()
            .mapToDouble(group -> group.getLineCount() + (group.isContext() ? 1.5 : 0))
            .sum();
    double availableHeight = height - TOP_MARGIN - BOTTOM_MARGIN;
    double lineHeight = Math.min(MAX_LINE_HEIGHT, availableHeight / lineCount);
    double y = TOP_MARGIN + (availableHeight - lineHeight * lineCount) / 2;
    List<GroupLayout> layouts = new ArrayList<>();
    for (NetworkSnapshot.UnitGroup group : groups) {
      layouts.add(new GroupLayout(group, x, group.isContext() ? y + lineHeight : y, lineHeight));
      y += lineHeight * (group.getLineCount() + (group.isContext() ? 1.5 : 0));
    }
    return layouts;
  }

  private static void drawContextBox(Graphics2D g, GroupLayout contexts) {
    double lineHeight = contexts.lineHeight();
    g.setColor(CONTEXT_BACKGROUND);
    g.fillRoundRect(
        6,
        (int) (contexts.top() - lineHeight),
        INPUT_LABEL_WIDTH + 8,
        (int) (lineHeight * (contexts.group().getLineCount() + 1.1)),
        10,
        10);
    drawText(g, GREEN, "Context inputs", 12, contexts.getUnitY(-1), ALIGN_LEFT);
  }

  private static void drawConnections(
      Graphics2D g, List<GroupLayout> sources, GroupLayout target, double[][] weights) {
    double maxWeight =
        Stream.of(weights).flatMapToDouble(Arrays::stream).map(Math::abs).max().orElse(0);
    int from = 0;
    for (GroupLayout source : sources) {
      for (int unit = 0; unit < source.group().visibleUnits().length; unit++, from++) {
        for (int to = 0; to < weights[from].length; to++) {
          double weight = weights[from][to];
          int alpha = 25 + (int) (200 * Math.abs(weight) / Math.max(1, maxWeight));
          g.setColor(
              new Color(alpha << 24 | (weight < 0 ? ORANGE : BLUE).getRGB() & 0xFFFFFF, true));
          g.draw(
              new Line2D.Double(
                  source.x(), source.getUnitY(unit), target.x(), target.getUnitY(to)));
        }
      }
    }
  }

  private static void drawUnits(Graphics2D g, GroupLayout layout, double align) {
    NetworkSnapshot.UnitGroup group = layout.group();
    double radius = Math.min(7, layout.lineHeight() * 0.36);
    double labelX = layout.x() + (ALIGN_CENTER - align) * 24;
    int labelWidth = (align == ALIGN_RIGHT ? INPUT_LABEL_WIDTH : OUTPUT_LABEL_WIDTH) - 20;
    for (int unit = 0; unit < group.visibleUnits().length; unit++) {
      Ellipse2D circle = createCircle(layout.x(), layout.getUnitY(unit), radius);
      g.setColor(group.isContext() ? GREEN : Color.WHITE);
      g.fill(circle);
      g.setColor(TEXT_COLOR);
      g.draw(circle);
      drawText(
          g,
          TEXT_COLOR,
          elideText(g, group.names().get(unit), labelWidth),
          labelX,
          layout.getUnitY(unit),
          align);
    }
    if (group.omittedCount() > 0) {
      drawText(
          g,
          SECONDARY_TEXT_COLOR,
          "+" + group.omittedCount() + (align == ALIGN_CENTER ? "" : " more"),
          labelX,
          layout.getUnitY(group.visibleUnits().length),
          align);
    }
  }
}
