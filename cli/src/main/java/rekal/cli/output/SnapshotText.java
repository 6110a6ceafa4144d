package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import rekal.engine.snapshot.Difference;
import rekal.engine.snapshot.ThawResult;

/** Snapshots, thaws and differences as text. */
public final class SnapshotText {
    /** At most this many paths are listed before the user is asked to confirm. */
    public static final int FEW = 20;

    private static final int MAX_TURN = 400;

    private SnapshotText() {}

    public static List<String> changes(ThawResult thawed, int most) {
        List<String> lines = Stream.of(
                        thawed.written().stream().map(path -> "  restore  " + path),
                        thawed.deleted().stream().map(path -> "  delete   " + path),
                        thawed.skipped().stream().map(path -> "  leave    " + path))
                .flatMap(paths -> paths)
                .map(Text::oneLine)
                .toList();
        return lines.size() <= most
                ? lines
                : Stream.concat(
                                lines.stream().limit(most),
                                Stream.of("  and " + (lines.size() - most) + " more, which --dry-run lists"))
                        .toList();
    }

    public static List<String> lines(Difference difference, Console console) {
        List<String> lines = new ArrayList<>();
        SessionText text = new SessionText(console);
        for (Difference.Said said : difference.sessions()) {
            lines.add(text.heading(
                    said.session(),
                    requireNonNullElse(
                            said.turns().getFirst().time(), said.session().startedAt()),
                    null));
            said.turns()
                    .forEach(turn -> lines.addAll(new QuoteText(console)
                            .lines(turn.role().label(), Text.cut(Text.oneLine(turn.content()), MAX_TURN), List.of())));
            lines.add(SessionText.INDENT
                    + console.styled(
                            Style.DIM,
                            console.pasteable()
                                            .command(
                                                    "rekal",
                                                    "show " + said.session().shortId()) + " --turn "
                                    + said.turns().getFirst().index()));
            lines.add("");
        }
        Text.safe(difference.patch())
                .lines()
                .map(line -> coloured(line, console))
                .forEach(lines::add);
        return lines;
    }

    private static String coloured(String patchLine, Console console) {
        if (patchLine.matches("(diff|index|---|\\+\\+\\+) .*")) {
            return console.styled(Style.BOLD, patchLine);
        }
        if (patchLine.startsWith("@@")) {
            return console.styled(Style.NAME, patchLine);
        }
        if (patchLine.startsWith("+")) {
            return console.styled(Style.ADDED, patchLine);
        }
        return patchLine.startsWith("-") ? console.styled(Style.REMOVED, patchLine) : patchLine;
    }
}
