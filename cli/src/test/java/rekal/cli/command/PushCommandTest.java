package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.NoteReplies;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

class PushCommandTest extends WithRemote {
    @Test
    @Tag("long")
    void theFirstPushAsksAndNoAnswerIsNoFailure() {
        assertThat(repository.rekal("push", "--dry-run").succeeded().out())
                .contains("turns 0-1", "Would share 2 turns");
        assertThat(repository.rekal("push").exitCode()).isEqualTo(2);
        assertThat(repository.json("status").get("problems").items()).isEmpty();
        assertThat(repository.answering("n\n", "push").exitCode()).isEqualTo(1);
        assertThat(repository.git("ls-remote", "origin", "refs/rekal/*")).isEmpty();

        assertThat(repository.answering("y\n", "push").succeeded().out()).contains("Shared 2 turns of 1 session");
        assertThat(repository.json("push").number("turns")).isZero();
    }

    @Test
    @Tag("long")
    void aNamedSessionIsShownAndAskedAboutEveryTime() {
        repository.rekal("push", "--yes").succeeded();
        ClaudeTranscript study = repository.claude().human("Compare two queues").assistant("The second is simpler.");

        assertThat(repository
                        .rekal("push", study.id, "--dry-run", "--full")
                        .succeeded()
                        .out())
                .contains("The second is simpler.");
        assertThat(repository.rekal("push", study.id).exitCode()).isEqualTo(2);
        assertThat(repository.answering("n\n", "push", study.id).exitCode()).isEqualTo(1);
        assertThat(repository.answering("y\n", "push", study.id).succeeded().out())
                .contains("Shared 2 turns of 1 session");
        assertThat(repository.rekal("push", study.id).succeeded().out()).contains("Nothing new");
        assertThat(repository.rekal("push", "origin").err()).contains("'origin' names no session");
        assertThat(repository.json("status").get("problems").items()).isEmpty();
    }

    @Test
    void aFileIsWrittenWithNoRemoteInReach() {
        SafeFiles.delete(remote);
        Path file = repository.root.resolve("out/talk.bundle");
        String name = file.toString();

        assertThat(repository.rekal("push", "-o", name, "--dry-run").succeeded().out())
                .contains("Would write 2 turns");
        assertThat(repository
                        .rekal("push", "-o", name, "--commits", "HEAD..HEAD")
                        .exitCode())
                .isEqualTo(1);
        assertThat(repository.rekal("push", "-o", name, "--commits", "nowhere").err())
                .contains("'nowhere' names no commit");
        assertThat(repository.answering("n\n", "push", session.id, "-o", name).exitCode())
                .isEqualTo(1);
        assertThat(repository.rekal("push", "--commits", "HEAD").err()).contains("--commits goes with --out");
        assertThat(repository.rekal("push", "-o", "-").err()).contains("needs a file's name");
        assertThat(repository.rekal("push", "-o", repository.root.toString()).err())
                .contains("cannot write");
        assertThat(file).doesNotExist();

        assertThat(repository.json("push", "-o", name).number("turns")).isEqualTo(2);
        assertThat(repository.rekal("import", name).succeeded().out()).contains("(rekal-bundle): nothing new");
    }

    @Test
    void notesThatStayBehindTheirTalkAreCountedWithTheReason() {
        Timeline timeline = new Timeline(repository);
        timeline.next(timeline.agentWrites("Cache.java", Timeline.CACHE + "// only for the takeover\n"))
                .assistant("The cache is small, because memory is short.");
        timeline.commit("Cache");
        Path prompts = repository.root.resolve("prompts");
        repository.rekal("notes", "--prompts", prompts.toString(), "HEAD").succeeded();
        NoteReplies.of(NoteReplies.note("decision", "The cache is small, as memory is short.", "memory is short"))
                .answerAll(prompts);
        repository.rekal("notes", "--replies", prompts.toString()).succeeded();
        assertThat(repository.rekal("push", "--dry-run").succeeded().err()).doesNotContain("held back");

        Sandbox.write(repository.folder.resolve("Cache.java"), Timeline.CACHE);
        repository.git("commit", "--quiet", "--all", "--amend", "--no-edit");
        repository.git("push", "--quiet");

        String held = "1 note is held back: the writer read a commit that is not pushed";
        assertThat(repository.rekal("push", "--dry-run", "--full").succeeded().err())
                .contains(held);
        assertThat(repository.rekal("push", "-o", "../talk.bundle").succeeded().err())
                .contains(held);
        assertThat(repository.rekal("push", "--yes").succeeded().err()).contains(held);
        assertThat(repository.json("push").get("held_notes").number("commits")).isOne();
        repository.git("config", "rekal.share", "notes");
        assertThat(repository.rekal("push", "-o", "../talk.bundle").succeeded().err())
                .contains(held)
                .doesNotContain("notes --write");
    }

    @Test
    void aRemoteThatCannotBeReachedIsAnError() {
        SafeFiles.delete(remote);

        Output output = repository.rekal("push", "--yes");

        assertThat(output.exitCode()).isEqualTo(2);
        assertThat(output.err()).contains("cannot reach origin");
        assertThat(repository.json("status").get("problems").toString()).contains("cannot reach origin");
    }

    @Test
    @Tag("long")
    void forgetTakesSharedTextBackOrLeavesThatToTheNextPush() {
        repository.rekal("push", "--yes").succeeded();

        assertThat(repository
                        .answering("twelve times", "forget", "--text", "--yes")
                        .succeeded()
                        .err())
                .contains("Wrote this clone's ref on origin anew");
        assertThat(repository
                        .answering("y\nn\n", "forget", session.id)
                        .succeeded()
                        .err())
                .contains("'rekal push' takes it back");
        assertThat(repository.json("push").get("rewritten").isTrue()).isTrue();
    }
}
