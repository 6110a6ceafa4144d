package rekal.capture.reader.codex;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.reader.Upload;

/** Finds and reads Codex's rollouts. They are filed by date, so only their first records tell where they ran. */
public final class CodexReader implements AgentReader {
    static final String SOURCE = "codex";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public List<String> variables() {
        return List.of("CODEX_HOME");
    }

    @Override
    public List<Path> folders(Environment environment) {
        Path root = environment.path("CODEX_HOME").orElse(environment.home().resolve(".codex"));
        return List.of(root.resolve("sessions"), root.resolve("archived_sessions"));
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        findings.walk(folder, _ -> false, file -> {
            String name = file.getFileName().toString();
            return name.endsWith(".jsonl")
                    || (name.endsWith(".jsonl.zst")
                            && !Files.exists(file.resolveSibling(name.substring(0, name.length() - ".zst".length()))));
        });
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        return JsonLines.read(transcript.path(), from, state -> new CodexParser(transcript.path(), state, sink), sink);
    }

    @Override
    public boolean importFrom(Upload upload, EventSink sink) {
        return upload.opensWith(record ->
                        Set.of("session_meta", "response_item", "event_msg").contains(record.text("type"))
                                || record.get("record_type").isText())
                && upload.feed(new CodexParser(Path.of(upload.id()), Json.ABSENT, sink));
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("codex resume " + nativeId);
    }
}
