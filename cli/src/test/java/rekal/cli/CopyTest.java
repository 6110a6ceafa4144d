package rekal.cli;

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
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** Deleting a clone does not delete its conversations. */
class CopyTest extends Clones {
    private List<String> everyView() {
        return Stream.of(
                        "SELECT * EXCLUDE (batch) FROM sessions",
                        "SELECT * EXCLUDE (batch) FROM turns",
                        "SELECT * EXCLUDE (batch) FROM tool_calls",
                        "SELECT * FROM written_lines",
                        "SELECT * FROM files_index",
                        "SELECT * FROM session_facets")
                .flatMap(sql -> repository.rows(sql + " ORDER BY ALL").stream())
                .toList();
    }

    @Test
    void aNewCloneGetsTheConversationsBackAsOftenAsItIsMade() {
        ClaudeTranscript session = repository.claude();
        work(titled(session, "A first title"), "First");
        work(titled(session, "A better title"), "Second");
        Path chat = Sandbox.write(directory.resolve("chat.json"), "[{\"role\":\"user\",\"content\":\"Imported\"}]");
        repository.rekal("import", chat.toString()).succeeded();
        repository.git("push", "--quiet");
        List<String> before = everyView();

        for (String name : List.of("repo", "elsewhere")) {
            deleteClone();
            cloneTo(name);
            assertThat(init()).contains("2 session(s) brought back");
            assertThat(everyView()).isEqualTo(before);
            assertThat(textIn(rowsOfTheCopy())).containsOnlyOnce("Please write the First class\",\"ts");
        }
        repository.rekal("verify").succeeded();
        assertThat(why("First.java:2")).containsExactly(session.id);
        assertThat(goneCopies()).isEmpty();
        push();
        assertThat(everyPack()).contains("The First class is written");
        assertThat(Stream.concat(Stream.of(data()), Sandbox.filesIn(data()).stream()))
                .allMatch(path -> Sandbox.unchecked(
                                () -> PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                        .endsWith("------"));
    }

    @Test
    void onlyTheChangeIsWrittenAndATranscriptThatStillExistsIsNotDoubled() throws IOException {
        ClaudeTranscript session = repository.claude();
        next(session).human("One");
        repository.checkpoint();
        byte[] first = Files.readAllBytes(rowsOfTheCopy());
        Object inode = Files.getAttribute(rowsOfTheCopy(), "unix:ino");
        next(session).assistant("Two");
        repository.rekal("watch", "--once").succeeded();
        assertThat(Files.readAllBytes(rowsOfTheCopy())).startsWith(first).hasSizeGreaterThan(first.length);
        assertThat(Files.getAttribute(rowsOfTheCopy(), "unix:ino")).isEqualTo(inode);

        next(session).human("Three");
        SafeFiles.delete(repository.folder);
        cloneTo("repo");
        init();

        assertThat(repository.rows("SELECT turn_index, content FROM turns ORDER BY 1"))
                .containsExactly("0|One", "1|Two", "2|Three");
    }

    @Test
    void aForkOrATemplateIsOnlyNamed() {
        say("In the original");
        deleteClone();
        cloneTo("fork");
        repository.git("remote", "rename", "origin", "upstream");
        repository.git("remote", "add", "origin", "https://example.com/me/fork.git");
        String id = copies().getFirst().getFileName().toString();

        assertThat(init("--yes")).contains("1 session of", "rekal init --restore " + id);
        assertThat(turns()).isEmpty();
        repository.variables.put("REKAL_TERMINAL", "in err");
        assertThat(repository.answering("n\n", "init").err()).contains("Bring them in now?");
        repository.answering("y\n", "init", "--yes").succeeded();
        assertThat(turns()).isEmpty();
        repository.answering("y\n", "init").succeeded();
        assertThat(turns()).containsExactly("In the original");
        repository.variables.remove("REKAL_TERMINAL");
        assertThat(init()).doesNotContain("--restore");

        // Another history at the same address.
        repository.folder = repository.newRepository(repository.root.resolve("restarted"));
        repository.git("remote", "add", "origin", remote.toString());
        repository.commit("other");
        assertThat(init()).contains("--restore " + id);
        assertThat(turns()).isEmpty();
        init("--restore", id);
        assertThat(turns()).containsExactly("In the original");
        assertThat(repository.rekal("init", "--restore", "NONE").exitCode()).isEqualTo(2);
    }

    @Test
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
        assertThat(problems()).anyMatch(problem -> problem.contains("'rekal init' brings them back"));
        init();
        assertThat(turns()).containsExactly("Before any commit");
    }

    @Test
    void aMovedCloneKeepsItsCopyAndADuplicateStartsItsOwn() {
        say("Original");
        Path rows = rowsOfTheCopy();
        Path moved = repository.root.resolve("moved");
        repository.run("mv", repository.folder.toString(), moved.toString()).succeeded();
        repository.folder = moved;
        assertThat(repository.rekal("status", "--all", "--json").out()).contains("\"copies\":[]");

        Stream.of("../twin", "../purged").forEach(twin -> repository.run("cp", "-a", ".", twin));
        repository.folder = repository.root.resolve("purged");
        repository.rekal("clean", "--purge", "--yes").succeeded();
        repository.folder = repository.root.resolve("twin");
        say("Only in the twin");
        assertThat(copies()).hasSize(2);
        assertThat(textIn(rows)).contains("Original").doesNotContain("twin");

        SafeFiles.delete(moved);
        repository.folder = repository.newRepository(moved);
        assertThat(init()).doesNotContain("copy");
        assertThat(turns()).doesNotContain("Only in the twin");
        assertThat(goneCopies()).extracting(copy -> copy.text("repository")).containsExactly(moved.toString());
    }

    @Test
    void oneCommandDeletesTheCopyOfACloneThatIsGone() {
        say("Kept for now");
        String id = copies().getFirst().getFileName().toString();
        repository.rekal("clean").succeeded();
        assertThat(repository.rekal("clean", "--copy", id, "--yes").err()).contains("still exists");
        init();
        deleteClone();

        assertThat(repository.rekal("status", "--all").succeeded().out())
                .contains("1 session", "clone anew and run 'rekal init'", "rekal clean --copy " + id);
        assertThat(repository.answering("n\n", "clean", "--copy", id).exitCode())
                .isEqualTo(1);
        assertThat(repository.rekal("clean", "--copy", "..", "--yes").exitCode())
                .isEqualTo(2);
        assertThat(copies()).hasSize(1);
        repository.rekal("clean", "--copy", id, "--yes").succeeded();
        assertThat(repository.rekal("status", "--all").err()).contains("knows of no repository");
        assertThat(Sandbox.filesIn(data())).isEmpty();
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

        repository.rekal("clean", "--purge", "--yes").succeeded();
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
        repository.rekal("verify").succeeded();
    }

    @Test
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
        repository.rekal("verify").succeeded();
        assertThat(textIn(rows)).as("a clone that exists mends it").contains("\"One\"", "\"Four\"");

        Files.write(rows, Arrays.copyOf(bytes, ends.get(3) - 5));
        deleteClone();
        cloneTo("repo");

        assertThat(init()).contains("is damaged");
        assertThat(turns()).containsExactly("Three", "Two");
        assertThat(repository.found("three")).containsExactly(session.id);
        repository.rekal("verify").succeeded();
        assertThat(goneCopies())
                .singleElement()
                .matches(copy -> copy.get("damaged").isTrue());
    }

    @Test
    void aDataFolderThatCannotBeWrittenIsAProblemAndIsCaughtUpLater() {
        Path blocked = Sandbox.write(repository.root.resolve("data/rekal"), "a file");
        repository.variables.put("XDG_DATA_HOME", blocked.getParent().toString());
        say("While it was blocked");
        assertThat(turns()).hasSize(1);
        assertThat(problems()).singleElement().asString().contains("copy", blocked.toString());

        SafeFiles.delete(blocked);
        repository.checkpoint();
        assertThat(textIn(blocked)).contains("While it was blocked");

        // As in an editor that was not started from the shell.
        repository.variables.remove("XDG_DATA_HOME");
        say("Without the variable");
        assertThat(textIn(blocked)).contains("Without the variable");
        assertThat(problems()).isEmpty();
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
        assertThat(problems()).anyMatch(problem -> problem.contains("has format 7"));
        assertThat(repository
                        .answering("newer rekal", "forget", "--text", "--yes")
                        .err())
                .contains("has format 7");
        deleteClone();
        cloneTo("repo");

        assertThat(init()).contains("has format 7", "Upgrade rekal");
        assertThat(textIn(data())).isEqualTo(before);
    }

    @Test
    void theDemoMakesNone() {
        repository.variables.put(
                "XDG_DATA_HOME", repository.root.resolve("data").toString());
        repository.rekal("demo", "../demo").succeeded();
        repository.folder = repository.root.resolve("demo");
        init();

        assertThat(turns()).isNotEmpty();
        assertThat(Sandbox.filesIn(repository.root)).noneMatch(file -> file.endsWith("rows.jsonl.gz"));
    }
}
