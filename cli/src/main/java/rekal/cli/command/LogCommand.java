package rekal.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.capture.ledger.Checkpoint;
import rekal.cli.output.Console;
import rekal.cli.output.JsonViews;
import rekal.cli.output.Style;
import rekal.cli.output.Text;
import rekal.engine.Rekal;

@Command(
        description = "List the commits at which something was captured, newest first.",
        footer = {"  rekal log", "  rekal log -n 3 --json"})
final class LogCommand extends Action {
    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Show at most N commits (default: 20).")
    int limit = 20;

    @Option(names = "--json", description = "Print the checkpoints as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        List<Checkpoint> checkpoints;
        try (Rekal rekal = invocation.open()) {
            rekal.settle().ifPresent(console::note);
            checkpoints = rekal.log(atLeast(1, limit, "-n"));
        }
        if (json) {
            console.json(JsonViews.ofLog(checkpoints));
        } else if (checkpoints.isEmpty()) {
            console.note(
                    "no commit has captured anything yet. 'rekal search' lists the sessions from before 'rekal init'.");
        } else {
            console.page(checkpoints.stream()
                    .flatMap(checkpoint -> lines(checkpoint, console).stream())
                    .toList());
        }
        return checkpoints.isEmpty() ? NOTHING : DONE;
    }

    private static List<String> lines(Checkpoint checkpoint, Console console) {
        List<String> lines = new ArrayList<>();
        lines.add(console.styled(Style.COMMIT, Text.shortHash(checkpoint.sha())) + "  "
                + Text.oneLine(Stream.of(console.dateTime(checkpoint.time()), checkpoint.author(), checkpoint.branch())
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining("  ")))
                + (checkpoint.subject() == null
                        ? ""
                        : "  " + console.styled(Style.BOLD, Text.oneLine(checkpoint.subject()))));
        for (Checkpoint.Part part : checkpoint.sessions()) {
            String turns = part.firstTurn() == null
                    ? "tool calls"
                    : part.firstTurn().equals(part.lastTurn())
                            ? "turn " + part.firstTurn()
                            : "turns " + part.firstTurn() + "-" + part.lastTurn();
            lines.add("  " + console.styled(Style.NAME, part.shortId()) + "  " + part.source() + "  " + turns + "  "
                    + Text.oneLine(part.title()));
        }
        return lines;
    }
}
