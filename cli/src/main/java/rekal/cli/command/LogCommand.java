package rekal.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import rekal.cli.output.Console;
import rekal.cli.output.Style;
import rekal.cli.output.Text;
import rekal.cli.request.FilterWords;
import rekal.cli.view.LogView;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.log.CommitLog;
import rekal.engine.log.LogEntry;
import rekal.index.link.Evidence;
import rekal.search.Filters;

@Command(
        description = {
            "List the commits that sessions made or were captured at, newest first.",
            "--file, --since and --until go by the commit, and the other filters by its sessions."
        },
        footer = {"  rekal log", "  rekal log --file src --since 2w", "  rekal log -n 3 --json"})
final class LogCommand extends Action {
    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Show at most N commits (default: 20).")
    int limit = 20;

    @Mixin
    FilterWords filters = new FilterWords();

    @Mixin
    AsOf asOf = new AsOf();

    @Option(names = "--json", description = "Print the commits as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        List<LogEntry> entries;
        Filters wanted;
        try (Engine engine = invocation.open()) {
            ReadView view = engine.read(console.progress(), console::note);
            wanted = filters.parse(engine.repository(), asOf.resolve(engine, console), console::zone);
            entries = new CommitLog(view).newest(atLeast(1, limit, "-n"), wanted);
        }
        if (json) {
            console.json(LogView.of(entries));
        } else if (entries.isEmpty()) {
            console.note(whyEmpty(wanted));
        } else {
            console.page(entries.stream()
                    .flatMap(entry -> lines(entry, console).stream())
                    .toList());
        }
        return entries.isEmpty() ? NOTHING : DONE;
    }

    private static String whyEmpty(Filters wanted) {
        if (!wanted.equals(Filters.NONE.between(null, wanted.until()))) {
            return "no commit with a session passes these filters.";
        }
        return wanted.until() != null
                ? "no commit had a session by then."
                : "no commit has a session yet. 'rekal search' lists the sessions.";
    }

    private static List<String> lines(LogEntry entry, Console console) {
        List<String> lines = new ArrayList<>();
        lines.add(console.styled(Style.COMMIT, Text.shortHash(entry.sha())) + "  "
                + Text.oneLine(Stream.of(console.dateTime(entry.time()), entry.author(), entry.branch())
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining("  ")))
                + (entry.subject() == null ? "" : "  " + console.styled(Style.BOLD, Text.oneLine(entry.subject()))));
        for (LogEntry.Part part : entry.sessions()) {
            lines.add("  " + console.styled(Style.NAME, part.shortId()) + "  " + part.source() + "  " + roleOf(part)
                    + "  " + Text.oneLine(part.title()));
        }
        return lines;
    }

    private static String roleOf(LogEntry.Part part) {
        String turns = turnsOf(part);
        if (part.evidence().isEmpty()) {
            return "captured" + turns;
        }
        String evidence = part.evidence().stream().map(Evidence::label).collect(Collectors.joining(", "));
        return "made it (" + evidence + ")" + (turns.isEmpty() ? "" : "," + turns);
    }

    private static String turnsOf(LogEntry.Part part) {
        Integer first = part.firstTurn();
        if (first == null) {
            return "";
        }
        return first.equals(part.lastTurn()) ? " turn " + first : " turns " + first + "-" + part.lastTurn();
    }
}
