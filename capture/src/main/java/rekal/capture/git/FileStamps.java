package rekal.capture.git;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import rekal.capture.FileStamp;

/** Tells whether any of some files has changed, come or gone. Fill it on one thread; after that it is safe for many. */
final class FileStamps {
    private final Map<Path, String> stamps = new HashMap<>();

    /** Call it before the file is read, so that a change in between shows next time. */
    void add(Path file) {
        stamps.computeIfAbsent(file, FileStamps::stamp);
    }

    boolean areCurrent() {
        return stamps.entrySet().stream().allMatch(file -> stamp(file.getKey()).equals(file.getValue()));
    }

    private static String stamp(Path file) {
        try {
            return Files.exists(file) ? FileStamp.of(file) : "";
        } catch (IOException _) {
            return "";
        }
    }
}
