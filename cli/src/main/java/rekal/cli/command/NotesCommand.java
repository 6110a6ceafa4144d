package rekal.cli.command;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.notes.NoteScope;

@Command(
        description = {"List the notes that a model wrote from the conversations, or have them written."},
        footer = {
            "  rekal notes --file src/Retry.java",
            "  rekal notes --write main..HEAD",
            "  rekal notes --drop ID",
            "  rekal notes --prompts /tmp/notes main..HEAD",
            "  rekal notes --replies /tmp/notes"
        })
final class NotesCommand extends Action {
    @Parameters(
            arity = "0..1",
            paramLabel = "TARGET",
            description = "A commit, a range A..B, or a session (default: all).")
    @Nullable
    String target;

    @Mixin
    NoteListing listing = new NoteListing();

    @Mixin
    NoteWriting writing = new NoteWriting();

    @Option(
            names = "--prompts",
            paramLabel = "DIR",
            description = "Write a file NAME.prompt there for each call that is due.")
    @Nullable
    String prompts;

    @Option(names = "--replies", paramLabel = "DIR", description = "Check and keep the notes of each NAME.reply there.")
    @Nullable
    String replies;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        try (Engine engine = invocation.open()) {
            ReadView view = engine.read(console.progress(), console::note);
            String named = target;
            NoteScope scope = named == null
                    ? NoteScope.ALL
                    : NoteScope.of(named, view)
                            .orElseThrow(() ->
                                    new RekalException("'" + named + "' is neither a commit, a range nor a session."));
            List<String> ways = waysToWrite();
            if (ways.isEmpty()) {
                return listing.run(engine, view, scope, console, json);
            }
            if (ways.size() > 1) {
                throw new RekalException(String.join(" and ", ways) + " do not go together. Give one of them.");
            }
            if (listing.isGiven(view, console)) {
                throw new RekalException(ways.getFirst()
                        + " takes a commit, a range or a session, and no filter, --limit, --drop or --reword.");
            }
            PromptFolderSteps steps = new PromptFolderSteps(view, scope, console, json);
            if (prompts != null) {
                return steps.write(prompts);
            }
            if (replies == null) {
                return writing.run(engine, view, scope, console, json);
            }
            int exitCode = steps.read(replies);
            NoteWriting.startAnyPush(engine);
            return exitCode;
        }
    }

    private List<String> waysToWrite() {
        List<String> ways = new ArrayList<>();
        if (writing.isWanted()) {
            ways.add(NoteWriting.OPTION);
        }
        if (prompts != null) {
            ways.add("--prompts");
        }
        if (replies != null) {
            ways.add("--replies");
        }
        return ways;
    }
}
