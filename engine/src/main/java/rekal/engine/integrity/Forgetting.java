package rekal.engine.integrity;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rekal.capture.Progress;
import rekal.capture.git.Git;
import rekal.capture.git.Repository;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Fact;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Fingerprints;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.snapshot.SnapshotStore;

/** The one exception to append-only. {@code othersHold} says whether another clone has shared any of some rows. */
public record Forgetting(Repository repository, Predicate<List<Fact>> othersHold) {
    private static final long MAX_SEARCHED_BYTES = 256 << 20;

    /** Changes nothing, and names no copies. Empty when no session has the name. */
    public Optional<Forgotten> preview(Unwanted unwanted) {
        return Ledger.read(Store.of(repository), ledger -> new Selection(repository, ledger).of(unwanted))
                .map(erasure -> describe(erasure, List.of(), List.of()));
    }

    /** Empty when no session has the name. */
    public Optional<Forgotten> run(Unwanted unwanted, Progress progress) {
        Store store = Store.of(repository);
        Optional<Erasure> erasure;
        try (FileMutex.Held _ = store.lock().exclusive()) {
            try (Ledger ledger = Ledger.forReading(store)) {
                erasure = new Selection(repository, ledger).of(unwanted);
            }
            if (unwanted instanceof Unwanted.Secret(String secret)) {
                Fingerprints.add(store, repository.environment().home(), secret);
                Purge.notes(store);
            }
            erasure.filter(found -> !found.isEmpty()).ifPresent(found -> Purge.run(repository, found, progress));
        }
        return erasure.map(done -> describe(
                done,
                transcripts(done, unwanted),
                unwanted instanceof Unwanted.Secret(String secret)
                        ? new SnapshotStore(repository).holding(secret)
                        : List.of()));
    }

    private Forgotten describe(Erasure erasure, List<String> transcripts, List<String> snapshots) {
        List<Fact> facts = erasure.facts();
        return new Forgotten(
                facts.size(),
                (int) facts.stream()
                        .filter(fact -> fact.table() == Table.TURN_RECORDS)
                        .map(fact -> fact.text("id"))
                        .distinct()
                        .count(),
                erasure.sessions(),
                transcripts,
                snapshots,
                !facts.isEmpty() && othersHold.test(facts));
    }

    /** A secret may also stand in a tool's output, which the ledger never had. */
    private List<String> transcripts(Erasure erasure, Unwanted unwanted) {
        Map<String, Boolean> known = new TreeMap<>();
        Ledger.read(Store.of(repository), ledger -> {
                    FileState.all(ledger).forEach(state -> known.put(state.path(), false));
                    return new Selection(repository, ledger).statesOf(erasure.sessions());
                })
                .forEach(state -> known.put(state.path(), true));
        return known.entrySet().stream()
                .filter(entry -> {
                    Path file = repository.environment().resolve(entry.getKey());
                    return Files.exists(file)
                            && (entry.getValue()
                                    || (unwanted instanceof Unwanted.Secret(String secret) && holds(file, secret)));
                })
                .map(entry -> repository.environment().resolve(entry.getKey()).toString())
                .toList();
    }

    private static boolean holds(Path file, String secret) {
        try {
            String text = Files.size(file) > MAX_SEARCHED_BYTES ? "" : Files.readString(file, ISO_8859_1);
            String quoted = JsonText.write(secret);
            return Stream.of(secret, quoted.substring(1, quoted.length() - 1))
                    .anyMatch(spelling -> text.contains(Git.bytesOf(spelling)));
        } catch (IOException _) {
            return false;
        }
    }
}
