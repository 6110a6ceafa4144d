package rekal.agents.codex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.agents.Agent;
import rekal.agents.demo.Scene;
import rekal.agents.demo.SceneWriter;
import rekal.agents.events.ApplyPatch;
import rekal.agents.events.EventEmitter;
import rekal.agents.hooks.CommonDialect;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.reader.Upload;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;

/** Finds and reads Codex's rollouts. They are filed by date, so only their first records tell where they ran. */
@API(status = INTERNAL)
public final class Codex implements Agent, SceneWriter {
    static final String SOURCE = "codex";

    private static final String SETTINGS = ".codex/config.toml";

    /** So long its first request may wait for the server. Marking the server as required would stop Codex where rekal is gone. */
    private static final int SERVER_MILLIS = 15_000;

    /** The most that it allows at a session's end. */
    private static final int HOOK_SECONDS = 3;

    /** It tells a hook no exit code, so only the output can show that a command failed. */
    private static final CommonDialect HOOKS = new CommonDialect(
            new CommonDialect.Tool("PreToolUse", ApplyPatch.TOOL),
            new CommonDialect.Tool("PostToolUse", "Bash"),
            event -> Optional.of(event.text("tool_response")),
            List.of("Stop", "SessionEnd", "PreCompact"));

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
    public boolean recordsBranch() {
        return true;
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        findings.walk(folder, _ -> false, file -> {
            String name = file.getFileName().toString();
            return name.endsWith(".jsonl")
                    || (name.endsWith(".jsonl.zst")
                            && !Files.exists(file.resolveSibling(name.substring(0, name.length() - ".zst".length()))));
        });
        Map<String, String> names = threadNames(folder.resolveSibling("session_index.jsonl"), findings);
        if (!names.isEmpty()) {
            findings.files()
                    .replaceAll(found -> found.title().isEmpty()
                            ? found.titled(names.getOrDefault(CodexParser.idInName(found.path()), ""))
                            : found);
        }
    }

    /** By id. A thread that is renamed gets another line. */
    private static Map<String, String> threadNames(Path index, Findings findings) {
        Map<String, String> names = new HashMap<>();
        try (BufferedReader reader = new BufferedReader(new InputStreamReader(Files.newInputStream(index), UTF_8))) {
            reader.lines()
                    .map(JsonText::parse)
                    .forEach(entry -> names.put(entry.text("id"), entry.text("thread_name")));
        } catch (NoSuchFileException _) {
            // No thread has a name.
        } catch (IOException cause) {
            findings.unreadable(index, cause);
        }
        return names;
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Position end =
                JsonLines.read(transcript.path(), from, state -> new CodexParser(transcript.path(), state, sink), sink);
        Json state = end.cursor().get("state");
        new EventEmitter(sink, new SessionRef(SOURCE, state.text("id"), state.textOrNull("parent"), false))
                .title(TitleKind.CUSTOM, transcript.title());
        return end;
    }

    @Override
    public boolean importFrom(Upload upload, EventSink sink) throws IOException {
        return upload.opensWith(record ->
                        Set.of("session_meta", "response_item", "event_msg").contains(record.text("type"))
                                || record.get("record_type").isText())
                && upload.feed(new CodexParser(Path.of(upload.id()), Json.ABSENT, sink));
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("codex resume " + nativeId);
    }

    @Override
    public List<SettingsEntry> settings(AgentSettings settings) {
        return Stream.concat(
                        Stream.of(
                                settings.tomlServer(SETTINGS, "mcp_servers"),
                                new SettingsEntry.TomlKey(SETTINGS, "mcp_optional_startup_grace_ms", SERVER_MILLIS),
                                AgentSettings.skill(".agents")),
                        HOOKS.entries(".codex/hooks.json", AgentSettings.hookCommand(SOURCE), HOOK_SECONDS).stream())
                .toList();
    }

    @Override
    public boolean replaysToolOutput(String turn) {
        return HelperSessions.replaysToolOutput(turn);
    }

    @Override
    public DemoFile transcriptOf(Scene scene) {
        return CodexScene.transcriptOf(scene);
    }

    @Override
    public Optional<HookDialect> hooks() {
        return Optional.of(HOOKS);
    }

    @Override
    public Optional<String> approval() {
        return Optional.of(
                "trust this project, and then rekal's hooks in /hooks; until then it skips them without a word");
    }
}
