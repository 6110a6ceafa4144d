package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.engine.TeamScenario;
import rekal.engine.integrity.Unwanted;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

/** What a newer reader finds in a stored session. Here the earlier one missed every record that names a walrus. */
class MissedTurnsTest extends TeamScenario {
    private static final String RELAYED = "<agent-message from=\"a\">Ask the walrus.</agent-message>";

    private final Map<Path, String> whole = new HashMap<>();

    private void captureAsBefore(ClaudeTranscript session) {
        String text = Sandbox.read(session.file);
        whole.put(session.file, text);
        Sandbox.write(session.file, text.replaceAll("(?m)^(.*?)(?:assistant|user)(?=.*walrus)", "$1progress"));
        repository.checkpoint();
        assertThat(repository.everythingStored()).doesNotContain("walrus");
    }

    private void readAgain() {
        whole.forEach(Sandbox::write);
        repository.tamper("UPDATE checkpoint_state SET cursor = replace(cursor, '\"readers\"', '\"x\"')");
        repository.checkpoint();
    }

    private void forgetInAnotherClone(String talk, ClaudeTranscript session) {
        Path first = repository.folder;
        repository.folder = repository.newRepository(directory.resolve("second"));
        repository.init();
        importText(repository, talk);
        forget(repository, new Unwanted.Session(session.id, null));
        repository.folder = first;
    }

    private String pushed() {
        commit("Retry");
        repository.git("push", "--quiet");
        push(repository);
        return everyPack();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void nothingIsAddedToAForgottenExchangeUpToTheNextPrompt(boolean elsewhere) {
        ClaudeTranscript session = next(repository.claude()).human("Cap it").assistant("A walrus first.");
        session.assistant("Capped.").human(RELAYED).failing("make walrus", "error: no walrus");
        captureAsBefore(session);
        if (elsewhere) {
            forgetInAnotherClone(backup(repository), session);
        } else {
            forget(repository, new Unwanted.Session(session.id, null));
        }
        readAgain();
        next(session).human("Go on").assistant("Going.");
        repository.checkpoint();

        assertThat(repository.everythingStored()).doesNotContain("walrus");
        assertThat(repository.rows("SELECT content FROM turns")).contains("Go on", "Going.");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPromptAtTheEndStaysOutIfItWasThereWhenItsSessionWasForgotten(boolean elsewhere) {
        ClaudeTranscript session = next(repository.claude()).human("Cap it").assistant("Capped.");
        captureAsBefore(session.human("Ask the walrus").assistant("A walrus it is."));
        if (elsewhere) {
            forgetInAnotherClone(backup(repository), session);
        } else {
            forget(repository, new Unwanted.Session(session.id, null));
        }
        whole.forEach(Sandbox::write);
        session.time = Instant.now().plusSeconds(1);
        whole.put(session.file, Sandbox.read(session.human("Go on").assistant("Going.").file));
        readAgain();

        assertThat(repository.everythingStored()).doesNotContain("walrus");
        assertThat(repository.rows("SELECT content FROM turns")).contains("Go on", "Going.");
    }

    @Test
    void aTurnThatWasMissedBeforeOneForgottenElsewhereStaysOut() {
        ClaudeTranscript session =
                next(repository.claude()).human(RELAYED).human("Cap it").assistant("Capped.");
        captureAsBefore(session);
        forgetInAnotherClone(backup(repository), session);
        readAgain();

        assertThat(repository.everythingStored()).doesNotContain("walrus");
    }

    @Test
    void aSubagentsMissedTurnStaysOut() {
        ClaudeTranscript session = next(repository.claude()).human("Cap it");
        ClaudeTranscript subagent = next(session.subagent("a1")).human("Look").assistant("A walrus.");
        captureAsBefore(next(subagent).assistant("Seen."));
        readAgain();

        assertThat(repository.rows("SELECT content FROM turns")).containsExactlyInAnyOrder("Cap it", "Look", "Seen.");
    }

    @Test
    void aMissedTurnWithALateTimeKeepsItsPlace() {
        ClaudeTranscript session = next(repository.claude()).human("Cap it");
        session.time = timeline.now().plus(Duration.ofHours(1));
        session.human(RELAYED);
        captureAsBefore(next(session).human("Now the cache"));
        readAgain();

        assertThat(repository.rows("SELECT content FROM turns ORDER BY ts"))
                .containsExactly("Cap it", "Ask the walrus.", "Now the cache");
    }

    @Test
    void aMissedTurnStaysOutIfTheTimesDoNotTellItsExchange() {
        ClaudeTranscript session = repository.claude();
        Instant time = timeline.now();
        for (String message : new String[] {"Cap it", RELAYED, "Now the cache"}) {
            session.time = time;
            session.human(message);
        }
        captureAsBefore(session);
        readAgain();

        assertThat(repository.rows("SELECT content FROM turns")).containsExactlyInAnyOrder("Cap it", "Now the cache");
    }

    @Test
    void anImportDoesNotAppendARelayedTurn() {
        ClaudeTranscript session =
                next(repository.claude()).human("Cap it").human(RELAYED).human("Now the cache");
        captureAsBefore(session);
        importText(repository, whole.get(session.file));

        assertThat(repository.rows("SELECT content FROM turns")).containsExactlyInAnyOrder("Cap it", "Now the cache");
    }

    @Test
    void aMissedReplyAboutWorkElsewhereIsNotShared() {
        Path other = repository.newRepository(directory.resolve("other"));
        ClaudeTranscript session = next(repository.claude()).human("Add a retry here and there");
        next(session).assistant("The walrus is there.");
        next(session).edit(Sandbox.write(other.resolve("Cache.java"), Timeline.CACHE), Timeline.CACHE);
        next(session).assistant("Now here.");
        next(session).assistant("A walrus needs a retry.");
        writes(session, "Retry.java", Timeline.RETRY).assistant("Done.");
        captureAsBefore(session);
        readAgain();

        assertThat(repository.everythingStored()).contains("The walrus is there.");
        assertThat(pushed()).contains("A walrus needs a retry.").doesNotContain("The walrus is there.");
    }

    @Test
    void aMissedTurnIsNotSharedOnceItsNeighbourIsForgottenElsewhere() {
        ClaudeTranscript session = next(repository.claude()).human("Add a retry");
        next(session).assistant("A walrus needs a retry.");
        writes(session, "Retry.java", Timeline.RETRY).assistant("Done.");
        captureAsBefore(session);
        String talk = backup(repository);
        readAgain();
        assertThat(repository.everythingStored()).contains("walrus");
        forgetInAnotherClone(talk, session);
        agentWrites("Cache.java", Timeline.CACHE);

        assertThat(pushed()).contains("Cache.java").doesNotContain("walrus");
    }
}
