package rekal.cli.command;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.text.Shell;
import rekal.cli.output.Console;
import rekal.cli.output.SearchText;
import rekal.cli.output.Style;
import rekal.cli.output.Text;
import rekal.cli.output.WhyText;
import rekal.engine.Demo;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.model.ModelLookup;
import rekal.engine.search.Searcher;
import rekal.engine.why.Explainer;
import rekal.index.link.CodeStatus;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.search.why.WhyRequest;

@Command(
        description = {
            "See rekal at work in a throwaway repository.",
            "Replays five made-up conversations and their commits through the real hook, then searches them. Its notes are from recorded replies. Your agents' folders are not touched."
        },
        footer = {"  rekal demo", "  rekal demo /tmp/try-rekal"})
final class DemoCommand extends Action {
    private static final String LINE = "src/AccountCache.java:5";

    @Parameters(arity = "0..1", paramLabel = "DIR", description = "A new or empty folder (default: a temporary one).")
    @Nullable
    String folder;

    @Override
    int run(Invocation invocation, Console console) {
        console.print("Replaying five made-up conversations. Each commit captures what was said since the last.\n");
        console.flush();
        Environment demo = Demo.run(
                invocation.environment(),
                Optional.ofNullable(folder).map(invocation.environment()::resolve),
                subject -> {
                    console.print(console.styled(Style.DIM, "$ ") + "git commit -m '" + subject + "'");
                    console.flush();
                });
        try (Engine engine = Engine.open(demo)) {
            ReadView view = engine.read(Progress.NONE);
            console.print("""

                    Your own agent can write down the reasons as notes, which rekal checks against the conversation.
                    The notes here are from a model's recorded replies: the demo runs no model to write them.""");
            search(view, console, "Ask why the code is as it is:", "why not a fixed retry delay");
            command(console, "Or go from a line to the conversation that wrote it:", "why " + LINE);
            new WhyText(console, new Explainer(view).answer(WhyRequest.of(LINE)), false, 1).print();
            command(console, "Find what was tried and dropped:", "search --state abandoned");
            new SearchText(console, false)
                    .print(new Searcher(view)
                            .search(new SearchRequest(
                                    "", Mode.HYBRID, 1, Filters.NONE.inState(CodeStatus.State.ABANDONED))));
            search(view, console, "Identifiers match in any spelling:", "get_account_by_id");
            if (ModelLookup.of(engine.repository()).status().inUse() == null) {
                console.print("\nWith a model, search also goes by meaning. 'rekal model download' fetches one.");
            } else {
                search(
                        view,
                        console,
                        "None of these words is in any conversation, so only meaning can answer:",
                        "floating arithmetic money mistakes");
            }
        }
        console.print("\nTry it yourself:\n\n  cd "
                + Shell.quoted(Text.safe(demo.folder().toString())) + "\n" + """
                  rekal search should we use redis
                  rekal why HEAD~2
                  rekal notes
                  rekal log

                Then run 'rekal init' in a repository of your own.""");
        return DONE;
    }

    private static void search(ReadView view, Console console, String caption, String query) {
        command(console, caption, "search -n 1 " + query);
        new SearchText(console, false)
                .print(new Searcher(view).search(new SearchRequest(query, Mode.HYBRID, 1, Filters.NONE)));
        console.flush();
    }

    private static void command(Console console, String caption, String arguments) {
        console.print("\n" + caption + "\n\n" + console.styled(Style.DIM, "$ ") + "rekal " + arguments);
    }
}
