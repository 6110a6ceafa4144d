package rekal.engine.integrity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.engine.Scenario;
import rekal.engine.StatusCheck;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Jsons;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

class ForgettingTest extends Scenario {
    private static final String SECRET = "plumtreewinter";

    private void assertGone(String... texts) {
        assertValid(repository);
        assertThat(repository.everythingStored()).doesNotContain(texts);
        for (String text : texts) {
            SearchRequest phrase = new SearchRequest('"' + text + '"', Mode.KEYWORD, 1, Filters.NONE);
            assertThat(repository.search(phrase).hits()).isEmpty();
            assertThat(Sandbox.filesIn(repository.store())).noneMatch(file -> holds(file, text));
        }
    }

    private static boolean holds(Path file, String text) {
        return Sandbox.unchecked(() -> Files.readString(file, ISO_8859_1)).contains(text);
    }

    /** As after a change to the transcript's start. */
    private void readAgain(ClaudeTranscript session) {
        Sandbox.write(session.file, "\n" + Sandbox.read(session.file));
        repository.checkpoint();
        importFile(repository, session.file);
    }

    @Test
    @Tag("long")
    void aSecretLeavesEveryFileAndStaysOut() {
        repository.git("config", "rekal.model", "minilm");
        ClaudeTranscript session = repository
                .claude()
                .human("Log in to the staging database with " + SECRET + " please")
                .assistant("Done, and the rest of this stays.")
                .shell("psql --with " + SECRET, "")
                .shell("echo " + "x".repeat(185) + " " + SECRET, "")
                .queue("enqueue", "and " + SECRET + " again");
        repository.claude().human("Another session, about the weather in the mountains");
        repository.checkpoint();
        repository.with(rekal -> rekal.embed(Progress.NONE));
        // Compression would hide the text from a search of the bytes.
        repository.tamper(
                "SET force_compression = 'uncompressed'; CREATE TABLE copy AS FROM turn_records; CHECKPOINT; DROP TABLE copy");
        assertThat(holds(repository.store().resolve("data.db"), SECRET)).isTrue();
        Sandbox.append(repository.store().resolve("log"), SECRET);
        List<String> hashes = repository.rows("SELECT hex(hash) FROM turn_records ORDER BY id");
        String salt = repository
                .rows("SELECT salt FROM turn_records WHERE content LIKE 'Log in%'")
                .getFirst();

        Forgotten forgotten = forget(repository, new Unwanted.Secret(SECRET));

        assertThat(forgotten.transcripts()).containsExactly(session.file.toString());
        assertGone(SECRET.substring(0, 8));
        assertThat(repository.rows("SELECT hex(hash) FROM turn_records ORDER BY id"))
                .isEqualTo(hashes);
        assertThat(repository.everythingStored()).doesNotContain(salt).contains("database with [REDACTED] please");
        assertThat(repository
                        .withEngine(engine -> new StatusCheck(engine).run())
                        .embedded())
                .isEqualTo(1);

        session.human("Once more: " + SECRET + "!");
        readAgain(session);
        importText(repository, "User: it is " + SECRET + "\nAssistant: noted");
        assertGone(SECRET);
        assertThat(repository.everythingStored()).contains("Once more: [REDACTED]!");
    }

    @Test
    @Tag("long")
    void aSessionGoesWithItsSubagentsAndTitle() {
        ClaudeTranscript session = agentWrites(SECRET + ".java", Timeline.RETRY)
                .assistant("It is about " + SECRET)
                .line(Jsons.object("type", "custom-title", "customTitle", "On " + SECRET));
        session.subagent("a1").human("Look for " + SECRET).assistant("Found " + SECRET);
        ClaudeTranscript other = repository.claude().human("An unrelated request that stays");

        forget(repository, new Unwanted.Session(session.id, null));

        readAgain(session);
        session.copy();
        repository.checkpoint();
        assertGone(SECRET);
        assertThat(repository.found("")).containsExactly(other.id);
    }

    @Test
    @Tag("long")
    void oneTurnGoesAndARowCanLoseTextTwice() {
        ClaudeTranscript session = repository
                .claude()
                .human("My passphrase is " + SECRET)
                .assistant("First quincejelly, then rosehipsyrup.");
        forget(repository, new Unwanted.Session(session.id, 0));
        forget(repository, new Unwanted.Secret("quincejelly"));
        repository.git("config", "rekal.redact", "rosehip\\w+");
        forget(repository, new Unwanted.Patterns());
        readAgain(session);
        assertThat(repository.capturedTurns())
                .containsExactly("human|[FORGOTTEN]", "assistant|First [REDACTED], then [REDACTED].");
        assertGone(SECRET, "quincejelly", "rosehipsyrup");

        repository.tamper("UPDATE turn_records SET content = 'made up' WHERE turn_index = 0");
        assertThat(verify(repository).problems().toString()).contains("turn 0) was changed");
    }

    @Test
    void aPatternTakesTheHalfOfASecretThatWasCutShortAndTamperingStaysVisible() {
        String secret = "ACME-0123456789abcdef";
        repository.claude().human("Do not deploy with " + secret).shell("echo ".repeat(37) + secret, "");
        repository.checkpoint();
        repository.tamper("UPDATE turn_records SET content = replace(content, 'not ', '')");
        repository.git("config", "rekal.redact", "ACME-[0-9a-f]{16}");
        forget(repository, new Unwanted.Patterns());
        assertThat(repository.everythingStored()).doesNotContain("ACME");
        assertThat(verify(repository).problems().toString()).contains("turn 0) was changed");
    }
}
