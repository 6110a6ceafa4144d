package rekal.engine.agents;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import rekal.agents.settings.HookEntry;
import rekal.agents.settings.SettingsEntry;
import rekal.capture.store.SafeFiles;

/** Reads and writes an agent's files, and keeps their links and permissions. An empty text stands for no file. */
final class SettingsFiles {
    private SettingsFiles() {}

    /** Strictly, so that a file in another encoding is refused and not spoilt. */
    static String read(Path file) throws IOException {
        try {
            return Files.exists(file) ? Files.readString(file) : "";
        } catch (CharacterCodingException cause) {
            throw new IOException("it is not UTF-8", cause);
        }
    }

    /** Whether a file that is meant for the hooks among these entries has a text. */
    static boolean hooksHave(Path root, List<SettingsEntry> entries, String text) {
        return entries.stream()
                .filter(entry -> entry instanceof HookEntry || entry instanceof SettingsEntry.OwnHooks)
                .map(entry -> root.resolve(entry.file()))
                .distinct()
                .anyMatch(file -> has(file, text));
    }

    private static boolean has(Path file, String text) {
        try {
            return read(file).contains(text);
        } catch (IOException _) {
            // The agent cannot read it either.
            return false;
        }
    }

    /** A file that is left empty is deleted, and so are the folders below {@code root} that are empty then. */
    static void write(Path root, Path file, String before, String text) throws IOException {
        if (text.equals(before)) {
            return;
        }
        if (text.isEmpty() && !Files.isSymbolicLink(file)) {
            deleteWithEmptyFolders(root, file);
            return;
        }
        // A link is kept, and what it leads to must stay valid JSON.
        byte[] content = (text.isEmpty() && file.toString().endsWith(".json") ? "{}\n" : text).getBytes(UTF_8);
        if (Files.exists(file)) {
            SafeFiles.replace(file.toRealPath(), content, Files.getPosixFilePermissions(file));
        } else {
            Files.createDirectories(file.getParent());
            SafeFiles.replace(file, content, null);
        }
    }

    private static void deleteWithEmptyFolders(Path root, Path file) throws IOException {
        Files.delete(file);
        for (Path folder = file.getParent();
                folder != null
                        && folder.startsWith(root)
                        && !folder.equals(root)
                        && !Files.isSymbolicLink(folder)
                        && SafeFiles.list(folder).isEmpty();
                folder = folder.getParent()) {
            Files.delete(folder);
        }
    }
}
