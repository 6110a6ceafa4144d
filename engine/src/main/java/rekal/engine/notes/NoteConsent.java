package rekal.engine.notes;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Whether the worker may write notes, and for which work. The yes is {@code rekal.notes}, which has no date. So the store records
 * when it was first seen, and takes the time of the configuration file for that of the yes.
 */
public record NoteConsent(Repository repository) {
    private static final String KEY = "rekal.notes";

    /** The last time at which the yes was {@code seen}, with the time and the hash of the files that decided it. */
    private record Sighting(ConsentPeriod period, Instant seen, Instant written, long hash) {
        Sighting covering(ConsentPeriod other) {
            return new Sighting(other, seen, written, hash);
        }
    }

    /** Whether the user has said yes. */
    public boolean isGiven() {
        return isAuto() && isAnswered();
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

    /** Sets {@code rekal.notes} for this repository. A repeated yes changes nothing. */
    public void answer(boolean yes) {
        if (!yes || !isGiven()) {
            SafeFiles.delete(file());
            repository.git().require("config", "--local", "--replace-all", KEY, yes ? "auto" : "off");
        }
        if (isGiven()) {
            period();
        }
    }

    /** For a new store. A yes for all repositories covers this one only from now on. */
    public void startHere() {
        if (isGiven()) {
            save(sighting().covering(new ConsentPeriod(Instant.now(), List.of())));
        }
    }

    private boolean isAuto() {
        try {
            return repository.settings().notes();
        } catch (RekalException _) {
            // A wrong value is no yes, and 'status' names it.
            return false;
        }
    }

    /** Empty while notes are off. Throws if the setting is wrong, or is not the user's own. */
    Optional<ConsentPeriod> period() {
        if (!repository.settings().notes()) {
            if (Store.of(repository).isWritable()) {
                SafeFiles.delete(file());
            }
            return Optional.empty();
        }
        Sighting now = sighting();
        Json last = JsonText.parse(SafeFiles.read(file()));
        ConsentPeriod period = last.isPresent() ? ConsentPeriod.of(last.get("period")) : now.period();
        // A file that was written and reads as before may have said no in between.
        if (last.number("hash") == now.hash()
                && !last.text("written").equals(now.written().toString())) {
            period = period.without(new ConsentPeriod.Gap(Instant.parse(last.text("seen")), now.written()));
        }
        save(now.covering(period));
        return Optional.of(period);
    }

    /** As if it were the first. */
    private Sighting sighting() {
        Instant now = Instant.now();
        Optional<Path> origin = OwnSetting.of(repository, KEY).map(OwnSetting::file);
        // Taking a no out of the repository's own file is a yes too, if another file has one.
        List<Path> files = Stream.concat(
                        origin.stream(), Stream.of(repository.commonDir().resolve("config")))
                .toList();
        Instant written = Instant.ofEpochMilli(files.stream()
                .mapToLong(file -> file.toFile().lastModified())
                .max()
                .orElseThrow());
        return new Sighting(
                new ConsentPeriod(origin.isPresent() && written.isBefore(now) ? written : now, List.of()),
                now,
                written,
                Hashes.text(files.stream().map(SafeFiles::read).collect(Collectors.joining())));
    }

    /** If a power cut loses it, the yes only counts from later on. */
    private void save(Sighting sighting) {
        if (Store.of(repository).isWritable()) {
            SafeFiles.replaceCache(file(), JsonText.write(sighting));
        }
    }

    private Path file() {
        return Store.of(repository).noteConsent();
    }
}
