package rekal.cli.command;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.cli.output.Budget;
import rekal.cli.output.Console;
import rekal.cli.output.NotesHint;
import rekal.cli.output.SearchAdvice;
import rekal.cli.output.SearchText;
import rekal.cli.request.Choices;
import rekal.cli.request.FilterWords;
import rekal.cli.view.SearchView;
import rekal.engine.Installation;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.search.Searcher;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.query.SpellingCorrection;

@Command(
        description = {
            "Find conversations by word and by meaning, and commits by their messages.",
            "Any text is a query. A \"quoted phrase\" must occur. With no query, the newest sessions that pass the filters are listed."
        },
        footer = {
            "  rekal search why not a fixed retry delay",
            "  rekal search '\"connection reset\"' --since 2w",
            "  rekal search --file 'src/**/*.java' --role human -n 10",
            "  rekal search --all flaky certificate test",
            "  rekal search getUserById --mode keyword --json"
        })
final class SearchCommand extends Action {
    @Parameters(paramLabel = "QUERY", description = "Words, a question or an identifier.")
    List<String> words = new ArrayList<>();

    @Option(
            names = {"-n", "--limit"},
            paramLabel = "N",
            description = "Show at most N sessions, and N commits (default: 5).")
    int limit = SearchRequest.DEFAULT_LIMIT;

    @Mixin
    FilterWords filters = new FilterWords();

    @Option(
            names = "--repo",
            paramLabel = "DIR",
            description = "Search this repository instead. Repeat it to search several at once.")
    List<String> repositories = new ArrayList<>();

    @Option(names = "--all", description = "Search every repository in which you have run 'rekal init'.")
    boolean all;

    @Option(names = "--mode", paramLabel = "MODE", description = "hybrid (default), keyword or semantic.")
    String mode = Mode.HYBRID.label();

    @Option(
            names = "--budget",
            paramLabel = "TOKENS",
            description = "Print no more than this; four characters count as one.")
    @Nullable
    Integer budget;

    @Option(names = "--explain", description = "Show each signal's share of each score.")
    boolean explain;

    @Mixin
    AsOf asOf = new AsOf();

    @Option(names = "--json", description = "Print the results as JSON.")
    boolean json;

    @Override
    boolean takeIfPlain(List<String> arguments) {
        List<String> query = new ArrayList<>();
        int most = limit;
        for (int at = 0; at < arguments.size(); at++) {
            String argument = arguments.get(at);
            if (argument.equals("--")) {
                if (arguments.subList(at + 1, arguments.size()).stream().anyMatch(word -> word.startsWith("-"))) {
                    return false;
                }
            } else if (argument.equals("-n")
                    && at + 1 < arguments.size()
                    && arguments.get(at + 1).matches("[1-9]\\d{0,3}")) {
                most = Integer.parseInt(arguments.get(++at));
            } else if (!argument.startsWith("-")) {
                query.add(argument);
            } else if (!argument.equals("--json")) {
                return false;
            }
        }
        words = query;
        limit = most;
        json = arguments.contains("--json");
        return true;
    }

    @Override
    int run(Invocation invocation, Console console) {
        if (all && !repositories.isEmpty()) {
            throw new RekalException("give --all or --repo, not both.");
        }
        if (all) {
            filters.anchorIn(invocation.environment());
        }
        if (all || !repositories.isEmpty()) {
            try (SeveralRepositories several =
                    all ? SeveralRepositories.all(invocation) : SeveralRepositories.named(repositories, invocation)) {
                CrossSearch search = new CrossSearch(several, console.progress());
                SearchResult found = search.run(engine -> {
                    CommitPoint known = asOf.resolveWithCommit(engine, console);
                    return new CrossSearch.Question(request(engine, console, known), known);
                });
                int exitCode = tell(found, console, () -> "nothing found in these repositories.");
                return all || several.failures().isEmpty() ? exitCode : ERROR;
            }
        }
        try (Engine engine = invocation.open()) {
            CommitPoint known = asOf.resolveWithCommit(engine, console);
            SearchRequest request = request(engine, console, known);
            ReadView view = engine.read(console.progress());
            Searcher searcher = new Searcher(view, known);
            SearchResult found = searcher.search(request);
            int exitCode = tell(found, console, () -> SearchAdvice.of(view, request, console.zone()));
            offerNotes(found, searcher, console);
            // The next search need not start a JVM.
            new Installation(engine).wakeWorker();
            return exitCode;
        }
    }

    private SearchRequest request(Engine engine, Console console, @Nullable CommitPoint known) {
        return new SearchRequest(
                String.join(" ", words).strip(),
                Choices.oneOf(Mode.values(), mode, "--mode"),
                atLeast(1, limit, "-n"),
                filters.parse(engine.repository(), known == null ? null : known.time(), console::zone));
    }

    private int tell(SearchResult result, Console console, Supplier<String> advice) {
        print(
                budget == null
                        ? result
                        : new Budget(atLeast(1, budget, "--budget"))
                                .fit(result, part -> console.rehearse(stage -> print(part, stage))),
                console);
        if (!json) {
            result.corrections().stream().map(SearchCommand::describe).forEach(console::note);
        }
        result.notes().forEach(console::note);
        if (!json && result.isEmpty()) {
            console.note(advice.get());
        } else if (!json && result.weak()) {
            console.note("nothing matches well; these are the nearest.");
        }
        console.flush();
        return result.isEmpty() ? NOTHING : DONE;
    }

    private void offerNotes(SearchResult result, Searcher searcher, Console console) {
        if (!json && !result.weak() && !result.query().isBlank()) {
            result.hits().stream()
                    .findFirst()
                    .map(SearchResult.Hit::session)
                    .filter(searcher::lacksNotes)
                    .ifPresent(session -> NotesHint.forTheFirstResult(session.shortId(), console));
        }
    }

    private void print(SearchResult result, Console console) {
        if (json) {
            console.json(SearchView.of(result, explain));
        } else {
            new SearchText(console, explain).print(result);
        }
    }

    private static String describe(SpellingCorrection word) {
        return "'" + word.typed() + "' occurs nowhere"
                + (word.applied()
                        ? "; searched for '" + word.meant() + "'."
                        : ". Did you mean '" + word.meant() + "'?");
    }
}
