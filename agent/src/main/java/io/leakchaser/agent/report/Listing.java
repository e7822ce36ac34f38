package io.leakchaser.agent.report;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A view of a dump as the text and the page show it: lines with figures, and more lines in those.
 */
record Listing(String anchor, String title, String hint, List<String> columns, List<Line> lines) {
  private static final int COLUMN_WIDTH = 13;

  /**
   * One name and its figures, of which the last may be missing.
   *
   * @param width of its bar, as a percentage
   * @param open whether the page shows its lines as soon as it shows this one
   */
  record Line(
      String name, List<String> cells, @Nullable String width, boolean open, List<Line> lines) {
    static Line plain(String name, String... cells) {
      return new Line(name, List.of(cells), null, false, List.of());
    }
  }

  /** The figures come first, as names are of any length. */
  String text() {
    List<String> text = new ArrayList<>(List.of(title + ": " + hint));
    if (!lines.isEmpty()) {
      text.add(figures(columns).stripTrailing());
    }
    addText(lines, "  ", text);
    return text.stream().map(Words::inert).collect(Collectors.joining("\n"));
  }

  private void addText(List<Line> level, String indent, List<String> text) {
    for (Line line : level) {
      text.add(figures(line.cells()) + indent + line.name());
      addText(line.lines(), indent + "  ", text);
    }
  }

  private String figures(List<String> cells) {
    StringBuilder figures = new StringBuilder();
    for (int i = 0; i < columns.size(); i++) {
      String cell = i < cells.size() ? cells.get(i) : "";
      figures.append(" ".repeat(Math.max(1, COLUMN_WIDTH - cell.length()))).append(cell);
    }
    return figures.toString();
  }
}
