package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.engine.snapshot.Difference;
import rekal.engine.snapshot.Frozen;
import rekal.engine.snapshot.Thawed;

/** Snapshots, thaws and differences, as JSON and as text. */
public final class SnapshotViews {
    /** So many paths go before a question. */
    public static final int FEW = 20;

    private static final int MAX_TURN = 400;

    private SnapshotViews() {}

    public static Object of(Frozen frozen) {
        return Json.object(
                "id",
                frozen.id(),
                "ts",
                JsonViews.time(frozen.time()),
                "message",
                frozen.message(),
                "files",
                frozen.files(),
                "worktree",
                frozen.workTree(),
                "head",
                frozen.head());
    }

    public static Object of(Thawed thawed, boolean dryRun) {
        return Json.object(
                "id",
                thawed.snapshot().id(),
                "dry_run",
                dryRun,
                "written",
                thawed.written(),
                "deleted",
                thawed.deleted(),
                "skipped",
                thawed.skipped(),
                "undo",
                thawed.undo() == null ? null : thawed.undo().id(),
                "resume",
                thawed.moment() == null ? null : thawed.moment().command());
    }

    public static List<String> changes(Thawed thawed, int most) {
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

    public static Object of(Difference difference) {
        return Json.object(
                "from",
                of(difference.from()),
                "to",
                of(difference.to()),
                "sessions",
                difference.sessions().stream()
                        .map(said -> Json.object(
                                "session_id",
                                said.session().id(),
                                "title",
                                said.session().title(),
                                "turns",
                                said.turns().stream().map(JsonViews::of).toList()))
                        .toList(),
                "patch",
                difference.patch());
    }

    private static Object of(Difference.Point point) {
        return Json.object("kind", point.kind(), "id", point.id(), "ts", JsonViews.time(point.time()));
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
                    .forEach(turn -> lines.addAll(text.passage(
                            turn.role().label(), Text.cut(Text.oneLine(turn.content()), MAX_TURN), List.of())));
            lines.add(SessionText.INDENT
                    + console.styled(
                            Style.DIM,
                            "rekal show " + said.session().shortId() + " --turn "
                                    + said.turns().getFirst().index()));
            lines.add("");
        }
        Text.safe(difference.patch())
                .lines()
                .map(line -> line.matches("(diff|index|---|\\+\\+\\+) .*")
                        ? console.styled(Style.BOLD, line)
                        : line.startsWith("@@")
                                ? console.styled(Style.NAME, line)
                                : line.startsWith("+")
                                        ? console.styled(Style.ADDED, line)
                                        : line.startsWith("-") ? console.styled(Style.REMOVED, line) : line)
                .forEach(lines::add);
        return lines;
    }
}
