package rekal.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.store.SafeFiles;
import rekal.cli.TestRepository;
import rekal.testkit.Output;

@Tag("long")
class PolicyOfferTest extends WithRemote {
    private static final String QUESTION = "Accept it?";

    private void publishPolicy(String lines) {
        repository.commitText(".rekalconfig", "[rekal]\n" + lines + "\n");
        repository.git("push", "--quiet");
    }

    private String state() {
        return repository.json("status").get("policy").text("state");
    }

    @Test
    void oneCommandAfterTheCloneJoinsTheTeam() {
        Path team = repository.newRepository(repository.root.resolve("team.git"), "--bare");
        publishPolicy("remote = " + team + "\nshare = true\nrecall = team");
        repository.rekal("init", "--accept-policy").succeeded();
        repository.rekal("push", "--yes").succeeded();
        TestRepository newcomer = new TestRepository(SafeFiles.createFolder(directory.resolve("newcomer")), "unused");
        cloneInto(newcomer, "clone");

        Output joined = newcomer.rekal("init", "--accept-policy").succeeded();

        assertThat(joined.out())
                .contains("goes to " + team, "without a question", "Accepted.", "of 1 session from " + team);
        assertThat(newcomer.found("twelve")).containsExactly(session.id);
        assertThat(newcomer.rekal("status").out())
                .contains(".rekalconfig on origin/main holds", "from the policy: rekal.remote " + team);
        assertThat(repository.git("ls-remote", "origin")).doesNotContain("rekal");
    }

    @Test
    void onlyTheOptionOrAnAnswerOnATerminalIsAYesAndAChangeAsksAgain() {
        repository.git("config", "rekal.notes", "off");
        publishPolicy("share = notes");
        assertThat(repository.answering("y\n", "init").succeeded().err())
                .contains("waits for your yes", "rekal init --accept-policy");
        repository.variables.put("REKAL_TERMINAL", "in err");
        assertThat(repository.answering("y\n", "init", "--yes").err()).doesNotContain(QUESTION);
        assertThat(repository.answering("n\n", "init").err()).contains(QUESTION, "go to origin (" + remote + ")");
        assertThat(state()).isEqualTo("waits");

        repository.answering("y\n", "init").succeeded();
        assertThat(state()).isEqualTo("holds");
        assertThat(repository.answering("", "init").err()).doesNotContain(QUESTION);

        publishPolicy("share = true\nredact = \"\u001B[2J\\nAll is well.|e\"");
        assertThat(repository.answering("n\n", "init").err())
                .contains(QUESTION, "(Changed from notes.)", "'\\x{1B}[2J\\x{A}All is well.|e'");
    }

    @Test
    void aRemoteThatCannotBeReachedFailsNoSetUp() {
        publishPolicy("remote = " + repository.root.resolve("missing.git"));

        Output output = repository.rekal("init", "--accept-policy").succeeded();
        Json outcome = repository.json("init", "--accept-policy");

        assertThat(output.err()).contains("cannot reach", "rekal sync");
        assertThat(outcome.get("policy").text("state")).isEqualTo("holds");
    }

    @Test
    void aPolicyThatNamesACommandFailsTheYesAndRunsNothing() {
        Path proof = repository.root.resolve("ran");
        repository.git("config", "protocol.ext.allow", "always");
        publishPolicy("remote = ext::touch " + proof + "\nwriter = touch " + proof);

        Output output = repository.rekal("init", "--accept-policy");

        assertThat(output.exitCode()).isEqualTo(2);
        assertThat(output.err()).contains("cannot be accepted", "run a command", "ignored: rekal.writer");
        assertThat(repository.rekal("push", "--yes").exitCode()).isEqualTo(2);
        repository.rekal("sync").succeeded();
        assertThat(proof).doesNotExist();
    }

    @Test
    void aPolicyThatIsNotPushedIsNamedAndNotAccepted() {
        repository.commitText(".rekalconfig", "[rekal]\nshare = true\n");

        assertThat(repository.rekal("init", "--accept-policy").succeeded().err())
                .contains("nothing to accept", "committed to the main branch, and pushed");
        repository.git("push", "--quiet");

        assertThat(state()).isEqualTo("waits");
    }
}
