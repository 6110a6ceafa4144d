package rekal.testkit;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The manual's table of what rekal reads of each agent, and of how that was proven. */
public final class SupportTable {
    /** Proven on the real agent, by the suite that runs it. */
    public static final String AGENT = "agent";

    /** Proven on transcripts that the agent wrote. */
    public static final String SAMPLES = "samples";

    public static final String MADE_UP = "made-up";
    public static final String UNSUPPORTED = "-";

    private static final Set<String> CELLS = Set.of(AGENT, SAMPLES, MADE_UP, UNSUPPORTED);
    private static final String HEADER =
            "| agent | prompt | injected block | edit | failed command | question | rewind | fork | compaction | subagent |";

    private SupportTable() {}

    /** The cells by agent and then by column header, in the manual's order. */
    public static Map<String, Map<String, String>> read() {
        Path manual = Path.of(System.getProperty("rekal.root"), "docs/agents.md");
        List<String> rows = Sandbox.read(manual)
                .lines()
                .dropWhile(line -> !line.equals(HEADER))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .toList();
        if (rows.isEmpty()) {
            throw new IllegalStateException(manual + " has no table with the header " + HEADER);
        }
        List<String> columns = cells(HEADER);
        Map<String, Map<String, String>> table = new LinkedHashMap<>();
        for (String row : rows) {
            List<String> cells = cells(row);
            if (cells.size() != columns.size() || !CELLS.containsAll(cells.subList(1, cells.size()))) {
                throw new IllegalStateException(manual + " has a malformed row: " + row);
            }
            Map<String, String> byColumn = new LinkedHashMap<>();
            for (int column = 1; column < columns.size(); column++) {
                byColumn.put(columns.get(column), cells.get(column));
            }
            if (table.put(cells.getFirst().replace("`", ""), byColumn) != null) {
                throw new IllegalStateException(manual + " has two rows for " + cells.getFirst());
            }
        }
        return table;
    }

    private static List<String> cells(String row) {
        return Stream.of(row.substring(1).split("\\|")).map(String::strip).toList();
    }
}
