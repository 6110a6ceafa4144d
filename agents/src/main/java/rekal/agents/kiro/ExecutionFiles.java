package rekal.agents.kiro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.reader.Findings;
import rekal.capture.reader.WholeRecords;
import rekal.capture.session.Hashes;

/**
 * Finds the files in which the older IDE keeps what the agent did about each prompt. It calls that an execution.
 *
 * <p>They lie in a folder that is named by the hash of the workspace's path: the first versions' {@code *.chat} directly in it, and
 * the later ones' logs of actions one folder down.
 */
final class ExecutionFiles {
    private static final Pattern ID = Pattern.compile("\"executionId\"\\s*:\\s*\"([^\"]+)\"");
    private static final int ID_HORIZON = 1 << 20;
    private static final Set<String> OTHER_FOLDERS = Set.of(Kiro.WORKSPACES, "index", "dev_data", "out");
    private static final String LOGS = hashed("KIRO::EXECUTION::SAVES");

    private final Path storage;
    private final String workspace;
    private @Nullable Map<String, List<Path>> byId;

    /** {@code sessions} is the folder with one workspace's sessions, and {@code workspace} that workspace's path. */
    ExecutionFiles(Path sessions, String workspace) {
        storage = sessions.toAbsolutePath().resolve("../..").normalize();
        this.workspace = workspace;
        if (!sessions.toAbsolutePath().normalize().resolveSibling("").endsWith(Kiro.WORKSPACES)) {
            // An imported session that was copied elsewhere has none around it.
            byId = Map.of();
        }
    }

    private static String hashed(String text) {
        return Hashes.sha256Hex(text.getBytes(UTF_8)).substring(0, 32);
    }

    /** When the last of them was added, which their folders tell. The epoch if there is none. */
    Instant lastAdded() {
        return newest(folders().flatMap(folder -> Stream.of(folder, folder.resolve(LOGS))));
    }

    /** When the last of the logs that these sessions name was written. */
    Instant lastWrittenFor(List<Path> sessions) {
        List<String> names = sessions.stream()
                .flatMap(session -> ID.matcher(WholeRecords.jsonOrAbsent(session).toString()).results())
                .map(id -> hashed(id.group(1)))
                .toList();
        return newest(folders().flatMap(folder -> names.stream().map(folder.resolve(LOGS)::resolve)));
    }

    private static Instant newest(Stream<Path> paths) {
        return Instant.ofEpochMilli(
                paths.mapToLong(path -> path.toFile().lastModified()).max().orElse(0));
    }

    Execution read(String id) {
        Json log = WholeRecords.jsonOrAbsent(
                storage.resolve(hashed(workspace)).resolve(LOGS).resolve(hashed(id)));
        if (!log.get("actions").items().isEmpty()) {
            return new Execution(log, Json.ABSENT);
        }
        return new Execution(largest(id, false), largest(id, true));
    }

    /** The chat is saved anew at each call of the model, so the largest file has the most. */
    private Json largest(String id, boolean chat) {
        return byId().getOrDefault(id, List.of()).stream()
                .filter(file -> isChat(file) == chat)
                .sorted(Comparator.comparingLong((Path file) -> -file.toFile().length()))
                .map(WholeRecords::jsonOrAbsent)
                .filter(Json::isPresent)
                .findFirst()
                .orElse(Json.ABSENT);
    }

    private Map<String, List<Path>> byId() {
        if (byId == null) {
            Map<String, List<Path>> found = new HashMap<>();
            files().forEach(file ->
                    found.computeIfAbsent(idIn(file), _ -> new ArrayList<>()).add(file));
            byId = found;
        }
        return byId;
    }

    private static String idIn(Path file) {
        try (Scanner text = new Scanner(file, ISO_8859_1)) {
            return text.findWithinHorizon(ID, ID_HORIZON) == null
                    ? ""
                    : text.match().group(1);
        } catch (IOException _) {
            return "";
        }
    }

    /** Where no folder has the expected name, as for a workspace of several folders, any may be the one. */
    private Stream<Path> folders() {
        Path own = storage.resolve(hashed(workspace));
        return Files.isDirectory(own)
                ? Stream.of(own)
                : entries(storage)
                        .filter(folder -> !OTHER_FOLDERS.contains(String.valueOf(folder.getFileName())))
                        .filter(Files::isDirectory);
    }

    private Stream<Path> files() {
        return folders()
                .flatMap(ExecutionFiles::entries)
                .flatMap(entry -> isChat(entry) ? Stream.of(entry) : entries(entry))
                .filter(Files::isRegularFile);
    }

    private static Stream<Path> entries(Path folder) {
        return Files.isDirectory(folder) ? new Findings().list(folder).stream() : Stream.empty();
    }

    private static boolean isChat(Path file) {
        return file.toString().endsWith(".chat");
    }
}
