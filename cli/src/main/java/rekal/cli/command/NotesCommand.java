package rekal.cli.command;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.notes.NoteScope;

@Command(
        description = {"List the notes that a model wrote from the conversations, or have them written."},
        footer = {"  rekal notes --prompts /tmp/notes main..HEAD", "  rekal notes --replies /tmp/notes"})
final class NotesCommand extends Action {
    @Parameters(arity = "0..1", paramLabel = "TARGET", description = "A commit, a range A..B, or a session (default: all).")
    @Nullable
    String target;

    @Option(names = "--prompts", paramLabel = "DIR", description = "Write a file NAME.prompt there for each call that is due.")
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
                            .orElseThrow(() -> new RekalException("'" + named + "' is neither a commit, a range nor a session."));
            PromptFolderSteps steps = new PromptFolderSteps(view, scope, console, json);
            if (prompts != null) {
                return steps.write(prompts);
            }
            return steps.read(requireNonNull(replies));
        }
    }
}
