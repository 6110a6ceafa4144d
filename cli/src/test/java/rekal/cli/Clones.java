package rekal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import rekal.capture.json.Json;
import rekal.capture.store.SafeFiles;
import rekal.testkit.ClaudeTranscript;
import rekal.testkit.Sandbox;

/** One user's clones of one bare remote. They share a home folder, and {@code repository.folder} is the one in use. */
abstract class Clones extends Team {
    Path data() {
        return repository.home.resolve(".local/share/rekal");
    }

    List<Path> copies() {
        return SafeFiles.list(data().resolve("copies"));
    }

    Path rowsOfTheCopy() {
        assertThat(copies()).hasSize(1);
        return copies().getFirst().resolve("rows.jsonl.gz");
    }

    /** The text of every file below a folder, decompressed. */
    static String textIn(Path folder) {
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

    void expireTranscripts() {
        SafeFiles.delete(repository.home.resolve(".claude"));
    }

    /** Deletes the clone in use, and lets the transcripts expire. */
    void deleteClone() {
        Path clone = repository.folder;
        repository.folder = repository.root;
        SafeFiles.delete(clone);
        expireTranscripts();
    }

    /** Makes a clone, and changes to it. */
    Path cloneTo(String name, String... options) {
        repository.folder = repository.root;
        repository.git(Stream.concat(Stream.of("clone", "--quiet", "file://" + remote, name), Stream.of(options))
                .toArray(String[]::new));
        repository.folder = repository.root.resolve(name);
        return repository.folder;
    }

    /** Returns what it said on stderr. */
    String init(String... options) {
        return repository
                .rekal(Stream.concat(Stream.of("init"), Stream.of(options)).toArray(String[]::new))
                .succeeded()
                .err();
    }

    void say(String prompt) {
        next(repository.claude()).human(prompt);
        repository.checkpoint();
    }

    static ClaudeTranscript titled(ClaudeTranscript session, String title) {
        return session.line(Json.object("type", "ai-title", "aiTitle", title, "sessionId", session.id));
    }

    List<String> turns() {
        return repository.rows("SELECT content FROM turns ORDER BY content");
    }

    List<Json> goneCopies() {
        return repository.json("status", "--all").get("copies").items();
    }

    List<String> problems() {
        return repository.json("status").get("problems").texts();
    }
}
