package rekal.capture.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.IoSteps;
import rekal.capture.RekalException;

/** File operations that leave either the old state or the new, also after a power cut. */
public final class SafeFiles {
    private SafeFiles() {}

    public static void replace(Path file, String text) {
        replace(file, text.getBytes(UTF_8), null);
    }

    /** Writes aside, syncs, then renames. Without permissions, the file gets those of any new file. */
    public static void replace(Path file, byte[] content, @Nullable Set<PosixFilePermission> permissions) {
        writeAside(file, content, permissions, true);
    }

    /** As {@link #replace} without the syncs, for a file that may come back empty or old after a power cut. */
    public static void replaceCache(Path file, byte[] content) {
        writeAside(file, content, null, false);
    }

    public static void replaceCache(Path file, byte[] content, Set<PosixFilePermission> permissions) {
        writeAside(file, content, permissions, false);
    }

    public static void replaceCache(Path file, String text) {
        replaceCache(file, text.getBytes(UTF_8));
    }

    private static void writeAside(
            Path file, byte[] content, @Nullable Set<PosixFilePermission> permissions, boolean durable) {
        Path aside = file.resolveSibling("." + file.getFileName() + "."
                + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        try {
            try {
                Files.createFile(aside);
                if (permissions != null) {
                    // Closed to others before there is anything to read.
                    Files.setPosixFilePermissions(aside, PosixFilePermissions.fromString("rw-------"));
                }
                IoSteps.before(IoSteps.Step.WRITE, file);
                Files.write(aside, content);
                if (permissions != null) {
                    Files.setPosixFilePermissions(aside, permissions);
                }
                rename(aside, file, durable);
            } finally {
                Files.deleteIfExists(aside);
            }
        } catch (IOException cause) {
            throw RekalException.cannot("write " + file, cause);
        }
    }

    private static void rename(Path from, Path to, boolean durable) throws IOException {
        if (durable) {
            sync(from);
        }
        IoSteps.before(IoSteps.Step.RENAME, to);
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        if (durable) {
            sync(requireNonNull(to.toAbsolutePath().getParent()));
        }
    }

    private static void sync(Path path) throws IOException {
        IoSteps.before(IoSteps.Step.SYNC, path);
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        } catch (IOException cause) {
            // Some file systems, such as a virtual machine's shared folders, cannot sync a folder.
            if (!Files.isDirectory(path)) {
                throw cause;
            }
        }
    }

    /** Returns once what was written to a file is on the disk. */
    public static void flush(Path file) {
        try {
            sync(file);
        } catch (IOException cause) {
            throw RekalException.cannot("write " + file, cause);
        }
    }

    /** Adds to the end of a file that others append to as well. */
    public static void append(Path file, String text) {
        try {
            IoSteps.before(IoSteps.Step.WRITE, file);
            Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            sync(file);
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

    /** Makes it, for its owner alone. */
    public static Path createPrivateFolder(Path folder) {
        try {
            return Files.setPosixFilePermissions(createFolder(folder), PosixFilePermissions.fromString("rwx------"));
        } catch (IOException cause) {
            throw RekalException.cannot("create " + folder, cause);
        }
    }

    /** Syncs a file, and renames it in one step over any file of that name. */
    public static void move(Path from, Path to) {
        try {
            rename(from, to, true);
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
            if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
                IoSteps.before(IoSteps.Step.DELETE, path);
                Files.deleteIfExists(path);
            }
        } catch (IOException cause) {
            throw RekalException.cannot("delete " + path, cause);
        }
    }

    /** Deletes a folder so that an interruption leaves all of it under its name, or nothing. The next call deletes what is left. */
    public static void discard(Path folder) {
        Path aside = folder.resolveSibling(folder.getFileName() + ".discarded");
        delete(aside);
        if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
            move(folder, aside);
            delete(aside);
        }
    }
}
