package rekal.capture.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import rekal.capture.StateFolder;

/** Where rekal keeps what belongs to a user, and not to one clone. */
public record UserState(Path home) {
    public static final String LOCK = ".lock";

    public Path file(String name) {
        return folder().resolve(name);
    }

    private Path folder() {
        return StateFolder.in(home);
    }

    /** Makes it, for its owner alone. */
    public Path privateFolder(String name) {
        return SafeFiles.createPrivateFolder(file(name));
    }

    /** The lock of one of its files, which is a file of the same name with {@link #LOCK} added. */
    public static FileMutex lockOf(Path file) {
        return new FileMutex(Path.of(file + LOCK));
    }

    /** Other clones write these files too. */
    public FileMutex.Held lock() {
        return new FileMutex(SafeFiles.createFolder(folder()).resolve("lock")).exclusive();
    }

    public static void writePrivately(Path file, String text) {
        SafeFiles.replace(file, text.getBytes(UTF_8), PosixFilePermissions.fromString("rw-------"));
    }
}
