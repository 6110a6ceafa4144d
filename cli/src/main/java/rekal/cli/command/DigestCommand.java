package rekal.cli.command;

import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import rekal.capture.RekalException;
import rekal.cli.output.Console;
import rekal.cli.output.NotesHint;
import rekal.cli.output.Text;
import rekal.cli.request.FilterWords;
import rekal.cli.view.DigestView;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.digest.Digests;
import rekal.search.Filters;
import rekal.search.digest.DigestPage;
import rekal.search.digest.DigestRequest;

@Command(
        description = {
            "Tell on one page what was settled: in a session, a commit or a range, at a time, on a file or a topic.",
            "Gives goals, causes found, decisions with their reasons, what was rejected and open ends, as notes or else as quotes, each with its session and turn. The filters combine."
        },
        footer = {
            "  rekal digest main..HEAD --markdown",
            "  rekal digest --since 1w",
            "  rekal digest --file src/Retry.java",
            "  rekal digest --about 'webhook retries' --budget 300",
            "  rekal digest --open",
            "  rekal digest --corrections"
        })
final class DigestCommand extends Action {
    @Parameters(
            arity = "0..1",
            paramLabel = "SESSION|COMMIT|A..B",
            description = "A session, or commits with the turns that led to them. A merge stands for its branch.")
    @Nullable
    String target;

    @Option(names = "--about", paramLabel = "QUERY", description = "Only what was said on this topic.")
    @Nullable
    String about;

    @Mixin
    FilterWords filters = new FilterWords();

    @Option(
            names = "--budget",
            paramLabel = "TOKENS",
            description =
                    "At most this long. A larger one shows the lighter notes (default: what the main notes need; for quotes, 6%% of a session).")
    @Nullable
    Integer budget;

    @Option(
            names = "--at-most",
            paramLabel = "TOKENS",
            description = "The same limit, but not filled up with lighter notes.")
    @Nullable
    Integer atMost;

    @Option(names = "--corrections", description = "List the times that a person pushed back or stated a rule.")
    boolean corrections;

    @Option(names = "--open", description = "List what was left undone, as far as it still stands.")
    boolean open;

    @Option(
            names = "--markdown",
            description = "For a pull request. Of commits it has only what 'rekal push' would share.")
    boolean markdown;

    @Mixin
    NoteWriting writing = new NoteWriting();

    @Option(names = "--json", description = "Print the digest as JSON.")
    boolean json;

    @Override
    int run(Invocation invocation, Console console) {
        DigestPage page;
        ReadView view;
        boolean lacksNotes;
        try (Engine engine = invocation.open()) {
            DigestRequest request = request(engine, console);
            view = engine.read(console.progress(), console::note);
            writing.beforeAnswer(engine, view, reading -> new Digests(reading).workOf(request), console);
            page = new Digests(view).of(request);
            lacksNotes = !json && !writing.isWanted() && new Digests(view).lacksNotes(page);
        }
        if (page.text().isEmpty() && view.lacksCommits() && target != null) {
            console.note(WhyCommand.notKnownYet(target));
            return NOTHING;
        }
        if (!page.text().isEmpty()) {
            if (json) {
                console.json(DigestView.of(page));
            } else {
                console.page(Text.safe(page.text()).lines().toList());
            }
        }
        page.notes().stream().filter(note -> !view.notes().contains(note)).forEach(console::note);
        if (lacksNotes) {
            NotesHint.forThisCommand(console);
        }
        boolean tellsNothing = page.points().isEmpty() && page.pieces().isEmpty();
        return page.text().isEmpty() || (tellsNothing && (target == null || corrections || open)) ? NOTHING : DONE;
    }

    private DigestRequest request(Engine engine, Console console) {
        Set<DigestRequest.Option> options = EnumSet.noneOf(DigestRequest.Option.class);
        if (corrections) {
            options.add(DigestRequest.Option.CORRECTIONS);
        }
        if (open) {
            options.add(DigestRequest.Option.OPEN);
        }
        if (open && corrections) {
            throw new RekalException("--open and --corrections do not go together. Give one of them.");
        }
        if (markdown) {
            options.add(DigestRequest.Option.MARKDOWN);
        }
        if (atMost != null && budget != null) {
            throw new RekalException("--budget and --at-most do not go together. Give one of them.");
        }
        if (atMost != null) {
            options.add(DigestRequest.Option.MAIN_NOTES);
        }
        Filters parsed = filters.parse(engine.repository(), null, console::zone);
        if (target == null && about == null && parsed.equals(Filters.NONE) && !corrections && !open) {
            throw new RekalException(
                    "say what to digest: a session, a commit, main..HEAD, --since 1w, --file PATH or --about WORDS.");
        }
        Integer tokens = budget == null ? atMost : budget;
        String option = budget == null ? "--at-most" : "--budget";
        return new DigestRequest(target, about, parsed, tokens == null ? null : atLeast(1, tokens, option), options);
    }
}
