package rekal.engine.migration;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.store.SafeFiles;
import rekal.engine.EngineRepository;
import rekal.engine.Scenario;
import rekal.engine.Status;
import rekal.engine.StatusCheck;
import rekal.engine.integrity.Unwanted;
import rekal.engine.share.Outgoing;
import rekal.engine.share.Sharing;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.ReleasedStore;
import rekal.testkit.Sandbox;

/** What release 0.1.0 stored and shared goes on working, and what it should not have is found and taken back. */
class EarlierReleaseTest extends Scenario {
    private EngineRepository emptySandbox() {
        return new EngineRepository(SafeFiles.createFolder(directory.resolve("sample")), "unused");
    }

    @Test
    @Tag("long")
    void whatTheReleaseShouldNotHaveStoredOrSharedIsAProblemUntilItIsTakenBack() {
        EngineRepository sample = ReleasedStore.unpack(emptySandbox(), 2);
        sample.init();
        EngineRepository teammate = repository;
        teammate.git(
                "remote", "add", "origin", sample.root.resolve("remote.git").toString());
        assertThat(sync(teammate).refused()).isEmpty();
        assertThat(teammate.everythingStored()).contains("sabbatical").doesNotContain("quincejelly", "damsonkey");

        assertThat(String.join("\n", problems(sample)))
                .hasLineCount(3)
                .contains(
                        "may be from a file. 'rekal forget --redact'",
                        "came from a forgotten turn. 'rekal forget --redact'",
                        "origin has lines of tool output");
        String rewritten = previewedLines(sample);
        push(sample);
        forget(sample, new Unwanted.Patterns());
        assertThat(sync(teammate).refused()).isEmpty();

        assertThat(rewritten).contains("Twelve attempts").doesNotContain("sabbatical", "Exit code");
        assertThat(teammate.everythingStored()).contains("Twelve attempts").doesNotContain("sabbatical");
        assertThat(sample.everythingStored())
                .contains("sabbatical", "cannot find symbol")
                .doesNotContain("quincejelly", "damsonkey");
        assertThat(problems(sample)).isEmpty();
        assertValid(sample);
    }

    @Test
    void whatTheReleaseMissedIsAddedAndWhatItMisreadIsOfferedToBeForgotten() {
        EngineRepository sample = ReleasedStore.unpackMisread(emptySandbox());
        sample.init();
        String said = "SELECT role, content FROM turns WHERE content <> '[FORGOTTEN]'";
        assertThat(sample.rows(said))
                .filteredOn("human|Cap the retry delay"::equals)
                .hasSize(2);
        assertThat(String.join("\n", problems(sample)))
                .hasLineCount(2)
                .contains("as if a person or the agent had said it", "turns or tool calls twice");

        forget(sample, new Unwanted.Patterns());
        sample.checkpoint();

        assertThat(sample.rows(said))
                .containsExactlyInAnyOrder(
                        "human|Review the cache",
                        "assistant|Reviewing.",
                        "human|<bug_report>Entries outlive their lease</bug_report>",
                        "assistant|Reproduced.",
                        "assistant|The lease is renewed twice.",
                        "assistant|Noted.",
                        "human|Cap the retry delay",
                        "assistant|Capped.",
                        "human|Try jitter instead",
                        "assistant|Jitter it is.",
                        "human|Rename the queue",
                        "assistant|Renamed.",
                        "human|yes",
                        "assistant|Done.",
                        "summary|<state_snapshot>renamed</state_snapshot>",
                        "human|yes",
                        "assistant|Done again.");
        assertThat(sample.rows("SELECT path FROM tool_calls WHERE path IS NOT NULL"))
                .containsExactly("Retry.java");
        assertThat(sample.found("outlive"))
                .isEqualTo(sample.found("reproduced"))
                .hasSize(1);
        assertThat(problems(sample)).isEmpty();
        assertValid(sample);
    }

    @Test
    @Tag("long")
    void aCopyThatTheReleaseStoredIsNotShared() {
        EngineRepository sample = ReleasedStore.unpackMisread(emptySandbox());
        sample.git("init", "--quiet", "--bare", "../remote.git");
        sample.git("remote", "add", "origin", "../remote.git");
        sample.git("push", "--quiet", "origin", "main");
        sample.init();

        Outgoing sent = sample.withEngine(engine -> new Sharing(engine).push(List.of("gem"), _ -> true, Progress.NONE))
                .orElseThrow();

        assertThat(sent.sessions().getFirst().turns()).contains(2, 3, 7, 8).doesNotContain(5, 6);
    }

    @Test
    void aMissedTurnStaysOutWhereItsExchangeWasForgotten() {
        EngineRepository sample = ReleasedStore.unpackMisread(emptySandbox());
        // Forgetting captures first, and must not read the transcript yet.
        sample.run(sample.home, List.of("mv", ".claude", "aside")).succeeded();
        forget(sample, new Unwanted.Session(ReleasedStore.CLAUDE_SESSION, 2));
        sample.run(sample.home, List.of("mv", "aside", ".claude")).succeeded();
        sample.init();

        assertThat(sample.everythingStored()).doesNotContain("Reproduced.", "outlive");
        assertThat(sample.rows("SELECT role, content FROM turns")).contains("assistant|The lease is renewed twice.");
    }

    @Test
    void theQueueEntryIsCapturedAndTheForgottenSecretStaysOut() {
        EngineRepository sample = ReleasedStore.unpackWithoutTranscripts(emptySandbox());
        ClaudeTranscript later = sample.claude().human("Open it with " + ReleasedStore.FORGOTTEN_SECRET + " again.");

        sample.checkpoint();

        assertThat(sample.capturedAt(sample.git("rev-parse", "HEAD"))).containsExactly(later.id);
        assertThat(sample.rows("SELECT content FROM turns")).contains("Open it with [REDACTED] again.");
    }

    @Test
    void transcriptsThatAreReadAgainDoubleNothing() {
        EngineRepository sample = ReleasedStore.unpack(emptySandbox(), 1);
        sample.git("config", "rekal.paths", "/srv/sample/repo");

        sample.init();

        assertThat(sample.withEngine(engine -> new StatusCheck(engine).run()).agents())
                .map(Status.Agent::transcripts)
                .filteredOn(count -> count > 0)
                .containsExactly(2L, 1L);
        assertThat(problems(sample)).singleElement().asString().startsWith("origin has lines of tool output");
        for (String table : List.of("turns", "tool_calls", "written_lines", "session_commits", "token_usage")) {
            assertThat(sample.rows("FROM " + table))
                    .as(table)
                    .hasSameSizeAs(Sandbox.read(sample.root.resolve("printed/" + table + ".jsonl"))
                            .lines()
                            .toList());
        }
    }

    @Test
    @Tag("long")
    void thePackReachesATeammateAndItsAuthorSendsNothingTwice() {
        EngineRepository sample = ReleasedStore.unpackWithoutTranscripts(emptySandbox());
        EngineRepository teammate = repository;
        teammate.git(
                "remote", "add", "origin", sample.root.resolve("remote.git").toString());

        assertThat(sync(teammate).refused()).isEmpty();

        String turns = "SELECT turn_index, role, content, ts, abandoned FROM turns";
        assertThat(teammate.rows(turns)).containsExactlyInAnyOrderElementsOf(sample.rows(turns));
        // The pack has the line of an error and a rewound turn, so it is written anew once.
        assertThat(push(sample).rewrites()).isTrue();
        assertThat(push(sample).turns()).isZero();
        assertThat(sync(teammate).refused()).isEmpty();
        assertThat(teammate.rows(turns + " WHERE content <> '[FORGOTTEN]'"))
                .containsExactlyInAnyOrderElementsOf(sample.rows(turns + " WHERE NOT abandoned"));
    }

    @Test
    void whatAnEarlierReleaseSharedStaysWhileItsCommitsAreOutOfSight() {
        EngineRepository sample = ReleasedStore.unpack(emptySandbox(), 2);
        sample.git("push", "--quiet", "--force", "origin", "HEAD~2:refs/heads/main");

        assertThat(previewedLines(sample))
                .contains("Twelve attempts span a day")
                .doesNotContain("sabbatical");
    }
}
