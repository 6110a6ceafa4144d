package rekal.engine;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import rekal.capture.CacheScope;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.store.Store;
import rekal.engine.agents.Registrar;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;
import rekal.engine.search.Searcher;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.statement.Cues;
import rekal.testkit.LedgerSandbox;
import rekal.testkit.Template;

/** A sandbox in which rekal is used as a library. */
public final class EngineRepository extends LedgerSandbox {
    /** A class of its own, so that the template is made when it is first needed. */
    private static final class Prepared {
        static final Template TEMPLATE = new Template(EngineRepository::initialized);
    }

    /** Shared by all tests, so that each does not start DuckDB anew. */
    private static final CacheScope CACHES = new CacheScope();

    /** A git repository in which rekal is not set up. */
    public EngineRepository(Path directory, String name, String... initOptions) {
        super(directory, name, initOptions);
    }

    /**
     * A copy of one that was {@link #initialized}. All copies have one clone id, so take at most one for each test. Its folders are
     * younger than its store says, which misleads rekal if the test moves or replaces the repository.
     */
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
        return Repository.open(environment(), CACHES);
    }

    /** Opens rekal for one call, as a command does. */
    public <T> T with(Function<Rekal, T> call) {
        try (Rekal rekal = Rekal.open(environment())) {
            return call.apply(rekal);
        }
    }

    /** As {@link #with}, for the services that the library does not offer. */
    public <T> T withEngine(Function<Engine, T> call) {
        try (Engine engine = Engine.open(environment(), CACHES, Cues.ENGLISH)) {
            return call.apply(engine);
        }
    }

    /** Reads through a view of its own, as one request does. */
    public <T> T read(Function<ReadView, T> reading) {
        return withEngine(engine -> reading.apply(engine.read(Progress.NONE)));
    }

    public Setup init() {
        return withEngine(engine -> new Installation(engine).init(Progress.NONE, _ -> {}, _ -> {}));
    }

    /** Takes rekal out, and keeps the ledger. */
    public void clean() {
        withEngine(engine -> new Installation(engine).clean(false));
    }

    /** As {@code init --agent} does. Returns the notes on what was left undone. */
    public List<String> initFor(String... agents) {
        init();
        Registrar registrar = new Registrar(open());
        return Stream.of(agents)
                .flatMap(agent -> registrar.add(agent, false).notes().stream())
                .toList();
    }

    public List<String> problems() {
        return withEngine(engine -> new StatusCheck(engine).run()).problems();
    }

    /** Captures at HEAD. Fails if capture is paused. */
    public CaptureReport checkpoint() {
        return new Checkpointer(open()).atHead(Progress.NONE).orElseThrow();
    }

    /** Captures, then returns every turn as "role|content". */
    public List<String> capturedTurns() {
        checkpoint();
        return texts("SELECT role, content FROM turns ORDER BY session_id, turn_index");
    }

    public SearchResult search(SearchRequest request) {
        return read(view -> new Searcher(view).search(request));
    }

    /** The native ids of a search's results. */
    public List<String> found(String query) {
        return search(SearchRequest.of(query)).hits().stream()
                .map(hit -> hit.session().nativeId())
                .toList();
    }

    @Override
    public void captureQueued() {
        new Checkpointer(open()).drain(Progress.NONE);
    }

    @Override
    protected AutoCloseable lockLedger() {
        return new Store(store()).lock(Store.Lock.LEDGER).shared();
    }
}
