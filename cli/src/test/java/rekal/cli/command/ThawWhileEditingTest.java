package rekal.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.json.Json;
import rekal.capture.store.SafeFiles;
import rekal.cli.InRepository;
import rekal.testkit.Output;
import rekal.testkit.Sandbox;
import rekal.testkit.Timeline;

class ThawWhileEditingTest extends InRepository {
    private Timeline timeline;

    @BeforeEach
    void makeTheFirstCommit() {
        timeline = new Timeline(repository);
    }

    @Test
    void thawChangesOnlyWhatItListed() {
        timeline.type("listed.txt", "frozen");
        timeline.type("edited.txt", "frozen");
        String id = repository.json("freeze").text("id");
        timeline.type("listed.txt", "later");
        InputStream user = new ByteArrayInputStream("y\n".getBytes(UTF_8)) {
            @Override
            public synchronized int read() {
                timeline.type("edited.txt", "typed at the prompt");
                timeline.type("created.txt", "typed at the prompt");
                return super.read();
            }
        };

        Output thaw = repository.reading(user, "thaw", id).succeeded();

        assertThat(repository.folder.resolve("listed.txt")).hasContent("frozen");
        assertThat(repository.folder.resolve("edited.txt")).hasContent("typed at the prompt");
        assertThat(repository.folder.resolve("created.txt")).hasContent("typed at the prompt");
        assertThat(thaw.err()).contains("left edited.txt alone", "left created.txt alone");
    }

    @Test
    void thawLeavesAFileThatChangesAfterThePresentWasFrozen() {
        Stream.of("kept", "edited", "missing").forEach(name -> timeline.type(name, "frozen"));
        String id = repository.json("freeze").text("id");
        Stream.of("kept", "edited", "added").forEach(name -> timeline.type(name, "later"));
        SafeFiles.delete(repository.folder.resolve("missing"));
        // git asks this program for changes whenever it reads the work tree's index, as it does for the ignored files.
        Path monitor = Sandbox.script(repository.root.resolve("editor"), """
                #!/bin/sh
                if [ "$(ls .git/rekal/snapshots/refs/snapshots | wc -l)" -gt 1 ]; then
                    for name in edited added missing; do printf typed >$name; done
                fi
                exit 1
                """);
        repository.git("config", "core.fsmonitor", monitor.toString());

        Json thawed = repository.json("thaw", id, "--yes");

        assertThat(Stream.of("kept", "edited", "added", "missing")
                        .map(name -> Sandbox.read(repository.folder.resolve(name))))
                .containsExactly("frozen", "typed", "typed", "typed");
        assertThat(thawed.get("skipped").texts()).containsExactly("added", "edited", "missing");
    }
}
