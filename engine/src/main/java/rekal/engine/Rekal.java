package rekal.engine;

import static org.apiguardian.api.API.Status.STABLE;

import java.util.Optional;
import java.util.function.Consumer;
import org.apiguardian.api.API;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.ingest.CaptureReport;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.core.EmbeddingReport;
import rekal.engine.core.Engine;
import rekal.engine.core.Indexing;
import rekal.engine.core.ReadView;
import rekal.engine.model.Models;
import rekal.engine.search.Searcher;
import rekal.engine.show.Conversation;
import rekal.engine.show.ConversationReader;
import rekal.engine.show.ShowRequest;
import rekal.engine.why.Blamer;
import rekal.engine.why.Explainer;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.why.BlameRequest;
import rekal.search.why.FileBlame;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyRequest;

/**
 * rekal as a library, for one repository as seen from one folder.
 *
 * <pre>{@code
 * try (Rekal rekal = Rekal.open(new Environment(folder, System.getenv()))) {
 *     SearchResult result = rekal.search(SearchRequest.of("why not a fixed retry delay"), Progress.NONE);
 * }
 * }</pre>
 *
 * <p>An instance is safe for many threads, and beside any number of other processes. It keeps the index open and the
 * model loaded until it is closed, and the ledger open only during a call. Each answer includes the commit just made,
 * also if no hook has reported it. Nothing here prints. Every failure that a user can act on is a
 * {@link RekalException}.
 */
@API(status = STABLE)
public final class Rekal implements AutoCloseable {
    private final Engine engine;
    private final ReadView.Wait wait;
    private final Consumer<String> notes;

    private Rekal(Engine engine, ReadView.Wait wait, Consumer<String> notes) {
        this.engine = engine;
        this.wait = wait;
        this.notes = notes;
    }

    /** Opens the repository that holds the environment's folder. */
    public static Rekal open(Environment environment) {
        return new Rekal(Engine.open(environment), ReadView.Wait.FULLY, _ -> {});
    }

    /** Shows, downloads and switches models. Needs no repository. */
    public static Models models(Environment environment) {
        return new Models(environment);
    }

    /**
     * Creates the store, installs the hooks, brings back this repository's copies and captures what is there. Safe to
     * repeat. Vectors are left to {@link #embed}.
     */
    public Setup init(Progress progress) {
        return new Installation(engine).init(progress, _ -> {}, notes);
    }

    /** Captures and indexes what is new, at HEAD. Empty while capture is paused. Vectors are left to {@link #embed}. */
    public Optional<CaptureReport> checkpoint(Progress progress) {
        return new Checkpointer(engine.requireLedger()).atHead(progress);
    }

    /** Returns when every passage has its vector, or at once when there are neither a model nor topics. */
    public EmbeddingReport embed(Progress progress) {
        return new Indexing(engine).embed(progress);
    }

    /** Finds sessions by words and by meaning, and commits by their messages. It waits only briefly, and the result's notes say what it lacks. */
    public SearchResult search(SearchRequest request, Progress progress) {
        return new Searcher(engine.read(progress)).search(request);
    }

    /** The reasons for some code, with the sessions behind it. */
    public WhyAnswer why(WhyRequest request, Progress progress) {
        return new Explainer(read(progress)).answer(request);
    }

    /** The session behind each line of a file, without the reasons. */
    public FileBlame blame(BlameRequest request, Progress progress) {
        return new Blamer(read(progress)).blame(request);
    }

    /** Some turns of a session. Empty when no session has that name. */
    public Optional<Conversation> show(ShowRequest request, Progress progress) {
        return new ConversationReader(read(progress)).show(request);
    }

    /**
     * The same repository, answering as the commands do: {@code why}, {@code blame} and {@code show} do not wait until
     * every commit is captured and linked, and tell {@code notes} what an answer may lack. It needs no closing.
     */
    public Rekal meanwhile(Consumer<String> notes) {
        return new Rekal(engine, ReadView.Wait.BRIEFLY, notes);
    }

    private ReadView read(Progress progress) {
        return engine.read(wait, progress, notes);
    }

    /** Closing a result of {@link #meanwhile} does nothing. */
    @Override
    public void close() {
        if (wait == ReadView.Wait.FULLY) {
            engine.close();
        }
    }
}
