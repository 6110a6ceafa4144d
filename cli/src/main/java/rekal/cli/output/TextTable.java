package rekal.cli.output;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Rows in aligned columns. */
public final class TextTable {
    /** A wider cell is printed whole, and pushes the rest of its row along. */
    private static final int MAX_PADDING = 72;

    private final List<List<String>> rows = new ArrayList<>();

    private boolean numbers;

    /** Aligns all columns but the first to the right. */
    public TextTable withNumbers() {
        numbers = true;
        return this;
    }

    public TextTable add(String... cells) {
        rows.add(Arrays.stream(cells).map(Text::oneLine).toList());
        return this;
    }

    public List<String> lines() {
        int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
        for (List<String> row : rows) {
            for (int column = 0; column < row.size(); column++) {
                widths[column] = Math.max(
                        widths[column], Math.min(MAX_PADDING, row.get(column).length()));
            }
        }
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < row.size(); column++) {
                String padding =
                        " ".repeat(Math.max(0, widths[column] - row.get(column).length()));
                line.append(numbers && column > 0 ? padding + row.get(column) : row.get(column) + padding)
                        .append("  ");
            }
            lines.add(line.toString().stripTrailing());
        }
        return lines;
    }
}
