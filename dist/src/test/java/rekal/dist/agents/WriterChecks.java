package rekal.dist.agents;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestReporter;
import rekal.capture.json.Json;
import rekal.capture.text.Tokens;
import rekal.dist.agents.ScriptedSessions.Result;

/** Also judges the last of the {@link ScriptedSessions}, after which the agent writes notes. */
abstract class WriterChecks extends AgentChecks {
    WriterChecks(WritingAgent agent) {
        super(agent);
    }

    @Test
    void aNoteArrivesAfterACommitWithNoCommandTyped() {
        assertThat(read(Result.NOTES)).contains(ScriptedSessions.NOTE, agent.name());
    }

    @Test
    void theWritersOneRequestOffersNoToolAndAttachesNothing(TestReporter reporter) {
        assertThat(requests(Result.NOTE_REQUESTS)).hasSize(1);
        Json request = requests(Result.NOTE_REQUESTS).getFirst();
        assertThat(agent.offeredTools(request)).isEmpty();
        assertThat(request.toString()).doesNotContain(ScriptedSessions.UNSENT, "hooksConfig");

        long length =
                StandIn.textsIn(request).stream().mapToLong(String::length).sum();
        long added =
                Tokens.of(length - StandIn.notePromptIn(request).orElseThrow().length());
        reporter.publishEntry("tokens added to a prompt", String.valueOf(added));
        assertThat(added).as("tokens added to a prompt").isLessThan(1000);
    }

    @Test
    void theWriterStartsNoHookAndNoServer() {
        assertThat(read(Result.STARTED))
                .as("they do run in the user's sessions")
                .contains("hook ", "server ")
                .doesNotContain("rekal-writer-");
    }

    @Test
    void theWritersSessionIsNeitherLeftNorCaptured() {
        assertThat(read(Result.PROMPTS_LEFT)).isEmpty();
        assertThat(rows(Result.SESSIONS)).hasSize(3);
    }
}
