package rekal.agents.kiro;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import rekal.agents.Agent;
import rekal.agents.events.PathTracker;
import rekal.agents.events.RewindCopies;
import rekal.agents.hooks.HookDialect;
import rekal.agents.settings.AgentSettings;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.JsonLines;
import rekal.capture.reader.Position;
import rekal.capture.reader.Sqlite;
import rekal.capture.reader.WholeRecords;
import rekal.capture.session.Coverage;

/** Finds and reads Kiro's conversations: the CLI's logs and database, and the IDE's older and newer files. */
public final class Kiro implements Agent {
    static final String SOURCE = "kiro";

    private static final String DATABASE = "data.sqlite3";
    static final String WORKSPACES = "workspace-sessions";
    private static final String TABLE = "conversations_v2";
    private static final String MESSAGES = "messages.jsonl";
    private static final Duration LONGEST_EXECUTION = Duration.ofDays(1);

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        if (folder.endsWith(WORKSPACES)) {
            for (Path workspace : findings.list(folder)) {
                String launch = decoded(workspace.getFileName().toString());
                if (Folders.mayConcern(launch, workTrees) && Files.isDirectory(workspace)) {
                    findInWorkspace(workspace, launch, findings);
                }
            }
        } else if (Files.exists(folder.resolve(DATABASE)) || folder.endsWith("kiro-cli")) {
            Sqlite.survey(folder.resolve(DATABASE), findings, database -> {
                if (!database.has(TABLE)) {
                    throw Sqlite.changedFormat("table " + TABLE);
                }
                return conversations(database, folder.resolve(DATABASE)).stream()
                        .filter(found -> Folders.mayConcern(found.folder(), workTrees))
                        .toList();
            });
        } else {
            findings.walk(
                    folder,
                    "",
                    file -> file.endsWith(MESSAGES)
                            || (file.toString().endsWith(".jsonl")
                                    && folder.resolve("cli").equals(file.getParent())));
        }
    }

    /** An execution goes on after its session's file was saved, so the latest sessions are read again whenever one is written. */
    private static void findInWorkspace(Path workspace, String launch, Findings findings) {
        int first = findings.files().size();
        findings.walk(workspace, launch, file -> file.toString().endsWith(".json") && !file.endsWith("sessions.json"));
        List<Findings.Found> sessions =
                findings.files().subList(first, findings.files().size());
        ExecutionFiles executions = new ExecutionFiles(workspace, launch);
        Instant added = executions.lastAdded();
        Predicate<Findings.Found> isLatest = found ->
                Instant.EPOCH.plusNanos(found.stamp().modifiedNanos()).isAfter(added.minus(LONGEST_EXECUTION));
        // A log that grows leaves its folder's time as it is. Once none can be growing, the stamps change a last time.
        List<Path> running = added.plus(LONGEST_EXECUTION).isAfter(Instant.now())
                ? sessions.stream().filter(isLatest).map(Findings.Found::path).toList()
                : List.of();
        String written = added + " " + executions.lastWrittenFor(running);
        sessions.replaceAll(found -> isLatest.test(found) ? found.alsoChangedBy(written) : found);
    }

    /** The IDE pads base64url with underscores. */
    private static String decoded(String name) {
        try {
            String path = new String(Base64.getUrlDecoder().decode(name.replaceFirst("[_=]{1,2}$", "")), UTF_8);
            return path.startsWith("/") ? path : "";
        } catch (IllegalArgumentException _) {
            return "";
        }
    }

    private static List<Findings.Found> conversations(Sqlite database, Path file) throws IOException {
        return !database.has(TABLE)
                ? List.of()
                : database
                        .rows("SELECT key, conversation_id, created_at, updated_at, octet_length(value) AS size FROM "
                                + TABLE)
                        .stream()
                        .map(row -> Sqlite.session(
                                file,
                                row.text("conversation_id"),
                                row.text("key"),
                                row.get("created_at"),
                                row.number("size"),
                                row.get("updated_at")))
                        .toList();
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path file = transcript.path();
        Optional<String> id = Sqlite.idOf(file);
        if (id.isEmpty() && !file.toString().endsWith(".json")) {
            return readLog(transcript, from, sink);
        }
        PathTracker path = new PathTracker(sink);
        Position end = id.isPresent()
                ? readRows(id.get(), transcript, path)
                : WholeRecords.ofJson(
                        file,
                        // Drop the hash, since an execution may have changed though this file has not.
                        Position.START.withCursor(from.cursor()),
                        state -> new KiroParser(Folders.stem(file), transcript, Json.ABSENT, state, path));
        path.tell(end.damaged() == 0 && !end.isUnknown() ? Coverage.RECENT : Coverage.SOME);
        return end;
    }

    private static Position readRows(String id, Findings.Found transcript, PathTracker path) throws IOException {
        WholeRecords records = new WholeRecords(new KiroParser(id, transcript, Json.ABSENT, Json.ABSENT, path));
        return Sqlite.read(Sqlite.databaseOf(transcript.path()), database -> {
            database.forEach(
                    "SELECT value FROM " + TABLE + " WHERE conversation_id = ? ORDER BY updated_at",
                    row -> records.accept(records.parsed(row.text("value"))),
                    id);
            return records.position();
        });
    }

    private static Position readLog(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path file = transcript.path();
        Logs logs = new Logs(transcript);
        Position end = PathTracker.readLog(
                file, from, Coverage.ALL_UNDONE, (state, path) -> logs.parser(file, state, path), sink);
        if (from.byteSize() == 0) {
            RewindCopies.tell(file, logs, sink);
        }
        return end;
    }

    /** The CLI's {@code /rewind} goes on in a new session, whose description names the old one. */
    private record Logs(Findings.Found transcript) implements RewindCopies.Transcripts {
        KiroParser parser(Path file, Json state, PathTracker path) {
            String name = Folders.stem(file.endsWith(MESSAGES) ? requireNonNull(file.getParent()) : file);
            return new KiroParser(name, transcript, description(file), state, path);
        }

        @Override
        public void read(Path file, EventSink sink) throws IOException {
            JsonLines.readStart(file, Long.MAX_VALUE, parser(file, Json.ABSENT, new PathTracker(sink)));
        }

        @Override
        public Optional<Path> originalOf(Path file) {
            Json description = description(file);
            String parent = description.text("parent_session_id");
            return description.text("session_created_reason").equalsIgnoreCase("rewind") && parent.matches("[\\w-]+")
                    ? Optional.of(file.resolveSibling(parent + ".jsonl"))
                    : Optional.empty();
        }
    }

    private static Json description(Path log) {
        return WholeRecords.jsonOrAbsent(
                log.resolveSibling((log.endsWith(MESSAGES) ? "session" : Folders.stem(log)) + ".json"));
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        Path file = input.file().path();
        if (input.content().isSqlite()) {
            List<Findings.Found> found = Sqlite.read(file, database -> conversations(database, file));
            for (Findings.Found conversation : found) {
                read(conversation, Position.START, sink);
            }
            return !found.isEmpty();
        }
        if (input.opensWith(record -> record.get("session_state").isObject())) {
            throw new IOException("it only describes a Kiro session; import the .jsonl file of the same name");
        }
        Json description = description(file);
        String id = requireNonNullElse(description.textOrNull("session_id", "id"), input.id());
        return input.opensWith(KiroParser::isConversation)
                && PathTracker.feed(
                        input, (state, path) -> new KiroParser(id, input.file(), description, state, path), sink);
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("kiro-cli chat --resume-id " + nativeId)
                .filter(_ ->
                        !transcript.endsWith(MESSAGES) && !transcript.toString().endsWith(".json"));
    }

    @Override
    public List<SettingsEntry> settings(AgentSettings settings) {
        return List.of(
                settings.server(".kiro/settings/mcp.json"),
                AgentSettings.rules(".kiro/steering/rekal.md", "inclusion: always\n"),
                KiroHooks.entry());
    }

    @Override
    public Optional<HookDialect> hooks() {
        return Optional.of(new KiroHooks());
    }

    @Override
    public Optional<String> approval() {
        return Optional.of("use version 3 or later. Its hooks follow its manual, and have not been run");
    }
}
