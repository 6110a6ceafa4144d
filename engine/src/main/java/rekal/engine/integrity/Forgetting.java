package rekal.engine.integrity;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import rekal.agents.Agents;
import rekal.capture.Limit;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ingest.SecretSearch;
import rekal.capture.ingest.Survey;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SessionAuthors;
import rekal.capture.reader.Sqlite;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.redact.Redactor;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.snapshot.SnapshotStore;

/** The one exception to append-only. {@code othersHold} says whether another clone has shared any of some rows. */
public record Forgetting(Repository repository, Predicate<List<LedgerRow>> othersHold) {
    /** Changes nothing, and names no copies. Empty when no session has the name, or the author. */
    public Optional<ErasurePreview> preview(Unwanted unwanted) {
        return Ledger.read(
                Store.of(repository),
                ledger -> new ErasurePlanner(repository, ledger)
                        .of(unwanted)
                        .map(erasure -> ErasurePreview.of(erasure, describe(erasure, List.of(), List.of()), ledger)));
    }

    /** The addresses of all sessions' authors, in order. */
    public List<String> authors() {
        return List.copyOf(Ledger.read(Store.of(repository), ledger -> new SessionAuthors(ledger).addresses()));
    }

    /** The ids of the sessions that no address finds, since theirs was redacted. */
    public List<String> sessionsOfRedactedAuthors() {
        return Ledger.read(Store.of(repository), ledger -> new SessionAuthors(ledger).sessionsOfRedacted());
    }

    /** How many forgotten secrets can no longer be recognised, because their key is lost. */
    public int lostSecrets() {
        return ForgottenSecrets.of(repository).lost();
    }

    /** Stops keeping those out, so that sharing can go on. */
    public void dropLostSecrets() {
        try (FileMutex.Held _ = Store.of(repository).lock(Store.Lock.LEDGER).exclusive()) {
            ForgottenSecrets.of(repository).dropLost();
        }
    }

    /**
     * Empty when no session has the name. A transcript that cannot be searched counts as one that has the text, and
     * {@code notSearched} hears of it, with the cause.
     */
    public Optional<Forgotten> run(Unwanted unwanted, Progress progress, Consumer<String> notSearched) {
        Store store = Store.of(repository);
        Optional<Erasure> erasure;
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            try (Ledger ledger = Ledger.forReading(store)) {
                erasure = new ErasurePlanner(repository, ledger).of(unwanted);
            }
            if (unwanted instanceof Unwanted.Secret(String secret)) {
                ForgottenSecrets.of(repository).add(secret);
                Purge.notes(store);
            }
            erasure.ifPresent(found -> erase(found, unwanted, progress));
        }
        return erasure.map(done -> describe(
                done,
                transcripts(done, unwanted, notSearched),
                unwanted instanceof Unwanted.Secret(String secret)
                        ? new SnapshotStore(repository).holding(secret)
                        : List.of()));
    }

    /** The copies go before the ledger, so that whenever this is killed, none has more than the ledger does. */
    private void erase(Erasure erasure, Unwanted unwanted, Progress progress) {
        keepFromOtherClones(erasure, unwanted);
        List<String> unreached = new CopyErasure(repository).run(unwanted, erasure);
        if (!erasure.isEmpty()) {
            Purge.run(repository, erasure, progress);
        }
        if (!unreached.isEmpty()) {
            throw new RekalException("this ledger no longer has the text, but a copy in your data folder may:\n"
                    + String.join("\n", unreached) + "\nMend that, and run this command again.");
        }
    }

    private Forgotten describe(Erasure erasure, List<String> transcripts, List<String> snapshots) {
        List<LedgerRow> records = erasure.records();
        return Forgotten.of(erasure, transcripts, snapshots, !records.isEmpty() && othersHold.test(records));
    }

    /** A secret may also stand in a tool's output, which the ledger never had. */
    private List<String> transcripts(Erasure erasure, Unwanted unwanted, Consumer<String> notSearched) {
        Map<String, Boolean> held = new HashMap<>();
        Ledger.read(Store.of(repository), ledger -> {
                    FileState.all(ledger).forEach(state -> held.put(state.path(), false));
                    return new ErasurePlanner(repository, ledger).statesOf(erasure.sessions());
                })
                .forEach(state -> held.put(state.path(), true));
        Survey survey = Survey.of(repository, Agents.ALL);
        Map<String, List<Path>> files = survey.files();
        Set<Path> copies = new TreeSet<>();
        Set<Path> others = new TreeSet<>();
        held.forEach((name, holds) -> {
            Path path = repository.environment().resolve(name);
            Path file = Sqlite.idOf(path).isPresent() ? Sqlite.databaseOf(path) : path;
            (holds ? copies : others).add(file);
            others.addAll(files.getOrDefault(name, List.of()));
        });
        others.removeAll(copies);
        if (unwanted instanceof Unwanted.Secret(String secret)) {
            survey.problems().forEach(notSearched);
            SecretSearch search = new SecretSearch(secret);
            others.stream().filter(file -> mayHold(file, search, notSearched)).forEach(copies::add);
        }
        return copies.stream().filter(Files::exists).map(Path::toString).toList();
    }

    /**
     * Lists the losses in the user's state folder. Every clone can find a typed secret by its fingerprint, but it may
     * lack this one's {@code rekal.redact}, so the pieces that patterns matched are listed too.
     */
    private void keepFromOtherClones(Erasure erasure, Unwanted unwanted) {
        List<ForgottenRecords.Loss> losses = unwanted instanceof Unwanted.Patterns
                ? erasure.losses(Redactor.of(repository)::secretsIn).stream()
                        .filter(loss ->
                                !loss.pieces().isEmpty() || !loss.lines().isEmpty())
                        .toList()
                : erasure.losses(_ -> List.of());
        new ForgottenRecords(repository.environment().home()).add(losses);
    }

    private static boolean mayHold(Path file, SecretSearch search, Consumer<String> notSearched) {
        try {
            return Files.isRegularFile(file) && search.isIn(file);
        } catch (IOException | Limit.Exceeded cause) {
            notSearched.accept(file + ": " + RekalException.reason(cause));
            return true;
        }
    }
}
