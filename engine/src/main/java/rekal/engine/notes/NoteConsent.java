package rekal.engine.notes;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Instant;
import java.util.Optional;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Whether the worker may write notes, and since when. The yes is {@code rekal.notes}, which has no date. So the store records when
 * it was first seen, and takes the time of the configuration file for that of the yes.
 */
public record NoteConsent(Repository repository) {
    private static final String KEY = "rekal.notes";

    /**
     * The yes, and the file that had it when it was last seen.
     *
     * @param written the file's time; both times are epoch milliseconds
     */
    private record Yes(long since, long written, String hash) {}

    /** Throws if the setting is wrong, or is not the user's own. */
    public boolean isGiven() {
        return repository.settings().notes() && OwnSetting.of(repository, KEY).isPresent();
    }

    /** Whether the user has said yes or no. */
    public boolean isAnswered() {
        try {
            return OwnSetting.of(repository, KEY).isPresent();
        } catch (RekalException _) {
            // It came with the clone.
            return false;
        }
    }

    /** Sets {@code rekal.notes} for this repository. A repeated yes keeps its first time. */
    public void answer(boolean yes) {
        Instant since = (yes && isAnswered() ? since() : Optional.<Instant>empty()).orElseGet(Instant::now);
        repository.git().require("config", "--local", "--replace-all", KEY, yes ? "auto" : "off");
        SafeFiles.delete(file());
        if (yes && isGiven()) {
            save(yesOfTheSetting(), since.toEpochMilli());
        }
    }

    /** For a new store. A yes for all repositories covers this one only from now on. */
    public void startHere() {
        if (isAnswered() && isGiven()) {
            save(yesOfTheSetting(), System.currentTimeMillis());
        }
    }

    /** The time of the yes; empty while notes are off. */
    Optional<Instant> since() {
        boolean isWritable = Store.of(repository).isWritable();
        if (!repository.settings().notes()) {
            if (isWritable) {
                SafeFiles.delete(file());
            }
            return Optional.empty();
        }
        Yes now = yesOfTheSetting();
        Json seen = JsonText.parse(SafeFiles.read(file()));
        boolean isUntouched = seen.number("written") == now.written();
        // A file that was written and reads as before may have said no in between.
        boolean isRenewed = !isUntouched && seen.text("hash").equals(now.hash());
        long since = seen.isPresent() && !isRenewed ? seen.number("since") : now.since();
        if (!isUntouched && isWritable) {
            save(now, since);
        }
        return Optional.of(Instant.ofEpochMilli(since));
    }

    private Yes yesOfTheSetting() {
        long now = System.currentTimeMillis();
        return OwnSetting.of(repository, KEY)
                .map(OwnSetting::file)
                .map(origin -> {
                    long written = origin.toFile().lastModified();
                    return new Yes(Math.min(written, now), written, Hashes.sha256Hex(SafeFiles.read(origin).getBytes(UTF_8)));
                })
                .orElse(new Yes(now, -1, ""));
    }

    private void save(Yes yes, long since) {
        SafeFiles.replace(file(), JsonText.write(new Yes(since, yes.written(), yes.hash())));
    }

    private Path file() {
        return Store.of(repository).noteConsent();
    }
}
