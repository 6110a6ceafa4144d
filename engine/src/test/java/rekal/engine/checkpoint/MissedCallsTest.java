package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.TeamScenario;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;

/** The calls that a newer reader finds in a stored session. Here the earlier one missed those of Pi's scripts. */
class MissedCallsTest extends TeamScenario {
    private static final String LINE = "delay = Math.min(delay * backoffFactor, longestDelay);";
    private static final String MISSED =
            "SELECT turn_index, coalesce(path, cmd_prefix), outcome FROM tool_calls WHERE tool <> 'codemode' ORDER BY call_order";

    private Fixtures fixtures;
    private Path log;
    private String whole;

    @BeforeEach
    void startSession() {
        fixtures = new Fixtures(repository);
        log = fixtures.write(".pi/agent/sessions/x/1_p.jsonl", "{'type':'session','id':'p','cwd':'$ROOT'}\n");
    }

    private void message(String fields) {
        timeline.pass(Duration.ofSeconds(10));
        fixtures.append(
                log, "{'type':'message','timestamp':'%s','message':{%s}}\n".formatted(timeline.now(), fields));
    }

    /** A prompt, and an answer whose script writes a file and fails to build it. */
    private void exchange(String prompt, String answer, String file) {
        message("'role':'user','content':'%s'".formatted(prompt));
        message("""
                'role':'assistant','content':[{'type':'text','text':'%s'},{'type':'toolCall','id':'%s','name':'codemode'}]\
                """.formatted(answer, file));
        message("""
                'role':'toolResult','toolCallId':'%1$s','nestedCalls':[\
                {'name':'write','status':'ok','arguments':{'path':'%1$s','content':'%2$s'}},\
                {'name':'bash','status':'error','error':'error: no rule for %1$s','arguments':{'command':'make %1$s'}}]\
                """.formatted(file, LINE));
    }

    private void talk(String prompt) {
        message("'role':'user','content':'%s'".formatted(prompt));
        message("'role':'assistant','content':'Noted.'");
    }

    private void captureAsBefore() {
        whole = Sandbox.read(log);
        Sandbox.write(log, whole.replace("nestedCalls", "details"));
        repository.checkpoint();
        assertThat(repository.rows(MISSED)).isEmpty();
    }

    private void readAgain() {
        Sandbox.write(log, whole);
        repository.tamper("UPDATE checkpoint_state SET cursor = replace(cursor, '\"readers\"', '\"x\"')");
        SafeFiles.delete(repository.store().resolve("seen"));
        repository.checkpoint();
    }

    @Test
    void aMissedEditIsStoredOnceWithItsTurnAndLinked() {
        exchange("Cap the retry delay", "It is capped because clients gave up.", "Retry.java");
        type("Retry.java", LINE + "\n");
        commit("Cap it");
        talk("Where shall we have lunch?");
        captureAsBefore();
        assertThat(why("Retry.java:1")).isEmpty();

        readAgain();
        readAgain();

        assertThat(repository.rows(MISSED)).containsExactly("1|Retry.java|ok", "1|make Retry.java|error");
        assertThat(repository.rows("SELECT turn_index FROM diagnostics")).containsExactly("1");
        assertThat(why("Retry.java:1")).containsExactly("p");
        assertValid(repository);
    }

    @Test
    void aMissedCallIsSharedOnlyWithItsTurn() {
        exchange("Cap the retry delay", "It is capped because clients gave up.", "Retry.java");
        type("Retry.java", LINE + "\n");
        commit("Cap the retry delay");
        repository.git("push", "--quiet");
        exchange("Draft my walrus letter", "Drafted.", "walrus.txt");
        talk("Thanks");
        captureAsBefore();
        readAgain();
        push(repository);

        assertThat(repository.everythingStored()).contains("make walrus.txt");
        assertThat(everyPack()).contains("clients gave up", "make Retry.java").doesNotContain("walrus");
    }

    @Test
    void aMissedCallStaysOutIfItsTurnWasForgotten() {
        exchange("Draft a letter", "Drafted.", "walrus.txt");
        exchange("Cap the retry delay", "Capped.", "Retry.java");
        talk("Thanks");
        captureAsBefore();
        forget(repository, new Unwanted.Session("p", 1));
        readAgain();

        assertThat(repository.everythingStored()).doesNotContain("walrus");
        assertThat(repository.rows(MISSED)).containsExactly("3|Retry.java|ok", "3|make Retry.java|error");
    }

    @Test
    void aMissedCallStaysOutIfItsTurnHasExpired() {
        exchange("Draft a letter", "Drafted.", "walrus.txt");
        Instant until = timeline.now();
        exchange("Cap the retry delay", "Capped.", "Retry.java");
        talk("Thanks");
        captureAsBefore();
        Erasure erasure = new Erasure();
        Ledger.read(new Store(repository.store()), ledger -> {
            SealedRows.all(ledger, Table.TURN_RECORDS).stream()
                    .filter(row -> row.record().epochMillis() <= until.toEpochMilli())
                    .forEach(row -> erasure.expire(row, row.record()));
            return erasure;
        }).apply(new Store(repository.store()));
        readAgain();

        assertThat(repository.everythingStored()).contains("[EXPIRED]").doesNotContain("walrus");
        assertThat(repository.rows(MISSED)).containsExactly("3|Retry.java|ok", "3|make Retry.java|error");
    }

    @Test
    void aMissedCallGoesWhenItsTurnIsForgottenLater() {
        exchange("Draft a letter", "Drafted.", "walrus.txt");
        talk("Thanks");
        captureAsBefore();
        readAgain();
        assertThat(repository.everythingStored()).contains("walrus");
        forget(repository, new Unwanted.Session("p", 1));

        assertThat(repository.everythingStored()).doesNotContain("walrus");
    }

    @Test
    void aForkLeavesTheMissedCallsOfItsOpeningToItsOriginal() {
        exchange("Cap the retry delay", "Capped.", "Retry.java");
        String copied = Sandbox.read(log).split("\n", 2)[1];
        talk("Thanks");
        captureAsBefore();
        readAgain();
        String header = "{'type':'session','id':'q','timestamp':'%s','cwd':'$ROOT','parentSession':'1_p.jsonl'}\n";
        log = fixtures.write(".pi/agent/sessions/x/2_q.jsonl", header.formatted(timeline.now()) + copied);
        talk("Try jitter");
        repository.checkpoint();

        assertThat(repository.rows(MISSED)).containsExactly("1|Retry.java|ok", "1|make Retry.java|error");
        assertThat(repository.rows("FROM turns")).hasSize(6);
    }
}
