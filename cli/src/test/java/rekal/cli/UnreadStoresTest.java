package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An agent's store that gains conversations, and yields none, is a problem in {@code status}. */
class UnreadStoresTest extends InRepository {
    private static final String CURSOR = ".config/Cursor/User/globalStorage/state.vscdb";

    private List<String> problems() {
        repository.checkpoint();
        return repository.json("status").get("problems").texts();
    }

    @Test
    void settingsAndOtherProjectsAreNoAlarmButAnUnknownLayoutIs() {
        Fixtures fixtures = new Fixtures(repository);
        fixtures.database(CURSOR, """
                CREATE TABLE ItemTable (key TEXT UNIQUE, value BLOB);
                CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB);
                INSERT INTO ItemTable VALUES (`workbench.layout`, zeroblob(500000)), (`composer.composerHeaders`, `{'allComposers':[]}`);
                """);
        fixtures.write(".config/Cursor/User/globalStorage/some.extension/chat.json", "[{'role':'assistant'}]");
        fixtures.write(".gemini/tmp/app/logs.json", "[{'type':'user','message':'/quit'}]");
        fixtures.write(".gemini/tmp/bin/rg", "a program");
        repository
                .claude(repository.root.resolve("other"))
                .human("another project")
                .assistant("yes");
        assertThat(problems()).isEmpty();

        fixtures.database(CURSOR, """
                CREATE TABLE chatIndex (id TEXT);
                INSERT INTO chatIndex VALUES (`c1`);
                INSERT INTO cursorDiskKV VALUES (`bubbleId:c1:a`, `{'type':1,'text':'$REQUEST'}`);
                """);
        fixtures.write(".codex/sessions/2027/thread.ndjson", "{'role': 'user', 'text': '$REQUEST'}\n");

        assertThat(problems())
                .satisfiesExactlyInAnyOrder(
                        problem -> assertThat(problem).contains("state.vscdb", "format of cursor"),
                        problem -> assertThat(problem).contains("thread.ndjson", "format of codex"));
    }

    @Test
    void sideFilesAreNoAlarm() {
        Fixtures fixtures = new Fixtures(repository);
        for (String file : List.of(
                ".gemini/tmp/other/checkpoint-t0.json",
                ".gemini/tmp/other/checkpoints/2026-write_file.json",
                ".gemini/tmp/other/logs/session-1.jsonl",
                ".codex/sessions/2026/rollout-1.jsonl.bak",
                ".claude/projects/-other/1/tool-results/call.json",
                ".copilot/session-state/1/rewind-snapshots/backups/1",
                ".local/share/opencode/tool-output/tool_1")) {
            fixtures.write(file, "[{'role':'user','parts':[{'text':'hi'}]},{'role':'model','parts':[]}]");
        }

        assertThat(problems()).isEmpty();
    }

    @Test
    void oldConversationsThatAreStillReadHideNoNewOnes() {
        Fixtures fixtures = new Fixtures(repository);
        fixtures.cursorDatabase();
        assertThat(problems()).isEmpty();

        fixtures.database(
                CURSOR,
                "INSERT INTO cursorDiskKV VALUES (`bubbleId:new:a`, `{'createdAt':'" + Instant.now() + "'}`);\n");

        assertThat(problems()).singleElement().asString().contains("state.vscdb");
    }
}
