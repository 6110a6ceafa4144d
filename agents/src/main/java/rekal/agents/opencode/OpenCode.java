package rekal.agents.opencode;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.apiguardian.api.API;
import rekal.agents.Agent;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.Environment;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.reader.Sqlite;
import rekal.capture.reader.TypedWords;
import rekal.capture.reader.WholeRecords;
import rekal.capture.session.Coverage;
import rekal.capture.store.SafeFiles;
import rekal.capture.text.Resources;

/** Finds and reads OpenCode's sessions. Its generations of storage coexist and share ids, by which they are merged. */
@API(status = INTERNAL)
public final class OpenCode implements Agent {
    static final String SOURCE = "opencode";

    private record LocalServer(String type, List<String> command) {}

    private final String source;

    public OpenCode() {
        this(SOURCE);
    }

    /** For a fork, which keeps the same storage under its own name. */
    OpenCode(String source) {
        this.source = source;
    }

    @Override
    public String source() {
        return source;
    }

    @Override
    public TypedWords typedWords() {
        return OpenCodeParser.WORDS;
    }

    @Override
    public List<String> variables() {
        return List.of("XDG_DATA_HOME");
    }

    @Override
    public List<Path> folders(Environment environment) {
        return List.of(Folders.data(environment).resolve(source));
    }

    @Override
    public List<Path> filesOf(Path transcript) {
        return Files.isDirectory(transcript)
                ? JsonStorage.of(transcript).files(transcript)
                : Agent.super.filesOf(transcript);
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        new JsonStorage(folder.resolve("storage")).find(findings);
        for (Path file : findings.list(folder)) {
            if (isDatabase(file)) {
                Sqlite.survey(
                        file,
                        findings,
                        database -> new SessionTables(database)
                                .sessions(file, launch -> Folders.mayConcern(launch, workTrees)));
            }
        }
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Optional<String> id = Sqlite.idOf(transcript.path());
        // Of two generations the database is read last, and so has the last word.
        OpenCodeParser parser = new OpenCodeParser(source, "", id.isPresent(), sink);
        WholeRecords records = new WholeRecords(parser);
        if (id.isEmpty()) {
            JsonStorage.read(transcript.path(), records::accept);
            if (!sink.hasEnough() && !isMigrated(transcript.path())) {
                parser.tellPath(Coverage.ALL);
            }
            return records.position();
        }
        return Sqlite.read(Sqlite.databaseOf(transcript.path()), database -> {
            new SessionTables(database).read(id.get(), records);
            parser.tellPath(Coverage.ALL);
            return records.position();
        });
    }

    private boolean isDatabase(Path file) {
        return file.getFileName().toString().matches(source + ".*\\.db");
    }

    /** A session that has moved to a database goes on there, and its files stay as they were. */
    private boolean isMigrated(Path messages) {
        String id = messages.getFileName().toString();
        for (Path file : SafeFiles.list(JsonStorage.of(messages).root().resolveSibling(""))) {
            try {
                if (isDatabase(file) && Sqlite.read(file, database -> new SessionTables(database).has(id))) {
                    return true;
                }
            } catch (IOException _) {
                // The search for sessions reports it. It may hold this one.
                return true;
            }
        }
        return false;
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        if (!input.isSqlite()) {
            OpenCodeParser parser = new OpenCodeParser(source, input.id(), false, sink);
            boolean read = input.opensWith(record -> record.get("_role").isText()
                            || (record.get("info").get("id").isText()
                                    && record.get("messages").isPresent()))
                    && input.feed(parser);
            parser.tellPath(Coverage.SOME);
            return read;
        }
        Path file = input.file().path();
        List<Findings.Found> sessions = Sqlite.read(
                file,
                database -> new SessionTables(database).exist()
                        ? new SessionTables(database).sessions(file, _ -> true)
                        : List.of());
        for (Findings.Found session : sessions) {
            read(session, Position.START, sink);
        }
        return !sessions.isEmpty();
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("opencode --session " + nativeId);
    }

    @Override
    public List<SettingsEntry> settings(AgentSettings settings) {
        return List.of(
                new SettingsEntry.Companion("opencode.json", "$schema", null),
                new SettingsEntry.OwnHooks(".opencode/plugins/rekal.js", Resources.text(OpenCode.class, "plugin.js")),
                new SettingsEntry.Server(
                        "opencode.json",
                        List.of("mcp"),
                        AgentSettings.NAME,
                        new LocalServer("local", settings.command())),
                AgentSettings.skill(".opencode"));
    }

    @Override
    public Optional<HookDialect> hooks() {
        return Optional.of(new PluginDialect());
    }
}
