package rekal.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Jsons.object;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.NewRows;
import rekal.capture.session.Event;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Titles;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;
import rekal.testkit.transcripts.Fixtures;

/** What the commands say of private text that is still on this machine, and who may read an export. */
class PrivateLeftoversTest extends InRepository {
    private static final String SECRET = "plumtreewinter";

    private String problems() {
        return String.join("\n", repository.json("status").get("problems").texts());
    }

    @Test
    void whatAnEarlierReleaseShouldNotHaveStoredIsNamedAndCanBeForgotten() {
        Instant now = Instant.now();
        Batch batch = new Batch();
        Map.of(
                        "01AAAAAAAAAAAAAAAAAAAAAAAA",
                        "agent|[2] tool exec result: kingfisher,17",
                        "01BBBBBBBBBBBBBBBBBBBBBBBB",
                        "human|<hook_context>kingfisher notes</hook_context>\n\nPick a queue.",
                        "01CCCCCCCCCCCCCCCCCCCCCCCC",
                        "human|пароль: Xk29ab!q")
                .forEach((id, turn) -> {
                    String[] parts = turn.split("\\|");
                    SessionRef session = new SessionRef("codex", id, null, parts[0].equals("agent"));
                    batch.add(NewRows.session(id, session, id, null, null, now, now));
                    batch.add(NewRows.turn(
                            new NewRows.TurnPlace(id, id, 0, 0),
                            new Event.Turn(session, UUID.randomUUID(), Role.HUMAN, parts[1], now, null, null)));
                    batch.add(NewRows.title(id, TitleKind.REQUEST, Titles.shorten(parts[1])));
                });
        repository.checkpoint();
        try (Ledger ledger = Ledger.forWriting(new Store(repository.store()))) {
            batch.commit(ledger, "checkpoint", now);
        }

        assertThat(problems())
                .hasLineCount(3)
                .contains(
                        "(01AAAAAAAAAA) hold tool output",
                        "(01BBBBBBBBBB) hold a client's",
                        "(01CCCCCCCCCC) hold a secret",
                        "rekal forget --redact");
        repository.rekal("forget", "--redact", "--yes").succeeded();

        assertThat(repository.everythingStored()).contains("Pick a queue.").doesNotContain("kingfisher", "Xk29ab");
        assertThat(problems()).isEmpty();
        repository.rekal("verify").succeeded();
    }

    @Test
    @Tag("long")
    void forgetListsEveryKindOfCopyThatRemains() throws IOException {
        Fixtures fixtures = new Fixtures(repository);
        fixtures.openCode();
        Path database = fixtures.database(
                Fixtures.OPENCODE_FILE,
                "INSERT INTO part VALUES (`p9`, `m2`, `ses_1`, `{'type':'reasoning','text':'" + SECRET + "'}`);\n");
        CodexRollout rollout = repository
                .codex()
                .meta()
                .turn()
                .exchange("Look.", "Seen.")
                .function("exec_command", object("cmd", "cat .env"), SECRET);
        Path packed = Sandbox.write(Path.of(rollout.file + ".zst"), Zstd.compress(Files.readAllBytes(rollout.file)));
        Files.delete(rollout.file);
        ClaudeTranscript session = repository.claude().human("Clean.");
        Path output = Sandbox.write(session.file.resolveSibling(session.id + "/tool-results/1.txt"), "");
        try (RandomAccessFile large = new RandomAccessFile(output.toFile(), "rw")) {
            large.seek(257 << 20);
            large.writeBytes(SECRET);
        }
        Path broken = Sandbox.write(
                output.resolveSibling("2.txt"), Arrays.copyOf(Zstd.compress(Timeline.RETRY.getBytes(UTF_8)), 30));

        Json outcome = JsonText.parse(repository
                .answering(SECRET, "forget", "--text", "--yes", "--json")
                .out());

        assertThat(outcome.get("transcripts").texts())
                .map(Path::of)
                .containsExactlyInAnyOrder(database, packed, output, broken);
        assertThat(outcome.get("not_searched").texts())
                .singleElement()
                .asString()
                .startsWith(broken.toString());
    }

    @Test
    void parquetIsForItsOwnerAlone() throws IOException {
        repository.claude().human("Write the retry class");
        repository.commit("Retry.java");

        repository.rekal("export", "--format", "parquet", "-o", "../lake").succeeded();

        assertThat(Sandbox.filesIn(repository.root.resolve("lake")))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                        .isEqualTo("rw-------"));
    }

    @Test
    void aSecretWhoseKeyIsLostStopsExportsUntilItIsGivenUp() {
        Timeline timeline = new Timeline(repository);
        timeline.agentWrites("Retry.java", Timeline.RETRY);
        timeline.commit("Retry");
        repository.answering(SECRET, "forget", "--text", "--yes");
        SafeFiles.delete(repository.home.resolve(".local/state/rekal/key"));

        assertThat(repository.rekal("export", "HEAD").exitCode()).isEqualTo(2);
        repository.rekal("forget", "--lost-key", "--yes").succeeded();
        repository.rekal("export", "HEAD").succeeded();
    }
}
