package rekal.engine.checkpoint;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.LedgerCounts;
import rekal.engine.Installation;
import rekal.engine.Scenario;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

class WithoutHooksTest extends Scenario {
    private void switchHooksOff() {
        repository.variables.putAll(
                Map.of("GIT_CONFIG_COUNT", "1", "GIT_CONFIG_KEY_0", "core.hooksPath", "GIT_CONFIG_VALUE_0", ""));
    }

    @Test
    void anEmptyHooksPathNamesNoFolder() {
        repository.withEngine(engine -> new Installation(engine).clean(false));
        switchHooksOff();

        repository.init();

        assertThat(repository.folder.resolve("reference-transaction")).doesNotExist();
        assertThat(repository.folder.resolve(".git/hooks/reference-transaction"))
                .isExecutable();
    }

    @Test
    void commitsThatNoHookReportedAreCapturedByTheNextCommandThatReads() {
        switchHooksOff();
        repository.git("switch", "--quiet", "--create", "topic");
        ClaudeTranscript first = agentWrites("Retry.java", Timeline.RETRY);
        String onTopic = commit("Retry");
        repository.git("switch", "--quiet", "main");
        ClaudeTranscript second = agentWrites("Cache.java", Timeline.CACHE);
        String onMain = commit("Cache");

        assertThat(repository.found("Cache.java")).startsWith(second.id);

        assertThat(repository.capturedAt(onTopic)).containsExactly(first.id);
        assertThat(repository.rows("SELECT git_sha, git_branch FROM checkpoints ORDER BY ts"))
                .containsExactly(onTopic + "|topic", onMain + "|main");
        next(second).human("Not committed, and so not captured by a checkout");
        repository.git("switch", "--quiet", "topic");
        long turns = repository.read(view -> view.ledger(ledger -> new LedgerCounts(ledger).turns()));
        assertThat(turns).isEqualTo(2);
    }
}
