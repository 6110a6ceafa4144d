package rekal.engine.share;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.store.Store;

/**
 * Finds where a clone's packs may hold what today's gate would not let pass: turns that were rewound after they left, and
 * what left under looser rules. It reads only the ledger; a push has the {@link Gate} judge what it finds.
 */
@API(status = INTERNAL)
public final class Withdrawals {
    private final Ledger ledger;
    private final ShareState state;
    private final Set<Long> sent;

    Withdrawals(Ledger ledger, ShareState state, Set<Long> sent) {
        this.ledger = ledger;
        this.state = state;
        this.sent = sent;
    }

    /** One for each remote that has such rows, with the command that takes them back. */
    public static List<String> problems(Repository repository) {
        List<String> problems = new ArrayList<>();
        for (ShareState state : ShareState.withAddress(repository)) {
            Set<Long> sent = state.rows(ShareState.Rows.SENT);
            Ledger.read(Store.of(repository), ledger -> new Withdrawals(ledger, state, sent).describe(repository))
                    .ifPresent(held -> problems.add(Remote.at(repository, state.url)
                                    .label() + " has " + held + ". 'rekal push' takes back what should not be there."));
        }
        return problems;
    }

    /** Whether the packs were written by a release that shared errors and all talk. */
    boolean areOfEarlierRules() {
        return state.rules < Gate.RULES && !sent.isEmpty();
    }

    /** The sessions whose shared rows are to be judged again. */
    Set<String> sessionsInDoubt() {
        return areOfEarlierRules()
                ? new HashSet<>(new UnsharedChanges(ledger).sessionsAmong(sent))
                : rewoundSinceTheyLeft();
    }

    boolean holdToolOutput() {
        return areOfEarlierRules()
                && SealedRows.all(ledger, Table.RESULT_RECORDS).stream()
                        .map(SealedRow::record)
                        .anyMatch(result -> !result.error().isEmpty() && sent.contains(result.identity()));
    }

    /** What the packs hold, as the object of a sentence. Empty if all is well. */
    Optional<String> describe(Repository repository) {
        if (holdToolOutput()) {
            return Optional.of("lines of tool output, which an earlier release shared");
        }
        if (!rewoundSinceTheyLeft().isEmpty()) {
            return Optional.of("turns that you have rewound");
        }
        return Optional.of("talk that an earlier release shared, and that may not bear on the shared work")
                .filter(_ -> mayHoldUnrelatedTalk(repository));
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

    /** Without the commits' words, which the gate also has. So this may suspect talk that a push then leaves. */
    private boolean mayHoldUnrelatedTalk(Repository repository) {
        if (!areOfEarlierRules()) {
            return false;
        }
        CallLocator locator = new CallLocator(repository);
        Predicate<String> hasUnrelatedTalk = session -> {
            List<LedgerRow> turns = sentRows(Table.TURN_RECORDS, Set.of(session));
            List<Exchanges.Call> calls = sentRows(Table.CALL_RECORDS, Set.of(session)).stream()
                    .map(call -> Exchanges.Call.of(call, call.turnIndex(), locator))
                    .toList();
            BitSet all = new BitSet();
            turns.forEach(turn -> all.set(turn.turnIndex()));
            return new Exchanges(turns, calls, new BitSet(), new BitSet()).closeClearlyUnrelated(all, "");
        };
        return sessionsInDoubt().stream().anyMatch(hasUnrelatedTalk);
    }

    private List<LedgerRow> sentRows(Table table, Set<String> sessions) {
        return SealedRows.ofSessions(ledger, table, sessions).stream()
                .map(SealedRow::record)
                .filter(row -> sent.contains(row.identity()))
                .toList();
    }
}
