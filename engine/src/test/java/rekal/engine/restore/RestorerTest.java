package rekal.engine.restore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.store.SafeFiles;
import rekal.engine.ClonesScenario;
import rekal.engine.Integrity;
import rekal.engine.copy.Copy;
import rekal.engine.integrity.Forgetting;
import rekal.engine.integrity.Unwanted;
import rekal.engine.share.Sharing;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.ReleasedStore;
import rekal.testkit.Sandbox;

/** Deleting a clone does not delete its conversations. */
class RestorerTest extends ClonesScenario {
    private List<String> everyView() {
        return Stream.of(
                        "SELECT * EXCLUDE (batch) FROM sessions",
                        "SELECT * EXCLUDE (batch) FROM turns",
                        "SELECT * EXCLUDE (batch) FROM tool_calls",
                        "SELECT * FROM written_lines",
                        "SELECT * FROM files_index",
                        "SELECT * FROM session_facets")
                .flatMap(sql -> repository.rows("SELECT COLUMNS(*)::VARCHAR FROM (" + sql + ") ORDER BY ALL").stream())
                .toList();
    }

    @Test
    @Tag("long")
    void aNewCloneGetsTheConversationsBackAsOftenAsItIsMade() {
        ClaudeTranscript session = repository.claude();
        work(titled(session, "A first title"), "First");
        work(titled(session, "A better title"), "Second");
        Path chat = Sandbox.write(directory.resolve("chat.json"), "[{\"role\":\"user\",\"content\":\"Imported\"}]");
        importFile(repository, chat);
        repository.git("push", "--quiet");
        List<String> before = everyView();

        for (String name : List.of("repo", "elsewhere")) {
            deleteClone();
            cloneTo(name);
            assertThat(init().restored()).map(Restored::sessions).containsExactly(2);
            assertThat(everyView()).isEqualTo(before);
            assertThat(textIn(rowsOfTheCopy())).containsOnlyOnce("Please write the First class\",\"ts");
        }
        assertValid(repository);
        assertThat(why("First.java:2")).containsExactly(session.id);
        assertThat(goneCopies()).isEmpty();
        push(repository);
        assertThat(everyPack()).contains("The First class is written");
        assertThat(Stream.concat(Stream.of(data()), Sandbox.filesIn(data()).stream()))
                .allMatch(path -> Sandbox.unchecked(
                                () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                        .endsWith("------"));
    }

    @Test
    @Tag("long")
    void aRemoteAndAFirstCommitThatCameLaterCountAndAShallowCloneMatches() {
        repository.folder = repository.newRepository(repository.root.resolve("young"));
        init();
        say("Before any commit");
        repository.commit("a");
        repository.checkpoint();
        repository.git("commit", "--quiet", "--amend", "--message", "Another first commit");
        repository.git("remote", "add", "origin", "https://me:hunter2secret@Example.COM/team/shop.git");
        repository.commit("b");
        repository.checkpoint();
        repository.git("push", "--quiet", "--force", remote.toString(), "main");
        assertThat(textIn(data())).doesNotContain("hunter2secret");
        deleteClone();

        cloneTo("shallow", "--depth=1");
        repository.git("remote", "set-url", "origin", "git@example.com:team/shop");
        init();
        assertThat(turns()).containsExactly("Before any commit");
        deleteClone();

        cloneTo("full");
        repository.git("remote", "set-url", "origin", "https://example.com/team/other");
        repository.git("fetch", "--quiet", repository.root.resolve("repo").toString(), "main");
        repository.git("merge", "--quiet", "--allow-unrelated-histories", "--no-edit", "FETCH_HEAD");
        init();
        assertThat(turns()).isEmpty();
        repository.git("remote", "set-url", "origin", "ssh://git@example.com:2222/team/shop.git/");
        assertThat(problems(repository)).anyMatch(problem -> problem.contains("'rekal init' brings them back"));
        init();
        assertThat(turns()).containsExactly("Before any commit");
    }

    @Test
    void twoClonesDoNotUndoEachOther() {
        Path first = repository.folder;
        say("A1");
        Path second = cloneTo("second");
        init();
        say("B1");
        assertThat(turns()).containsExactly("A1", "B1");
        repository.folder = first;
        say("A2");
        expireTranscripts();

        purge(repository);
        assertThat(textIn(data())).contains("B1").doesNotContain("\"A2\"");
        init();
        assertThat(turns()).as("what was purged stays away").containsExactly("B1");
        say("A3");

        deleteClone();
        SafeFiles.delete(second);
        cloneTo("third");
        init();
        assertThat(turns()).containsExactly("A1", "A3", "B1");
        assertThat(copies()).hasSize(1);
        assertValid(repository);
    }

    @Test
    @Tag("long")
    void aDamagedCopyGivesBackWhatIsWholeAndSaysSo() throws IOException {
        ClaudeTranscript session = repository.claude();
        List<Integer> ends = new ArrayList<>();
        for (String prompt : List.of("One", "Two", "Three", "Four")) {
            next(session).human(prompt);
            repository.checkpoint();
            ends.add((int) Files.size(rowsOfTheCopy()));
        }
        Path rows = rowsOfTheCopy();
        FileTime written = Files.getLastModifiedTime(rows);
        byte[] bytes = Files.readAllBytes(rows);
        bytes[ends.get(0) / 2] ^= 1;
        Files.setLastModifiedTime(Files.write(rows, bytes), written);
        assertValid(repository);
        assertThat(textIn(rows)).as("a clone that exists mends it").contains("\"One\"", "\"Four\"");

        Files.write(rows, Arrays.copyOf(bytes, ends.get(3) - 5));
        deleteClone();
        cloneTo("repo");

        assertThat(init().restored())
                .singleElement()
                .matches(restored -> restored.copy().damaged());
        assertThat(turns()).containsExactly("Three", "Two");
        assertThat(repository.found("three")).containsExactly(session.id);
        assertValid(repository);
        assertThat(goneCopies()).singleElement().matches(Copy::damaged);
    }

    @Test
    void theStoredSampleCopyIsRestoredWithWhatItHadShared() {
        ReleasedStore.unpackCopy(repository);
        repository.git("remote", "set-url", "origin", "/srv/sample/remote.git");
        String id = goneCopies().getFirst().id();

        Restored restored =
                repository.withEngine(engine -> new Restorer(engine.requireLedger(), _ -> {}).named(id, Progress.NONE));

        assertThat(restored.copy().damaged()).isFalse();
        assertThat(turns()).containsExactly("Please write the retry class", "Twelve attempts span a day.");
        assertThat(repository.rows("SELECT path, outcome FROM tool_calls")).containsExactly("Retry.java|ok");
        assertValid(repository);
        List<String> awaiting = repository.withEngine(engine -> {
            Forgetting forgetting = new Integrity(engine).forgetting(Progress.NONE);
            forgetting.run(new Unwanted.Secret("Twelve attempts"), Progress.NONE, _ -> {});
            return new Sharing(engine).awaitingRetraction();
        });
        assertThat(awaiting).containsExactly("origin");
    }
}
