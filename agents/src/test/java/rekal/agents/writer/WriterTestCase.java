package rekal.agents.writer;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import rekal.agents.Agent;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.testkit.Sandbox;
import rekal.testkit.transcripts.Fixtures;

/** Has an agent judge transcripts, and runs its writer with a script in place of its program. */
public abstract class WriterTestCase {
    protected final Map<String, String> variables = new HashMap<>();
    protected Optional<String> model = Optional.empty();
    protected boolean projectFilesAreOwn;
    protected Path root;
    protected Fixtures fixtures;

    private final Agent agent;

    protected WriterTestCase(Agent agent) {
        this.agent = agent;
    }

    @BeforeEach
    void makeFolders(@TempDir Path directory) {
        root = directory;
        fixtures = new Fixtures(root.resolve("home"), root.resolve("project"));
        variables.put("HOME", fixtures.home.toString());
        variables.put("PATH", root.resolve("bin") + ":/usr/bin:/bin");
    }

    /** Single quotes stand for double ones. */
    protected Path inProject(String name, String template) {
        return Sandbox.write(fixtures.folder.resolve(name), fixtures.fill(template));
    }

    protected AgentWriter writerOf(Path... transcripts) throws IOException {
        return agent.writer(new HeldSession(
                        new Environment(root, variables),
                        List.of(transcripts),
                        List.of(fixtures.folder),
                        _ -> projectFilesAreOwn,
                        model))
                .orElseThrow();
    }

    protected void assertRefused(Path transcript, String reason) {
        assertThatThrownBy(() -> writerOf(transcript))
                .isInstanceOf(RekalException.class)
                .hasMessageContainingAll("its provider cannot be confirmed", reason);
    }

    protected String answer(AgentWriter writer, String script, String prompt) throws IOException {
        Sandbox.script(root.resolve("bin").resolve(writer.program()), "#!/bin/sh\n" + script);
        try (WriterRun run = new WriterRun(new Environment(root, variables), Duration.ofMinutes(1))) {
            return writer.answer(prompt, run);
        }
    }
}
