package rekal.agents.gemini;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import rekal.agents.Agent;
import rekal.agents.FolderTable;
import rekal.agents.events.PathTracker;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.GlobalSettings;
import rekal.agents.settings.HookEntry;
import rekal.agents.settings.SettingsEntry;
import rekal.agents.writer.AgentWriter;
import rekal.agents.writer.HeldSession;
import rekal.capture.Environment;
import rekal.capture.git.Git;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.reader.TypedWords;
import rekal.capture.reader.WholeRecords;
import rekal.capture.session.Coverage;
import rekal.capture.session.Hashes;

/** Finds and reads Gemini CLI's chats. They name no folder: it is taken from the project folder that holds them. */
public final class Gemini implements Agent {
    static final String SOURCE = "gemini-cli";
    static final String SETTINGS = ".gemini/settings.json";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public TypedWords typedWords() {
        return GeminiParser.WORDS;
    }

    /** The folder that has the user's {@code .gemini}. */
    static Path homeIn(Environment environment) {
        return FolderTable.paths("gemini-home", environment).getFirst();
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        List<Path> projects = findings.list(folder);
        if (projects.isEmpty()) {
            return;
        }
        Map<String, String> launches = new HashMap<>();
        Json registry = WholeRecords.jsonOrAbsent(folder.resolveSibling("projects.json"));
        Stream.concat(
                        Folders.andAbove(workTrees).map(Path::toString),
                        registry.get("projects").fields().keySet().stream())
                .forEach(path -> launches.put(Hashes.sha256Hex(path.getBytes(UTF_8)), path));
        registry.get("projects").fields().forEach((path, slug) -> launches.put(slug.text(), path));
        for (Path project : projects) {
            String launch = Git.linesOf(project.resolve(".project_root")).stream()
                    .findFirst()
                    .map(String::strip)
                    .orElse(launches.getOrDefault(project.getFileName().toString(), ""));
            if (Folders.mayConcern(launch, workTrees) && Files.isDirectory(project)) {
                findings.walk(
                        project.resolve("chats"),
                        launch,
                        file -> file.toString().matches("(?s).*\\.jsonl?"));
            }
        }
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path above = requireNonNull(transcript.path().getParent());
        String parent = above.endsWith("chats") ? null : above.getFileName().toString();
        Path file = transcript.path();
        BiFunction<Json, PathTracker, GeminiParser> parsers = (state, path) -> new GeminiParser(
                Folders.stem(file), parent, transcript.folder(), id -> isHeadless(above, id), state, path);
        if (!file.toString().endsWith(".json")) {
            return PathTracker.readLog(file, from, Coverage.SOME, parsers::apply, sink);
        }
        PathTracker path = new PathTracker(sink);
        Position end = WholeRecords.ofJson(
                file, from, state -> parsers.apply(state, path).ofWholeChat());
        // A chat that is resumed goes on in a log, and this file stays behind.
        if (Files.notExists(file.resolveSibling(file.getFileName() + "l"))) {
            path.tell(Coverage.RECENT);
        }
        return end;
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        return input.opensWith(record -> record.get("projectHash").isText()
                        || record.text("type").equals("gemini"))
                && PathTracker.feed(
                        input, (state, path) -> new GeminiParser(input.id(), null, "", _ -> false, state, path), sink);
    }

    /** A chat does not say how it was run. But the terminal interface adds each prompt to logs.json, and a headless run does not. */
    private static boolean isHeadless(Path chats, String id) {
        Path log = chats.resolveSibling("logs.json");
        Json entries = WholeRecords.jsonOrAbsent(log);
        return Files.notExists(log)
                || (entries.isPresent()
                        && entries.items().stream()
                                .noneMatch(entry -> entry.text("sessionId").equals(id)));
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("gemini --resume " + nativeId);
    }

    @Override
    public Optional<AgentWriter> writer(HeldSession session) throws IOException {
        return Optional.of(GeminiWriter.of(session));
    }

    @Override
    public List<SettingsEntry> settings(AgentSettings settings) {
        // It reads the folder that agents share too, and warns if it finds a skill both there and in its own.
        return Stream.concat(
                        Stream.of(settings.server(SETTINGS), AgentSettings.skill(".agents")),
                        GeminiHooks.entries(SETTINGS, AgentSettings.hookCommand(SOURCE)).stream())
                .toList();
    }

    @Override
    public List<SettingsEntry> globalSettings(Environment environment) {
        Path home = homeIn(environment);
        String file = home.resolve(SETTINGS).toString();
        return Stream.concat(
                        Stream.of(GlobalSettings.SERVER.server(file), GlobalSettings.skill(home.resolve(".agents"))),
                        GeminiHooks.entries(file, GlobalSettings.hookCommand(SOURCE)).stream())
                .toList();
    }

    @Override
    public List<SettingsEntry> retiredSettings() {
        return List.of(AgentSettings.skill(".gemini"), new HookEntry(SETTINGS, "PreCompress", Map.of(), true));
    }

    @Override
    public Optional<HookDialect> hooks() {
        return Optional.of(new GeminiHooks());
    }

    @Override
    public Optional<String> approval() {
        return Optional.of(
                "trust this folder. A headless run hides the tools unless you add \"trust\": true to the rekal server in .gemini/settings.json");
    }

    @Override
    public Optional<String> globalApproval() {
        return Optional.of(
                "trust each folder. A headless run hides the tools unless you add \"trust\": true to the rekal server in its settings.json");
    }
}
