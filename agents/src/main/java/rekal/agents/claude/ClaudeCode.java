package rekal.agents.claude;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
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
import rekal.agents.events.PathTracker;
import rekal.agents.hooks.CommonDialect;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.GlobalSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.capture.Environment;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.reader.TypedWords;
import rekal.capture.session.Coverage;
import rekal.capture.session.Role;

/** Finds and reads Claude Code's transcripts. */
public final class ClaudeCode implements Agent, SceneWriter {
    static final String SOURCE = "claude-code";

    private static final String SERVERS_FILE = ".mcp.json";
    private static final CommonDialect HOOKS = new CommonDialect(
            new CommonDialect.Tool("PreToolUse", "Edit|MultiEdit|Write"),
            new CommonDialect.Tool("PostToolUseFailure", "Bash"),
            event -> Optional.of(event.text("error")),
            List.of("Stop", "SessionEnd", "PreCompact"),
            Duration.ofSeconds(60));
    private static final Set<String> NOT_TRANSCRIPTS = Set.of("memory", "tool-results", "journal.jsonl");

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public TypedWords typedWords() {
        return TypedText.WORDS;
    }

    static Path homeIn(Environment environment) {
        return FolderTable.paths("claude-home", environment).getFirst();
    }

    /** The file in which Claude Code remembers the user's answers. */
    static Path stateIn(Environment environment) {
        return environment.path("CLAUDE_CONFIG_DIR").orElse(environment.home()).resolve(".claude.json");
    }

    @Override
    public boolean recordsBranch() {
        return true;
    }

    @Override
    public List<Path> filesOf(Path transcript) {
        // Long output of a tool is saved beside the transcript.
        Path outputs = transcript.resolveSibling(Folders.stem(transcript)).resolve("tool-results");
        return Stream.concat(Stream.of(transcript), new Findings().list(outputs).stream())
                .toList();
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        for (Path project : findings.list(folder)) {
            String name = project.getFileName().toString();
            boolean strayFile = !name.startsWith("-") && Files.isRegularFile(project);
            if (!strayFile && workTrees.stream().anyMatch(workTree -> ProjectFolders.mayConcern(name, workTree))) {
                findings.walk(
                        project, ClaudeCode::isNoise, file -> file.toString().endsWith(".jsonl"));
            }
        }
    }

    /** The helpers that compact a context or suggest a prompt only replay their parent. */
    private static boolean isNoise(String name) {
        return NOT_TRANSCRIPTS.contains(name)
                || name.startsWith("agent-acompact-")
                || name.startsWith("agent-aprompt_suggestion-");
    }

    @Override
    public boolean isFiledUnder(Findings.Found transcript, Path workTree) {
        return ProjectFolders.isFor(ProjectFolders.of(transcript.path()), workTree.toString());
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path file = transcript.path();
        return PathTracker.readLog(
                file, from, Coverage.SOME, (state, path) -> new ClaudeParser(file, state, path), sink);
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        return input.opensWith(record -> ClaudeParser.isMessage(record)
                        || record.get("leafUuid").isText()
                        || ClaudeParser.BOOKKEEPING.contains(record.text("type")))
                && !input.opensWith(record ->
                        record.get("content").isPresent() && record.get("role").isText())
                && PathTracker.feed(input, (state, path) -> new ClaudeParser(originalPath(input), state, path), sink);
    }

    @Override
    public String typedInCopy(String message) {
        return TypedText.ofBlock(message);
    }

    @Override
    public String reread(Role role, String text) {
        return role == Role.HUMAN ? TypedText.own(text) : text;
    }

    private static Path originalPath(ImportFile input) {
        Path file = input.file().path();
        String name = Folders.stem(file).matches("agent-\\w+") ? Folders.stem(file) : idOf(input);
        return file.resolveSibling(name + ".jsonl");
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("claude --resume " + nativeId);
    }

    /** A session is named by its file. If that has been renamed, its records still tell. */
    private static String idOf(ImportFile input) {
        return input.isIdGiven() || input.content().opening().contains('"' + input.id() + '"')
                ? input.id()
                : input.content().head().reversed().stream()
                        .map(record -> record.text("sessionId"))
                        .filter(id -> id.matches("[\\w-]+"))
                        .findFirst()
                        .orElse(input.id());
    }

    @Override
    public Optional<AgentWriter> writer(HeldSession session) throws IOException {
        return Optional.of(ClaudeWriter.of(session));
    }

    @Override
    public List<SettingsEntry> settings(AgentSettings settings) {
        String hooks = settings.shared() ? ".claude/settings.json" : ".claude/settings.local.json";
        return Stream.concat(
                        Stream.of(settings.eagerServer(SERVERS_FILE), AgentSettings.skill(".claude")),
                        hooksIn(hooks, AgentSettings.hookCommand(SOURCE)))
                .toList();
    }

    @Override
    public List<SettingsEntry> globalSettings(Environment environment) {
        Path home = homeIn(environment);
        return Stream.concat(
                        Stream.of(
                                GlobalSettings.SERVER.eagerServer(
                                        stateIn(environment).toString()),
                                GlobalSettings.skill(home)),
                        hooksIn(home.resolve("settings.json").toString(), GlobalSettings.hookCommand(SOURCE)))
                .toList();
    }

    private static Stream<SettingsEntry> hooksIn(String file, String command) {
        // A hook runs wherever the agent's shell has gone.
        return HOOKS.entries(file, "cd \"${CLAUDE_PROJECT_DIR:-.}\" && " + command, TimeUnit.SECONDS).stream();
    }

    /** Claude Code also takes a project's servers from the user's own file. */
    @Override
    public Map<String, SettingsEntry> privateAlternatives(
            AgentSettings settings, Environment environment, Path workTree) {
        return Map.of(
                SERVERS_FILE, settings.eagerServer(stateIn(environment).toString(), "projects", workTree.toString()));
    }

    @Override
    public List<Path> ownWorkTreeFolders() {
        return List.of(Path.of(".claude", "worktrees"));
    }

    @Override
    public DemoFile transcriptOf(Scene scene) {
        return new ClaudeScene(scene).transcript();
    }

    @Override
    public Optional<HookDialect> hooks() {
        return Optional.of(HOOKS);
    }

    @Override
    public Optional<String> approval() {
        return Optional.of("approve the rekal server when it asks, and allow its tools (mcp__rekal) in /permissions");
    }

    @Override
    public Optional<String> globalApproval() {
        return Optional.of("allow rekal's tools (mcp__rekal) in /permissions");
    }
}
