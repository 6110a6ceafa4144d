package rekal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Jsons;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

class ForgetTest extends Workshop {
    private static final String SECRET = "plumtreewinter";

    private void assertGone(String text) {
        repository.rekal("verify").succeeded();
        assertThat(repository.everythingStored()).doesNotContain(text);
        assertThat(repository.found("--mode", "keyword", "\"" + text + "\"")).isEmpty();
        assertThat(Sandbox.filesIn(repository.store())).noneMatch(file -> holds(file, text));
    }

    private static boolean holds(Path file, String text) {
        return Sandbox.unchecked(() -> Files.readString(file, ISO_8859_1)).contains(text);
    }

    /** As after a change to the transcript's start. */
    private void readAgain(ClaudeTranscript session) {
        Sandbox.write(session.file, "\n" + Sandbox.read(session.file));
        repository.checkpoint();
        repository.rekal("import", session.file.toString()).succeeded();
    }

    @Test
    void aSecretLeavesEveryFileAndStaysOut() {
        repository.useRealModel();
        ClaudeTranscript session = repository
                .claude()
                .human("Log in to the staging database with " + SECRET + " please")
                .assistant("Done, and the rest of this stays.")
                .shell("psql --with " + SECRET, "")
                .shell("echo " + "x".repeat(185) + " " + SECRET, "")
                .queue("enqueue", "and " + SECRET + " again");
        repository.claude().human("Another session, about the weather in the mountains");
        repository.rekal("checkpoint").succeeded();
        repository.rekal("index").succeeded();
        // Compression would hide the text from a search of the bytes.
        repository.tamper(
                "SET force_compression = 'uncompressed'; CREATE TABLE copy AS FROM turn_records; CHECKPOINT; DROP TABLE copy");
        assertThat(holds(repository.store().resolve("data.db"), SECRET)).isTrue();
        Sandbox.append(repository.store().resolve("log"), SECRET);
        type("settings.txt", SECRET);
        String snapshot = repository.json("freeze").text("id");
        List<String> hashes = repository.rows("SELECT hash FROM turn_records ORDER BY id");
        String salt = repository
                .rows("SELECT salt FROM turn_records WHERE content LIKE 'Log in%'")
                .getFirst();

        assertThat(repository.answering(SECRET + "\n", "forget", "--text").err())
                .contains("--yes");
        Output output =
                repository.answering(SECRET + "\n", "forget", "--text", "--yes").succeeded();

        assertThat(output.out()).contains("rotate", session.file.toString(), snapshot.substring(0, 12));
        assertGone(SECRET.substring(0, 8));
        assertThat(repository.rows("SELECT hash FROM turn_records ORDER BY id")).isEqualTo(hashes);
        assertThat(repository.everythingStored()).doesNotContain(salt).contains("database with [REDACTED] please");
        assertThat(repository.json("status").number("embedded")).isEqualTo(1);

        session.human("Once more: " + SECRET + "!");
        readAgain(session);
        repository
                .answering("User: it is " + SECRET + "\nAssistant: noted", "import", "-")
                .succeeded();
        assertGone(SECRET);
        assertThat(repository.everythingStored()).contains("Once more: [REDACTED]!");
    }

    @Test
    void aSessionGoesWithItsSubagentsAndTitle() {
        ClaudeTranscript session = agentWrites(SECRET + ".java", RETRY)
                .assistant("It is about " + SECRET)
                .line(Jsons.object("type", "custom-title", "customTitle", "On " + SECRET));
        session.subagent("a1").human("Look for " + SECRET).assistant("Found " + SECRET);
        ClaudeTranscript other = repository.claude().human("An unrelated request that stays");

        assertThat(repository.answering("n\n", "forget", session.id).exitCode()).isEqualTo(1);
        assertThat(repository.found(SECRET)).containsExactly(session.id);
        repository.answering("y\n", "forget", session.id).succeeded();

        readAgain(session);
        session.copy();
        repository.checkpoint();
        assertGone(SECRET);
        assertThat(repository.found()).containsExactly(other.id);
        assertThat(repository.rekal("show", session.id).succeeded().out()).contains("[FORGOTTEN]");
        repository.rekal("digest", session.id).succeeded();
    }

    @Test
    void oneTurnGoesAndARowCanLoseTextTwice() {
        ClaudeTranscript session = repository
                .claude()
                .human("My passphrase is " + SECRET)
                .assistant("First quincejelly, then rosehipsyrup.");
        repository.rekal("forget", session.id, "--turn", "0", "--yes").succeeded();
        repository.answering("quincejelly", "forget", "--text", "--yes").succeeded();
        repository.git("config", "rekal.redact", "rosehip\\w+");
        repository.rekal("forget", "--redact", "--yes").succeeded();
        readAgain(session);
        assertThat(repository.capturedTurns())
                .containsExactly("human|[FORGOTTEN]", "assistant|First [REDACTED], then [REDACTED].");
        List.of(SECRET, "quincejelly", "rosehipsyrup").forEach(this::assertGone);

        repository.tamper("UPDATE turn_records SET content = 'made up' WHERE turn_index = 0");
        assertThat(repository.rekal("verify").out()).contains("turn 0) was changed");
    }

    @Test
    void wrongUsageChangesNothing() {
        ClaudeTranscript session = repository.claude().human("A request");
        for (String arguments : List.of(
                "forget",
                "forget --text --yes",
                "forget --redact --turn 1",
                "forget " + session.id + " --turn 9 --yes")) {
            assertThat(repository.rekal(arguments.split(" ")).exitCode())
                    .as(arguments)
                    .isEqualTo(2);
        }
        assertThat(repository.rekal("forget", "nosuchsession", "--yes").exitCode())
                .isEqualTo(1);
        assertThat(repository
                        .answering("never said", "forget", "--text", "--yes")
                        .exitCode())
                .isEqualTo(1);
        assertThat(repository.answering("request", "forget", "--text").exitCode())
                .isEqualTo(2);
        assertThat(repository.rekal("forget", "", "--yes").exitCode()).isEqualTo(2);
        assertThat(repository.capturedTurns()).containsExactly("human|A request");
    }

    @Test
    void aPatternTakesTheHalfOfASecretThatWasCutShortAndTamperingStaysVisible() {
        String secret = "ACME-0123456789abcdef";
        repository.claude().human("Do not deploy with " + secret).shell("echo ".repeat(37) + secret, "");
        repository.checkpoint();
        repository.tamper("UPDATE turn_records SET content = replace(content, 'not ', '')");
        repository.git("config", "rekal.redact", "ACME-[0-9a-f]{16}");
        repository.rekal("forget", "--redact", "--yes").succeeded();
        assertThat(repository.everythingStored()).doesNotContain("ACME");
        assertThat(repository.rekal("verify").out()).contains("turn 0) was changed");
    }
}
