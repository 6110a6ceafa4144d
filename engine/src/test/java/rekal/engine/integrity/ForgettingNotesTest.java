package rekal.engine.integrity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.NoteCall;
import rekal.capture.store.SafeFiles;
import rekal.engine.CopyingWriter;
import rekal.engine.EngineRepository;
import rekal.engine.NoteScenario;
import rekal.engine.notes.NoteScope;
import rekal.engine.notes.PromptFolder;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

@Tag("long")
class ForgettingNotesTest extends NoteScenario {
    private static final String[] NOTED = {"noted Please write the Apple", "noted The Apple", "noted Turn the class"};

    /** Another session's notes have seen those of the one that this returns. A third has nothing to do with either. */
    private ClaudeTranscript threeNotedSessions() {
        ClaudeTranscript first = repository.claude();
        work(first, "Apple");
        work(repository.claude(), "Birch");
        writeNotes();
        rework("Apple");
        writeNotes();
        assertThat(notes(repository)).hasSize(8);
        return first;
    }

    private static void assertOnlyTheThirdHasNotes(EngineRepository clone) {
        assertThat(notes(clone)).hasSize(2).allMatch(note -> note.contains("Birch"));
        assertThat(clone.everythingStored()).doesNotContain(NOTED);
        assertThat(clone.rows("SELECT DISTINCT path FROM note_lines WHERE line_hashes IS NOT NULL"))
                .containsExactly("Birch.java");
        assertThat(clone.rows("FROM note_citations WHERE content <> '[FORGOTTEN]'"))
                .hasSize(2);
        assertValid(clone);
    }

    private EngineRepository secondClone() {
        EngineRepository clone = new EngineRepository(repository.root, "unused");
        clone.folder = repository.root.resolve("second");
        repository.git("push", "--quiet");
        repository.git("clone", "--quiet", remote.toString(), clone.folder.toString());
        clone.init();
        return clone;
    }

    private String copies() {
        return repository
                .run(repository.home, List.of("sh", "-c", "gzip -dc .local/share/rekal/copies/*/rows.jsonl.gz"))
                .succeeded()
                .out();
    }

    @Test
    void aTurnTakesItsCallAndLaterOnesAlongWhereverTheyAre() {
        ClaudeTranscript first = threeNotedSessions();
        pushCodeAndTurns();
        EngineRepository teammate = cloneFor("teammate", "bob@example.com");
        sync(teammate);
        String before = backup(repository);
        EngineRepository restored = cloneFor("restored", "me@example.com");
        importText(restored, before);
        assertThat(notes(restored)).isEqualTo(notes(repository));

        forget(repository, new Unwanted.Session(first.id, 1));
        sync(teammate);
        importText(restored, backup(repository));
        importText(repository, before);

        List.of(repository, teammate, restored).forEach(ForgettingNotesTest::assertOnlyTheThirdHasNotes);
        assertThat(copies()).contains("noted The Birch").doesNotContain(NOTED);
    }

    @Test
    void aSessionLeavesTheTurnsOfThoseThatOnlySawItsNotes() {
        Forgotten forgotten = forget(repository, new Unwanted.Session(threeNotedSessions().id, null));

        assertThat(forgotten.sessions()).hasSize(1);
        assertOnlyTheThirdHasNotes(repository);
        assertThat(copies()).contains("Turn the class into a record");
    }

    @Test
    void aCloneThatNeverHadTheNotesErasesThemInTheCopyAndKeepsThemBack() {
        ClaudeTranscript first = repository.claude();
        work(first, "Apple");
        EngineRepository second = secondClone();
        work(repository.claude(), "Birch");
        writeNotes();
        rework("Apple");
        writeNotes();

        forget(second, new Unwanted.Session(first.id, 1));

        assertThat(copies()).contains("noted The Birch").doesNotContain(NOTED);
        writes(next(repository.claude()).human("Make it an enum"), "Apple.java", "enum EnumInPlaceOfTheRecord {}\n");
        commit("Use an enum");
        assertThat(new CopyingWriter(repository).due())
                .singleElement()
                .matches(task -> task.earlier().isEmpty());
        pushCodeAndTurns();
        assertThat(everyPack()).contains("noted The Birch").doesNotContain(NOTED);
        forget(repository, new Unwanted.Patterns());
        assertOnlyTheThirdHasNotes(repository);
    }

    @Test
    void aSecretInALineOfCodeTakesTheNotesOnThatLine() {
        threeNotedSessions();

        forget(repository, new Unwanted.Secret("AppleCountOfEverything"));

        assertOnlyTheThirdHasNotes(repository);
    }

    @Test
    void aWordThatOnlyANoteOrACorrectionHasIsReached() {
        work(repository.claude(), "Apple");
        writeNotes();
        correct("is written", "It is for quincejelly.");
        pushCodeAndTurns();
        EngineRepository teammate = cloneFor("teammate", "bob@example.com");
        sync(teammate);

        forget(repository, new Unwanted.Secret("quincejelly"));
        forget(repository, new Unwanted.Secret("noted Please"));
        sync(teammate);

        for (EngineRepository clone : List.of(repository, teammate)) {
            assertThat(notes(clone)).containsExactly("It is for [REDACTED].", "[REDACTED] write the Apple class");
            assertThat(clone.everythingStored() + copies()).doesNotContain("quincejelly", "noted Please");
        }
    }

    @Test
    void aReplyThatArrivesAfterAForgetIsNotKept() {
        ClaudeTranscript here = repository.claude();
        ClaudeTranscript elsewhere = repository.claude();
        work(here, "Apple");
        work(elsewhere, "Birch");
        work(repository.claude(), "Cedar");
        work(repository.claude(), "Damson");
        EngineRepository second = secondClone();
        CopyingWriter writer = new CopyingWriter(repository);
        List<NoteCall> late = writer.answer(writer.due());

        forget(repository, new Unwanted.Session(here.id, 1));
        forget(second, new Unwanted.Session(elsewhere.id, 1));
        forget(repository, new Unwanted.Secret("noted The Cedar"));
        Path key = repository.home.resolve(".local/state/rekal/key");
        SafeFiles.move(key, key.resolveSibling("lost"));
        assertThatThrownBy(writer::due).hasMessageContaining("forgotten secret");
        assertThatThrownBy(() -> writer.keep(late)).hasMessageContaining("forgotten secret");
        SafeFiles.move(key.resolveSibling("lost"), key);
        writer.keep(late);

        assertThat(notes(repository)).hasSize(2).allMatch(note -> note.contains("Damson"));
    }

    @Test
    void aReplyInAFolderIsNotKeptIfItsPromptHadANoteThatIsForgotten() {
        ClaudeTranscript first = repository.claude();
        work(first, "Apple");
        work(repository.claude(), "Birch");
        writeNotes();
        rework("Apple");
        rework("Birch");
        Path folder = repository.root.resolve("batch");
        repository
                .read(view -> new PromptFolder(view, folder).write(NoteScope.ALL))
                .prompts()
                .forEach(prompt -> Sandbox.write(
                        folder.resolve(prompt.name() + ".reply"),
                        "{\"kind\": \"goal\", \"text\": \"It retells a note.\", \"cites\": [1]}"));

        forget(repository, new Unwanted.Session(first.id, 1));
        PromptFolder.Taken taken = repository.read(view -> new PromptFolder(view, folder).read(NoteScope.ALL));

        assertThat(taken.replies()).isOne();
        assertThat(taken.unmatched()).hasSize(1);
    }

    @Test
    void notesFromAfterAForgetOutlastTheCloneAndAreVerified() {
        work(repository.claude(), "Apple");
        writeNotes();
        forget(repository, new Unwanted.Secret("asked for"));
        writeNotes();
        correct("Please write", "A better wording.");
        pushCodeAndTurns();
        List<String> notes = notes(repository);
        Path copy = SafeFiles.list(repository.home.resolve(".local/share/rekal/copies"))
                .getFirst();
        assertThat(copy.resolve("about.json")).content().contains("\"format\":2");
        SafeFiles.delete(repository.store());

        repository.init();

        assertThat(notes(repository)).hasSize(2).isEqualTo(notes);
        assertThat(push(repository).sessions()).isEmpty();
        repository.tamper("UPDATE note_records SET content = 'Another reason.'");
        assertThat(verify(repository).problems()).anyMatch(problem -> problem.contains("note_records"));
    }
}
