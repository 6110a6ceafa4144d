package rekal.capture.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.apiguardian.api.API;

/** Where rekal keeps what belongs to a user, and not to one clone. */
@API(status = INTERNAL)
public record UserState(Path home) {
    public Path file(String name) {
        return folder().resolve(name);
    }

    private Path folder() {
        return home.resolve(".local/state/rekal");
    }

    /** Other clones write these files too. */
    public FileMutex.Held lock() {
        return new FileMutex(SafeFiles.createFolder(folder()).resolve("lock")).exclusive();
    }

    public static void writePrivately(Path file, String text) {
        SafeFiles.replace(file, text.getBytes(UTF_8), PosixFilePermissions.fromString("rw-------"));
    }
}
