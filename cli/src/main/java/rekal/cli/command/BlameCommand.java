package rekal.cli.command;

import java.util.ArrayList;
import java.util.List;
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
import rekal.engine.Installation;
import rekal.engine.core.Engine;
import rekal.engine.why.Blamer;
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

    @Parameters(index = "0", paramLabel = "FILE", description = "A file of this repository.")
    String file = "";

    /** git takes a commit before the file. */
    @Parameters(index = "1", arity = "0..1", hidden = true)
    @Nullable
    String fileAfterCommit;

    @Option(
            names = {"-L", "--lines"},
            paramLabel = "FIRST,LAST",
            description = "Only these lines: 40,55 or 40,+15. Either end may be left out. It can be repeated.")
    List<String> ranges = new ArrayList<>();

    @Option(names = "--at", paramLabel = "REV", description = "Take the file as it was at that commit.")
    @Nullable
    String at;

    @Mixin
    Contents contents = new Contents();

    @Option(names = "--json", description = "Print the lines and their sessions as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        List<Range> wanted = (ranges.isEmpty() ? List.of("") : ranges)
                .stream().map(Range::of).toList();
        BlameRequest request = request(invocation, wanted);
        try (Engine engine = invocation.open()) {
            FileBlame whole = new Blamer(engine.read(console.progress(), console::note)).blame(request);
            FileBlame blame = new FileBlame(
                    whole.path(),
                    whole.lines().stream()
                            .filter(line -> wanted.stream().anyMatch(range -> range.has(line.number())))
                            .toList());
            if (json) {
                console.json(BlameView.of(blame));
            } else {
                console.page(new BlameText(console).lines(blame));
            }
            int last = whole.lines().getLast().number();
            wanted.stream()
                    .filter(range -> range.first() > last)
                    .forEach(range -> console.note("-L " + range.typed() + " is past the end: " + whole.path()
                            + " has lines 1 to " + last + "."));
            boolean found = blame.lines().stream().anyMatch(line -> line.writer() != null);
            if (!found) {
                console.note("no recorded session wrote any of these lines.");
            }
            console.flush();
            new Installation(engine).wakeWorker();
            return found ? DONE : NOTHING;
        }
    }

    private BlameRequest request(Invocation invocation, List<Range> wanted) {
        if (fileAfterCommit != null && at != null) {
            throw new RekalException("give one file. See 'rekal blame --help'.");
        }
        return new BlameRequest(
                fileAfterCommit == null ? file : fileAfterCommit,
                fileAfterCommit == null ? at : file,
                contents.read(invocation),
                wanted.stream().mapToInt(Range::first).min().orElseThrow(),
                wanted.stream().mapToInt(Range::last).max().orElseThrow());
    }

    private record Range(String typed, int first, int last) {
        static Range of(String text) {
            Matcher range = LINES.matcher(text.replace(" ", ""));
            if (!range.matches()) {
                throw new RekalException("-L takes line numbers, such as 40,55 or 40,+15; not '" + text
                        + "'. For a function, use 'rekal why NAME'.");
            }
            int first = range.group(1) == null ? 1 : Integer.parseInt(range.group(1));
            int last = range.group(3) == null
                    ? Integer.MAX_VALUE
                    : Integer.parseInt(range.group(3)) + (range.group(2) == null ? 0 : first - 1);
            if (last < first) {
                throw new RekalException("-L " + text + " ends before it starts.");
            }
            return new Range(text, first, last);
        }

        boolean has(int line) {
            return first <= line && line <= last;
        }
    }
}
