package rekal.cli.command;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.cli.output.Console;
import rekal.cli.output.WhyText;
import rekal.cli.view.WhyView;
import rekal.engine.Rekal;
import rekal.search.why.Explanation;

@Command(
        description = {
            "Show the conversation that wrote a line, a file or a commit.",
            "Quotes the request and the agent's explanation, names the evidence, and says whether that code is still there."
        },
        footer = {
            "  rekal why src/Retry.java:42",
            "  rekal why src/Retry.java:40-55",
            "  rekal why src/Retry.java",
            "  rekal why HEAD~2",
            "  rekal why main..topic --json"
        })
final class WhyCommand extends Action {
    private static final int SHOWN = 5;

    @Parameters(
            arity = "0..1",
            paramLabel = "TARGET",
            description = "FILE:LINE, FILE:FIRST-LAST, FILE, a commit or a range (default: HEAD).")
    String target = "HEAD";

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Show at most N sessions (default: 5; all in JSON).")
    @Nullable
    Integer limit;

    @Option(names = "--json", description = "Print the sessions as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        int most = limit != null ? atLeast(1, limit, "-n") : json ? Integer.MAX_VALUE : SHOWN;
        try (Rekal rekal = invocation.open()) {
            Optional<String> pending = rekal.settle();
            pending.ifPresent(console::note);
            Explanation explanation = rekal.why(target, most, console.progress());
            WhyText text = new WhyText(console, target);
            if (json) {
                console.json(WhyView.of(explanation));
            } else {
                text.print(explanation);
            }
            if (explanation.sessions().isEmpty() && pending.isPresent()) {
                console.note(notKnownYet(target));
            } else if (explanation.sessions().isEmpty()) {
                console.note(text.absence(explanation));
                String commit = explanation.commit();
                if (commit != null && rekal.sharing().isTeammates(commit)) {
                    console.note("its author may have shared one. 'rekal sync' "
                            + rekal.sharing()
                                    .lastSync()
                                    .map(time -> "last ran at " + console.dateTime(time))
                                    .orElse("has not run here yet")
                            + ".");
                }
            }
            console.flush();
            rekal.wakeWorker();
            return explanation.sessions().isEmpty() ? NOTHING : DONE;
        }
    }

    /** For a target with no session, while some commits are not captured. */
    static String notKnownYet(String target) {
        return "rekal does not know yet whether " + target
                + " has a session. 'rekal checkpoint' waits for the capture.";
    }
}
