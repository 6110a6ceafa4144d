package rekal.cli.command;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import rekal.cli.output.Console;
import rekal.cli.output.Text;
import rekal.engine.Status;
import rekal.engine.StatusCheck;
import rekal.engine.core.EmbeddingReport;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;

@Command(
        description = {
            "Rebuild the search index from the ledger, and wait for every vector.",
            "Searches go on meanwhile. Stopped midway, it resumes without embedding anything twice."
        },
        footer = "  rekal index")
final class IndexCommand extends Action {
    @Option(names = "--json", description = "Print the outcome as JSON.")
    boolean json;

    private record View(
            long sessions,
            int passages,
            int embedded,
            @Nullable String model,
            int newVectors,
            long tokens,
            double embeddingSeconds) {}

    @Override
    int run(Invocation invocation, Console console) {
        try (Engine engine = invocation.open()) {
            Indexing indexing = new Indexing(engine);
            indexing.rebuild(console.progress());
            EmbeddingReport work = indexing.embed(console.progress());
            Status status = new StatusCheck(engine).run();
            String model = status.model().inUse();
            if (model == null) {
                console.note("search will go by words, and by which words occur together here: "
                        + status.model().note());
            }
            if (json) {
                console.json(new View(
                        status.sessions(),
                        status.passages(),
                        status.embedded(),
                        model,
                        work.texts(),
                        work.tokens(),
                        work.took().toMillis() / 1000.0));
            } else {
                console.print("Indexed " + Text.count(status.sessions(), "session") + " as "
                        + Text.count(status.passages(), "passage")
                        + (model == null
                                ? "."
                                : "; " + Text.count(work.texts(), "new vector") + " from " + Text.oneLine(model)
                                        + "."));
            }
            return DONE;
        }
    }
}
