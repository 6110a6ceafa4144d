package rekal.cli.command;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.cli.output.Console;
import rekal.cli.output.NotesHint;
import rekal.cli.output.WhyText;
import rekal.cli.view.WhyView;
import rekal.engine.Installation;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.share.Sharing;
import rekal.engine.why.Explainer;
import rekal.search.why.Explanation;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyRequest;

@Command(
        description = {
            "Tell why a line, a function, a file or a commit is as it is.",
            "Lists the commits that shaped it, gives a model's notes or quotes the best reasons from the conversations and the commits' messages, then names the sessions that made it."
        },
        footer = {
            "  rekal why src/Retry.java:42",
            "  rekal why nextDelay",
            "  rekal why src/Retry.java:40-55 --at v1.2",
            "  rekal why src/Retry.java",
            "  rekal why HEAD~2",
            "  rekal why main..topic --json"
        })
final class WhyCommand extends Action {
    private static final int SHOWN = 5;

    @Parameters(
            arity = "0..1",
            paramLabel = "TARGET",
            description =
                    "FILE:LINE, FILE:FIRST-LAST, FILE, a function, type or constant, a commit or a range (default: HEAD).")
    String target = "HEAD";

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Show at most N sessions, and N of the newest commits (default: 5; all in JSON).")
    @Nullable
    Integer limit;

    @Option(
            names = "--at",
            paramLabel = "REV",
            description = "Ask about the file or the name as it was at that commit.")
    @Nullable
    String at;

    @Mixin
    Contents contents = new Contents();

    @Option(names = "--explain", description = "Show what each feature adds to a reason's score.")
    boolean explain;

    @Mixin
    NoteWriting writing = new NoteWriting();

    @Option(names = "--json", description = "Print the reasons and the sessions as JSON.")
    boolean json;

    @Override
    boolean takeIfPlain(List<String> arguments) {
        boolean plain = arguments.size() == 1 && !arguments.getFirst().startsWith("-");
        target = plain ? arguments.getFirst() : target;
        return plain;
    }

    @Override
    int run(Invocation invocation, Console console) {
        int usual = json ? Integer.MAX_VALUE : SHOWN;
        int most = limit == null ? usual : atLeast(1, limit, "-n");
        try (Engine engine = invocation.open()) {
            ReadView view = engine.read(console.progress(), console::note);
            WhyRequest request = new WhyRequest(target, at, most);
            String unsaved = contents.read(invocation);
            writing.beforeAnswer(engine, view, reading -> new Explainer(reading, unsaved).workOf(request), console);
            WhyAnswer answer = new Explainer(view, unsaved).answer(request);
            Explanation explanation = answer.explanation();
            WhyText text = new WhyText(console, answer, explain, most);
            if (json) {
                console.json(WhyView.of(answer, explain));
            } else {
                text.print();
            }
            if (explanation.sessions().isEmpty() && view.lacksCommits()) {
                console.note(notKnownYet(target));
            } else if (explanation.sessions().isEmpty()) {
                console.noteVerbatim(text.absence());
                String commit = explanation.commit();
                if (commit != null && unsaved == null && new Sharing(engine).isTeammates(commit)) {
                    console.note("its author may have shared one. 'rekal sync' "
                            + new Sharing(engine)
                                    .lastSync()
                                    .map(time -> "last ran at " + console.dateTime(time))
                                    .orElse("has not run here yet")
                            + ".");
                }
            }
            if (!json && !writing.isWanted() && !text.hasNote() && new Explainer(view).couldBeNoted(explanation)) {
                NotesHint.forThisCommand(console);
            }
            console.flush();
            new Installation(engine).wakeWorker();
            return explanation.sessions().isEmpty() ? NOTHING : DONE;
        }
    }

    /** For a target with no session, while some commits are not captured. */
    static String notKnownYet(String target) {
        return "rekal does not know yet whether " + target
                + " has a session. 'rekal checkpoint' waits for the capture.";
    }
}
