package rekal.engine.integrity;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.StateFolder;
import rekal.capture.policy.Acceptance;
import rekal.capture.policy.Policy;
import rekal.capture.policy.Retention;
import rekal.capture.store.SafeFiles;
import rekal.engine.Background;
import rekal.engine.InEngineRepository;
import rekal.engine.core.Indexing;
import rekal.engine.policy.PolicyConsent;
import rekal.engine.search.Searcher;
import rekal.engine.share.ShareRequests;
import rekal.search.SearchRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

class ExpiryScheduleTest extends InEngineRepository {
    private void said(int daysAgo, String prompt) {
        ClaudeTranscript session = repository.claude();
        session.time = Instant.now().minus(Duration.ofDays(daysAgo));
        session.human(prompt);
        repository.checkpoint();
    }

    /** Sets the period, lets the worker take its step, and returns the turns. */
    private List<String> leftByTheWorker(String keep) {
        repository.git("config", "rekal.keep", keep);
        repository.withEngine(engine -> new Background(engine).expire(Progress.NONE));
        return repository.rows("SELECT content FROM turns ORDER BY ts");
    }

    @Test
    void theWorkerNeedsAYesForAPeriodThatIsNoLonger() {
        said(200, "Old");
        said(60, "Recent");

        assertThat(leftByTheWorker("90d")).containsExactly("Old", "Recent");
        assertThat(repository.problems()).singleElement().asString().contains("overdue", "'rekal forget --expired'");

        new ExpirySchedule(repository.open()).agreeTo(Retention.parse("90d"));
        assertThat(leftByTheWorker("30d")).containsExactly("Old", "Recent");
        assertThat(repository.problems()).singleElement().asString().contains("until you agree");
        assertThat(leftByTheWorker("6m")).containsExactly("Old", "Recent");
        assertThat(repository.problems()).singleElement().asString().contains("minutes or months");
        assertThat(leftByTheWorker("forever")).containsExactly("Old", "Recent");
        assertThat(repository.problems()).isEmpty();

        repository.git("config", "rekal.share", "true");
        assertThat(leftByTheWorker("6mo")).containsExactly("[EXPIRED]", "Recent");
        assertThat(ShareRequests.awaitsAPush(repository.open())).isTrue();
    }

    @Test
    void theWorkerWaitsForTheGraceAndThenTakesAllThatIsOverdue() {
        new ExpirySchedule(repository.open()).agreeTo(Retention.parse("30d"));
        said(32, "Overdue by two days");
        said(29, "Not due");

        assertThat(leftByTheWorker("30d")).containsExactly("Overdue by two days", "Not due");
        assertThat(repository.problems()).isEmpty();

        said(34, "Arrives late");
        assertThat(repository.problems()).singleElement().asString().contains("No worker", "'rekal forget --expired'");
        assertThat(leftByTheWorker("30d")).containsExactly("[EXPIRED]", "[EXPIRED]", "Not due");
        assertThat(repository.problems()).isEmpty();
    }

    @Test
    void aWorkerThatHasTheIndexOpenNoLongerFindsTheTalk() {
        new ExpirySchedule(repository.open()).agreeTo(Retention.parse("30d"));
        repository.git("config", "rekal.keep", "30d");
        said(60, "The old walrus");
        said(1, "The young walrus");

        List<Integer> hits = repository.withEngine(engine -> {
            new Indexing(engine).rebuild(Progress.NONE);
            IntSupplier found = () -> new Searcher(engine.read(Progress.NONE))
                    .search(SearchRequest.of("walrus"))
                    .hits()
                    .size();
            int before = found.getAsInt();
            new Background(engine).expire(Progress.NONE);
            return List.of(before, found.getAsInt());
        });

        assertThat(hits).containsExactly(2, 1);
    }

    @Test
    void aCopyThatCannotBeChangedIsNamedUntilAnExpiryWorks() {
        new ExpirySchedule(repository.open()).agreeTo(Retention.parse("30d"));
        said(60, "Old");
        Path newer = repository.home.resolve(".local/share/rekal/copies/01KH2M4Q7B9X");
        Sandbox.write(newer.resolve("about.json"), "{\"schema\": \"rekal.copy\", \"format\": 99}");

        assertThat(leftByTheWorker("30d")).containsExactly("[EXPIRED]");
        assertThat(repository.problems()).anyMatch(problem -> problem.startsWith("the last expiry failed"));

        SafeFiles.delete(newer);
        new Expiry(repository.open()).run(Retention.parse("30d").cutoff(Instant.now()), Progress.NONE);
        assertThat(repository.problems()).isEmpty();
    }

    @Test
    void aGlobalPeriodDoesNotTakeOverWhenTheYesToAPolicyIsLost() {
        said(60, "Kept by the policy");
        repository.git("config", "--global", "rekal.keep", "30d");
        new ExpirySchedule(repository.open()).agreeTo(Retention.parse("30d"));
        repository.commitText(Policy.FILE, "[rekal]\nkeep = 1y\n");
        new PolicyConsent(repository.open()).accept(repository.open().settings().policy());

        SafeFiles.delete(StateFolder.in(repository.home).resolve(Acceptance.FOLDER));
        repository.withEngine(engine -> new Background(engine).expire(Progress.NONE));

        assertThat(repository.rows("SELECT content FROM turns")).containsExactly("Kept by the policy");
        assertThat(repository.problems()).anyMatch(problem -> problem.contains("Nothing expires by itself"));
    }
}
