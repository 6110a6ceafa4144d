package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import rekal.capture.CacheScope;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.store.Store;
import rekal.cli.command.Cli;
import rekal.cli.command.Invocation;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.core.Engine;
import rekal.search.statement.Cues;
import rekal.search.statement.Labeller;
import rekal.testkit.LedgerSandbox;
import rekal.testkit.Output;
import rekal.testkit.Template;

/** A sandbox in which rekal's commands run within this process. */
public final class TestRepository extends LedgerSandbox {
    /** Shared by all tests, so that no command has to start DuckDB. */
    private static final CacheScope CACHES = new CacheScope();

    /** A class of its own, so that the template is made when it is first needed. */
    private static final class Prepared {
        static final Template TEMPLATE = new Template(TestRepository::initialized);
    }

    /** What the commands label statements with. */
    public Labeller labeller = Cues.ENGLISH;

    /** A git repository in which rekal is not set up. */
    public TestRepository(Path directory, String name, String... initOptions) {
        super(directory, name, initOptions);
    }

    /**
     * A copy of one that was {@link #initialized}. All copies have one clone id, so take at most one for each test. Its folders are
     * younger than its store says, which misleads rekal if the test moves or replaces the repository.
     */
    public static TestRepository prepared(Path directory) {
        return new TestRepository(Prepared.TEMPLATE.copyTo(directory), "repo");
    }

    /** One in which {@code init} has just run. */
    public static TestRepository initialized(Path directory) {
        TestRepository repository = new TestRepository(directory, "repo");
        repository.rekal("init").succeeded();
        return repository;
    }

    public Environment environment() {
        return new Environment(folder, variables);
    }

    /** The repository as it is now, seen from {@link #folder}. */
    public Repository open() {
        return Repository.open(environment(), CACHES);
    }

    public Output rekal(String... arguments) {
        return answering("", arguments);
    }

    public Output answering(String input, String... arguments) {
        return reading(new ByteArrayInputStream(input.getBytes(UTF_8)), arguments);
    }

    public Output reading(InputStream input, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = Cli.run(new Invocation(
                List.of(arguments),
                environment(),
                input,
                out,
                err,
                environment -> Engine.open(environment, CACHES, labeller),
                (_, _) -> false));
        return new Output(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Runs a checkpoint, and returns what it said. */
    public String checkpoint() {
        return rekal("checkpoint").succeeded().err();
    }

    public Json json(String... arguments) {
        Output output = rekal(Stream.concat(
                        Stream.of(arguments[0], "--json"), Stream.of(arguments).skip(1))
                .toArray(String[]::new));
        assertThat(output.exitCode()).as(output.err()).isLessThan(2);
        return JsonText.parse(output.out());
    }

    /** Captures, then returns every turn as "role|content". */
    public List<String> capturedTurns() {
        checkpoint();
        return rows("SELECT role, content FROM turns ORDER BY session_id, turn_index");
    }

    /** The native ids of a search's results. */
    public List<String> found(String... arguments) {
        return json(Stream.concat(Stream.of("search"), Stream.of(arguments)).toArray(String[]::new))
                .get("results")
                .items()
                .stream()
                .map(result -> result.get("session").text("native_id"))
                .toList();
    }

    public void useRealModel() {
        requireModel(rekal("model", "use", "minilm"));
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
