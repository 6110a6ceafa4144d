package rekal.agents.copilot;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import rekal.agents.Agent;
import rekal.agents.events.EventEmitter;
import rekal.agents.events.PathTracker;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.git.Git;
import rekal.capture.json.JsonText;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.reader.TypedWords;
import rekal.capture.session.Coverage;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;

/** Finds and reads GitHub Copilot CLI's event logs. */
public final class Copilot implements Agent {
    static final String SOURCE = "copilot-cli";

    private static final String EVENTS = "events.jsonl";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public TypedWords typedWords() {
        return CopilotParser.WORDS;
    }

    @Override
    public boolean recordsBranch() {
        return true;
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        findings.list(folder)
                .forEach(
                        entry -> findings.add(entry.toString().endsWith(".jsonl") ? entry : entry.resolve(EVENTS), ""));
        // The event that gives a session its name is never written to the log.
        findings.files().replaceAll(found -> found.titled(workspace(found.path(), "name", "summary")));
    }

    /** The value of the first of these fields that the log's workspace.yaml has; else empty. */
    private static String workspace(Path log, String... fields) {
        List<String> lines = Git.linesOf(log.resolveSibling("workspace.yaml"));
        for (String field : fields) {
            for (int at = 0; at < lines.size(); at++) {
                if (lines.get(at).startsWith(field + ":")) {
                    String value = lines.get(at).substring(field.length() + 1).strip();
                    return value.matches("[|>][+-]?") && at + 1 < lines.size()
                            ? lines.get(at + 1).strip()
                            : unquoted(value);
                }
            }
        }
        return "";
    }

    private static String unquoted(String scalar) {
        if (scalar.matches("'.*'")) {
            return scalar.substring(1, scalar.length() - 1).replace("''", "'");
        }
        return scalar.startsWith("\"") ? JsonText.parse(scalar).text() : scalar;
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path file = transcript.path();
        String id = Folders.stem(file.endsWith(EVENTS) ? requireNonNull(file.getParent()) : file);
        String folder = workspace(file, "cwd");
        // A rewind removes lines. A log in the old layout also lacks the lines added since it was migrated.
        Coverage coverage = Files.exists(file.resolveSibling(id).resolve(EVENTS)) ? Coverage.SOME : Coverage.ALL;
        Position end = PathTracker.readLog(
                file, from, coverage, (state, path) -> new CopilotParser(id, folder, state, path), sink);
        String session = requireNonNullElse(end.cursor().get("state").textOrNull("id"), id);
        new EventEmitter(sink, new SessionRef(SOURCE, session, null, false))
                .title(TitleKind.GENERATED, transcript.title());
        return end;
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        return input.opensWith(record -> record.get("data").isObject()
                        && Set.of("session.start", "user.message", "assistant.message")
                                .contains(record.text("type")))
                && PathTracker.feed(input, (state, path) -> new CopilotParser(input.id(), "", state, path), sink);
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("copilot --resume=" + nativeId);
    }

    @Override
    public List<SettingsEntry> settings(AgentSettings settings) {
        return List.of(settings.server(".mcp.json"), AgentSettings.skill(".github"), CopilotHooks.entry());
    }

    @Override
    public Optional<HookDialect> hooks() {
        return Optional.of(new CopilotHooks());
    }

    @Override
    public Optional<String> approval() {
        return Optional.of("trust this folder");
    }
}
