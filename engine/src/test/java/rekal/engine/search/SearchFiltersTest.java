package rekal.engine.search;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.testkit.Timeline.CACHE;
import static rekal.testkit.Timeline.RETRY;

import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.engine.InEngineRepository;
import rekal.index.link.CodeStatus;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

/** The filters that rest on links. */
class SearchFiltersTest extends InEngineRepository {
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    @Test
    void aCommitSelectsItsOwnSessionAndAFileItsSessionUnderAnyName() {
        ClaudeTranscript first = timeline.agentWrites("Retry.java", RETRY);
        timeline.agentWrites("Cache.java", CACHE);
        String retry = timeline.commit("Retry", "Retry.java");
        timeline.next(first).assistant("The first session is the latest to speak.");
        timeline.commit("Cache");
        timeline.pass(Duration.ofDays(1));
        repository.git("mv", "Retry.java", "Rückzug ä.java");
        timeline.commit("Move it");

        assertThat(found("", filters(null, retry))).containsExactly(first.id);
        assertThat(found("", filters("Rückzug ä.java", null))).containsExactly(first.id);
    }

    @Test
    void aFileThatNoEditNamesSelectsTheSessionThatCommittedIt() {
        ClaudeTranscript session = timeline.next(repository.claude()).human("Generate the client and commit it");
        timeline.type("client.gen", "written by a generator, not by an edit\n");
        String commit = timeline.commit("Generate the client");
        session.time = timeline.now();
        session.shell(
                "git commit -am 'Generate the client'",
                "[main " + commit.substring(0, 7) + "] Generate the client\n 1 file changed");
        timeline.pass(Duration.ofDays(1));
        timeline.later("rebase", "--quiet", "--force-rebase", "HEAD~");

        assertThat(found("", filters("client.gen", null))).containsExactly(session.id);
    }

    @Test
    void aStateSelectsTheSessionsWhoseCodeIsInIt() {
        timeline.next(repository.claude()).human("What does this repository do?");
        ClaudeTranscript kept = timeline.agentWrites("Cache.java", CACHE);
        timeline.commit("Cache");
        ClaudeTranscript reverted = timeline.agentWrites("Retry.java", RETRY);
        timeline.commit("Retry");
        timeline.later("revert", "--no-edit", "HEAD");
        ClaudeTranscript dropped = timeline.agentWrites("Draft.java", "final class DraftThatIsNeverCommitted {}\n");
        repository.checkpoint();
        assertThat(found("", Filters.NONE.inState(CodeStatus.State.ABANDONED))).isEmpty();

        repository.git("clean", "--force", "--quiet");
        assertThat(found("", Filters.NONE.inState(CodeStatus.State.ABANDONED))).containsExactly(dropped.id);
        assertThat(found("", Filters.NONE.inState(CodeStatus.State.REVERTED))).containsExactly(reverted.id);
        assertThat(found("class", Filters.NONE.inState(CodeStatus.State.ALIVE))).containsExactly(kept.id);
    }

    private static Filters filters(String file, String commit) {
        return new Filters(file, commit, null, null, null, null, null, null, null, null);
    }

    private List<String> found(String query, Filters filters) {
        return repository.search(new SearchRequest(query, Mode.KEYWORD, 5, filters)).hits().stream()
                .map(hit -> hit.session().nativeId())
                .toList();
    }
}
