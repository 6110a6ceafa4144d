package rekal.agents.codex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import rekal.agents.Agent;
import rekal.agents.FolderTable;
import rekal.agents.demo.Scene;
import rekal.agents.demo.SceneWriter;
import rekal.agents.events.ApplyPatch;
import rekal.agents.events.EventEmitter;
import rekal.agents.events.PathTracker;
import rekal.agents.hooks.CommonDialect;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.GlobalSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.reader.TypedWords;
import rekal.capture.session.Coverage;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;

/** Finds and reads Codex's rollouts. They are filed by date, so only their first records tell where they ran. */
public final class Codex implements Agent, SceneWriter {
    static final String SOURCE = "codex";

    private static final List<String> FOLDERS = List.of("sessions", "archived_sessions");
    static final String SETTINGS = ".codex/config.toml";

    /** So long its first request may wait for the server. Marking the server as required would stop Codex where rekal is gone. */
    private static final int SERVER_MILLIS = 15_000;

    /** The most that it allows at a session's end. */
    private static final int HOOK_SECONDS = 3;

    /** It tells a hook no exit code, so only the output can show that a command failed. */
    private static final CommonDialect HOOKS = new CommonDialect(
            new CommonDialect.Tool("PreToolUse", ApplyPatch.TOOL),
            new CommonDialect.Tool("PostToolUse", "Bash"),
            event -> Optional.of(event.text("tool_response")),
            List.of("Stop", "SessionEnd", "PreCompact"),
            Duration.ofSeconds(HOOK_SECONDS));

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public TypedWords typedWords() {
        return CodexPrompts.WORDS;
    }

    static Path homeIn(Environment environment) {
        return FolderTable.paths("codex-home", environment).getFirst();
    }

    static List<Path> foldersIn(Path home) {
        return FOLDERS.stream().map(home::resolve).toList();
    }

    static Path homeOf(Path rollout) {
        Path folder = rollout;
        while (folder.getParent() != null && FOLDERS.stream().noneMatch(folder::endsWith)) {
            folder = folder.getParent();
        }
        return folder.getParent() == null ? rollout : folder.getParent();
    }

    /** Of a compressed rollout and its plain twin, the twin is the one that goes on. */
    static boolean isRollout(Path file) {
        String name = file.getFileName().toString();
        return name.endsWith(".jsonl")
                || (name.endsWith(".jsonl.zst")
                        && !Files.exists(file.resolveSibling(name.substring(0, name.length() - ".zst".length()))));
    }

    @Override
    public boolean recordsBranch() {
        return true;
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        findings.walk(folder, _ -> false, Codex::isRollout);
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
        Path file = transcript.path();
        Position end = PathTracker.readLog(
                file, from, Coverage.SOME_UNDONE, (state, path) -> new CodexParser(file, state, path), sink);
        Json state = end.cursor().get("state");
        String thread = state.text("id");
        EventEmitter events = new EventEmitter(sink, new SessionRef(SOURCE, thread, state.textOrNull("parent"), false));
        events.title(TitleKind.CUSTOM, transcript.title());
        if (state.get("imported").isTrue()) {
            ImportedTurns.originalOf(thread, homeOf(file)).ifPresent(events::copyOf);
        }
        boolean headerIsNew = from.byteSize() == 0
                || !from.cursor().get("state").get("identified").isTrue();
        if (headerIsNew && Reverts.isOne(file) && !sink.hasEnough()) {
            events.undone(Reverts.undoneBy(file, thread));
        }
        return end;
    }

    @Override
    public String reread(Role role, String text) {
        return role == Role.HUMAN ? CodexPrompts.typed(text) : ImportedTurns.withoutTools(text);
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        return input.opensWith(record ->
                        Set.of("session_meta", "response_item", "event_msg").contains(record.text("type"))
                                || record.get("record_type").isText())
                && PathTracker.feed(input, (state, path) -> new CodexParser(Path.of(input.id()), state, path), sink);
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("codex resume " + nativeId);
    }

    @Override
    public Optional<AgentWriter> writer(HeldSession session) throws IOException {
        return Optional.of(CodexWriter.of(session));
    }

    @Override
    public List<SettingsEntry> settings(AgentSettings settings) {
        return entries(Path.of(".codex"), settings, AgentSettings.skill(".agents"), AgentSettings.hookCommand(SOURCE));
    }

    @Override
    public List<SettingsEntry> globalSettings(Environment environment) {
        return entries(
                homeIn(environment),
                GlobalSettings.SERVER,
                GlobalSettings.skill(environment.home().resolve(".agents")),
                GlobalSettings.hookCommand(SOURCE));
    }

    private static List<SettingsEntry> entries(Path folder, AgentSettings settings, SettingsEntry skill, String hook) {
        String config = folder.resolve("config.toml").toString();
        return Stream.concat(
                        Stream.of(
                                settings.tomlServer(config, "mcp_servers"),
                                new SettingsEntry.TomlKey(config, "mcp_optional_startup_grace_ms", SERVER_MILLIS),
                                skill),
                        HOOKS.entries(folder.resolve("hooks.json").toString(), hook, TimeUnit.SECONDS).stream())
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

    @Override
    public Optional<String> globalApproval() {
        return Optional.of("trust rekal's hooks in /hooks; until then it skips them without a word");
    }
}
