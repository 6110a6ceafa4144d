package rekal.capture.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;

/** File operations that leave either the old state or the new. */
public final class SafeFiles {
    private SafeFiles() {}

    public static void replace(Path file, String text) {
        replace(file, text.getBytes(UTF_8), null);
    }

    /** Writes aside, then renames. Without permissions, the file gets those of any new file. */
    public static void replace(Path file, byte[] content, @Nullable Set<PosixFilePermission> permissions) {
        Path aside = file.resolveSibling("." + file.getFileName() + "."
                + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        try {
            try {
                Files.write(aside, content);
                if (permissions != null) {
                    Files.setPosixFilePermissions(aside, permissions);
                }
                Files.move(aside, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(aside);
            }
        } catch (IOException cause) {
            throw RekalException.cannot("write " + file, cause);
        }
    }

    public static Path createFolder(Path folder) {
        try {
            return Files.createDirectories(folder);
        } catch (IOException cause) {
            throw RekalException.cannot("create " + folder, cause);
        }
    }

    /** Renames in one step, over any file of that name. */
    public static void move(Path from, Path to) {
        try {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException cause) {
            throw RekalException.cannot("write " + to, cause);
        }
    }

    /** A file's text, decoded leniently; empty when there is no such file. */
    public static String read(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (NoSuchFileException _) {
            return "";
        } catch (IOException cause) {
            throw RekalException.cannot("read " + file, cause);
        }
    }

    /** The entries of a folder, sorted; none when there is no such folder. */
    public static List<Path> list(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (NoSuchFileException _) {
            return List.of();
        } catch (IOException cause) {
            throw RekalException.cannot("read " + folder, cause);
        }
    }

    /** Deletes a file, a link, or a folder with all that is in it. Links are not followed. */
    public static void delete(Path path) {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            list(path).forEach(SafeFiles::delete);
        }
        try {
            Files.deleteIfExists(path);
        } catch (IOException cause) {
            throw RekalException.cannot("delete " + path, cause);
        }
    }

    /** A text that is bundled beside a class. */
    public static String resource(Class<?> owner, String name) {
        try (InputStream stream = requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(stream.readAllBytes(), UTF_8);
        } catch (IOException cause) {
            throw RekalException.cannot("read rekal's own " + name, cause);
        }
    }
}
