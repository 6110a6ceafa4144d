package rekal.capture.reader.copilot;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rekal.capture.Environment;
import rekal.capture.git.Git;
import rekal.capture.json.Json;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.reader.Upload;

/** Finds and reads GitHub Copilot CLI's event logs. */
public final class CopilotReader implements AgentReader {
    static final String SOURCE = "copilot-cli";

    private static final String EVENTS = "events.jsonl";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public List<String> variables() {
        return List.of("COPILOT_HOME");
    }

    @Override
    public List<Path> folders(Environment environment) {
        return List.of(environment
                .path("COPILOT_HOME")
                .orElse(environment.home().resolve(".copilot"))
                .resolve("session-state"));
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        findings.list(folder)
                .forEach(
                        entry -> findings.add(entry.toString().endsWith(".jsonl") ? entry : entry.resolve(EVENTS), ""));
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path file = transcript.path();
        String id = Folders.stem(file.endsWith(EVENTS) ? requireNonNull(file.getParent()) : file);
        String folder = Git.linesOf(file.resolveSibling("workspace.yaml")).stream()
                .filter(line -> line.startsWith("cwd:"))
                .findFirst()
                .map(line -> line.replaceAll("^cwd:\\s*['\"]?|['\"]?\\s*$", ""))
                .orElse("");
        return JsonLines.read(file, from, state -> new CopilotParser(id, folder, state, sink), sink);
    }

    @Override
    public boolean importFrom(Upload upload, EventSink sink) {
        return upload.opensWith(record -> record.get("data").isObject()
                        && Set.of("session.start", "user.message", "assistant.message")
                                .contains(record.text("type")))
                && upload.feed(new CopilotParser(upload.id(), "", Json.ABSENT, sink));
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("copilot --resume=" + nativeId);
    }
}
