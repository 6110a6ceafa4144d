package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerProbe;
import rekal.capture.store.Store;
import rekal.cli.command.Cli;
import rekal.cli.command.Invocation;
import rekal.engine.core.Engine;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** A sandbox in which rekal's commands run within this process. Its hooks queue commits, and start no worker. */
final class TestRepository extends Sandbox {
    TestRepository(Path directory, String name, String... initOptions) {
        super(directory, name, initOptions);
        variables.put(
                "REKAL_LAUNCHER",
                script(root.resolve("launcher"), "#!/bin/sh\n").toString());
    }

    static TestRepository initialized(Path directory) {
        TestRepository repository = new TestRepository(directory, "repo");
        repository.rekal("init").succeeded();
        return repository;
    }

    Output rekal(String... arguments) {
        return answering("", arguments);
    }

    Output answering(String input, String... arguments) {
        return reading(new ByteArrayInputStream(input.getBytes(UTF_8)), arguments);
    }

    Output reading(InputStream input, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = Cli.run(new Invocation(
                List.of(arguments), new Environment(folder, variables), input, out, err, Engine::open, (_, _) -> false));
        return new Output(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }

    /** Runs a checkpoint, and returns what it said. */
    String checkpoint() {
        return rekal("checkpoint").succeeded().err();
    }

    Json json(String... arguments) {
        Output output = rekal(Stream.concat(
                        Stream.of(arguments[0], "--json"), Stream.of(arguments).skip(1))
                .toArray(String[]::new));
        assertThat(output.exitCode()).as(output.err()).isLessThan(2);
        return JsonText.parse(output.out());
    }

    /** Each row of a query, its values joined by "|". */
    List<String> rows(String sql) {
        return rekal("query", "--json", sql)
                .succeeded()
                .out()
                .lines()
                .map(line -> JsonText.parse(line).fields().values().stream()
                        .map(value -> String.valueOf(value.value()))
                        .collect(Collectors.joining("|")))
                .toList();
    }

    /** Captures, then returns every turn as "role|content". */
    List<String> capturedTurns() {
        checkpoint();
        return rows("SELECT role, content FROM turns ORDER BY session_id, turn_index");
    }

    /** The native ids of a search's results. */
    List<String> found(String... arguments) {
        return json(Stream.concat(Stream.of("search"), Stream.of(arguments)).toArray(String[]::new))
                .get("results")
                .items()
                .stream()
                .map(result -> result.get("session").text("native_id"))
                .toList();
    }

    /** The native ids of the sessions that were captured at a commit. */
    List<String> capturedAt(String commit) {
        return rows(
                "SELECT native_id FROM checkpoints c JOIN checkpoint_sessions ON checkpoint_id = c.id JOIN sessions s ON s.id = session_id WHERE git_sha = '"
                        + commit + "'");
    }

    void useRealModel() {
        rekal("model", "use", "minilm").succeeded();
    }

    /** Every stored value, to look for what must not be there. */
    String everythingStored() {
        rekal("query", "SELECT 1").succeeded();
        return texts("SELECT table_name FROM duckdb_tables()").stream()
                .flatMap(table -> texts("SELECT concat_ws('|', *COLUMNS(*)) FROM " + table).stream())
                .collect(Collectors.joining("\n"));
    }

    /** The first column of a query, with no command run before it. */
    List<String> texts(String sql) {
        return Ledger.read(new Store(store()), ledger -> LedgerProbe.texts(ledger, sql));
    }

    /** Changes the ledger as another program would. */
    void tamper(String sql) {
        Properties offline = new Properties();
        offline.putAll(
                Map.of("autoinstall_known_extensions", "false", "autoload_known_extensions", "false", "threads", "1"));
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + store().resolve("data.db"), offline);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException cause) {
            throw new IllegalStateException(sql, cause);
        }
    }
}
