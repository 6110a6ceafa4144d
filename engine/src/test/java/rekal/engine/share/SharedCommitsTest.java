package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;
import static rekal.engine.share.OutgoingNotesTest.passedOn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import rekal.engine.CopyingWriter;
import rekal.engine.EngineRepository;
import rekal.engine.NoteScenario;
import rekal.engine.notes.NoteScope;
import rekal.engine.notes.PromptFolder;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

class SharedCommitsTest extends NoteScenario {
    private static final String HIDDEN = "takeover";
    private static final String COMMENT = "// only for the " + HIDDEN + "\n";
    private static final String NOTE = "noted Please write";

    private static String code(String word) {
        return "final class " + word + "WithALongEnoughName {\n  int " + word + "CountOfEverything = 1;\n}\n";
    }

    /** Every turn of the exchange goes with the commit on main, so only the commit on the branch can hold the notes back. */
    private void commitToTwoBranches() {
        ClaudeTranscript session = next(repository.claude()).human("Please write both classes");
        repository.git("switch", "--quiet", "--create", "private");
        writes(session, "Birch.java", code("Birch"));
        commit("Add a class\n\nit is for the " + HIDDEN);
        repository.checkpoint();
        repository.git("switch", "--quiet", "main");
        writes(session, "Apple.java", code("Apple"));
        next(session).assistant("Both are written, because they were asked for.");
        commit("Add a class");
        repository.checkpoint();
    }

    private ClaudeTranscript commitAndNote(String text, String message) {
        ClaudeTranscript session = next(repository.claude()).human("Please write the Apple class");
        next(writes(session, "Apple.java", text)).assistant("It is written, because it was asked for.");
        commit(message);
        repository.checkpoint();
        writeNotes();
        return session;
    }

    private void amend(String message) {
        repository.git("add", "--all");
        repository.git("commit", "--quiet", "--amend", "--message", message);
    }

    private void assertThatOnlyTheTurnsLeave() {
        assertThat(notes(repository)).anyMatch(note -> note.contains(HIDDEN));
        assertThat(passedOn(repository, "HEAD")).isEmpty();
        pushCodeAndTurns();
        assertThat(markdown(repository, "HEAD").orElseThrow() + everyPack())
                .contains("Please write", "asked for")
                .doesNotContain("noted ", HIDDEN);
    }

    private void assertThatTheNotesLeave() {
        assertThat(passedOn(repository, "HEAD")).containsExactlyInAnyOrderElementsOf(notes(repository));
        repository.git("push", "--quiet");
        assertThat(push(repository).notes())
                .isPositive()
                .isEqualTo(notes(repository).size());
    }

    @Test
    void notesOfAnExchangeWaitUntilAllOfItsCommitsArePushed() {
        commitToTwoBranches();
        writeNotes();
        assertThatOnlyTheTurnsLeave();
        assertThat(everyPack()).doesNotContain("Birch");

        repository.git("push", "--quiet", "origin", "private");

        assertThatTheNotesLeave();
        assertThat(everyPack()).contains(HIDDEN).doesNotContain("\"turn_length\":0");
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDroppedCommitHoldsThemBackAlsoOnceGitHasLostIt(boolean collected) {
        commitToTwoBranches();
        writeNotes();
        repository.git("branch", "--delete", "--force", "private");
        if (collected) {
            collectGarbage();
        }

        assertThatOnlyTheTurnsLeave();
    }

    private void collectGarbage() {
        repository.git("reflog", "expire", "--expire=now", "--all");
        repository.git("gc", "--quiet", "--prune=now");
    }

    @Tag("long")
    @Test
    void aCallThatWasStoredWithoutItsCommitsWaitsForAllThatItsSessionHadMade() {
        commitToTwoBranches();
        CopyingWriter writer = new CopyingWriter(repository);
        writer.keep(List.of(writer.answer(writer.due()).getFirst().withUnknownCommits()));
        assertThatOnlyTheTurnsLeave();

        repository.git("push", "--quiet", "origin", "private");

        assertThatTheNotesLeave();
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"kept", "deleted", "written again"})
    void aReplyToAPromptWithACommitThatWasDroppedSinceDoesNotLeave(String prompt) throws IOException {
        ClaudeTranscript session = next(repository.claude()).human("Please write both classes");
        writes(session, "Apple.java", code("Apple"));
        commit("Add a class");
        writes(session, "Birch.java", code("Birch"));
        commit("Add a class for the " + HIDDEN);
        Path folder = repository.root.resolve("batch");
        PromptFolder.PromptFile asked = repository
                .read(view -> new PromptFolder(view, folder).write(NoteScope.ALL))
                .prompts()
                .getFirst();
        assertThat(asked.commits()).hasSize(2);
        Path reply = Sandbox.write(
                folder.resolve(asked.name() + ".reply"),
                "{\"kind\": \"goal\", \"text\": \"It is for the " + HIDDEN + ".\", \"cites\": [1]}");
        repository.git("reset", "--quiet", "--hard", "HEAD~1");
        if (prompt.equals("deleted")) {
            Files.delete(folder.resolve(asked.name() + ".prompt"));
        } else if (prompt.equals("written again")) {
            repository.read(view -> new PromptFolder(view, folder).write(NoteScope.ALL));
            Files.setLastModifiedTime(reply, FileTime.fromMillis(0));
        }

        PromptFolder.Taken taken = repository.read(view -> new PromptFolder(view, folder).read(NoteScope.ALL));
        pushCodeAndTurns();

        assertThat(taken.notes()).isEqualTo(prompt.equals("kept") ? 0 : 1);
        assertThat(everyPack()).contains("Please write").doesNotContain(HIDDEN);
    }

    @Tag("long")
    @Test
    void aBackupKeepsTheCommitsOfACall() {
        commitToTwoBranches();
        writeNotes();
        EngineRepository other = another("other");

        importText(other, backup(repository));

        assertThat(other.rows("FROM note_sources WHERE turn_length = 0")).hasSize(2);
    }

    @Tag("long")
    @Test
    void aLineThatWasAmendedAwayHoldsThemBack() {
        commitAndNote(code("Apple") + COMMENT, "Add a class");
        type("Apple.java", code("Apple"));
        amend("Add a class");

        assertThatOnlyTheTurnsLeave();
    }

    @Tag("long")
    @Test
    void soDoesALineThatWasSquashedAway() {
        ClaudeTranscript session = commitAndNote(code("Apple") + COMMENT, "Add a class");
        next(session).human("Please write it with one more field");
        writes(session, "Apple.java", code("Apple") + "int oneMoreFieldWithALongName = 2;\n");
        next(session).assistant("The field is there, as was asked for.");
        commit("Add a class");
        writeNotes();
        repository.git("reset", "--quiet", "--soft", "HEAD~2");
        commit("Add a class");

        assertThatOnlyTheTurnsLeave();
    }

    @Tag("long")
    @Test
    void soDoesAWordThatTheMessageHasLost() {
        commitAndNote(code("Apple"), "Add a class\n\nit is for the " + HIDDEN);
        amend("Add a class\n\nit is for the shop");

        assertThatOnlyTheTurnsLeave();
    }

    @Tag("long")
    @Test
    void notesWhoseWriterSawSuchNotesStayWithThem() {
        commitAndNote(code("Apple"), "Add a class\n\nit is for the " + HIDDEN);
        String second = rework("Apple");
        assertThat(writeNotes()).contains("[n1]");
        repository.git("reset", "--quiet", "--hard", "HEAD~1");
        amend("Add a class");
        repository.git("cherry-pick", second);

        pushCodeAndTurns();

        assertThat(passedOn(repository, "HEAD~2..HEAD")).isEmpty();
        assertThat(everyPack()).contains("Turn the class").doesNotContain("noted ", HIDDEN);
    }

    @Tag("long")
    @ParameterizedTest
    @CsvSource({
        "Add a class, Add a class",
        "Add a class, 'apple: add a small class'",
        "WIP, Add the class",
        "fixup! Add it, Add it"
    })
    void anAmendThatOnlyAddsLetsThemLeave(String before, String after) {
        commitAndNote(code("Apple"), before);
        type("Apple.java", code("Apple").replace("  ", "\t") + "// the end\n");
        type("README", "Apples\n");
        amend(after);

        assertThatTheNotesLeave();
    }

    @Tag("long")
    @Test
    void soDoARebaseAndASquashThatLoseNothing() {
        repository.git("switch", "--quiet", "--create", "topic");
        ClaudeTranscript session = repository.claude();
        work(session, "Apple");
        work(session, "Birch");
        writeNotes();
        repository.git("switch", "--quiet", "main");
        type("README", "Trees\n");
        commit("Describe it");
        repository.git("rebase", "--quiet", "main", "topic");
        assertThat(passedOn(repository, "main..topic")).hasSize(4);
        repository.git("switch", "--quiet", "main");
        repository.git("merge", "--quiet", "--squash", "topic");
        commit("Add two classes\n\n* Add a class\n* Add a class");

        assertThatTheNotesLeave();
    }

    @Tag("long")
    @Test
    void aWriterSeesNoLineThatIsNotCommitted() {
        ClaudeTranscript session = next(repository.claude()).human("Please write the Apple class");
        writes(session, "Apple.java", code("Apple") + COMMENT);
        type("Apple.java", code("Apple"));
        commit("Add a class");
        type("Apple.java", code("Apple") + COMMENT);

        assertThat(writeNotes()).contains("AppleCount").doesNotContain(HIDDEN);
        assertThatTheNotesLeave();
    }

    @Tag("long")
    @Test
    void notesThatHaveLeftAreNotTakenBackWhenTheirCommitIsReplaced() {
        commitAndNote(code("Apple"), "Start on the fruit");
        pushCodeAndTurns();
        amend("Add a class");
        repository.git("push", "--quiet", "--force");
        collectGarbage();
        correct("It is written", "A new wording.");

        assertThat(push(repository).rewrites()).isTrue();

        EngineRepository teammate = cloneFor("teammate", "bob@example.com");
        synced(teammate);
        assertThat(notes(teammate)).anyMatch(note -> note.startsWith(NOTE)).hasSize(2);
        assertThat(passedOn(repository, "HEAD")).hasSize(2);
    }
}
