package rekal.engine.integrity;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.ledger.NoteCall;
import rekal.capture.store.SafeFiles;
import rekal.engine.ClonesScenario;
import rekal.engine.CopyingWriter;
import rekal.engine.notes.NoteKeeper;
import rekal.engine.notes.NotePrompt;
import rekal.engine.share.Sharing;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

@Tag("long")
class ExpiryTest extends ClonesScenario {
    /** No note cites these. */
    private static final String[] OLD_TALK = {"walrus", "narwhal", "beluga", "manatee", "dugong"};

    private ClaudeTranscript session;
    private Instant cutoff;
    private List<String> notes;

    /** One session with noted work on Apple, and much later on Birch. */
    @BeforeEach
    void workBeforeAndAfterTheCutoff() {
        session = titled(repository.claude(), "A narwhal of a task");
        next(session).human("Please write the Apple class. It is for the walrus.");
        next(session).failing("make beluga", "error: no rule for the manatee");
        next(session)
                .result(session.call("Read", "file_path", type("dugong.txt", "").toString()), "", false);
        SafeFiles.delete(repository.folder.resolve("dugong.txt"));
        writes(session, "Apple.java", "final class AppleWithALongEnoughName {\n  int appleCountOfEverything = 1;\n}\n");
        next(session).assistant("The Apple class is written, because plumtreewinter asked for it.");
        commit("Add a class");
        repository.checkpoint();
        CopyingWriter writer = new CopyingWriter(repository);
        writer.keep(writer.answer(writer.due()).stream()
                .map(ExpiryTest::passingOverTheWalrus)
                .toList());
        cutoff = timeline.now();
        timeline.pass(Duration.ofDays(30));
        work(session, "Birch");
        notes = notes();
        assertThat(notes).hasSize(2);
    }

    private static NoteCall passingOverTheWalrus(NoteCall call) {
        return new NoteCall(
                call.key(),
                call.sessionId(),
                call.writer(),
                call.time(),
                call.basis(),
                call.turns(),
                call.earlier(),
                call.commits(),
                call.notes().stream()
                        .filter(note -> !note.text().contains("walrus"))
                        .toList(),
                0);
    }

    private List<String> notes() {
        return repository.rows("SELECT text FROM notes ORDER BY text");
    }

    private Forgotten expire() {
        return new Expiry(repository.open()).run(cutoff, Progress.NONE);
    }

    private void assertOnlyNotesAndLaterTalkAreLeft() {
        assertThat(repository.everythingStored()).doesNotContain(OLD_TALK);
        assertThat(repository.rows("SELECT content FROM turns ORDER BY turn_index LIMIT 3"))
                .containsExactly("[EXPIRED]", "[EXPIRED]", "Please write the Birch class");
        assertThat(notes()).isEqualTo(notes);
        assertValid(repository);
    }

    @Test
    void oldTalkLeavesEveryFileAndItsNotesStay() {
        List<String> lines = repository.rows("FROM written_lines ORDER BY line_hash");
        List<String> cited = repository.rows("SELECT content FROM note_citations ORDER BY 1");
        assertThat(repository.everythingStored()).contains(OLD_TALK);

        ErasurePreview preview = new Expiry(repository.open()).preview(cutoff);
        Forgotten expired = expire();

        assertThat(preview.families()).singleElement().matches(family -> family.turns() == 2 && family.isPartial());
        assertThat(List.of(preview.notesKept(), preview.notesErased(), preview.turnsWithoutNotes()))
                .containsExactly(2, 0, 0);
        assertThat(expired).isEqualTo(preview.extent());
        assertOnlyNotesAndLaterTalkAreLeft();
        assertThat(textIn(repository.store()) + textIn(data())).doesNotContain(OLD_TALK);
        assertThat(repository.rows("FROM written_lines ORDER BY line_hash")).isEqualTo(lines);
        assertThat(repository.rows("SELECT content FROM note_citations ORDER BY 1"))
                .isEqualTo(cited);
        assertThat(repository.home.resolve(".local/state/rekal/forgotten-records"))
                .doesNotExist();
        assertThat(problems(repository)).isEmpty();
        assertThat(expire().rows()).isZero();
    }

    @Test
    void noCaptureRestoreOrImportBringsItBackOrCostsTheNotes() {
        String before = backup(repository);
        expire();
        String after = backup(repository);

        Sandbox.write(session.file, "\n" + Sandbox.read(session.file));
        titled(next(session).human("Go on"), "A narwhal of a task");
        repository.checkpoint();
        importText(repository, before);
        assertOnlyNotesAndLaterTalkAreLeft();

        SafeFiles.delete(repository.store());
        repository.git("update-ref", "-d", "refs/rekal/receipt");
        init();
        repository.checkpoint();
        assertOnlyNotesAndLaterTalkAreLeft();

        repository = cloneFor("restored", "me@example.com");
        importText(repository, after);
        assertOnlyNotesAndLaterTalkAreLeft();

        repository = cloneFor("merged", "me@example.com");
        importText(repository, before);
        importText(repository, after);
        assertOnlyNotesAndLaterTalkAreLeft();
    }

    @Test
    void forgettingSomethingElseSparesTheNotes() {
        expire();
        repository.git("config", "rekal.redact", "EXPIRED");

        assertThat(problems(repository)).isEmpty();
        assertThat(forget(repository, new Unwanted.Patterns()).rows()).isZero();
        forget(repository, new Unwanted.Session(session.id, 3));
        forget(repository, new Unwanted.Secret("never said"));

        assertOnlyNotesAndLaterTalkAreLeft();
        assertThat(textIn(data())).contains(notes.getFirst());
        assertThat(problems(repository)).isEmpty();
    }

    private void assertThatTheNotesGoWith(Unwanted unwanted) {
        expire();
        assertThat(repository.everythingStored()).contains("plumtreewinter");

        forget(repository, unwanted);

        assertThat(notes()).isEmpty();
        assertThat(repository.everythingStored() + textIn(data())).doesNotContain("noted ", "plumtreewinter");
        assertValid(repository);
    }

    @Test
    void aSecretInACitationStillTakesTheNotes() {
        assertThatTheNotesGoWith(new Unwanted.Secret("plumtreewinter"));
    }

    @Test
    void soDoesAnExpiredTurn() {
        assertThatTheNotesGoWith(new Unwanted.Session(session.id, 0));
    }

    @Test
    void soDoesItsSessionOfWhichNoNewLedgerGetsWhatHadExpired() {
        assertThatTheNotesGoWith(new Unwanted.Session(session.id, null));

        purge(repository);
        init();

        assertThat(repository.everythingStored()).doesNotContain(OLD_TALK);
    }

    @Test
    void notesOnWhatAnotherCloneHasForgottenDoNotOutliveTheirTurn() {
        repository.git("config", "rekal.copy", "false");
        repository.git("push", "--quiet");
        String talk = backup(repository);
        Path first = repository.folder;
        cloneTo("second");
        repository.git("config", "rekal.copy", "false");
        init();
        importText(repository, talk);
        repository.git("config", "rekal.redact", "walrus");
        forget(repository, new Unwanted.Patterns());
        repository.folder = first;

        expire();

        assertThat(notes()).isEmpty();
        assertThat(textIn(data())).doesNotContain(OLD_TALK).doesNotContain("noted ");
    }

    @Test
    void noWriterReadsAnExpiredTurn() {
        work(session, "Cedar");
        Instant all = timeline.now();
        work(session, "Dogwood");
        CopyingWriter writer = new CopyingWriter(repository);
        List<NoteCall> late = writer.answer(writer.due());

        assertThat(new Expiry(repository.open()).preview(all).turnsWithoutNotes())
                .isEqualTo(4);
        new Expiry(repository.open()).run(all, Progress.NONE);

        assertThat(writer.due())
                .singleElement()
                .extracting(NotePrompt::of)
                .asString()
                .contains("Dogwood")
                .doesNotContain("EXPIRED", "Cedar");
        new NoteKeeper(repository.open()).keep(late);
        assertThat(repository.everythingStored()).doesNotContain("write the Cedar", "write the Birch");
    }

    @Test
    void aWaitingPromptGoesByItsOwnTime() {
        ClaudeTranscript waiting = next(repository.claude()).human("Start");
        next(waiting).queue("enqueue", "orca");
        cutoff = timeline.now();
        next(waiting).queue("enqueue", "and then the porpoise");
        repository.checkpoint();

        expire();
        next(waiting).queue("remove", "orca");
        repository.checkpoint();

        assertThat(repository.everythingStored()).contains("porpoise").doesNotContain("orca");
    }

    @Test
    void copiesOfGoneClonesLoseItAndOthersDoNot() {
        repository.git("push", "--quiet");
        Path first = repository.folder;
        cloneTo("gone");
        init();
        say("Only the gone clone heard of the otter");
        cloneTo("living");
        repository.git("config", "rekal.copy", "false");
        init();
        repository.git("config", "rekal.copy", "true");
        say("The living clone keeps the seal");
        Path unrelated = repository.newRepository(repository.root.resolve("unrelated"));
        repository.folder = unrelated;
        repository.commitText("other.txt", "Another project");
        init();
        say("Another project keeps the penguin");
        repository.folder = first;
        List.of(unrelated, repository.root.resolve("gone")).forEach(SafeFiles::delete);

        Expiry expiry = new Expiry(repository.open());
        assertThat(expiry.previewCopies(timeline.now()))
                .singleElement()
                .satisfies(copy -> assertThat(copy.repository()).endsWith("gone"));
        expiry.run(timeline.now(), Progress.NONE);

        assertThat(expiry.previewCopies(timeline.now())).isEmpty();
        assertThat(textIn(data()))
                .contains("keeps the seal", "keeps the penguin", notes.getFirst())
                .doesNotContain("otter")
                .doesNotContain(OLD_TALK);
    }

    @Test
    void aTeammatesTalkExpiresToo() {
        repository.git("push", "--quiet");
        push(repository);
        repository = cloneFor("teammate", "bob@example.com");
        sync(repository);
        assertThat(repository.everythingStored()).contains("walrus");

        expire();
        repository.withEngine(engine -> {
            new Sharing(engine).startOver();
            return sync(repository);
        });

        assertOnlyNotesAndLaterTalkAreLeft();
        assertThat(repository.store().resolve("packs")).doesNotExist();
    }
}
