package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.CopyingWriter;
import rekal.engine.EngineRepository;
import rekal.engine.NoteScenario;
import rekal.engine.digest.Digests;
import rekal.engine.integrity.Unwanted;
import rekal.engine.notes.DueWork;
import rekal.engine.notes.NoteScope;
import rekal.search.Filters;
import rekal.search.digest.DigestRequest;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Timeline;

/** A session that is named leaves with its talk that led to no commit. All other rules hold. */
class NamedSessionsTest extends NoteScenario {
    private ClaudeTranscript study() {
        return next(repository.claude())
                .human("Compare the two queues for plumtree")
                .assistant("The second queue is better, because it keeps order.");
    }

    @Test
    void aStudyLeavesAloneAndItsLaterTurnsOnlyWhenItIsNamedAgain() {
        work(repository.claude(), "ordinary");
        repository.git("push", "--quiet");
        ClaudeTranscript study = study();

        assertThat(pushByName(repository, study.id).turns()).isEqualTo(2);
        assertThat(everyPack()).contains("plumtree").doesNotContain("ordinary");

        next(study).human("And afterwards?").assistant("Nothing more.");
        Outgoing ordinary = push(repository);
        assertThat(ordinary.first()).as("it still asks").isTrue();
        assertThat(ordinary.rewrites()).isFalse();
        assertThat(everyPack()).contains("ordinary").doesNotContain("afterwards");

        assertThat(pushByName(repository, study.id).sessions().getFirst().turns())
                .containsExactly(2, 3);
        assertThat(push(repository).first()).isFalse();
    }

    @Test
    void whatMustStayStaysThoughTheSessionIsNamed() {
        ClaudeTranscript session = next(repository.claude())
                .human("Tell the office of my sabbatical")
                .assistant("Dear colleagues.");
        work(session, "pushed");
        repository.git("push", "--quiet");
        work(session, "dropped");
        repository.git("reset", "--quiet", "--hard", "HEAD~1");
        work(session, "unpushed");
        next(session).human("Now my diary").edit(repository.root.resolve("private/diary"), "dear diary");
        writes(next(session).human("Sketch a draft"), "Draft.java", Timeline.RETRY);
        next(session).failing("make", "Exit code 1\nerror: printedByATool").assistant("It is sketched.");
        String before = session.last;
        next(session).human("Pasted by mistake").assistant("I see the mistake.");
        session.last = before;
        next(session).human("What have we learnt?").assistant("That queues keep order.");

        pushByName(repository, session.id);

        assertThat(everyPack())
                .contains("sabbatical", "the pushed class", "Sketch a draft", "queues keep order")
                .doesNotContain("dropped", "unpushed", "diary", "printedByATool", "mistake");
    }

    @Test
    @Tag("long")
    void aSubagentsWorkElsewhereKeepsItsExchangeBack() {
        ClaudeTranscript session = repository.claude();
        work(session, "pushed");
        repository.git("push", "--quiet");
        next(session).human("Have a helper do my taxes");
        next(session.subagent("helper")).human("Do the taxes").edit(repository.root.resolve("private/taxes"), "income");
        next(session).assistant("The taxes are done.");

        pushByName(repository, session.id);

        assertThat(repository.rows("SELECT count(*) FROM sessions")).containsExactly("2");
        assertThat(everyPack()).contains("the pushed class").doesNotContain("taxes");
    }

    @Test
    @Tag("long")
    void talkBehindACommitThatGitNoLongerHasStays() {
        // So that the turns are captured at the next commit, and not at the first.
        repository.checkpoint();
        ClaudeTranscript study = study();
        ClaudeTranscript session = repository.claude();
        work(session, "dropped");
        repository.git("reset", "--quiet", "--hard", "HEAD~1");
        repository.git("reflog", "expire", "--expire=now", "--all");
        repository.git("gc", "--quiet", "--prune=now");
        next(session).human("What have we learnt?").assistant("That it was a bad idea.");

        pushByName(repository, session.id);
        pushByName(repository, study.id);

        assertThat(everyPack()).contains("bad idea", "plumtree").doesNotContain("dropped");
    }

    @Test
    @Tag("long")
    void onlyRewindingAndForgettingTakeItBackAlsoAfterTheStateIsLost() {
        ClaudeTranscript study = study();
        String before = study.last;
        writes(next(study).human("Sketch privateGuess"), "Draft.java", Timeline.RETRY);
        next(study).assistant("It is sketched.");
        String ref = pushByName(repository, study.id).ref();
        EngineRepository teammate = cloneFor("ann", "ann@example.com");
        assertThat(synced(teammate)).hasSize(4);

        SafeFiles.delete(Store.of(repository.open()).shares());
        Outgoing unchanged = push(repository);
        assertThat(unchanged.ref()).isEqualTo(ref);
        assertThat(unchanged.rewrites()).isFalse();

        study.last = before;
        next(study).human("Let us start over");
        assertThat(push(repository).rewrites()).isTrue();
        forget(repository, new Unwanted.Secret("plumtree"));

        onRemote("prune", "--expire=now");
        assertThat(everyPack()).contains("keeps order").doesNotContain("privateGuess", "plumtree", "start over");
        assertThat(synced(teammate)).contains("The second queue is better, because it keeps order.");
        assertThat(teammate.everythingStored()).doesNotContain("privateGuess", "plumtree");
    }

    @Test
    @Tag("long")
    void aRewoundTurnStaysSharedIfASquashedCommitHasItsCode() {
        ClaudeTranscript session = study();
        String before = session.last;
        repository.git("switch", "--quiet", "--create", "topic");
        writes(next(session).human("Write the retry class"), "Retry.java", Timeline.RETRY);
        pushByName(repository, session.id);
        commit("Retry");
        repository.git("push", "--quiet", "origin", "topic");
        push(repository);
        repository.git("switch", "--quiet", "main");
        repository.git("merge", "--quiet", "--squash", "topic");
        commit("Add retries");
        repository.git("push", "--quiet", "origin", "main", ":topic");
        repository.git("branch", "--quiet", "-D", "topic");

        session.last = before;
        next(session).human("Let us start over");

        assertThat(push(repository).rewrites()).isFalse();
        assertThat(repository.rows("SELECT content FROM turns WHERE abandoned"))
                .containsExactly("Write the retry class");
    }

    @Test
    @Tag("long")
    void aCorrectionThatGoesWithARetractionIsNoYesToOrdinaryPushes() {
        work(repository.claude(), "ordinary");
        repository.git("push", "--quiet");
        ClaudeTranscript study = study();
        repository.checkpoint();
        writeNotes();
        pushByName(repository, study.id);
        correct("keeps order", "A better wording.");

        repository.withEngine(engine -> {
            new Sharing(engine).retract(_ -> {}, Assertions::fail);
            return engine;
        });

        assertThat(everyPack()).contains("A better wording.");
        assertThat(preview(repository, _ -> {}).first()).isTrue();
    }

    @Test
    @Tag("long")
    void itsTalkIsNotTakenForUnrelatedWhenAllIsJudgedAgain() {
        ClaudeTranscript session = next(repository.claude())
                .human("Tell the personnel office of my sabbatical in Lisbon")
                .assistant("Dear colleagues, I leave for Lisbon in autumn.");
        work(session, "pushed");
        repository.git("push", "--quiet");
        pushByName(repository, session.id);
        for (ShareState state : ShareState.all(repository.open())) {
            state.rules = 0;
            state.save();
        }

        assertThat(push(repository).rewrites()).isFalse();
        assertThat(everyPack()).contains("Lisbon");
    }

    @Test
    @Tag("long")
    void aTeammateDoesNotPassOnNotesWhoseWriterReadTalkThatLeftOnlyByName() {
        ClaudeTranscript session = next(repository.claude())
                .human("Tell the office of my sabbatical")
                .assistant("Dear colleagues, I shall be away.");
        writes(next(session).human("Please write the pushed class"), "Retry.java", Timeline.RETRY);
        next(session).assistant("The pushed class is written, because it was asked for.");
        repository.checkpoint();
        // Before the commit, so that one call reads both exchanges.
        CopyingWriter writer = new CopyingWriter(repository);
        NoteScope whole = NoteScope.ofSessions(repository.rows("SELECT id FROM sessions"));
        writer.keep(writer.answer(repository.read(view -> new DueWork(view, whole).find())));
        String commit = commit("Add a class");
        repository.git("push", "--quiet");
        pushByName(repository, session.id);
        EngineRepository teammate = cloneFor("teammate", "teammate@example.com");
        sync(teammate);

        DigestRequest request =
                new DigestRequest(commit, null, Filters.NONE, 2000, Set.of(DigestRequest.Option.MARKDOWN));

        assertThat(notes(teammate)).contains("noted Tell the office of my sabbatical");
        assertThat(OutgoingNotesTest.passedOn(teammate, commit)).isEmpty();
        assertThat(markdown(teammate, commit).orElseThrow()).contains("pushed").doesNotContain("sabbatical");
        assertThat(teammate.read(view -> new Digests(view).of(request)).text())
                .contains("pushed")
                .doesNotContain("sabbatical", "colleagues");
    }

    @Test
    @Tag("long")
    void itsNotesFollowOnceAllThatTheirWriterReadHasLeft() {
        ClaudeTranscript study = study();
        pushByName(repository, study.id);
        next(study).human("And the third queue?").assistant("The third loses messages, so it is out.");
        repository.checkpoint();
        writeNotes();
        assertThat(repository.everythingStored()).contains("noted The third");

        assertThat(push(repository).notes()).isZero();
        assertThat(pushByName(repository, study.id).notes()).isPositive();
        assertThat(everyPack()).contains("noted The third");
    }

    @Test
    @Tag("long")
    void onlyASessionOfOnesOwnCanBeNamed() {
        ClaudeTranscript study = study();
        next(study.subagent("helper")).human("Look at the first queue").assistant("It drops messages.");
        assertThat(pushByName(repository, study.id).sessions()).hasSize(2);
        String subagent = repository
                .rows("SELECT id FROM sessions WHERE parent_session_id IS NOT NULL")
                .getFirst();
        EngineRepository teammate = cloneFor("ann", "ann@example.com");
        sync(teammate);

        assertThatThrownBy(() -> pushByName(teammate, study.id)).hasMessageContaining("is a teammate's session");
        assertThatThrownBy(() -> pushByName(repository, subagent)).hasMessageContaining("is a subagent");
        for (String name : List.of("", " ", "main", "%")) {
            assertThatThrownBy(() -> pushByName(repository, name)).hasMessageContaining("names no session");
        }
    }
}
