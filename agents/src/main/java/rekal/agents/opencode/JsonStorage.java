package rekal.agents.opencode;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import rekal.capture.json.Json;
import rekal.capture.reader.FileStamp;
import rekal.capture.reader.Findings;
import rekal.capture.reader.Folders;
import rekal.capture.reader.WholeRecords;
import rekal.capture.store.SafeFiles;

/** OpenCode's storage before 1.2: a file for each session, message and part. A session's transcript is its folder of messages. */
record JsonStorage(Path root) {
    void find(Findings findings) {
        // An undo changes only the session's own file.
        Map<String, Long> described = new HashMap<>();
        for (Path project : findings.list(root.resolve("session"))) {
            for (Path file : Files.isDirectory(project) ? findings.list(project) : List.<Path>of()) {
                described.put(Folders.stem(file), file.toFile().lastModified());
            }
        }
        for (Path session : findings.list(root.resolve("message"))) {
            List<Path> messages = Files.isDirectory(session) ? findings.list(session) : List.of();
            if (!messages.isEmpty()) {
                // Only the message that was written last can still be growing.
                Path last = Collections.max(
                        messages,
                        Comparator.comparingLong(message -> message.toFile().lastModified()));
                List<File> files = Stream.concat(Stream.of(last), findings.list(partsOf(last)).stream())
                        .map(Path::toFile)
                        .toList();
                long changed = Math.max(
                        files.stream().mapToLong(File::lastModified).max().orElseThrow(),
                        described.getOrDefault(Folders.stem(session), 0L));
                findings.add(new Findings.Found(
                        session,
                        new FileStamp(
                                files.stream().mapToLong(File::length).sum(),
                                TimeUnit.MILLISECONDS.toNanos(changed),
                                messages.size()),
                        Instant.ofEpochMilli(messages.getFirst().toFile().lastModified()),
                        ""));
            }
        }
    }

    private Path partsOf(Path message) {
        return root.resolve("part").resolve(Folders.stem(message));
    }

    static JsonStorage of(Path session) {
        return new JsonStorage(
                requireNonNull(requireNonNull(session.getParent()).getParent()));
    }

    /** A session's messages and their parts. */
    List<Path> files(Path session) {
        return SafeFiles.list(session).stream()
                .flatMap(message -> Stream.concat(Stream.of(message), SafeFiles.list(partsOf(message)).stream()))
                .toList();
    }

    static void read(Path session, Consumer<Json> records) {
        JsonStorage storage = of(session);
        String id = session.getFileName().toString();
        Map<Path, Json> messages = new TreeMap<>();
        SafeFiles.list(session).forEach(file -> messages.put(file, WholeRecords.jsonOrAbsent(file)));
        String folder = messages.values().stream()
                .map(message -> message.get("path").text("cwd"))
                .filter(cwd -> !cwd.isEmpty())
                .findFirst()
                .orElse("");
        records.accept(OpenCodeParser.session(SafeFiles.list(storage.root.resolve("session")).stream()
                .map(project -> WholeRecords.jsonOrAbsent(project.resolve(id + ".json")))
                .filter(info -> info.get("id").isText())
                .findFirst()
                .orElse(new Json(Json.object("id", id, "directory", folder)))));
        messages.entrySet().stream()
                .sorted(Comparator.comparingLong(
                        message -> message.getValue().get("time").number("created")))
                .forEach(message -> records.accept(OpenCodeParser.message(
                        Folders.stem(message.getKey()),
                        message.getValue(),
                        SafeFiles.list(storage.partsOf(message.getKey())).stream()
                                .map(WholeRecords::jsonOrAbsent)
                                .toList(),
                        Json.ABSENT,
                        "")));
    }
}
