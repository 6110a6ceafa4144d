package rekal.cli.worker;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Optional;
import java.util.stream.Stream;
import rekal.capture.RekalException;

/** The folder of the store that a worker serves. It is held open, so that no other folder can get its inode. */
final class StoreFolder implements AutoCloseable {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    private final Path path;
    private final FileChannel open;
    private final Optional<Object> inode;

    StoreFolder(Path path) {
        this.path = path;
        try {
            open = FileChannel.open(path);
        } catch (IOException cause) {
            throw RekalException.cannot("open " + path, cause);
        }
        inode = inodeOf(path);
    }

    private static Optional<Object> inodeOf(Path file) {
        try {
            return Optional.ofNullable(
                    Files.readAttributes(file, BasicFileAttributes.class).fileKey());
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private boolean isAt(Path other) {
        return inode.isPresent() && inodeOf(other).equals(inode);
    }

    /** Whether its path still leads to it. If not, whatever is there is another repository's. */
    boolean isInPlace() {
        return isAt(path);
    }

    /** Where it is now. Empty if it was deleted, or the system does not tell. */
    Optional<Path> location() {
        try (Stream<Path> descriptors = Files.list(DESCRIPTORS)) {
            Optional<Path> descriptor = descriptors.filter(this::isAt).findFirst();
            return descriptor.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Files.readSymbolicLink(descriptor.get())).filter(this::isAt);
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        try {
            open.close();
        } catch (IOException cause) {
            throw RekalException.cannot("close " + path, cause);
        }
    }
}
