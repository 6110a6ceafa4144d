package rekal.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Checkpointer;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.testkit.LedgerSandbox;
import rekal.testkit.Template;

/** A sandbox in which rekal is used as a library. */
public final class EngineRepository extends LedgerSandbox {
    /** A class of its own, so that the template is made when it is first needed. */
    private static final class Prepared {
        static final Template TEMPLATE = new Template(EngineRepository::initialized);
    }

    /** A git repository in which rekal is not set up. */
    public EngineRepository(Path directory, String name, String... initOptions) {
        super(directory, name, initOptions);
    }

    /** A copy of one that was {@link #initialized}. All copies have one clone id, so take at most one for each test. */
    public static EngineRepository prepared(Path directory) {
        return new EngineRepository(Prepared.TEMPLATE.copyTo(directory), "repo");
    }

    /** One in which {@code init} has just run. */
    public static EngineRepository initialized(Path directory) {
        EngineRepository repository = new EngineRepository(directory, "repo");
        repository.init();
        return repository;
    }

    public Environment environment() {
        return new Environment(folder, variables);
    }

    /** The repository as it is now, seen from {@link #folder}. */
    public Repository open() {
        return Repository.open(environment());
    }

    /** Opens rekal for one call, as a command does. */
    public <T> T with(Function<Rekal, T> call) {
        try (Rekal rekal = Rekal.open(environment())) {
            return call.apply(rekal);
        }
    }

    public Setup init() {
        return with(rekal -> rekal.init(Progress.NONE));
    }

    /** Captures at HEAD. Fails if capture is paused. */
    public CaptureReport checkpoint() {
        return with(rekal -> rekal.checkpoint(Progress.NONE)).orElseThrow();
    }

    /** Captures, then returns every turn as "role|content". */
    public List<String> capturedTurns() {
        checkpoint();
        return texts("SELECT role, content FROM turns ORDER BY session_id, turn_index");
    }

    public SearchResult search(SearchRequest request) {
        return with(rekal -> rekal.search(request, Progress.NONE));
    }

    /** The native ids of a search's results. */
    public List<String> found(String query) {
        return search(SearchRequest.of(query)).hits().stream()
                .map(hit -> hit.session().nativeId())
                .toList();
    }

    @Override
    protected void captureQueued() {
        new Checkpointer(open()).drain(Progress.NONE);
    }

    @Override
    protected AutoCloseable lockLedger() {
        return new Store(store()).lock(Store.Lock.LEDGER).shared();
    }
}
