package rekal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import rekal.capture.Progress;
import rekal.capture.json.Json;
import rekal.capture.store.SafeFiles;
import rekal.engine.copy.Copy;
import rekal.engine.restore.Restored;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** One user's clones of one bare remote. They share a home folder, and {@code repository.folder} is the one in use. */
public abstract class ClonesScenario extends TeamScenario {
    protected Path data() {
        return repository.home.resolve(".local/share/rekal");
    }

    protected List<Path> copies() {
        return SafeFiles.list(data().resolve("copies"));
    }

    protected Path rowsOfTheCopy() {
        assertThat(copies()).hasSize(1);
        return copies().getFirst().resolve("rows.jsonl.gz");
    }

    /** The text of every file below a folder, decompressed. */
    protected static String textIn(Path folder) {
        return Sandbox.filesIn(folder).stream()
                .map(file -> Sandbox.unchecked(() -> {
                    try (InputStream plain = Files.newInputStream(file);
                            InputStream input = isCompressed(file) ? new GZIPInputStream(plain) : plain) {
                        return new String(input.readAllBytes(), UTF_8);
                    }
                }))
                .collect(Collectors.joining("\n"));
    }

    private static boolean isCompressed(Path file) {
        return file.toString().contains(".gz") && file.toFile().length() > 0;
    }

    protected void expireTranscripts() {
        SafeFiles.delete(repository.home.resolve(".claude"));
    }

    /** Deletes the clone in use, and lets the transcripts expire. */
    protected void deleteClone() {
        Path clone = repository.folder;
        repository.folder = repository.root;
        SafeFiles.delete(clone);
        expireTranscripts();
    }

    /** Makes a clone, and changes to it. */
    protected Path cloneTo(String name, String... options) {
        repository.folder = repository.root;
        repository.git(Stream.concat(Stream.of("clone", "--quiet", "file://" + remote, name), Stream.of(options))
                .toArray(String[]::new));
        repository.folder = repository.root.resolve(name);
        return repository.folder;
    }

    protected void say(String prompt) {
        next(repository.claude()).human(prompt);
        repository.checkpoint();
    }

    protected static ClaudeTranscript titled(ClaudeTranscript session, String title) {
        return session.line(Json.object("type", "ai-title", "aiTitle", title, "sessionId", session.id));
    }

    protected List<String> turns() {
        return repository.rows("SELECT content FROM turns ORDER BY content");
    }

    /** What {@code init} brought back, and its problems with copies. */
    public record Initialized(List<Restored> restored, List<String> problems) {}

    protected Initialized init() {
        Initialized told = new Initialized(new ArrayList<>(), new ArrayList<>());
        repository.withEngine(
                engine -> new Installation(engine).init(Progress.NONE, told.restored()::add, told.problems()::add));
        return told;
    }

    protected List<Copy> goneCopies() {
        return new GoneCopies(repository.environment()).list(_ -> {});
    }
}
