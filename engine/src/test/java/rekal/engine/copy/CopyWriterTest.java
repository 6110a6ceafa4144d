package rekal.engine.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import rekal.capture.Progress;
import rekal.capture.store.SafeFiles;
import rekal.engine.Background;
import rekal.engine.ClonesScenario;
import rekal.engine.Installation;
import rekal.engine.integrity.Unwanted;
import rekal.engine.restore.Restorer;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

class CopyWriterTest extends ClonesScenario {
    @Test
    void onlyTheChangeIsWrittenAndATranscriptThatStillExistsIsNotDoubled() throws IOException {
        ClaudeTranscript session = repository.claude();
        next(session).human("One");
        repository.checkpoint();
        byte[] first = Files.readAllBytes(rowsOfTheCopy());
        Object inode = Files.getAttribute(rowsOfTheCopy(), "unix:ino");
        next(session).assistant("Two");
        repository.read(view -> view.captureNewTurns("watch"));
        assertThat(Files.readAllBytes(rowsOfTheCopy())).startsWith(first).hasSizeGreaterThan(first.length);
        assertThat(Files.getAttribute(rowsOfTheCopy(), "unix:ino")).isEqualTo(inode);

        next(session).human("Three");
        SafeFiles.delete(repository.folder);
        cloneTo("repo");
        init();

        assertThat(repository.rows("SELECT turn_index, content FROM turns ORDER BY 1"))
                .containsExactly("0|One", "1|Two", "2|Three");
    }

    @ParameterizedTest
    @CsvSource({"true, 60, 0", "true, 2, 1", "false, 60, 1"})
    void onlyALargeFirstCaptureLeavesItsCopyToAWorker(boolean background, int sessions, int copiesAfterInit) {
        purge(repository);
        repository.git("config", "rekal.background", Boolean.toString(background));
        List<String> prompts =
                IntStream.range(0, sessions).mapToObj(at -> "Topic number" + at).toList();
        prompts.forEach(prompt -> next(repository.claude()).human(prompt + "."));

        repository.withEngine(engine -> new Installation(engine).initBeforeWorker(Progress.NONE, _ -> {}, _ -> {}));
        assertThat(copies()).hasSize(copiesAfterInit);
        for (int at = 0; at < sessions; at += 7) {
            assertThat(repository.found("number" + at)).isNotEmpty();
        }

        repository.withEngine(engine -> {
            new Background(engine).warmUp();
            return engine;
        });
        assertThat(textIn(rowsOfTheCopy()))
                .contains(prompts.stream().map(prompt -> prompt + ".").toList());
    }

    @Test
    void aMovedCloneKeepsItsCopyAndADuplicateStartsItsOwn() {
        say("Original");
        Path rows = rowsOfTheCopy();
        Path moved = repository.root.resolve("moved");
        repository.run("mv", repository.folder.toString(), moved.toString()).succeeded();
        repository.folder = moved;
        assertThat(goneCopies()).isEmpty();

        Stream.of("../twin", "../purged").forEach(twin -> repository.run("cp", "-a", ".", twin));
        repository.folder = repository.root.resolve("purged");
        purge(repository);
        repository.folder = repository.root.resolve("twin");
        say("Only in the twin");
        assertThat(copies()).hasSize(2);
        assertThat(textIn(rows)).contains("Original").doesNotContain("twin");

        SafeFiles.delete(moved);
        repository.folder = repository.newRepository(moved);
        assertThat(init()).isEqualTo(new Initialized(List.of(), List.of()));
        assertThat(new Restorer(repository.open(), _ -> {}).related()).isEmpty();
        assertThat(turns()).doesNotContain("Only in the twin");
        assertThat(goneCopies()).map(Copy::repository).containsExactly(moved);
    }

    @Test
    @Tag("long")
    void aDataFolderThatCannotBeWrittenIsAProblemAndIsCaughtUpLater() {
        Path blocked = Sandbox.write(repository.root.resolve("data/rekal"), "a file");
        repository.variables.put("XDG_DATA_HOME", blocked.getParent().toString());
        say("While it was blocked");
        assertThat(turns()).hasSize(1);
        assertThat(problems(repository)).singleElement().asString().contains("copy", blocked.toString());

        SafeFiles.delete(blocked);
        repository.checkpoint();
        assertThat(textIn(blocked)).contains("While it was blocked");

        // As in an editor that was not started from the shell.
        repository.variables.remove("XDG_DATA_HOME");
        say("Without the variable");
        assertThat(textIn(blocked)).contains("Without the variable");
        assertThat(problems(repository)).isEmpty();
        assertThat(data()).doesNotExist();
    }

    @Test
    void aLedgerWithoutACopyGetsOneAndALostLedgerComesBack() {
        repository.git("remote", "remove", "origin");
        repository.git("config", "rekal.copy", "false");
        say("Before there were copies");
        assertThat(data()).doesNotExist();
        repository.git("config", "--unset", "rekal.copy");
        expireTranscripts();
        repository.checkpoint();

        SafeFiles.delete(repository.store().resolve("data.db"));
        init();

        assertThat(turns()).containsExactly("Before there were copies");
        assertThat(copies()).hasSize(1);
    }

    @Test
    void aNewerFormatIsRefusedByNameAndLeftAsItIs() {
        say("From a newer rekal");
        Path about = copies().getFirst().resolve("about.json");
        Sandbox.write(about, Sandbox.read(about).replace("\"format\":1", "\"format\":7"));
        String before = textIn(data());
        say("Later");
        assertThat(problems(repository)).anyMatch(problem -> problem.contains("has format 7"));
        assertThatThrownBy(() -> forget(repository, new Unwanted.Secret("newer rekal")))
                .hasMessageContaining("has format 7");
        deleteClone();
        cloneTo("repo");

        assertThat(init().problems().toString()).contains("has format 7", "Upgrade rekal");
        assertThat(textIn(data())).isEqualTo(before);
    }

    @Test
    void whatATeammateSharedIsInNoCopy() {
        work(repository.claude(), "Theirs");
        repository.git("push", "--quiet");
        push(repository);
        repository = cloneFor("teammate", "other@example.com");
        assertThat(synced(repository)).isNotEmpty();
        say("Mine");

        assertThat(textIn(data())).contains("Mine").doesNotContain("Theirs class");
    }

    @Test
    void aRefThatWasPushedBeforeTheCopyBeganIsAddedWithoutItsAddress() {
        repository.git("config", "rekal.copy", "false");
        work(repository.claude(), "Early");
        repository.git("push", "--quiet");
        String ref = push(repository).ref();
        repository.git("config", "--unset", "rekal.copy");

        repository.checkpoint();

        Path shares = new CopyFolder(copies().getFirst()).shares();
        assertThat(textIn(shares))
                .contains(ref.substring(ref.lastIndexOf('/') + 1))
                .doesNotContain(remote.toString());
    }
}
