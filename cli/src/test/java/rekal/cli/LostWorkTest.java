package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.json.Json;
import rekal.capture.ledger.UserQuery;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.Rekal;
import rekal.engine.core.Engine;
import rekal.engine.show.ShowRequest;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.SearchRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;

/** No file and no turn is lost, and nothing stops without a word. */
class LostWorkTest extends Workshop {
    private String problems() {
        return String.join("\n", repository.json("status").get("problems").texts());
    }

    private void switchHooksOff() {
        repository.variables.putAll(
                Map.of("GIT_CONFIG_COUNT", "1", "GIT_CONFIG_KEY_0", "core.hooksPath", "GIT_CONFIG_VALUE_0", ""));
    }

    @Test
    void thawChangesOnlyWhatItListed() {
        type("listed.txt", "frozen");
        type("edited.txt", "frozen");
        String id = repository.json("freeze").text("id");
        type("listed.txt", "later");
        InputStream user = new ByteArrayInputStream("y\n".getBytes(UTF_8)) {
            @Override
            public synchronized int read() {
                type("edited.txt", "typed at the prompt");
                type("created.txt", "typed at the prompt");
                return super.read();
            }
        };

        Output thaw = repository.reading(user, "thaw", id).succeeded();

        assertThat(repository.folder.resolve("listed.txt")).hasContent("frozen");
        assertThat(repository.folder.resolve("edited.txt")).hasContent("typed at the prompt");
        assertThat(repository.folder.resolve("created.txt")).hasContent("typed at the prompt");
        assertThat(thaw.err()).contains("left edited.txt alone", "left created.txt alone");
    }

    @Test
    void thawLeavesAFileThatChangesAfterThePresentWasFrozen() {
        Stream.of("kept", "edited", "missing").forEach(name -> type(name, "frozen"));
        String id = repository.json("freeze").text("id");
        Stream.of("kept", "edited", "added").forEach(name -> type(name, "later"));
        SafeFiles.delete(repository.folder.resolve("missing"));
        // git asks this program for changes whenever it reads the work tree's index, as it does for the ignored files.
        Path monitor = Sandbox.script(repository.root.resolve("editor"), """
                #!/bin/sh
                if [ "$(ls .git/rekal/snapshots/refs/snapshots | wc -l)" -gt 1 ]; then
                    for name in edited added missing; do printf typed >$name; done
                fi
                exit 1
                """);
        repository.git("config", "core.fsmonitor", monitor.toString());

        Json thawed = repository.json("thaw", id, "--yes");

        assertThat(Stream.of("kept", "edited", "added", "missing")
                        .map(name -> Sandbox.read(repository.folder.resolve(name))))
                .containsExactly("frozen", "typed", "typed", "typed");
        assertThat(thawed.get("skipped").texts()).containsExactly("added", "edited", "missing");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "opencode database | ALTER TABLE part RENAME COLUMN message_id TO message",
                "opencode database | ALTER TABLE session RENAME COLUMN directory TO folder",
                "opencode database | UPDATE part SET data = replace(data, `'type'`, `'kind'`)",
                "cursor database | ALTER TABLE cursorDiskKV RENAME TO chats",
                "kiro database | ALTER TABLE conversations_v2 RENAME TO conversations_v3"
            })
    void aDatabaseWhoseFormatHasChangedIsAProblem(String layout, String change) {
        Fixtures fixtures = new Fixtures(repository);
        Path database = fixtures.layouts().get(layout).get();
        fixtures.database(repository.home.relativize(database).toString(), change + ";\n");
        repository.claude().human("This one is sound.");

        assertThat(repository.capturedTurns()).containsExactly("human|This one is sound.");
        assertThat(problems()).contains(database.getFileName().toString(), "format");
    }

    @Test
    void transcriptsFromAContainerAreNoticed() {
        type("src/Retry.java", RETRY);
        repository
                .claude(Path.of("/workspaces/app/src"))
                .human("Write it")
                .edit(Path.of("/workspaces/app/src/Retry.java"), RETRY);
        repository
                .claude(Path.of("/workspaces/other"))
                .human("Not ours")
                .edit(Path.of("/workspaces/other/README"), "Quite another project's words.");
        commit("Retry");

        assertThat(problems()).hasLineCount(1).contains("git config --add rekal.paths /workspaces/app ");

        repository.git("config", "--add", "rekal.paths", "/workspaces/app");
        assertThat(repository.capturedTurns()).containsExactly("human|Write it");
        assertThat(problems()).isEmpty();
    }

    @Test
    void anEmptyHooksPathNamesNoFolder() {
        repository.rekal("clean").succeeded();
        switchHooksOff();

        repository.rekal("init").succeeded();

        assertThat(repository.folder.resolve("reference-transaction")).doesNotExist();
        assertThat(repository.folder.resolve(".git/hooks/reference-transaction"))
                .isExecutable();
    }

    @Test
    void commitsThatNoHookReportedAreCapturedByTheNextCommandThatReads() {
        switchHooksOff();
        repository.git("switch", "--quiet", "--create", "topic");
        ClaudeTranscript first = agentWrites("Retry.java", RETRY);
        String onTopic = commit("Retry");
        repository.git("switch", "--quiet", "main");
        ClaudeTranscript second = agentWrites("Cache.java", CACHE);
        String onMain = commit("Cache");

        assertThat(repository.found("Cache.java", "-n", "1")).containsExactly(second.id);

        assertThat(repository.capturedAt(onTopic)).containsExactly(first.id);
        assertThat(repository.rows("SELECT git_sha, git_branch FROM checkpoints ORDER BY ts"))
                .containsExactly(onTopic + "|topic", onMain + "|main");
        next(second).human("Not committed, and so not captured by a checkout");
        repository.git("switch", "--quiet", "topic");
        assertThat(repository.rows("SELECT count(*) FROM turns")).containsExactly("2");
    }

    @Test
    void whySaysThatItDoesNotKnowYetWhileItsCommitWaits() {
        agentWrites("Retry.java", RETRY);
        commit("Retry");
        repository.git("config", "rekal.wait", "0");
        repository.git("config", "rekal.redact", "(unclosed");

        assertThat(repository.rekal("why", "HEAD").err())
                .contains("does not know yet")
                .doesNotContain("no recorded session");
    }

    @Test
    void aCommandThatCapturesFirstDoesSoThoughAnotherHasEmptiedTheQueue() throws InterruptedException {
        commit("Queued");
        ClaudeTranscript session = repository.claude().human("pelican");
        Thread watch = Thread.ofPlatform().unstarted(() -> repository.rekal("watch", "--once"));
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
        Filters always = new Filters(null, null, null, null, null, null, null, Instant.MIN, Instant.MAX, null);

        try (Rekal rekal = Rekal.open(new Environment(repository.folder, repository.variables))) {
            assertThat(rekal.search(new SearchRequest("pelican", Mode.KEYWORD, 1, always), Progress.NONE)
                            .hits())
                    .hasSize(1);
        }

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

    @Test
    void viewsThatAreNotTodaysAreNeverReadAndGoAtTheNextWrite() {
        ClaudeTranscript session = repository.claude().human("pelican");
        repository.checkpoint();
        repository.tamper("CREATE OR REPLACE VIEW turns AS SELECT 1 AS old; DROP VIEW session_facets");

        assertThat(repository.rows("SELECT content, turn_count FROM turns_ft JOIN session_facets USING (session_id)"))
                .containsExactly("pelican|1");
        assertThat(repository.rekal("verify").exitCode()).isEqualTo(1);

        session.human("albatross");
        repository.checkpoint();
        repository.rekal("verify").succeeded();
    }

    @Test
    void aPartialCloneIsToldWhatToFetch() {
        agentWrites("Retry.java", RETRY);
        commit("Retry");
        type("Retry.java", RETRY.replace("12", "13"));
        commit("More attempts");
        repository.git("config", "uploadpack.allowFilter", "true");
        String origin = "file://" + repository.folder;

        for (String[] command :
                List.of(new String[] {"diff", "HEAD~1", "HEAD"}, new String[] {"why", "Retry.java:1"})) {
            repository.git("clone", "--quiet", "--filter=blob:none", origin, "../" + command[0]);
            repository.folder = repository.root.resolve(command[0]);
            repository.rekal("init").succeeded();
            List<String> advice = repository.rekal(command).err().lines().toList();
            assertThat(advice.getFirst()).contains("partial clone");
            repository.run("sh", "-c", advice.getLast()).succeeded();
            assertThat(repository.rekal(command).exitCode()).isLessThan(2);
        }
    }
}
