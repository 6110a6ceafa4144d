package rekal.agents.cline;

import static java.util.Objects.requireNonNullElse;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.agents.Agent;
import rekal.agents.events.EstimatedTimes;
import rekal.capture.Environment;
import rekal.capture.json.Json;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Fields;
import rekal.capture.reader.FileStamp;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.Position;
import rekal.capture.reader.Upload;
import rekal.capture.reader.WholeRecords;

/** Finds and reads Cline's sessions and its older tasks. Both are rewritten whole, and another file names their folder. */
@API(status = INTERNAL)
public final class Cline implements Agent {
    static final String SOURCE = "cline";
    private static final String MESSAGES = ".messages.json";
    private static final String TASK = "api_conversation_history.json";

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public List<String> variables() {
        return List.of("CLINE_DIR", "CLINE_DATA_DIR", "XDG_CONFIG_HOME");
    }

    @Override
    public List<Path> folders(Environment environment) {
        Path home = environment.path("CLINE_DIR").orElse(environment.home().resolve(".cline"));
        Path data = environment.path("CLINE_DATA_DIR").orElse(home.resolve("data"));
        return Stream.concat(
                        Stream.of(data.resolve("sessions"), data.resolve("tasks")),
                        Folders.globalStorage("Code", environment)
                                .map(storage -> storage.resolve("saoudrizwan.claude-dev/tasks")))
                .toList();
    }

    @Override
    public void find(Path folder, Collection<Path> workTrees, Findings findings) {
        if (folder.endsWith("tasks")) {
            findTasks(folder, workTrees, findings);
        } else {
            findSessions(folder, workTrees, findings);
        }
    }

    private static void findTasks(Path folder, Collection<Path> workTrees, Findings findings) {
        Map<String, Json> history = byId(description(historyOf(folder), findings));
        for (Path task : findings.list(folder)) {
            Json listed = history.getOrDefault(nameOf(task), Json.ABSENT);
            String launch = listed.text("cwdOnTaskInitialization");
            if (Files.isDirectory(task) && Folders.mayConcern(launch, workTrees)) {
                int first = findings.files().size();
                findings.add(task.resolve(TASK), launch);
                stampFrom(first, listed, findings);
            }
        }
    }

    private static void findSessions(Path folder, Collection<Path> workTrees, Findings findings) {
        for (Path session : findings.list(folder)) {
            Json manifest = description(manifestOf(session), findings);
            String launch = manifest.text("cwd");
            if (Files.isDirectory(session) && Folders.mayConcern(launch, workTrees)) {
                int first = findings.files().size();
                findings.walk(session, launch, file -> file.toString().endsWith(MESSAGES));
                stampFrom(first, manifest, findings);
            }
        }
    }

    /** Nothing else tells whose a conversation is, so damage to this file is a problem in every repository. */
    private static Json description(Path file, Findings findings) {
        Json description = WholeRecords.beside(file);
        if (!description.isPresent() && Files.isRegularFile(file)) {
            findings.unreadable(file, new IOException("it should name a conversation's folder, but is not whole JSON"));
        }
        return description;
    }

    /** Puts a description into the stamps of the files that were just found, so that they are read again when it changes. */
    private static void stampFrom(int first, Json description, Findings findings) {
        int hash = description.toString().hashCode();
        findings.files().subList(first, findings.files().size()).replaceAll(found -> {
            FileStamp own = found.stamp();
            FileStamp stamp = new FileStamp(own.size(), own.modifiedNanos(), own.inode() + hash);
            return new Findings.Found(found.path(), stamp, found.created(), found.folder());
        });
    }

    private static Path historyOf(Path tasks) {
        return tasks.resolveSibling("state/taskHistory.json");
    }

    private static Map<String, Json> byId(Json history) {
        Map<String, Json> byId = new HashMap<>();
        history.items().forEach(task -> byId.put(task.text("id"), task));
        return byId;
    }

    private static Path manifestOf(Path session) {
        return session.resolve(nameOf(session) + ".json");
    }

    private static Json manifestIn(Path session) {
        return WholeRecords.beside(manifestOf(session));
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }

    private static Path parentOf(Path path) {
        return path.toAbsolutePath().resolve("..").normalize();
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path folder = parentOf(transcript.path());
        return WholeRecords.ofJson(
                transcript.path(),
                // Without its hash, since the same messages mean more once their description is mended.
                Position.START.withCursor(from.cursor()),
                state -> transcript.path().endsWith(TASK)
                        ? taskParser(nameOf(folder), transcript, state, sink)
                        : sessionParser(transcript.path(), manifestIn(folder), state, sink));
    }

    private static TaskParser taskParser(String id, Findings.Found file, Json state, EventSink sink) {
        Json listed = byId(WholeRecords.beside(historyOf(parentOf(parentOf(file.path())))))
                .getOrDefault(id, Json.ABSENT);
        return new TaskParser(id, listed, EstimatedTimes.estimate(file, state), sink);
    }

    private static SessionParser sessionParser(Path file, Json manifest, Json state, EventSink sink) {
        Json fork = manifest.get("metadata").get("fork");
        String original = fork.text("forkedFromSessionId");
        boolean hasOriginal =
                original.matches("[\\w-]+") && Files.isDirectory(parentOf(file).resolveSibling(original));
        // The first reading decides, or a copy's turns would come late once its original is deleted.
        long copiedUntil = state.number("copiedUntil");
        if (!state.isPresent() && hasOriginal) {
            copiedUntil = requireNonNullElse(Fields.time(fork.get("forkedAt")), Instant.EPOCH)
                    .toEpochMilli();
        }
        return new SessionParser(nameOf(file).replace(MESSAGES, ""), manifest, copiedUntil, sink);
    }

    @Override
    public boolean importFrom(Upload upload, EventSink sink) throws IOException {
        Path file = upload.file().path();
        if (upload.opensWith(SessionParser::isSession)) {
            Json manifest = nameOf(file).endsWith(MESSAGES)
                    ? WholeRecords.beside(file.resolveSibling(nameOf(file).replace(MESSAGES, ".json")))
                    : Json.ABSENT;
            return upload.feed(sessionParser(
                    file, manifest.isPresent() ? manifest : manifestIn(parentOf(file)), Json.ABSENT, sink));
        }
        if (upload.opensWith(record ->
                record.get("messages_path").isText() && record.get("session_id").isText())) {
            throw new IOException("it only describes a Cline session; import the " + MESSAGES + " file beside it");
        }
        if (!upload.opensWith(TaskParser::opensTask)) {
            return false;
        }
        String folder = nameOf(parentOf(file));
        return upload.feed(
                taskParser(folder.matches("\\d{13}") ? folder : upload.id(), upload.file(), Json.ABSENT, sink));
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("cline --id " + nativeId).filter(_ -> transcript.endsWith(nativeId + MESSAGES));
    }
}
