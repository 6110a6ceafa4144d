package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.StoredNote;
import rekal.engine.CopyingWriter;
import rekal.engine.EngineRepository;
import rekal.engine.NoteScenario;
import rekal.engine.integrity.Unwanted;
import rekal.index.lucene.NoteIndex;
import rekal.testkit.ClaudeTranscript;

class OutgoingNotesTest extends NoteScenario {
    /** The notes that a Markdown digest of a target may have. */
    static List<String> passedOn(EngineRepository clone, String target) {
        return clone.read(view ->
                CommitTurns.behind(target, CommitTurns.Use.PASSING_ON, _ -> true, view).sessions().stream()
                        .flatMap(told ->
                                view
                                        .ledger(ledger -> new LedgerNotes(ledger)
                                                .of(List.of(told.session().id())))
                                        .values()
                                        .stream()
                                        .flatMap(List::stream)
                                        .filter(told.allows()))
                        .map(StoredNote::text)
                        .toList());
    }

    @Test
    void notesFollowTheirPushedTurnsAndThoseOfOtherTurnsStay() {
        ClaudeTranscript session = repository.claude();
        work(session, "Apple");
        pushCodeAndTurns();
        work(session, "Birch");
        writeNotes();

        Outgoing sent = push(repository);

        assertThat(List.of(sent.turns(), sent.notes())).containsExactly(0, 2);
        assertThat(sent.heldNotes()).as("those on unpushed work are not missed").isEqualTo(HeldNotes.NONE);
        assertThat(everyPack()).contains("noted Please write the Apple class").doesNotContain("Birch");
        assertThat(everyPack().lines()).noneMatch(line -> line.startsWith("{\"table\":\"note"));
        assertThat(push(repository).sessions()).isEmpty();
    }

    @Test
    @Tag("long")
    void aTeammateGetsNotesAndCorrectionsAndLosesWhatTheyReplace() {
        work(repository.claude(), "Apple");
        writeNotes();
        pushCodeAndTurns();
        EngineRepository teammate = cloneFor("teammate", "bob@example.com");
        assertThat(sync(teammate).notes()).isEqualTo(2);
        assertThat(notes(teammate)).isEqualTo(notes(repository));
        assertThat(new CopyingWriter(teammate).due()).isEmpty();
        assertThat(passedOn(teammate, "HEAD")).hasSize(2);

        correct("Please write", "A first wording.");
        assertThat(problems(repository)).singleElement().asString().contains("notes that you have corrected");
        push(repository);
        synced(teammate);
        assertThat(notes(teammate)).contains("A first wording.");
        correct("first wording", "The last wording.");
        correct("is written", null);
        push(repository);
        synced(teammate);

        assertThat(notes(teammate)).containsExactly("The last wording.");
        assertThat(teammate.everythingStored()).doesNotContain("noted Please", "noted The", "first wording");
        assertThat(problems(repository)).isEmpty();
        assertThat(push(repository).sessions()).isEmpty();
    }

    @Test
    @Tag("long")
    void aCallThatSawNotesWaitsUntilThoseMayLeave() {
        work(repository.claude(), "Apple");
        writeNotes();
        String second = rework("Apple");
        assertThat(writeNotes()).contains("[n1] noted ");
        assertThat(passedOn(repository, second)).isEmpty();
        assertThat(passedOn(repository, "HEAD~2..HEAD")).hasSize(6);

        repository.git("push", "--quiet", "origin", "HEAD~1:main");
        assertThat(passedOn(repository, second)).hasSize(4);

        repository.git("config", "rekal.redact", "asked for");
        assertThat(passedOn(repository, second)).isEmpty();
        pushCodeAndTurns();
        assertThat(everyPack()).contains("Turn the class").doesNotContain("noted ");
        assertThat(push(repository).heldNotes()).isEqualTo(new HeldNotes(0, 0, 4, 2));
    }

    @Test
    @Tag("long")
    void notesOnTalkThatIsSharedInPartAreCountedUnlessAnotherSessionIsNamed() {
        ClaudeTranscript session = repository.claude();
        work(session, "Apple");
        pushCodeAndTurns();
        ClaudeTranscript study = next(repository.claude()).human("Compare two queues");
        next(study).assistant("The second is simpler.");
        pushByName(repository, study.id);
        next(study).human("And which is faster?");
        next(study).assistant("The first is faster.");
        repository.checkpoint();
        writeNotes();

        assertThat(push(repository).heldNotes()).isEqualTo(new HeldNotes(0, 4, 0, 0));
        assertThat(pushByName(repository, session.id).heldNotes()).isEqualTo(HeldNotes.NONE);
        assertThat(pushByName(repository, study.id).notes()).isEqualTo(4);
    }

    @Test
    @Tag("long")
    void aRewindTakesBackTheNotesOfItsCallAndOfThoseThatSawThem() {
        ClaudeTranscript session = repository.claude();
        next(session).human("Hello").assistant("Hello.");
        String before = session.last;
        work(session, "Apple");
        writeNotes();
        rework("Apple");
        writeNotes();
        pushCodeAndTurns();
        EngineRepository teammate = cloneFor("teammate", "bob@example.com");
        assertThat(sync(teammate).notes()).isGreaterThan(4);

        session.last = before;
        next(session).human("Something else").assistant("Gladly.");
        repository.checkpoint();
        assertThat(notes(repository)).isEmpty();
        assertThat(repository.<Boolean>read(view -> view.index(
                        (snapshot, _) -> new NoteIndex(snapshot).sessions().isEmpty())))
                .isTrue();
        assertThat(push(repository).rewrites()).isTrue();
        synced(teammate);

        assertThat(teammate.everythingStored()).doesNotContain("noted ");
        assertThat(push(repository).sessions()).isEmpty();
    }

    @Test
    @Tag("long")
    void notesThatAreWrittenAfterAForgetReachATeammateWithItsWithdrawal() {
        work(repository.claude(), "Apple");
        writeNotes();
        pushCodeAndTurns();
        EngineRepository teammate = cloneFor("teammate", "bob@example.com");
        sync(teammate);

        forget(repository, new Unwanted.Secret("asked for"));
        writeNotes();
        push(repository);
        synced(teammate);

        assertThat(notes(teammate)).hasSize(2).isEqualTo(notes(repository));
        assertThat(teammate.everythingStored()).doesNotContain("asked for");
    }

    @Test
    @Tag("long")
    void packsThatAnEarlierRekalHasReadAreReadOnceMore() {
        work(repository.claude(), "Apple");
        pushCodeAndTurns();
        EngineRepository teammate = cloneFor("teammate", "bob@example.com");
        sync(teammate);
        ShareState state = ShareState.all(teammate.open()).getFirst();
        state.readsNotes = false;
        state.save();

        assertThat(sync(teammate).packs()).isOne();
        assertThat(sync(teammate).packs()).isZero();
    }

    @Test
    @Tag("long")
    void twoClonesThatNotedTheSameTurnsShowThemOnce() {
        work(repository.claude(), "Apple");
        EngineRepository other = cloneFor("other", "me@example.com");
        repository.git("push", "--quiet");
        other.git("pull", "--quiet");
        importText(other, backup(repository));
        new CopyingWriter(other).writeAll();
        writeNotes();

        push(repository);
        push(other);
        sync(other);
        importText(repository, backup(other));

        assertThat(everyPack()).containsOnlyOnce("noted Please write");
        for (EngineRepository clone : List.of(repository, other)) {
            assertThat(clone.rows("FROM note_records")).hasSize(4);
            assertThat(notes(clone)).hasSize(2);
        }
    }
}
