package rekal.capture.redact;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.file.Path;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import org.apiguardian.api.API;
import rekal.capture.session.Hashes;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.UserState;

/**
 * The records that a user has forgotten in any of their clones, by hashes of their keys. A new clone captures the transcripts afresh,
 * and an older backup has the text too; by this list neither shares it.
 */
@API(status = INTERNAL)
public record ForgottenRecords(Path home) {
    private static final String WHOLE = "whole ";

    private Path file() {
        return new UserState(home).file("forgotten-records");
    }

    /** {@code whole} are those that lost all their text, among the {@code keys} of all that lost any. */
    public void add(Collection<UUID> keys, Collection<UUID> whole) {
        if (keys.isEmpty()) {
            return;
        }
        try (FileMutex.Held _ = new UserState(home).lock()) {
            Set<String> lines =
                    new LinkedHashSet<>(SafeFiles.read(file()).lines().toList());
            keys.forEach(key -> lines.add(lineOf(key.toString())));
            whole.forEach(key -> lines.add(lineOf(WHOLE + key)));
            UserState.writePrivately(file(), String.join("\n", lines) + "\n");
        }
    }

    private static String lineOf(String key) {
        return HexFormat.of().toHexDigits(Hashes.text(key));
    }

    public Known read() {
        return new Known(Set.copyOf(SafeFiles.read(file()).lines().toList()));
    }

    /** The list at one moment. */
    public record Known(Set<String> lines) {
        public boolean lostText(UUID key) {
            return lines.contains(lineOf(key.toString()));
        }

        public boolean lostAll(UUID key) {
            return lines.contains(lineOf(WHOLE + key));
        }
    }
}
