package rekal.agents.imports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import rekal.agents.Events;
import rekal.agents.ReaderTestCase;
import rekal.capture.session.Event;
import rekal.testkit.transcripts.Fixtures;

class GoToolLedgerTest extends ReaderTestCase {
    @Test
    void theCopiesOfASessionBecomeOne() throws Exception {
        Path file = fixtures.home.resolve("data.db");
        Properties offline = new Properties();
        offline.putAll(Map.of("autoinstall_known_extensions", "false", "autoload_known_extensions", "false"));
        try (Connection database = DriverManager.getConnection("jdbc:duckdb:" + file, offline)) {
            fixtures.sql(database, """
                    CREATE TABLE sessions AS FROM (VALUES (`a`, 1), (`b`, 2)) t(id, captured_at), (VALUES (`old@example.com`, `topic`)) u(user_email, branch);
                    CREATE TABLE turns (session_id TEXT, turn_index INT, role TEXT, content TEXT, ts TIMESTAMP);
                    INSERT INTO turns VALUES (`a`, 0, `human`, `$REQUEST`, `2026-01-01`), (`b`, 0, `human`, `$REQUEST`, `2026-01-01`),
                      (`b`, 1, `assistant`, `$ANSWER`, `2026-01-02`);
                    CREATE TABLE tool_calls AS FROM (VALUES (`a`), (`b`)) t(session_id), (VALUES (0, `Edit`, `a.txt`, ``)) u(call_order, tool, path, cmd_prefix);
                    """);
        }

        Events events = importFile(file);

        assertThat(events.turns()).isEqualTo(Fixtures.TURNS);
        assertThat(events.sessions()).hasSize(1);
        assertThat(events.turnEvents()).map(Event.Turn::branch).containsOnly("topic");
        assertThat(events.ofType(Event.Author.class)).map(Event.Author::email).containsOnly("old@example.com");
        assertThat(events.callEvents())
                .map(call -> call.use().path(), call -> call.use().edit())
                .containsExactly(tuple("a.txt", true));
    }
}
