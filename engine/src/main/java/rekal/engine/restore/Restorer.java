package rekal.engine.restore;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SealedRows.Origin;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.Table;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.copy.Copy;
import rekal.engine.copy.CopyFolder;
import rekal.engine.copy.CopyWriter;
import rekal.engine.copy.DataFolder;
import rekal.engine.copy.Kinship;
import rekal.engine.merge.Merger;
import rekal.engine.share.InheritedRefs;

/**
 * Brings conversations back from the copies in the user's data folder. The rows become this clone's own, and so reach its copy.
 * A copy whose clone is gone is then deleted, so that cloning anew leaves no pile of them.
 *
 * @param problems hears of each copy that cannot be used
 */
public record Restorer(Repository repository, Consumer<String> problems) {
    private static final int ROWS_IN_A_BATCH = 20_000;

    private DataFolder data() {
        return new DataFolder(repository.environment());
    }

    /** From every other clone of this repository, and from a ledger that this clone has lost. */
    public List<Restored> ofThisRepository(Progress progress) {
        List<Restored> restored = new ArrayList<>();
        try {
            if (!repository.settings().copy() || data().isEmpty()) {
                return restored;
            }
            Optional<CopyFolder> former = new CopyWriter(repository).own();
            // If the ledger is new, this detaches the store from its former copy, which then counts among the others.
            new CopyWriter(repository).catchUp();
            for (CopyFolder copy : others(
                    other -> former.equals(Optional.of(other)) || Kinship.of(other, repository) == Kinship.SAME)) {
                try {
                    restored.add(restore(copy, progress));
                } catch (RekalException failure) {
                    problems.accept("cannot bring back the copy " + copy.folder() + ": "
                            + RekalException.reason(failure) + "\n'rekal init' tries again.");
                }
            }
        } catch (RekalException failure) {
            problems.accept("cannot look for conversations to bring back: " + RekalException.reason(failure));
        }
        return restored;
    }

    /** From any copy, by the start of its id. */
    public Restored named(String name, Progress progress) {
        return restore(data().require(name), progress);
    }

    /** The copies of forks, templates and the like that have turns which the ledger lacks. */
    public List<Copy> related() {
        return withNewTurns(copy -> Kinship.of(copy, repository) == Kinship.RELATED);
    }

    /** The copies of this repository's clones that are gone, if they have turns which the ledger lacks. */
    public List<Copy> leftBehind() {
        return withNewTurns(copy -> copy.isGone() && Kinship.of(copy, repository) == Kinship.SAME);
    }

    private List<Copy> withNewTurns(Predicate<CopyFolder> wanted) {
        List<Copy> copies = new ArrayList<>();
        try {
            for (CopyFolder copy : repository.settings().copy() ? others(wanted) : List.<CopyFolder>of()) {
                CopyFolder.Contents contents = copy.contents();
                int stored = Ledger.read(Store.of(repository), ledger -> holders(ledger, contents))
                        .size();
                if (stored < contents.turns().size()) {
                    copies.add(contents.copy());
                }
            }
        } catch (RekalException failure) {
            problems.accept(RekalException.reason(failure));
        }
        return copies;
    }

    private static Map<UUID, String> holders(Ledger ledger, CopyFolder.Contents contents) {
        return new SessionNames(ledger).holders(Table.TURN_RECORDS, contents.turns());
    }

    private List<CopyFolder> others(Predicate<CopyFolder> wanted) {
        Optional<CopyFolder> own = new CopyWriter(repository).own();
        return data().each(copy -> !own.equals(Optional.of(copy)) && wanted.test(copy), copy -> copy, problems);
    }

    private Restored restore(CopyFolder copy, Progress progress) {
        Store store = Store.of(repository);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            CopyWriter writer = new CopyWriter(repository);
            Restored restored;
            boolean allOwn;
            try (Ledger ledger = Ledger.forWriting(store)) {
                try (FileMutex.Held _ = data().lock()) {
                    CopyFolder.Contents contents = copy.contents();
                    restored = new Restored(contents.copy(), merge(copy, contents, ledger, progress));
                    Set<String> sessions = Set.copyOf(holders(ledger, contents).values());
                    allOwn = SealedRows.ofSessions(ledger, Table.TURN_RECORDS, sessions, Origin.TEAMMATES).stream()
                            .flatMap(row -> row.record().recordKey().stream())
                            .noneMatch(contents.turns()::contains);
                }
                new ChainHead(repository).advance(ledger);
                writer.follow(ledger);
            }
            // Turns that a sync had brought first are not in this clone's copy, so the other is still needed.
            boolean copied = writer.catchUp().isEmpty() && repository.settings().copy() && allOwn;
            try (FileMutex.Held _ = data().lock()) {
                if (copied && !restored.copy().damaged() && copy.isGone() && Kinship.succeeds(repository, copy)) {
                    try (Ledger ledger = Ledger.forReading(store)) {
                        new InheritedRefs(repository).takeFrom(copy, ledger);
                    }
                    copy.delete();
                }
            }
            return restored;
        }
    }

    /**
     * Returns how many sessions were new or grew. If the copy's clone still exists, the rows that it has itself
     * restored are left out. Otherwise {@code init} would get back what {@code clean --purge} has just deleted.
     */
    private int merge(CopyFolder copy, CopyFolder.Contents contents, Ledger ledger, Progress progress) {
        boolean gone = contents.copy().gone();
        Merger merger = new Merger(ledger, repository);
        Consumer<List<LedgerRow>> write = rows -> {
            merger.merge(rows, gone ? new Batch() : new Batch().from(copy.id(), 0), "merge");
            progress.report("Restoring", merger.turns(), contents.turns().size());
            rows.clear();
        };
        List<LedgerRow> waiting = new ArrayList<>();
        // A merge keeps a session's first title of each kind, and the last is wanted.
        Map<Long, LedgerRow> titles = new LinkedHashMap<>();
        copy.read(ForgottenHere.of(repository), frame -> {
            for (LedgerRow row : gone || !frame.borrowed() ? frame.rows() : List.<LedgerRow>of()) {
                if (row.table() == Table.TITLE_RECORDS) {
                    titles.put(row.identity(), row);
                } else {
                    waiting.add(row);
                }
            }
            if (waiting.size() >= ROWS_IN_A_BATCH) {
                write.accept(waiting);
                ledger.trim();
            }
        });
        waiting.addAll(titles.values());
        write.accept(waiting);
        progress.report("Restoring", contents.turns().size(), contents.turns().size());
        return merger.sessions();
    }
}
