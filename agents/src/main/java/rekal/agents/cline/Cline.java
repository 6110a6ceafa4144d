package rekal.agents.cline;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Scanner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.agents.Agent;
import rekal.agents.events.EstimatedTimes;
import rekal.agents.events.PathTracker;
import rekal.agents.events.RewindCopies;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.reader.EventSink;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.ImportFile;
import rekal.capture.reader.Position;
import rekal.capture.reader.TypedWords;
import rekal.capture.reader.WholeRecords;
import rekal.capture.session.Coverage;

/** Finds and reads Cline's sessions and its older tasks. Both are rewritten whole, and another file names their folder. */
public final class Cline implements Agent {
    static final String SOURCE = "cline";
    static final String MESSAGES = ".messages.json";
    private static final String TASK = "api_conversation_history.json";
    private static final Pattern FOLDER =
            Pattern.compile("(?:\"cwd\":\\s*\"|Working Directory: )(/[^\"\\\\]*)(?:\"|\\\\n)"
                    + "|# Current Working Directory \\((/[^\"\\\\]*?)\\) Files");
    private static final int FOLDER_HORIZON = 16 << 20;

    @Override
    public String source() {
        return SOURCE;
    }

    @Override
    public TypedWords typedWords() {
        return SessionParser.WORDS;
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
        Json history = WholeRecords.jsonOrAbsent(historyOf(folder));
        Map<String, Json> tasks = byId(history);
        boolean anyUnplaced = false;
        for (Path task : findings.list(folder)) {
            Json listed = tasks.getOrDefault(nameOf(task), Json.ABSENT);
            String launch = listed.text("cwdOnTaskInitialization");
            if (isDamaged(history, historyOf(folder))) {
                launch = folderNamedIn(task.resolve(TASK));
                anyUnplaced |= launch.isEmpty();
            }
            if (Files.isDirectory(task) && Folders.mayConcern(launch, workTrees)) {
                int first = findings.files().size();
                findings.add(task.resolve(TASK), launch);
                stampFrom(first, listed, findings);
            }
        }
        if (anyUnplaced) {
            reportDamage(historyOf(folder), findings);
        }
    }

    private static void findSessions(Path folder, Collection<Path> workTrees, Findings findings) {
        for (Path session : findings.list(folder)) {
            Json manifest = manifestIn(session);
            String launch = manifest.text("cwd");
            if (isDamaged(manifest, manifestOf(session))) {
                reportDamage(manifestOf(session), findings);
            }
            if (Files.isDirectory(session) && Folders.mayConcern(launch, workTrees)) {
                int first = findings.files().size();
                findings.walk(session, launch, file -> file.toString().endsWith(MESSAGES));
                stampFrom(first, manifest, findings);
            }
        }
    }

    private static boolean isDamaged(Json description, Path file) {
        return !description.isPresent() && Files.isRegularFile(file);
    }

    /** Without its folder a conversation may belong to any repository, so each one reports the damage. */
    private static void reportDamage(Path file, Findings findings) {
        findings.unreadable(file, new IOException("it should name a conversation's folder, but is not whole JSON"));
    }

    /** The folder in what is left of a damaged manifest, or in what Cline told the model. Empty if there is none. */
    private static String folderNamedIn(Path file) {
        try (Scanner text = new Scanner(file, ISO_8859_1)) {
            if (text.findWithinHorizon(FOLDER, FOLDER_HORIZON) == null) {
                return "";
            }
            String escaped =
                    requireNonNullElse(text.match().group(1), text.match().group(2));
            return JsonText.parse('"' + new String(escaped.getBytes(ISO_8859_1), UTF_8) + '"')
                    .text();
        } catch (IOException _) {
            return "";
        }
    }

    /** Puts a description into the stamps of the files that were just found, so that they are read again when it changes. */
    private static void stampFrom(int first, Json description, Findings findings) {
        findings.files()
                .subList(first, findings.files().size())
                .replaceAll(found -> found.alsoChangedBy(description.toString()));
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

    /** In place of a damaged one, just the folder, if that can still be told. */
    static Json manifestIn(Path session) {
        Json manifest = WholeRecords.jsonOrAbsent(manifestOf(session));
        if (!isDamaged(manifest, manifestOf(session))) {
            return manifest;
        }
        return Stream.of(manifestOf(session), messagesIn(session))
                .map(Cline::folderNamedIn)
                .filter(folder -> !folder.isEmpty())
                .findFirst()
                .map(folder -> new Json(Json.object("cwd", folder)))
                .orElse(Json.ABSENT);
    }

    static Path messagesIn(Path session) {
        return session.resolve(nameOf(session) + MESSAGES);
    }

    private static String nameOf(Path path) {
        return String.valueOf(path.getFileName());
    }

    static Path parentOf(Path path) {
        return path.toAbsolutePath().resolve("..").normalize();
    }

    @Override
    public Position read(Findings.Found transcript, Position from, EventSink sink) throws IOException {
        Path folder = parentOf(transcript.path());
        PathTracker path = new PathTracker(sink);
        Position end = WholeRecords.ofJson(
                transcript.path(),
                // Drop the hash, so that unchanged messages are read again once a damaged manifest is repaired.
                Position.START.withCursor(from.cursor()),
                state -> transcript.path().endsWith(TASK)
                        ? taskParser(nameOf(folder), transcript, state, path)
                        : sessionParser(transcript.path(), manifestIn(folder), path));
        path.tell(end.isUnknown() ? Coverage.SOME : Coverage.RECENT);
        if (from.byteSize() == 0 && transcript.path().equals(messagesIn(folder))) {
            RewindCopies.tell(transcript.path(), new RestoredSessions(transcript.path()), sink);
        }
        return end;
    }

    private static TaskParser taskParser(String id, Findings.Found file, Json state, EventSink sink) {
        Json listed = byId(WholeRecords.jsonOrAbsent(historyOf(parentOf(parentOf(file.path())))))
                .getOrDefault(id, Json.ABSENT);
        return new TaskParser(id, listed, file.folder(), EstimatedTimes.estimate(file, state), state, sink);
    }

    private static SessionParser sessionParser(Path file, Json manifest, EventSink sink) {
        return new SessionParser(nameOf(file).replace(MESSAGES, ""), manifest, sink)
                .withSummary(CompactedHistory.summaryBeside(file));
    }

    @Override
    public boolean importFrom(ImportFile input, EventSink sink) throws IOException {
        Path file = input.file().path();
        if (input.opensWith(SessionParser::isSession)) {
            Json manifest = nameOf(file).endsWith(MESSAGES)
                    ? WholeRecords.jsonOrAbsent(file.resolveSibling(nameOf(file).replace(MESSAGES, ".json")))
                    : Json.ABSENT;
            return input.feed(sessionParser(file, manifest.isPresent() ? manifest : manifestIn(parentOf(file)), sink));
        }
        if (input.opensWith(record ->
                record.get("messages_path").isText() && record.get("session_id").isText())) {
            throw new IOException("it only describes a Cline session; import the " + MESSAGES + " file beside it");
        }
        if (!input.opensWith(TaskParser::opensTask)) {
            return false;
        }
        String folder = nameOf(parentOf(file));
        return input.feed(taskParser(folder.matches("\\d{13}") ? folder : input.id(), input.file(), Json.ABSENT, sink));
    }

    @Override
    public Optional<String> resumeCommand(Path transcript, String nativeId) {
        return Optional.of("cline --id " + nativeId).filter(_ -> transcript.endsWith(nativeId + MESSAGES));
    }
}
