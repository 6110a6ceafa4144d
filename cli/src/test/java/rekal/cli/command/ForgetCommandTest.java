package rekal.cli.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import rekal.cli.InRepository;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

class ForgetCommandTest extends InRepository {
    private static final String SECRET = "plumtreewinter";

    @Test
    void aSecretNeedsYesAndTheCopiesThatRemainAreNamed() {
        ClaudeTranscript session = repository.claude().human("Log in with " + SECRET);
        repository.commitText("settings.txt", "none");
        Sandbox.write(repository.folder.resolve("settings.txt"), SECRET);
        String snapshot = repository.json("freeze").text("id");

        assertThat(repository.answering(SECRET + "\n", "forget", "--text").err())
                .contains("--yes");
        assertThat(repository
                        .answering(SECRET + "\n", "forget", "--text", "--yes")
                        .succeeded()
                        .out())
                .contains("rotate", session.file.toString(), snapshot.substring(0, 12));
        assertThat(Sandbox.filesIn(repository.store()))
                .noneMatch(file ->
                        new String(Sandbox.unchecked(() -> Files.readAllBytes(file)), ISO_8859_1).contains(SECRET));
        assertThat(repository.everythingStored()).doesNotContain(SECRET);
    }

    @Test
    void aSessionGoesOnlyIfTheUserAgrees() {
        ClaudeTranscript session = repository.claude().human("It is about " + SECRET);

        assertThat(repository.answering("n\n", "forget", session.id).exitCode()).isEqualTo(1);
        assertThat(repository.found(SECRET)).containsExactly(session.id);
        repository.answering("y\n", "forget", session.id).succeeded();

        assertThat(repository.rekal("show", session.id).succeeded().out()).contains("[FORGOTTEN]");
        repository.rekal("digest", session.id).succeeded();
    }

    @Test
    void wrongUsageChangesNothing() {
        ClaudeTranscript session = repository.claude().human("A request");
        for (String arguments : List.of(
                "forget",
                "forget --text --yes",
                "forget --redact --turn 1",
                "forget " + session.id + " --turn 9 --yes")) {
            assertThat(repository.rekal(arguments.split(" ")).exitCode())
                    .as(arguments)
                    .isEqualTo(2);
        }
        assertThat(repository.rekal("forget", "nosuchsession", "--yes").exitCode())
                .isEqualTo(1);
        assertThat(repository
                        .answering("never said", "forget", "--text", "--yes")
                        .exitCode())
                .isEqualTo(1);
        assertThat(repository.answering("request", "forget", "--text").exitCode())
                .isEqualTo(2);
        assertThat(repository.rekal("forget", "", "--yes").exitCode()).isEqualTo(2);
        assertThat(repository.capturedTurns()).containsExactly("human|A request");
    }
}
