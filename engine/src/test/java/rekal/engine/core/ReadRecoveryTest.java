package rekal.engine.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.ledger.UserQuery;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.Rekal;
import rekal.engine.Scenario;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.show.ShowRequest;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** A read copes with damaged caches and with other work on the store. */
class ReadRecoveryTest extends Scenario {
    @Test
    void aCommandThatCapturesFirstDoesSoThoughAnotherHasEmptiedTheQueue() throws InterruptedException {
        commit("Queued");
        ClaudeTranscript session = repository.claude().human("pelican");
        Thread watch = Thread.ofPlatform()
                .unstarted(() -> repository.withEngine(
                        engine -> new Checkpointer(engine.requireLedger()).ifEnabled("watch", Progress.NONE)));
        try (FileMutex.Held _ =
                new Store(repository.store()).lock(Store.Lock.LEDGER).exclusive()) {
            watch.start();
            while (Stream.of(watch.getStackTrace())
                    .noneMatch(frame -> frame.getClassName().endsWith("FileMutex"))) {
                assertThat(watch.join(Duration.ofMillis(5))).isFalse();
            }
            SafeFiles.list(repository.store().resolve("queue")).forEach(SafeFiles::delete);
        }
        watch.join();

        assertThat(repository.rows("SELECT native_id FROM sessions")).containsExactly(session.id);
    }

    @Test
    void theIndexIsRebuiltOnlyWhenItIsDamaged() {
        repository.claude().human("pelican");
        repository.checkpoint();
        String stamp = Sandbox.read(repository.store().resolve("index/stamp"));
        Filters always = Filters.NONE.between(Instant.MIN, Instant.MAX);

        assertThat(repository
                        .search(new SearchRequest("pelican", Mode.KEYWORD, 1, always))
                        .hits())
                .hasSize(1);

        assertThat(repository.store().resolve("index/stamp")).hasContent(stamp);
        SafeFiles.list(repository.store().resolve("index")).stream()
                .filter(file -> file.getFileName().toString().startsWith("segments"))
                .forEach(file -> Sandbox.write(file, "torn"));
        assertThat(repository.found("pelican")).hasSize(1);
        assertThat(repository.store().resolve("log")).content().contains("rebuilding the search index");
    }

    @Test
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void aCallFromWithinAQuerysCallbackWorksOrFailsAtOnce() {
        ClaudeTranscript session = repository.claude().human("pelican");
        repository.checkpoint();
        List<String> shown = new ArrayList<>();

        Environment environment = new Environment(repository.folder, repository.variables);
        try (Rekal rekal = Rekal.open(environment);
                Engine engine = Engine.open(environment)) {
            engine.read(Progress.NONE).query("SELECT native_id FROM sessions", new UserQuery.Results() {
                @Override
                public void columns(List<String> names) {
                    assertThatThrownBy(() -> rekal.checkpoint(Progress.NONE)).hasMessageContaining("callback");
                }

                @Override
                public void row(List<Object> values) {
                    shown.add(rekal.show(ShowRequest.whole((String) values.getFirst()), Progress.NONE)
                            .orElseThrow()
                            .session()
                            .nativeId());
                }
            });
        }

        assertThat(shown).containsExactly(session.id);
    }
}
