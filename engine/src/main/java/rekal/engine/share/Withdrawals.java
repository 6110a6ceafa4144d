package rekal.engine.share;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NoteRows;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.session.Role;
import rekal.capture.store.Store;

/**
 * Finds what a clone's packs hold and should not: text that was forgotten, rewound or corrected after it left, and what release
 * 0.1.0 shared under looser rules. For one open ledger; it reaches no remote.
 */
public final class Withdrawals {
    private final Ledger ledger;
    private final ShareState state;
    private final Set<Long> sent;
    private final CallLocator locator;

    Withdrawals(Repository repository, Ledger ledger, ShareState state) {
        this.ledger = ledger;
        this.state = state;
        sent = state.rows(ShareState.Rows.SENT);
        locator = new CallLocator(repository);
    }

    /** One for each remote that has such rows, with the command that takes them back. */
    public static List<String> problems(Repository repository) {
        List<String> problems = new ArrayList<>();
        for (ShareState state : ShareState.withAddress(repository)) {
            Ledger.read(Store.of(repository), ledger -> new Withdrawals(repository, ledger, state).describe())
                    .ifPresent(held -> problems.add(Remote.at(repository, state.url)
                                    .label() + " has " + held + ". 'rekal push' takes back what should not be there."));
        }
        return problems;
    }

    /** Whether the remote may hold forgotten text. The rows of an interrupted push count, as they may have arrived. */
    boolean mayHoldForgottenText() {
        return lostText(sent) || (!state.pending.equals(Tip.NONE) && lostText(state.rows(ShareState.Rows.PENDING)));
    }

    /** Whether the packs must be written anew, whatever is found among the {@link #sessionsInDoubt}. */
    boolean needRewrite() {
        return lostText(sent) || holdToolOutput() || holdOutdatedNotes();
    }

    private boolean lostText(Set<Long> rows) {
        return state.outdated || ErasedRows.since(ledger, state.batch).anyMatch(row -> ShareState.isAmong(row, rows));
    }

    /** The ids of this clone's sessions that the packs have rows of, in order. */
    List<String> sentSessions() {
        return SealedRows.lastOwnBatches(ledger).keySet().stream()
                .filter(id -> sent.contains(LedgerRow.identityOfSession(id)))
                .sorted()
                .toList();
    }

    /** The sessions whose sent rows are to be judged again, by {@link #rowsOf}. */
    Set<String> sessionsInDoubt() {
        return areOfEarlierRules() ? Set.copyOf(sentSessions()) : rewoundSinceTheyLeft();
    }

    /**
     * The identities of a family's sent turns and calls that are to be taken back: those that were rewound, and
     * unrelated talk that left under earlier rules. Rows are not taken back because their commit has left the remote,
     * and those that were shared by name need not bear on any.
     */
    List<Long> rowsOf(CommitStories.Story story) {
        CommitStories.Family family = story.family();
        Map<String, SessionRows> rows = SessionRows.read(ledger, family.ids(), SealedRows.Origin.THIS_CLONE);
        SessionRows root = requireNonNull(rows.get(family.root().id()));
        BitSet wroteCode = story.timeline().wantedTurns();
        Set<Long> named = state.rows(ShareState.Rows.NAMED);
        if (family.commits().isEmpty()) {
            // The remote has none of the family's commits now, so any edit that was sent for one may have gone into it.
            sent(root.rows())
                    .filter(row -> row.isEdit() && !named.contains(row.identity()))
                    .forEach(edit -> wroteCode.set(edit.turnIndex()));
        }
        Exchanges exchanges = Exchanges.of(story, rows, wroteCode, locator);
        List<Long> found = new ArrayList<>(withdrawnBy(exchanges, story, rows));
        if (areOfEarlierRules()) {
            BitSet shared = (BitSet) story.told().clone();
            sent(root.latestTurns()).forEach(turn -> shared.set(turn.turnIndex()));
            exchanges.closeClearlyUnrelated(shared, story.words());
            withdrawnBy(exchanges, story, rows).stream()
                    .filter(row -> !named.contains(row))
                    .forEach(found::add);
        }
        return found;
    }

    private List<Long> withdrawnBy(Exchanges exchanges, CommitStories.Story story, Map<String, SessionRows> rows) {
        CommitStories.Family family = story.family();
        return family.members().stream()
                .flatMap(member -> sent(requireNonNull(rows.get(member.id())).rows())
                        .filter(row -> row.table() == Table.TURN_RECORDS || row.table() == Table.CALL_RECORDS)
                        .filter(row -> member.equals(family.root())
                                ? exchanges.withdraws(row.turnIndex(), row.hasRole(Role.SUMMARY))
                                : exchanges.withdraws(story.startOf(member), false)))
                .map(LedgerRow::identity)
                .toList();
    }

    private Stream<LedgerRow> sent(List<LedgerRow> rows) {
        return rows.stream().filter(row -> ShareState.hasLeft(row, sent));
    }

    /** Whether the packs were written by a release that shared errors and all talk. */
    private boolean areOfEarlierRules() {
        return state.rules < Gate.RULES && !sent.isEmpty();
    }

    private boolean holdToolOutput() {
        return areOfEarlierRules()
                && SealedRows.all(ledger, Table.RESULT_RECORDS).stream()
                        .map(SealedRow::record)
                        .anyMatch(result -> !result.error().isEmpty() && sent.contains(result.identity()));
    }

    /** Whether a note that was sent has become void since, or a person has corrected it. */
    private boolean holdOutdatedNotes() {
        Set<Long> withdrawn = state.rows(ShareState.Rows.WITHDRAWN);
        return Stream.concat(
                        new LedgerNotes(ledger).voidCalls().stream().map(LedgerRow::identity),
                        SealedRows.all(ledger, Table.NOTE_CORRECTIONS, SealedRows.Origin.THIS_CLONE).stream()
                                .map(SealedRow::record)
                                .filter(correction -> !sent.contains(correction.identity()))
                                .map(NoteRows::identityOfNote))
                .anyMatch(row -> sent.contains(row) && !withdrawn.contains(row));
    }

    /** What the packs hold, as the object of a sentence. Empty if all is well. */
    Optional<String> describe() {
        if (holdToolOutput()) {
            return Optional.of("lines of tool output, which an earlier release shared");
        }
        if (!rewoundSinceTheyLeft().isEmpty()) {
            return Optional.of("turns that you have rewound");
        }
        if (holdOutdatedNotes()) {
            return Optional.of("notes that you have corrected, or that no longer hold");
        }
        return Optional.of("talk that an earlier release shared, and that may not bear on the shared work")
                .filter(_ -> areOfEarlierRules() && sentSessions().stream().anyMatch(this::mayHoldUnrelatedTalk));
    }

    /** The sessions with a shared turn that a rewind has covered since the last push. */
    private Set<String> rewoundSinceTheyLeft() {
        List<LedgerRow> rewinds = SealedRows.all(ledger, Table.REWINDS).stream()
                .filter(row -> row.batch() > state.judged)
                .map(SealedRow::record)
                .filter(rewind -> !sent.contains(rewind.identity()))
                .toList();
        Set<String> sessions = rewinds.stream().map(LedgerRow::sessionId).collect(Collectors.toSet());
        return sentRows(Table.TURN_RECORDS, sessions).stream()
                .filter(turn -> rewinds.stream()
                        .anyMatch(rewind -> rewind.sessionId().equals(turn.sessionId())
                                && rewind.firstTurn() <= turn.turnIndex()
                                && turn.turnIndex() <= rewind.lastTurn()))
                .map(LedgerRow::sessionId)
                .collect(Collectors.toSet());
    }

    /** Judges without the commits' words, which a push also has. So it may suspect talk that a push then leaves. */
    private boolean mayHoldUnrelatedTalk(String session) {
        List<LedgerRow> turns = sentRows(Table.TURN_RECORDS, Set.of(session));
        List<Exchanges.Call> calls = sentRows(Table.CALL_RECORDS, Set.of(session)).stream()
                .map(call -> Exchanges.Call.of(call, call.turnIndex(), locator))
                .toList();
        BitSet all = new BitSet();
        turns.forEach(turn -> all.set(turn.turnIndex()));
        return new Exchanges(turns, calls, new BitSet(), new BitSet()).closeClearlyUnrelated(all, "");
    }

    private List<LedgerRow> sentRows(Table table, Set<String> sessions) {
        return SealedRows.ofSessions(ledger, table, sessions).stream()
                .map(SealedRow::record)
                .filter(row -> ShareState.hasLeft(row, sent))
                .toList();
    }
}
