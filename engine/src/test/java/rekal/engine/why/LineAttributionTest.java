package rekal.engine.why;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.engine.InEngineRepository;
import rekal.search.why.Explanation;
import rekal.search.why.WhyRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.CodexRollout;
import rekal.testkit.Timeline;

/** Which session a line belongs to, after whatever has happened to it. */
class LineAttributionTest extends InEngineRepository {
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    @Test
    @Tag("long")
    void linesKeepTheirSessionThroughEveryRewriteOfHistory() {
        repository.git("switch", "--quiet", "--create", "topic");
        ClaudeTranscript session = timeline.agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        timeline.writes(session, "Cache.java", CACHE);
        String topic = timeline.commit("Cache");
        repository.checkpoint();
        repository.git("switch", "--quiet", "main");
        timeline.pass(Duration.ofDays(1));
        timeline.type("NOTES", "Meanwhile a person works on the main branch.\n");
        String main = timeline.commit("Notes");

        timeline.later("cherry-pick", "topic~");
        assertThat(why("Retry.java:6")).as("cherry-pick").containsExactly(session.id);

        repository.git("reset", "--quiet", "--hard", main);
        timeline.later("merge", "--quiet", "--no-ff", "--no-edit", "topic");
        assertThat(why("HEAD")).as("merge").containsExactly(session.id);
        assertThat(why("HEAD~..HEAD")).as("merge").containsExactly(session.id);

        repository.git("reset", "--quiet", "--hard", main);
        timeline.later("rebase", "--quiet", "main", "topic");
        assertThat(why("Retry.java:6")).as("rebase").containsExactly(session.id);

        repository.git("switch", "--quiet", "main");
        repository.git("merge", "--squash", topic);
        timeline.later(
                "-c", "user.name=Server", "-c", "core.hooksPath=/dev/null", "commit", "--quiet", "--message", "Squash");
        repository.git("branch", "-D", "topic");
        repository.git("reflog", "expire", "--expire=now", "--all");
        repository.git("gc", "--quiet", "--prune=now");
        assertThat(why("Cache.java:5")).as("squash").containsExactly(session.id);
    }

    @Test
    void linesThatAPersonAddsHaveNoSession() {
        ClaudeTranscript session = timeline.agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        repository.checkpoint();
        timeline.type("NOTES", "A person adds a note before pushing the work.\n");
        repository.git("add", "NOTES");
        timeline.later("commit", "--quiet", "--amend", "--message", "Another subject");
        timeline.next(session).assistant("The session is still active.");
        timeline.type("Retry.java", RETRY + "// A person explains the ceiling by hand.\n");
        timeline.commit("Explain");
        repository.checkpoint();

        assertThat(why("NOTES:1")).isEmpty();
        assertThat(why("Retry.java:10")).isEmpty();
    }

    @Test
    void linesHaveTheirSessionBeforeTheirCommitAndAfterARevertIsReverted() {
        ClaudeTranscript session = timeline.agentWrites("Retry.java", RETRY);
        repository.checkpoint();
        assertThat(why("Retry.java:6")).containsExactly(session.id);

        timeline.commit("Retry");
        timeline.later("revert", "--no-edit", "HEAD");
        timeline.later("revert", "--no-edit", "HEAD");
        assertThat(why("Retry.java:6")).containsExactly(session.id);
    }

    @Test
    void linesKeepTheirSessionWhenTheirFileMoves() {
        ClaudeTranscript session = timeline.agentWrites("Retry.java", RETRY);
        String written = timeline.commit("Retry");
        timeline.pass(Duration.ofDays(1));
        repository.git("mv", "Retry.java", "Rückzug ä.java");
        timeline.commit("Move it");

        assertThat(why("Rückzug ä.java:6")).containsExactly(session.id);
        assertThat(explain("Rückzug ä.java:6").commit()).isEqualTo(written);
    }

    @Test
    void linesKeepTheirSessionWhenTheyAreFormatted() {
        ClaudeTranscript session = timeline.agentWrites("Retry.java", RETRY);
        String written = timeline.commit("Retry");
        timeline.pass(Duration.ofDays(1));
        timeline.type(
                "Retry.java",
                RETRY.replace("    ", "\t")
                        .replace("Math.min(", "Math.min(\n\t\t\t")
                        .replace("attempt);", "attempt,\n);")
                        .replace(" = ", "="));
        timeline.commit("Format");

        for (String line : List.of("Retry.java:3", "Retry.java:6", "Retry.java:7")) {
            assertThat(why(line)).as(line).containsExactly(session.id);
            assertThat(explain(line).commit()).isEqualTo(written);
        }
    }

    @Test
    void twoSessionsInOneFileGetTheirOwnLines() {
        ClaudeTranscript first = timeline.agentWrites("All.java", RETRY);
        ClaudeTranscript second = timeline.writes(repository.claude(), "All.java", CACHE);
        timeline.type("All.java", RETRY + "// A person wrote this remark between the two.\n" + CACHE);
        timeline.commit("Both");

        assertThat(why("All.java")).containsExactly(first.id, second.id);
        assertThat(why("All.java:1-9")).containsExactly(first.id);
        assertThat(why("All.java:10")).isEmpty();
        assertThat(why("All.java#L12-L15")).containsExactly(second.id);
    }

    @Test
    void aFailedOrRefusedEditIsNoEvidence() {
        for (String error : List.of(
                "File has not been read yet.",
                "The user doesn't want to proceed with this tool use. The tool use was rejected.")) {
            ClaudeTranscript session = timeline.next(repository.claude()).human("Please write the retry class");
            String call = session.call(
                    "Write", "file_path", timeline.type("Retry.java", RETRY).toString(), "content", RETRY);
            repository.checkpoint();
            assertThat(why("HEAD")).isEmpty();
            session.result(call, error, true);
        }

        assertThat(why(timeline.commit("Retry"))).isEmpty();
        assertThat(why("Retry.java:6")).isEmpty();
    }

    @Test
    void aCodexPatchIsEvidence() {
        CodexRollout rollout = repository.codex().meta().turn().exchange("Add the retry class", "Adding it.");
        rollout.custom(
                "apply_patch",
                "*** Begin Patch\n*** Add File: Retry.java\n" + RETRY.replaceAll("(?m)^", "+") + "*** End Patch",
                "Success.");
        timeline.type("Retry.java", RETRY);
        timeline.pass(Duration.ofDays(40));

        assertThat(why(timeline.commit("Retry"))).containsExactly(rollout.id);
    }

    @Test
    void aLaterSessionDoesNotClaimEarlierLines() {
        timeline.type("Retry.java", RETRY);
        timeline.commit("By hand");
        timeline.pass(Duration.ofHours(1));
        timeline.agentWrites("Retry.java", RETRY);

        repository.checkpoint();
        assertThat(why("Retry.java:6")).isEmpty();
    }

    /** The native ids of the sessions behind a target. */
    private List<String> why(String target) {
        return explain(target).sessions().stream()
                .map(source -> source.session().nativeId())
                .toList();
    }

    private Explanation explain(String target) {
        return repository
                .with(rekal -> rekal.why(WhyRequest.of(target), Progress.NONE))
                .explanation();
    }
}
