package rekal.engine.share;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.copy.CopyWriter;

/**
 * One push, in two steps. Preparing makes the packs and changes nothing on the remote, so that the user can be shown
 * them. {@link #send} then sends those very bytes. Hold the sharing lock throughout.
 */
final class Pusher {
    private final Remote remote;
    private final Repository repository;
    private final Store store;
    private final String address;
    private final Map<String, String> refs;
    private final ShareState state;
    private final PushedRows rows;
    private final boolean onlyNotes;
    private OutgoingPacks packs = OutgoingPacks.NONE;
    private HeldNotes heldNotes = HeldNotes.NONE;

    /** Whether the packs are of sessions that the user has named. */
    private boolean byName;

    /** Whether the packs replace all that this clone has sent before. */
    private boolean rewrites;

    /** The ledger's last batch when it was searched for rewinds, and when the packs' rows were read. */
    private long judged;

    private long batch;

    private Pusher(Remote remote) {
        this.remote = remote;
        repository = remote.repository();
        store = Store.of(repository);
        address = remote.pushUrl();
        refs = remote.list(address, Remote.PACKS + "*", Remote.HEADS + "*");
        state = ShareState.of(remote, refs);
        onlyNotes = repository.settings().sharesOnlyNotes();
        // The remote may have lost the ref, as to a mirror push.
        rewrites = !state.tip.commit().equals(remoteTip());
        rows = new PushedRows(state, onlyNotes, rewrites && remoteTip().isEmpty());
        if (rows.sent().isEmpty()) {
            state.rules = Gate.RULES;
        }
    }

    /**
     * Prepares to send what is new, and to take back what should not be on the remote.
     *
     * @param named the ids of the only sessions to send, or none for those behind the remote's commits
     */
    static Pusher prepare(Remote remote, Supplier<CommitStories> source, Set<String> named) {
        Pusher pusher = new Pusher(remote);
        CommitStories stories = source.get();
        ChosenFamilies chosen = ChosenFamilies.among(
                stories, pusher.withdraw(stories, pusher.sessionsInDoubt(), named), named, pusher.onlyNotes);
        pusher.byName = chosen.byName();
        pusher.pack(pusher.unshared(chosen), Optional.of(chosen));
        return pusher;
    }

    /** Prepares only to take back; empty if the remote has nothing of this clone's, and is to get nothing.
     * Unless turns were rewound, that needs no stories, which are slow to make. */
    static Optional<Pusher> prepareRetraction(Remote remote, Supplier<CommitStories> source) {
        Pusher pusher = new Pusher(remote);
        if (pusher.remoteTip().isEmpty() && !remote.mayGetMore()) {
            // Somebody has cleared it. Writing the ref anew would put back all that was not forgotten.
            pusher.state.url = "";
            pusher.state.save();
            return Optional.empty();
        }
        Set<String> inDoubt = pusher.sessionsInDoubt();
        if (!inDoubt.isEmpty()) {
            pusher.withdraw(source.get(), inDoubt, Set.of());
        }
        // A corrected note may go along, and must not pass for a yes to ordinary pushes.
        pusher.byName = pusher.rows.isFirst();
        pusher.pack(UnsharedRows.NONE, Optional.empty());
        return Optional.of(pusher);
    }

    private String remoteTip() {
        return refs.getOrDefault(state.ref(), "");
    }

    private Set<String> sessionsInDoubt() {
        return Ledger.read(store, ledger -> {
            judged = ledger.lastBatch();
            return new Withdrawals(repository, ledger, state).sessionsInDoubt();
        });
    }

    /** Judges some sessions' sent rows again. Returns their families, the named ones, and those behind the remote's commits. */
    private List<CommitStories.Family> withdraw(CommitStories stories, Set<String> inDoubt, Set<String> named) {
        Set<String> sessions = new HashSet<>(inDoubt);
        sessions.addAll(named);
        // Before the ledger is opened, as this may need the store's lock.
        List<CommitStories.Family> families = stories.familiesOf(stories.reachedFrom(remote.codeTips(refs)), sessions);
        if (!inDoubt.isEmpty()) {
            rewrites |= rows.withdraw(Ledger.read(store, ledger -> {
                Withdrawals withdrawals = new Withdrawals(repository, ledger, state);
                return families.stream()
                        .filter(family -> family.ids().stream().anyMatch(inDoubt::contains))
                        .flatMap(family -> withdrawals.rowsOf(stories.of(family, ledger)).stream())
                        .toList();
            }));
        }
        return families;
    }

    /** Other clones' packs are fetched only if there is anything to send. If they are new, they may rule rows out. */
    private UnsharedRows unshared(ChosenFamilies chosen) {
        Function<Ledger, UnsharedRows> find = ledger -> UnsharedRows.find(
                repository, ledger, state.rows(ShareState.Rows.SENT), state.rows(ShareState.Rows.SEEN), chosen);
        UnsharedRows found = Ledger.read(store, find);
        return !found.identities().isEmpty() && new OthersPacks(remote, address, state).note(refs)
                ? Ledger.read(store, find)
                : found;
    }

    private void pack(UnsharedRows unshared, Optional<ChosenFamilies> chosen) {
        rows.add(unshared);
        List<List<LedgerRow>> parts = Ledger.read(store, ledger -> read(ledger, unshared, chosen));
        packs = OutgoingPacks.of(parts, state.id, rewrites ? Tip.NONE : state.tip, rewrites);
        // A new clone's id is kept, so that a later push sends the bytes that a preview has shown.
        state.save();
    }

    /** The rows to send, a list for each session. Then one for each call of a writer, so that a note follows the turns that it cites. */
    private List<List<LedgerRow>> read(Ledger ledger, UnsharedRows unshared, Optional<ChosenFamilies> chosen) {
        batch = ledger.lastBatch();
        Withdrawals withdrawals = new Withdrawals(repository, ledger, state);
        rewrites |= withdrawals.needRewrite();
        Set<String> sessions = new LinkedHashSet<>(rewrites ? withdrawals.sentSessions() : List.of());
        sessions.addAll(unshared.sessions());
        Set<Long> shared = rows.shared();
        Set<Long> elsewhere = rewrites ? intactOnAFormerRef(ledger) : Set.of();
        LongPredicate wanted = rewrites ? row -> shared.contains(row) && !elsewhere.contains(row) : rows::isAdded;
        OutgoingRows outgoing = new OutgoingRows(repository, ledger);
        List<List<LedgerRow>> turns = sessions.stream()
                .flatMap(id -> SessionRows.read(ledger, List.of(id), SealedRows.Origin.THIS_CLONE).values().stream())
                .map(rows::asTheyLeave)
                .map(session -> outgoing.withOutlines(session, row -> wanted.test(row.identity()), shared))
                .filter(part -> !part.isEmpty())
                .toList();
        OutgoingNotes.Found notes = new OutgoingNotes(
                        repository, ledger, rows.sent(), state.rows(ShareState.Rows.SEEN), rows.withdrawn())
                .find(shared, rewrites, chosen);
        heldNotes = notes.held();
        return Stream.concat(turns.stream(), notes.parts().stream().filter(call -> !isIntact(call, elsewhere)))
                .toList();
    }

    /** Whoever has that ref now may have taken them back, so only their losses are sent again. */
    private Set<Long> intactOnAFormerRef(Ledger ledger) {
        Set<Long> former = state.rows(ShareState.Rows.FORMER);
        if (!former.isEmpty()) {
            ErasedRows.since(ledger, 0).map(LedgerRow::identity).forEach(former::remove);
            former.removeAll(rows.withdrawn());
        }
        return former;
    }

    private static boolean isIntact(List<LedgerRow> call, Set<Long> elsewhere) {
        return call.stream()
                .filter(row -> row.table().isOfNotes())
                .allMatch(row ->
                        elsewhere.contains(row.identity()) && !(row.table() == Table.NOTE_CALLS && row.isForgotten()));
    }

    Outgoing outgoing() {
        return new Outgoing(
                remote.label(),
                state.ref(),
                rows.isFirst() || rows.revealsTalk(packs),
                rewrites,
                onlyNotes,
                packs.sessions(),
                packs.bytes(),
                heldNotes);
    }

    /** The lines of the packs, as they are before compression. */
    Stream<String> lines() {
        return packs.lines();
    }

    /** Sends the packs, if there are any, and notes how far the ledger has been shared. */
    Outgoing send() {
        rows.saveAbridged(packs);
        if (packs.files().isEmpty()) {
            rows.saveSignatures();
            state.batch = batch;
            state.pending = Tip.NONE;
        } else {
            pushPacks();
        }
        // Only now, so that after an interrupted push the same rows are found again.
        rows.saveWithdrawn();
        state.rules = Gate.RULES;
        state.judged = judged;
        state.save();
        new CopyWriter(repository).saveShare(state.folder);
        return outgoing();
    }

    private void pushPacks() {
        if (rewrites) {
            SafeFiles.discard(store.packs());
        } else if (!remoteTip().isEmpty()) {
            remote.fetch(address, Map.of(state.ref(), remoteTip())).values().forEach(reason -> {
                throw new RekalException("cannot fetch this clone's packs from " + remote.label() + ": " + reason);
            });
        }
        Tip tip = remote.commit(packs.files(), rewrites ? Tip.NONE : state.tip);
        rows.savePending(packs, byName);
        state.pending = tip;
        state.pendingBatch = batch;
        state.save();
        remote.push(address, tip.commit(), state.ref(), remoteTip());
        state.arrived();
    }
}
