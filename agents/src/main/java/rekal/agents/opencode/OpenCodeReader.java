package rekal.agents.opencode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import rekal.agents.Agent;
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

/** Finds and reads the sessions of OpenCode or of a fork. Its generations of storage coexist, and are merged by id. */
abstract class OpenCodeReader implements Agent {
    private final String source;

    /** {@code source} is also the name of the agent's command, folder and database. */
    OpenCodeReader(String source) {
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

    /** A variable may name a database, which is listed only if its folder does not already give it. */
    @Override
    public List<Path> folders(Environment environment) {
        List<Path> paths = Agent.super.folders(environment);
        return paths.stream()
                .filter(path -> !(paths.contains(path.resolveSibling("")) && isDatabase(path)))
                .toList();
    }

    @Override
    public List<Path> filesOf(Path transcript) {
        return Files.isDirectory(transcript)
                ? JsonStorage.of(transcript).files(transcript)
                : Agent.super.filesOf(transcript);
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        if (Files.isRegularFile(folder)) {
            findInDatabase(folder, workTrees, findings);
            return;
        }
        new JsonStorage(folder.resolve("storage")).find(findings);
        for (Path file : findings.list(folder)) {
            if (isDatabase(file)) {
                findInDatabase(file, workTrees, findings);
            }
        }
    }

    private static void findInDatabase(Path file, Collection<Path> workTrees, Findings findings) {
        Sqlite.survey(
                file,
                findings,
                database ->
                        new SessionTables(database).sessions(file, launch -> Folders.mayConcern(launch, workTrees)));
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Optional<String> id = Sqlite.idOf(transcript.path());
        // The database counts as a copy, so that it is read after the older files and overrides them.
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
        if (!input.content().isSqlite()) {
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
        return Optional.of(source + " --session " + nativeId);
    }
}
