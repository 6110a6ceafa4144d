package rekal.engine.share;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.Progress;
import rekal.capture.ledger.StoredTurn;
import rekal.engine.CopyingWriter;
import rekal.engine.EngineRepository;
import rekal.engine.NoteScenario;
import rekal.engine.digest.Digests;
import rekal.engine.integrity.Unwanted;
import rekal.engine.show.Conversation;
import rekal.engine.show.ConversationReader;
import rekal.search.Filters;
import rekal.search.digest.DigestRequest;
import rekal.search.why.Reason;
import rekal.search.why.WhyRequest;
import rekal.testkit.ClaudeTranscript;

class WithoutTalkTest extends NoteScenario {
    private static final String REASON = "The cap is ten minutes, because the gateway drops older requests.";
    private static final String[] TALK = {"grumbling", "Boring", "scratchpad", "secretflag", "Musing"};

    private ClaudeTranscript session;

    @BeforeEach
    void shareOnlyNotes() {
        repository.git("config", "rekal.share", "notes");
        session = repository.claude();
    }

    private void workAndNote(String name) {
        next(session).human("Cap the wait in " + name + ", and excuse my grumbling");
        next(session).shell("cat scratchpad && make --secretflag", "");
        writes(session, name + ".java", "final class " + name + " {\n  int longestWaitOf" + name + " = 600;\n}\n");
        next(session).assistant("Boring, but the wait is capped. " + REASON);
        commit("Cap the wait in " + name);
        next(session).shell("git commit -m 'Cap the wait' # secretflag", "[main 1234abc] Cap the wait in " + name);
        new CopyingWriter(repository, REASON::equals).writeAll();
    }

    private static List<String> reasons(EngineRepository clone, String target) {
        return clone.with(rekal -> rekal.why(WhyRequest.of(target), Progress.NONE)).reasons().stream()
                .map(Reason::text)
                .toList();
    }

    private EngineRepository teammate() {
        EngineRepository mate = cloneFor("mate", "mate@example.com");
        synced(mate);
        return mate;
    }

    @Test
    void aTeammateGetsTheNoteItsStatementAndTheLinesAndNoOtherTalk() {
        workAndNote("Retry");
        repository.git("push", "--quiet");

        Outgoing sent = push(repository);
        EngineRepository mate = teammate();

        assertThat(List.of(sent.turns(), sent.notes(), sent.statements())).containsExactly(0, 1, 1);
        assertThat(everyPack()).contains("noted " + REASON).doesNotContain(TALK);
        assertThat(mate.everythingStored()).doesNotContain(TALK);
        assertThat(reasons(mate, "Retry.java:2")).containsExactly("noted " + REASON);
        assertThat(mate.found("gateway")).containsExactly(session.id);
        assertThat(mate.found("shared")).isEmpty();
        assertThat(markdown(mate, "HEAD").orElseThrow()).contains("noted " + REASON);
        assertThat(push(repository).sessions()).isEmpty();
        assertThat(problems(repository)).isEmpty();
        assertThat(problems(mate)).isEmpty();
    }

    @Test
    void aTeammatesSessionShowsTheCitedStatementsUnderItsCommitsSubjectOrANote() {
        workAndNote("Retry");
        ClaudeTranscript other = repository.claude();
        work(other, "Poll");
        writeNotes();
        pushCodeAndTurns();
        EngineRepository mate = teammate();

        Conversation shown = show(mate, session);

        assertThat(shown.session().title()).isEqualTo("Cap the wait in Retry");
        assertThat(shown.turns()).extracting(StoredTurn::content).containsExactly("[NOT SHARED]", "[NOT SHARED]");
        assertThat(shown.turns()).map(shown::citedOf).containsExactly(List.of(), List.of(REASON));
        assertThat(show(mate, other).session().title()).startsWith("model's note: noted Please write the Poll");
    }

    private static Conversation show(EngineRepository clone, ClaudeTranscript session) {
        return clone.read(view -> new ConversationReader(view).whole(session.id))
                .orElseThrow();
    }

    @Test
    void notesThatAreWrittenAfterThePushFollow() {
        work(session, "Retry");
        pushCodeAndTurns();
        EngineRepository mate = teammate();

        writeNotes();
        push(repository);
        synced(mate);

        assertThat(notes(mate)).isNotEmpty().isEqualTo(notes(repository));
    }

    @Test
    void aNamedSessionAndABundleHaveNoTalkEither() {
        workAndNote("Retry");
        next(session).human("Musing on the weather").assistant("Musing too.");
        repository.git("push", "--quiet");

        String bundle = BundleTest.textOf(repository.read(view -> Bundle.of(view, List.of(), null)), directory);
        pushByName(repository, session.id);

        assertThat(List.of(bundle, everyPack()))
                .allSatisfy(text -> assertThat(text).contains("noted " + REASON).doesNotContain(TALK));
    }

    @Test
    void aMistypedSettingSharesNoTalk() {
        workAndNote("Retry");
        repository.git("config", "rekal.share", "note");

        pushCodeAndTurns();

        assertThat(everyPack()).contains("noted " + REASON).doesNotContain(TALK);
        assertThatThrownBy(() -> repository.open().settings().share()).hasMessageContaining("true, notes or false");
    }

    @Test
    void talkFollowsOnceItIsAllowedAfterAQuestionAndNothingIsDoubled() {
        workAndNote("Retry");
        pushCodeAndTurns();
        EngineRepository mate = teammate();

        repository.git("config", "rekal.share", "true");
        Outgoing talk = push(repository);

        assertThat(talk.first()).isTrue();
        assertThat(sync(mate).turns()).isEqualTo(2);
        assertThat(synced(mate)).isEqualTo(repository.rows("SELECT content FROM turns ORDER BY content"));
        assertThat(mate.rows("SELECT count(*) FROM tool_calls WHERE is_edit")).containsExactly("1");
        assertThat(notes(mate)).containsExactly("noted " + REASON);
        assertThat(mate.found("grumbling")).containsExactly(session.id);
    }

    @Test
    void talkThatWasKeptBackIsAskedAboutThoughEarlierTalkHasLeft() {
        repository.git("config", "rekal.share", "true");
        work(session, "Early");
        pushCodeAndTurns();
        repository.git("config", "rekal.share", "notes");
        workAndNote("Retry");
        pushCodeAndTurns();

        repository.git("config", "--unset", "rekal.share");

        assertThat(push(repository).first()).isTrue();
        work(session, "Late");
        repository.git("push", "--quiet");
        assertThat(push(repository).first()).isFalse();
    }

    @Test
    void markdownForOthersQuotesNoTalk() {
        String base = repository.git("rev-parse", "HEAD");
        workAndNote("Retry");
        work(repository.claude(), "Unnoted");
        DigestRequest request =
                new DigestRequest(base + "..HEAD", null, Filters.NONE, 2000, Set.of(DigestRequest.Option.MARKDOWN));

        String digest = repository.read(view -> new Digests(view).of(request)).text();
        String export = markdown(repository, base + "..HEAD").orElseThrow();

        assertThat(List.of(digest, export))
                .allSatisfy(text -> assertThat(text)
                        .contains("noted " + REASON)
                        .doesNotContain(TALK)
                        .doesNotContain("Please write", "was asked for", "NOT SHARED"));
    }

    @Test
    void aTurnThatLostASecretInAnotherCloneKeepsItsNewNotes() {
        workAndNote("Retry");
        forget(repository, new Unwanted.Secret("grumbling"));
        purge(repository);
        repository.init();
        new CopyingWriter(repository, REASON::equals).writeAll();

        pushCodeAndTurns();

        assertThat(notes(teammate())).containsExactly("noted " + REASON);
    }

    @Test
    void packsThatAreWrittenAnewGetNoTalkAlsoWhenTheSettingIsGone() {
        workAndNote("Retry");
        workAndNote("Poll");
        pushCodeAndTurns();
        EngineRepository mate = teammate();
        repository.git("config", "--unset", "rekal.share");

        forget(repository, new Unwanted.Session(session.id, 1));
        synced(mate);

        assertThat(everyPack()).doesNotContain(TALK);
        assertThat(notes(mate)).isEqualTo(notes(repository)).hasSize(1);
        assertThat(mate.rows("SELECT DISTINCT path FROM written_lines")).contains("Poll.java");
    }

    @Test
    void talkThatLeftEarlierStaysUnlessTheRemoteLosesTheRef() {
        repository.git("config", "rekal.share", "true");
        work(session, "Early");
        pushCodeAndTurns();
        repository.git("config", "rekal.share", "notes");
        workAndNote("Retry");
        repository.git("push", "--quiet");
        String ref = push(repository).ref();
        EngineRepository mate = teammate();
        assertThat(synced(mate)).contains("Please write the Early class");
        assertThat(everyPack()).doesNotContain(TALK);

        onRemote("update-ref", "-d", ref);
        onRemote("gc", "--quiet", "--prune=now");
        push(repository);

        assertThat(everyPack()).contains("noted " + REASON).doesNotContain("Please write", "was asked for");
        assertThat(synced(mate)).containsOnly("[EXPIRED]", "[NOT SHARED]");
        assertThat(notes(mate)).containsExactly("noted " + REASON);
    }

    @Test
    void aRewindTakesTheNoteBack() {
        work(session, "Early");
        String before = session.last;
        String proposal = "A Retry class is written next, because it was asked for.";
        next(session).human("Which class is written next?").assistant(proposal);
        work(session, "Retry");
        writeNotes();
        pushCodeAndTurns();
        EngineRepository mate = teammate();
        assertThat(notes(mate)).contains("noted " + proposal);

        session.last = before;
        next(session).human("Never mind").assistant("Fine.");
        repository.checkpoint();
        push(repository);
        synced(mate);

        assertThat(mate.everythingStored()).doesNotContain(proposal);
    }

    @Test
    void aTeammateWhoForgetsAnOutlinedTurnLosesItsNotes() {
        workAndNote("Retry");
        pushCodeAndTurns();
        EngineRepository mate = teammate();

        forget(mate, new Unwanted.Session(session.id, 1));

        assertThat(mate.everythingStored()).doesNotContain(REASON);
        assertValid(mate);
    }

    @Test
    void aBackupWithOutlinesIsRestored() {
        workAndNote("Retry");
        pushCodeAndTurns();
        EngineRepository other = another("other");

        importText(other, backup(teammate()));

        assertThat(notes(other)).containsExactly("noted " + REASON);
        assertValid(other);
    }

    @Test
    void aCloneThatFindsTheTranscriptLaterCapturesTheWords() {
        workAndNote("Retry");
        pushCodeAndTurns();
        EngineRepository laptop = teammate();

        laptop.git("config", "rekal.paths", repository.folder.toString());
        laptop.variables.put(
                "CLAUDE_CONFIG_DIR", repository.home.resolve(".claude").toString());

        assertThat(laptop.capturedTurns()).isEqualTo(repository.capturedTurns());
        String calls = "SELECT turn_index, cmd_prefix FROM tool_calls WHERE cmd_prefix IS NOT NULL ORDER BY ts";
        assertThat(laptop.rows(calls)).isEqualTo(repository.rows(calls));
        assertThat(laptop.found("grumbling")).containsExactly(session.id);
    }
}
