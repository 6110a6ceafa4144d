package rekal.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import rekal.capture.json.Json;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.CommitQueue;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;
import rekal.testkit.ScriptedWriter;
import rekal.testkit.Timeline;

/** The worker writes notes with no command typed, and nothing waits for its writer. */
@Tag("long")
class NotesThreadIT {
    @TempDir
    Path directory;

    private Installed sandbox;
    private ScriptedWriter writer;
    private Path writerPid;

    @BeforeEach
    void sayYes() {
        sandbox = new Installed(directory, "repo");
        sandbox.variables.put("REKAL_IDLE_SECONDS", "2");
        sandbox.commit("a.txt");
        writer = new ScriptedWriter(sandbox);
        writerPid = Sandbox.write(sandbox.root.resolve("writer.pid"), "");
        writer.does("echo $$ >'" + writerPid + "'; exec sleep 600");
        sandbox.rekal("init", "--notes").succeeded();
    }

    @AfterEach
    void stop() {
        sandbox.close();
    }

    private ProcessHandle commitAndAwaitTheCall() {
        ClaudeTranscript session = sandbox.claude();
        session.time = Instant.now();
        session.human("Write the retries").edit(sandbox.folder.resolve("Retry.java"), Timeline.RETRY);
        sandbox.commitText("Retry.java", Timeline.RETRY);
        Installed.await("the commit is captured", () -> new CommitQueue(new Store(sandbox.store())).size() == 0);
        session.assistant("The delay has a cap, so that no customer waits for an hour.");
        Installed.await("the writer runs", () -> Sandbox.read(writerPid).endsWith("\n"));
        return ProcessHandle.of(Long.parseLong(Sandbox.read(writerPid).strip())).orElseThrow();
    }

    private Json notes() {
        return sandbox.json("status").get("notes");
    }

    @Test
    void aCallHoldsUpNothingAndEndsWithTheWorker() {
        ProcessHandle call = commitAndAwaitTheCall();
        assertThat(writer.prompts()).singleElement().asString().contains("no customer waits");

        sandbox.commit("b.txt");
        sandbox.rekal("checkpoint").succeeded();
        assertThat(sandbox.rekal("why", "Retry.java:3").succeeded().out()).contains("Write the retries");
        assertThat(notes().number("due_calls")).isOne();
        assertThat(call.info().command()).isPresent();

        sandbox.rekal("stop").succeeded();

        Installed.await("the writer has ended", () -> call.info().command().isEmpty());
        assertThat(Sandbox.read(sandbox.store().resolve("log"))).contains("it was stopped");
    }

    @Test
    void notesFollowAPushThatCameBeforeThem() {
        Path remote = sandbox.newRepository(sandbox.root.resolve("remote.git"), "--bare");
        Path go = sandbox.root.resolve("go");
        sandbox.git("remote", "add", "origin", remote.toString());
        sandbox.git("config", "rekal.share", "true");
        sandbox.variables.remove("REKAL_IDLE_SECONDS");
        sandbox.rekal("stop").succeeded();
        writer.does("echo $$ >'%s'; until [ -e '%s' ]; do sleep 1; done; %s"
                .formatted(writerPid, go, ScriptedWriter.SOUND));
        commitAndAwaitTheCall();
        sandbox.git("push", "--quiet", "origin", "main");
        Installed.await(
                "the turns are shared", () -> sandbox.git("ls-remote", "origin").contains("rekal"));
        String before = sandbox.git("ls-remote", "origin");

        Sandbox.write(go, "");

        Installed.await(
                "the notes are shared",
                () -> !sandbox.git("ls-remote", "origin").equals(before));
        assertThat(notes().number("kept")).isOne();
    }

    @Test
    void aCallThatWasKilledIsCountedAndMadeAgain() {
        ProcessHandle call = commitAndAwaitTheCall();
        ProcessHandle worker =
                ProcessHandle.of(sandbox.json("status").number("worker_pid")).orElseThrow();
        worker.destroyForcibly();
        call.destroyForcibly();
        Installed.await("the worker has ended", () -> worker.info().command().isEmpty());
        assertThat(notes().number("spent_today")).isPositive();

        writer.does(ScriptedWriter.SOUND);
        sandbox.commit("b.txt");

        Installed.await(
                "the notes are kept",
                () -> Sandbox.read(sandbox.store().resolve("notes.due")).contains("\"due\":[]"));
        assertThat(notes().number("kept")).isOne();
        assertThat(writer.prompts()).hasSize(2);
        sandbox.rekal("verify").succeeded();
    }
}
