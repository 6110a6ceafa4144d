package rekal.engine.share;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.luben.zstd.Zstd;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Environment;
import rekal.capture.git.Git;
import rekal.capture.json.JsonText;
import rekal.engine.CopyingWriter;
import rekal.engine.EngineRepository;
import rekal.engine.TeamScenario;
import rekal.testkit.ClaudeTranscript;

class SyncerTest extends TeamScenario {
    @Test
    @Tag("long")
    void smallPacksAreStoredTogetherAndGiveWhatTheyGiveOneByOne() {
        EngineRepository early = cloneFor("early", "early@example.com");
        ClaudeTranscript session = repository.claude();
        for (String word : List.of("Apple", "Birch", "Cedar")) {
            work(word.equals("Birch") ? repository.claude() : session, word);
            new CopyingWriter(repository).writeAll();
            repository.git("push", "--quiet");
            push(repository);
            sync(early);
        }
        EngineRepository late = cloneFor("late", "late@example.com");

        assertThat(sync(late).packs()).isEqualTo(3);

        assertThat(late.rows("SELECT number FROM batches WHERE kind = 'sync'")).containsExactly("3");
        assertThat(synced(late)).hasSize(6).isEqualTo(synced(early));
        for (String query : List.of("id, title FROM sessions", "text FROM notes", "call_order, path FROM tool_calls")) {
            String ordered = "SELECT " + query + " ORDER BY ALL";
            assertThat(late.rows(ordered)).isNotEmpty().isEqualTo(early.rows(ordered));
        }
    }

    @Test
    @Tag("long")
    void aBadPackIsRefusedByNameAndTheRestGoOn() {
        EngineRepository teammate = cloneFor("teammate", "other@example.com");
        work(repository.claude(), "sound");
        repository.git("push", "--quiet");
        push(repository);
        String text = everyPack();
        String clone = JsonText.parse(text.lines().findFirst().orElseThrow()).text("clone_id");
        Map<String, byte[]> bad = new TreeMap<>(
                Map.of("damaged", "junk".getBytes(UTF_8), "larger", Zstd.compress(new byte[Pack.MAX_BYTES + 1])));
        Map.of(
                        "Upgrade",
                        text.replace("\"format\":1", "\"format\":2"),
                        "chain",
                        text.replace("\"number\":1", "\"number\":2"),
                        "role",
                        text.replace("\"human\",\"content", "\"robot\",\"content"),
                        "type",
                        text.replace("\"turn_index\":1", "\"turn_index\":\"1\""),
                        "records",
                        text.substring(0, text.lastIndexOf('{')))
                .forEach((name, lines) -> bad.put(
                        name,
                        Zstd.compress(lines.replace(clone, name)
                                .replace("sound", "forged")
                                .getBytes(UTF_8))));
        Git git = new Git(new Environment(remote, repository.variables));
        bad.forEach((name, bytes) -> {
            String blob = git.raw(new String(bytes, ISO_8859_1), "hash-object", "-w", "--stdin")
                    .output()
                    .strip();
            onRemote(
                    "update-ref",
                    "refs/rekal/packs/" + name,
                    onRemote(
                            "commit-tree",
                            "-m",
                            "Pack",
                            git.raw("100644 blob " + blob + "\tpack.jsonl.zst\n", "mktree")
                                    .output()
                                    .strip()));
            onRemote("update-ref", "refs/rekal/packs/blob", blob);
        });

        for (int round = 0; round < 2; round++) {
            List<String> refused = sync(teammate).refused();
            assertThat(refused).hasSize(bad.size() + 1);
            bad.keySet()
                    .forEach(name -> assertThat(refused)
                            .anyMatch(
                                    line -> line.matches("pack 1 of refs/rekal/packs/" + name + ": .*" + name + ".*")));
        }
        assertThat(teammate.everythingStored()).contains("The sound class").doesNotContain("forged");
    }
}
