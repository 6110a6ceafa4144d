package rekal.capture.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.TimeUnit;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;

/** The layout of {@code <git common dir>/rekal}. The index, the vectors and the packs are caches. */
public record Store(Path folder) {
    public static Store of(Repository repository) {
        return new Store(repository.commonDir().resolve("rekal"));
    }

    public Path ledger() {
        return folder.resolve("data.db");
    }

    public Path queue() {
        return folder.resolve("queue");
    }

    public Path index() {
        return folder.resolve("index");
    }

    public Path vectors() {
        return folder.resolve("vectors");
    }

    /** The git repository that holds the snapshots. */
    public Path snapshots() {
        return folder.resolve("snapshots");
    }

    /** The git repository that caches shared packs. */
    public Path packs() {
        return folder.resolve("packs");
    }

    /** Every work tree and agent folder seen so far. */
    public Path places() {
        return folder.resolve("places");
    }

    /** What is known of each transcript without reading it. */
    public Path seen() {
        return folder.resolve("seen");
    }

    public boolean exists() {
        return Files.exists(ledger());
    }

    public void create() {
        try {
            Files.createDirectories(folder);
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            Files.createDirectories(queue());
        } catch (IOException cause) {
            throw RekalException.cannot("create " + folder, cause);
        }
    }

    public boolean isWritable() {
        // Asks the kernel, so a read-only mount counts; a sandbox may still refuse a write.
        return Files.isWritable(folder);
    }

    /** The lock that orders all who write the ledger or the index, and lets readers of the ledger in between. */
    public FileMutex lock() {
        return new FileMutex(folder.resolve("lock"));
    }

    /** Changes whenever the ledger does, and can be had without opening it. */
    public String ledgerStamp() {
        return stamp(ledger()) + '+' + stamp(folder.resolve("data.db.wal"));
    }

    /** A file's size and time. */
    public static String stamp(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.size() + "@" + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
        } catch (IOException _) {
            return "none";
        }
    }
}
