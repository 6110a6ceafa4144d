package rekal.cli.command;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.cli.output.BlameText;
import rekal.cli.output.Console;
import rekal.cli.view.BlameView;
import rekal.engine.Rekal;
import rekal.search.why.BlameRequest;
import rekal.search.why.FileBlame;

@Command(
        description = {
            "Print each line of a file with the session that wrote it.",
            "A line has its commit, its session's id and title, and its number. 'rekal why FILE:LINE' gives the reasons."
        },
        footer = {
            "  rekal blame src/Retry.java",
            "  rekal blame -L 40,+15 src/Retry.java",
            "  rekal blame src/Retry.java --at v1.2 --json"
        })
final class BlameCommand extends Action {
    private static final Pattern LINES = Pattern.compile("(\\d{1,9})?(?:[,-](\\+)?(\\d{1,9})?)?");

    @Parameters(paramLabel = "FILE", description = "A file of this repository.")
    String file = "";

    @Option(
            names = {"-L", "--lines"},
            paramLabel = "FIRST,LAST",
            description = "Only these lines: 40,55 or 40,+15. Either end may be left out.")
    String lines = "";

    @Option(names = "--at", paramLabel = "REV", description = "Take the file as it was at that commit.")
    @Nullable
    String at;

    @Mixin
    Contents contents = new Contents();

    @Option(names = "--json", description = "Print the lines and their sessions as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        BlameRequest request = request(invocation);
        try (Rekal rekal = invocation.open()) {
            rekal.settle().ifPresent(console::note);
            FileBlame blame = rekal.blame(request, console.progress());
            if (json) {
                console.json(BlameView.of(blame));
            } else {
                console.page(new BlameText(console).lines(blame));
            }
            boolean found = blame.lines().stream().anyMatch(line -> line.writer() != null);
            if (!found) {
                console.note("no recorded session wrote any of these lines.");
            }
            console.flush();
            rekal.wakeWorker();
            return found ? DONE : NOTHING;
        }
    }

    private BlameRequest request(Invocation invocation) {
        Matcher range = LINES.matcher(lines.replace(" ", ""));
        if (!range.matches()) {
            throw new RekalException("-L takes line numbers, such as 40,55 or 40,+15; not '" + lines
                    + "'. For a function, use 'rekal why NAME'.");
        }
        int first = range.group(1) == null ? 1 : Integer.parseInt(range.group(1));
        int last = range.group(3) == null
                ? Integer.MAX_VALUE
                : Integer.parseInt(range.group(3)) + (range.group(2) == null ? 0 : first - 1);
        return new BlameRequest(file, at, contents.read(invocation), first, last);
    }
}
