package rekal.engine.share;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import rekal.capture.Progress;
import rekal.capture.json.Json;
import rekal.engine.EngineRepository;
import rekal.engine.NoteScenario;
import rekal.engine.hook.TeamSessions;
import rekal.engine.importer.Importer;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** A session that began on another machine goes on in this clone. What is said here is this clone's, and the rest is not. */
@Tag("long")
class ResumedSessionsTest extends NoteScenario {
    enum Way {
        ENTIRE,
        SYNC,
        BUNDLE
    }

    private EngineRepository there;
    private ClaudeTranscript session;

    @BeforeEach
    void beginOnAnotherMachine() {
        there = repository;
        session = there.claude();
        work(session, "Apple");
        there.git("push", "--quiet");
        repository = cloneFor("here", there.git("config", "user.email"));
    }

    private void bring(Way way) {
        switch (way) {
            case ENTIRE -> importCheckpoint();
            case SYNC -> {
                push(there);
                sync(repository);
            }
            case BUNDLE -> {
                Path file = directory.resolve("talk.bundle");
                there.read(view -> Bundle.of(view, List.of(), null)).write(file);
                importFile(repository, file);
            }
        }
    }

    private void importCheckpoint() {
        Path kept = there.newRepository(directory.resolve("kept"));
        Sandbox.write(kept.resolve("aa/0000000001/0/metadata.json"), "{\"session_id\": \"" + session.id + "\"}");
        Sandbox.write(kept.resolve("aa/0000000001/0/full.jsonl"), Sandbox.read(session.file));
        there.git("-C", kept.toString(), "add", "--all");
        there.git("-C", kept.toString(), "commit", "--quiet", "--message", "Checkpoint");
        repository.git("fetch", "--quiet", kept.toString(), "+HEAD:entire/checkpoints/v1");
        new Importer(repository.open(), UTF_8, _ -> {}).runCheckpoints("entire/checkpoints", Progress.NONE);
    }

    /** The transcript is copied as it is, so its earlier records still name the other machine's folder. */
    private void resume() {
        session.file = Sandbox.write(
                ClaudeTranscript.projectFolder(repository.home, repository.folder)
                        .resolve(session.id + ".jsonl"),
                Sandbox.read(session.file));
        session.common.put("cwd", repository.folder.toString());
    }

    private Set<Integer> keptFromHooks() {
        return repository.read(view -> view.index(
                (snapshot, _) -> TeamSessions.in(snapshot, view.repository().settings())));
    }

    @ParameterizedTest
    @EnumSource
    void itsLaterTurnsAreSharedAndNotedWithoutTheEarlierOnes(Way way) {
        bring(way);
        assertThat(keptFromHooks()).hasSize(1);
        resume();
        work(session, "Birch");
        repository.git("push", "--quiet");

        assertThat(repository.rows("SELECT count(*) FROM turns")).containsExactly("4");
        assertThat(previewedLines(repository))
                .contains("Please write the Birch class")
                .doesNotContain("Apple");
        assertThat(writeNotes()).contains("Please write the Birch class").doesNotContain("Apple");
        assertThat(previewedLines(repository)).contains("noted The Birch class").doesNotContain("Apple");
        assertThat(keptFromHooks()).isEmpty();
    }

    @Test
    void aSummaryAndATitleStaySinceTheyRetellTheEarlierTurns() {
        bring(Way.ENTIRE);
        resume();
        session.line(Json.object("type", "ai-title", "aiTitle", "Apple and more", "sessionId", session.id));
        work(session, "Birch");
        repository.git("push", "--quiet");
        assertThat(previewedLines(repository)).contains("Birch").doesNotContain("Apple");

        next(session).human("So far the Apple class was written.", "isCompactSummary", true);
        work(session, "Cedar");
        repository.git("push", "--quiet");

        assertThat(previewedLines(repository)).contains("Cedar").doesNotContain("Apple");
        pushByName(repository, session.id);
        assertThat(everyPack()).contains("Cedar").doesNotContain("Apple");
    }

    @Test
    void whatTheOtherCloneKeptBackDoesNotLeaveWithALaterCommit() {
        EngineRepository here = repository;
        repository = there;
        work(session, "Dropped");
        there.git("reset", "--quiet", "--hard", "HEAD~1");
        next(session)
                .human("Tell the personnel office of my sabbatical in Lisbon")
                .assistant("Dear colleagues.");
        work(session, "Cedar");
        there.git("push", "--quiet");
        repository = here;
        here.git("pull", "--quiet");
        bring(Way.SYNC);
        assertThat(here.everythingStored()).contains("Cedar").doesNotContain("Dropped", "sabbatical");
        resume();
        work(session, "Birch");
        here.git("push", "--quiet");

        assertThat(previewedLines(here)).contains("Birch").doesNotContain("Cedar", "Dropped", "sabbatical");
    }

    @Test
    void aWriterSeesNoNoteThatCameWithIt() {
        repository = there;
        writeNotes();
        repository = cloneFor("later", there.git("config", "user.email"));
        bring(Way.SYNC);
        resume();
        work(session, "Birch");
        writeNotes();

        rework("Apple");
        assertThat(writeNotes()).contains("Turn the class").doesNotContain("noted ");
        rework("Birch");
        assertThat(writeNotes()).contains("noted The Birch class");
    }

    @Test
    void anotherImportLeavesItsNewTurnsToBeCaptured() {
        bring(Way.ENTIRE);
        resume();
        work(session, "Birch");
        next(session).human("What have we learnt?").assistant("That queues keep order.");
        importCheckpoint();
        repository.git("push", "--quiet");

        pushByName(repository, session.id);

        assertThat(everyPack()).contains("queues keep order");
    }
}
