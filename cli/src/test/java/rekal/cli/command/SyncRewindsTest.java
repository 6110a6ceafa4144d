package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.cli.TestRepository;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;

/** A teammate's clone follows a conversation that goes back and forth between its branches. */
class SyncRewindsTest extends InRepository {
    private Instant now = Instant.parse("2026-02-01T10:00:00Z");

    private void tick() {
        now = now.plus(Duration.ofMinutes(1));
        repository.variables.putAll(Map.of("GIT_AUTHOR_DATE", now.toString(), "GIT_COMMITTER_DATE", now.toString()));
    }

    private TestRepository teammate() {
        Path remote = repository.newRepository(repository.root.resolve("remote.git"), "--bare");
        tick();
        repository.commit("README");
        repository.git("remote", "add", "origin", remote.toString());
        repository.git("push", "--quiet", "--set-upstream", "origin", "main");
        TestRepository clone = new TestRepository(SafeFiles.createFolder(directory.resolve("teammate")), "repo");
        clone.git("config", "user.email", "mate@example.com");
        clone.git("remote", "add", "origin", remote.toString());
        clone.git("pull", "--quiet", "origin", "main");
        clone.rekal("init").succeeded();
        return clone;
    }

    private static List<String> synced(TestRepository clone) {
        clone.rekal("sync").succeeded();
        clone.rekal("verify").succeeded();
        return clone.rows("SELECT content FROM turns ORDER BY content");
    }

    private List<String> rewound() {
        repository.checkpoint();
        return repository.rows("SELECT content FROM turns WHERE abandoned ORDER BY session_id, turn_index");
    }

    private void pushAll() {
        repository.git("push", "--quiet", "--no-verify");
        repository.rekal("push", "--yes").succeeded();
    }

    private void pi(Path log, String id, String parent, String role, Object content) {
        tick();
        Object message = object("role", role, "content", content);
        Object entry = object(
                "type", "message", "id", id, "parentId", parent, "timestamp", now.toString(), "message", message);
        Sandbox.append(log, Jsons.write(entry) + "\n");
    }

    private void piWrites(Path log, String id, String parent, String file) {
        String text = "final class " + file.replace(".java", "") + "WithALongEnoughName {}\n";
        Object arguments = object("path", file, "content", text);
        pi(
                log,
                id,
                parent,
                "assistant",
                List.of(object("type", "toolCall", "id", id, "name", "write", "arguments", arguments)));
        tick();
        repository.commitText(file, text);
    }

    @Test
    @Tag("long")
    void aBranchThatPiGoesBackToIsLiveAgainAlsoForATeammate() {
        Fixtures fixtures = new Fixtures(repository);
        Path log = fixtures.write(".pi/agent/sessions/x/1_p.jsonl", "{'type':'session','id':'p','cwd':'$ROOT'}\n");
        TestRepository teammate = teammate();
        String theirs = "SELECT content FROM turns WHERE abandoned";
        pi(log, "a", null, "user", "Write the retry class");
        piWrites(log, "b", "a", "Retry.java");
        pi(log, "c", null, "user", "A kingfisher");
        assertThat(rewound()).containsExactly("Write the retry class");
        pushAll();

        pi(log, "d", "b", "user", "Write the cache class");
        piWrites(log, "e", "d", "Cache.java");
        assertThat(rewound()).containsExactly("A kingfisher");
        pushAll();
        assertThat(synced(teammate)).containsExactly("Write the cache class", "Write the retry class");
        assertThat(teammate.rows(theirs)).isEmpty();

        // Changing the model adds an entry, and so moves the conversation, without a turn.
        fixtures.append(log, "{'type':'model_change','id':'f','parentId':'c'}\n");
        assertThat(rewound()).containsExactly("Write the retry class", "Write the cache class");
        assertThat(repository
                        .rekal(
                                "show",
                                repository.rows("SELECT id FROM sessions").getFirst())
                        .out())
                .contains("rewound");
        pushAll();
        synced(teammate);
        assertThat(teammate.rows(theirs)).hasSize(2);
    }
}
