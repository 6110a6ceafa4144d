package rekal.bench.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** The options of the part {@code check}. */
public final class CheckOptions {
    /** What can be measured by itself. */
    enum Row {
        DELETIONS,
        PHRASES,
        REVERSES,
        COMMITS,
        SPEED
    }

    @Option(
            names = "--rows",
            split = ",",
            paramLabel = "ROW",
            description = "Of the part check, any of ${COMPLETION-CANDIDATES} (default: all).")
    Set<Row> rows = EnumSet.allOf(Row.class);

    @Option(
            names = "--commits",
            paramLabel = "N",
            description = "How many commits of each staged repository to check (default: 50).")
    int commits = 50;

    @Option(names = "--replies", paramLabel = "DIR", description = "More replies for the part check, as NAME.reply.")
    List<Path> replies = new ArrayList<>();

    @Option(names = "--removals", paramLabel = "FILE", description = "More labelled removals for the part check.")
    List<Path> removals = new ArrayList<>();

    @Option(names = "--grades", paramLabel = "FILE", description = "More grades for the part check.")
    List<Path> grades = new ArrayList<>();

    public boolean needsOnlyTheClone() {
        return rows.equals(Set.of(Row.PHRASES));
    }
}
