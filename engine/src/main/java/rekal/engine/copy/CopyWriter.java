package rekal.engine.copy;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.Ulid;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Keeps one clone's copy up with its ledger, for one operation.
 *
 * <p>It adds the batches after the copy's position, whatever wrote them. So a copy that could not be written, or never was, is
 * caught up by the next call. The rows are written anew only if text was forgotten, or the file is not as it was left.
 *
 * <p>A copy follows one ledger. A clone that was duplicated, or whose ledger was replaced, starts another.
 */
public final class CopyWriter {
    private final Repository repository;
    private final Store store;
    private final DataFolder data;

    /** The receipt that this operation has brought the copy to; empty for an empty ledger. */
    private @Nullable String followedTo;

    private @Nullable String problem;

    public CopyWriter(Repository repository) {
        this.repository = repository;
        store = Store.of(repository);
        data = new DataFolder(repository.environment());
    }

    /** Spares {@link #catchUp} opening the ledger again. Call that once the ledger is closed, before the store is unlocked. */
    public void follow(Ledger ledger) {
        attempt(() -> write(ledger));
    }

    /** Call it with the ledger closed. It never fails, and returns why the copy is behind, if it is. */
    public Optional<String> catchUp() {
        attempt(() -> {
            try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).shared()) {
                if (followedTo == null && !isCurrent()) {
                    try (Ledger ledger = Ledger.forReading(store)) {
                        write(ledger);
                    }
                }
                if (followedTo != null) {
                    SafeFiles.replaceCache(store.copied(), store.ledgerStamp() + " " + followedTo);
                }
            }
        });
        return Optional.ofNullable(problem);
    }

    /** As {@link #catchUp}, after it has read the whole copy to find damage. */
    public Optional<String> repair() {
        attempt(() -> {
            try (FileMutex.Held _ = data.lock()) {
                own().ifPresent(CopyFolder::check);
            }
        });
        return catchUp();
    }

    private void attempt(Runnable work) {
        try {
            if (problem == null
                    && store.exists()
                    && store.isWritable()
                    && repository.settings().copy()) {
                work.run();
            }
        } catch (RuntimeException | LinkageError | OutOfMemoryError failure) {
            problem = "the copy that outlasts this clone is behind: "
                    + RekalException.reason(failure).replaceFirst("\\.$", "")
                    + ". Once that is mended, the next capture catches up.";
        }
    }

    /** Deletes this clone's copy, and those of the ledgers that it had before, which {@code init} would bring back. */
    public void delete() {
        if (!data.isEmpty()) {
            try (FileMutex.Held _ = data.lock()) {
                own().ifPresent(CopyFolder::delete);
                data.each(this::isOfEarlierLedger, copy -> copy, _ -> {}).forEach(CopyFolder::delete);
            }
        }
    }

    private boolean isOfEarlierLedger(CopyFolder copy) {
        return store.folder().equals(copy.about().store()) && Kinship.of(copy, repository) == Kinship.SAME;
    }

    private String id() {
        return SafeFiles.read(store.copyId()).strip();
    }

    /** The copy that the store names, unless the store is a duplicate of one that is still in its place. */
    public Optional<CopyFolder> own() {
        return data.find(id())
                .filter(copy ->
                        copy.isGone() || isHere(requireNonNull(copy.about().store())));
    }

    private boolean isHere(Path place) {
        try {
            return Files.isSameFile(place, store.folder());
        } catch (IOException _) {
            return false;
        }
    }

    /** Tells without opening the ledger. The clone may have moved, or have other remotes, with nothing new to copy. */
    private boolean isCurrent() {
        String[] copied = SafeFiles.read(store.copied()).split(" ", -1);
        if (copied.length != 2 || !copied[0].equals(store.ledgerStamp())) {
            return false;
        }
        if (copied[1].isEmpty()) {
            return true;
        }
        try (FileMutex.Held _ = data.lock()) {
            Optional<CopyFolder> current = own().filter(copy ->
                    copy.isSettled() && copy.position().mark().receipt().equals(copied[1]));
            current.ifPresent(this::describe);
            current.ifPresent(this::addMissingShares);
            return current.isPresent();
        }
    }

    private void write(Ledger ledger) {
        long last = ledger.lastBatch();
        String receipt = ledger.fingerprint(last);
        if (last == 0) {
            // If it names a copy, that is of the ledger before this one.
            SafeFiles.delete(store.copyId());
        } else {
            try (FileMutex.Held _ = data.lock()) {
                CopyFolder copy = own().filter(found -> follows(found.position().mark(), ledger))
                        .orElseGet(this::start);
                describe(copy);
                addRows(copy, ledger, last, receipt);
                addMissingShares(copy);
            }
        }
        followedTo = receipt;
    }

    private static boolean follows(CopyFolder.Mark mark, Ledger ledger) {
        return ledger.fingerprint(mark.batch()).equals(mark.receipt());
    }

    /** An id that no copy has is kept, since a container with another home folder may have one under it. */
    private CopyFolder start() {
        if (!DataFolder.isId(id()) || data.find(id()).isPresent()) {
            SafeFiles.replace(store.copyId(), new Ulid().at(Instant.now()) + "\n");
        }
        return data.create(id());
    }

    /** What was forgotten is read under the lock, so that a {@code forget} in another clone comes wholly before or after. */
    private void addRows(CopyFolder copy, Ledger ledger, long last, String receipt) {
        CopyFolder.Mark before = copy.position().mark();
        List<Receipt> added = Receipt.after(ledger, before.batch());
        boolean anew =
                !copy.isSettled() || added.stream().anyMatch(each -> each.kind().equals("forget"));
        if (!anew && added.isEmpty()) {
            return;
        }
        CopyFolder.Mark reached = new CopyFolder.Mark(last, receipt, forgottenStamp());
        ForgottenHere forgotten = ForgottenHere.of(repository);
        // Rows that were captured since the last 'forget' have lost its text already, so the ledger need not be
        // searched.
        Map<SealedRow.Place, LedgerRow> remains =
                anew || !reached.forgotten().equals(before.forgotten()) ? forgotten.remainsIn(ledger) : Map.of();
        if (anew) {
            copy.replace(new OwnRows(ledger, Receipt.all(ledger), forgotten, remains), reached);
        } else {
            copy.append(new OwnRows(ledger, added, forgotten, remains), reached);
        }
    }

    /** Call it after a push, with the folder of that remote's state. It never fails: the next push tries again. */
    public void saveShare(Path state) {
        if (data.isEmpty()) {
            return;
        }
        try (FileMutex.Held _ = data.lock()) {
            own().ifPresent(copy -> new SharedRef(state).copyTo(copy.shares(), Map.of("forgotten", forgottenStamp())));
        } catch (RekalException _) {
            // 'status' names a data folder that cannot be written.
        }
    }

    /** For refs that were pushed before this copy was begun. What had been forgotten by then is not known. */
    private void addMissingShares(CopyFolder copy) {
        SafeFiles.list(store.shares()).stream()
                .map(SharedRef::new)
                .filter(ref -> !Files.exists(ref.placeIn(copy.shares())))
                .forEach(ref -> ref.copyTo(copy.shares(), Map.of()));
    }

    private String forgottenStamp() {
        return new ForgottenRecords(repository.environment().home()).stamp();
    }

    /** Notes where the clone is, and which repository it is of. */
    private void describe(CopyFolder copy) {
        CopyFolder.About before = copy.about();
        CopyFolder.Position position = copy.position();
        Set<String> roots = new TreeSet<>(before.lineage().roots());
        String known = roots.isEmpty() ? "" : position.head();
        String head = repository.headCommit().orElse(known);
        if (!head.equals(known)) {
            roots.addAll(Lineage.newRoots(repository, head, known));
        }
        CopyFolder.About about = new CopyFolder.About(store.folder(), Lineage.of(repository, roots), before.hasNotes());
        if (!about.equals(before)) {
            copy.save(about);
        }
        if (!head.equals(position.head())) {
            copy.save(position.withHead(head));
        }
    }
}
