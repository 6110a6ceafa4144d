package rekal.engine.share;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import rekal.capture.ledger.LedgerRow;

/**
 * For one push, the identities of the rows that this clone's packs hold or are to get, and in what form. It reads them from a
 * {@link ShareState}, and changes that only in the methods that start with {@code save}.
 */
final class PushedRows {
    private final ShareState state;
    private final boolean onlyNotes;
    private final boolean refIsLost;
    private final Set<Long> sent;
    private final Set<Long> withdrawn;

    /** What earlier pushes sent without its talk. */
    private final Set<Long> abridged;

    private final boolean first;
    private UnsharedRows added = UnsharedRows.NONE;

    /** {@code refIsLost} tells whether the remote no longer has this clone's ref, as after a mirror push. */
    PushedRows(ShareState state, boolean onlyNotes, boolean refIsLost) {
        this.state = state;
        this.onlyNotes = onlyNotes;
        this.refIsLost = refIsLost;
        sent = state.rows(ShareState.Rows.SENT);
        withdrawn = state.rows(ShareState.Rows.WITHDRAWN);
        abridged = state.rows(ShareState.Rows.ABRIDGED);
        // A yes to one session is no yes to all that lies behind the pushed commits, and a yes to notes is none to
        // talk.
        Set<Long> named = state.rows(ShareState.Rows.NAMED);
        first = sent.stream().allMatch(row -> named.contains(row) || (!onlyNotes && abridged.contains(row)));
    }

    /** Whether nothing has left that stands for a yes to this kind of push. */
    boolean isFirst() {
        return first;
    }

    /** What earlier pushes sent. */
    Set<Long> sent() {
        return sent;
    }

    /** What the packs hold without its text. What a caller adds to it is saved too. */
    Set<Long> withdrawn() {
        return withdrawn;
    }

    /** Returns whether any of them is new. */
    boolean withdraw(Collection<Long> rows) {
        return withdrawn.addAll(rows);
    }

    /** Sets what this push adds. */
    void add(UnsharedRows unshared) {
        added = unshared;
    }

    boolean isAdded(long row) {
        return added.identities().contains(row);
    }

    /** What the packs will hold after this push. */
    Set<Long> shared() {
        Set<Long> shared = new HashSet<>(sent);
        shared.addAll(added.identities());
        return shared;
    }

    /** A session's rows, less the text that is withdrawn and the talk that stays at home. */
    SessionRows asTheyLeave(SessionRows stored) {
        SessionRows rows = stored.withoutTextOf(withdrawn);
        return onlyNotes || !abridged.isEmpty() ? WithoutTalk.in(rows, this::isAbridged) : rows;
    }

    /** If the ref is lost, the talk that left before {@code rekal.share notes} is off the remote, and must not return to it. */
    private boolean isAbridged(long row) {
        return abridged.contains(row) || (onlyNotes && (sent.contains(row) ? refIsLost : isAdded(row)));
    }

    /** Whether some packs have words of a turn that has left without them. */
    boolean revealsTalk(OutgoingPacks packs) {
        return !abridged.isEmpty()
                && packs.rows()
                        .filter(row -> !sent.contains(row.identity()))
                        .anyMatch(row -> ShareState.hasLeft(row, sent));
    }

    /** Comes before the packs are sent, so that no later rewrite adds talk to them. */
    void saveAbridged(OutgoingPacks packs) {
        if (onlyNotes) {
            Stream<Long> fresh = Stream.concat(added.identities().stream(), unsent(pendingWith(packs)).stream());
            state.add(
                    ShareState.Rows.ABRIDGED,
                    Stream.concat(fresh, sent.stream().filter(this::isAbridged)).toList());
        }
    }

    /** For packs that are about to be sent. {@code byName} tells whether they are of sessions that the user has named. */
    void savePending(OutgoingPacks packs, boolean byName) {
        Set<Long> pending = pendingWith(packs);
        if (byName) {
            state.add(ShareState.Rows.NAMED, unsent(pending));
        }
        state.set(ShareState.Rows.PENDING, pending);
    }

    /** For a push with no pack. With no row sent yet, the next push must still count as the first, and ask. */
    void saveSignatures() {
        state.add(ShareState.Rows.SENT, first ? Set.of() : added.signatures());
    }

    void saveWithdrawn() {
        state.add(ShareState.Rows.WITHDRAWN, withdrawn);
    }

    private Set<Long> pendingWith(OutgoingPacks packs) {
        Set<Long> pending = new HashSet<>(added.signatures());
        packs.rows().map(LedgerRow::identity).forEach(pending::add);
        return pending;
    }

    private List<Long> unsent(Set<Long> rows) {
        return rows.stream().filter(row -> !sent.contains(row)).toList();
    }
}
