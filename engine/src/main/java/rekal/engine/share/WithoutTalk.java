package rekal.engine.share;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Table;

/**
 * Narrows what the {@link Gate} has passed for {@code rekal.share notes}. What is left tells who wrote which lines and
 * when, and gives the notes' citations their turns. It has no word of the talk.
 */
final class WithoutTalk {
    private WithoutTalk() {}

    /**
     * The identities of the {@link LedgerRow#outline outlines} of the passing turns, and of the rows that stay of the others.
     *
     * @param sent needs no outline
     */
    static Set<Long> of(Collection<SessionRows> family, Set<Long> passing, Set<Long> sent) {
        Set<Long> left = new HashSet<>();
        for (SessionRows session : family) {
            Set<Long> edits = new HashSet<>();
            for (LedgerRow row : session.rows()) {
                if (!passing.contains(row.identity())) {
                    continue;
                }
                switch (row.table()) {
                    case TURN_RECORDS -> left.add((sent.contains(row.identity()) ? row : row.outline()).identity());
                    case CALL_RECORDS -> {
                        if (row.isEdit()) {
                            edits.add(row.callRef());
                            left.add(row.identity());
                        }
                    }
                    case RESULT_RECORDS -> {
                        if (edits.contains(row.callRef())) {
                            left.add(row.identity());
                        }
                    }
                    case SESSION_COMMITS, REWINDS -> left.add(row.identity());
                    default -> {}
                }
            }
        }
        return left;
    }

    /**
     * What may be sent again of one session's rows that teammates already have. They keep their talk, but for what has lost
     * some text: that can only be taken back whole.
     */
    static List<LedgerRow> ofShared(List<LedgerRow> rows, Predicate<LedgerRow> lostText) {
        Set<Long> outlined = new HashSet<>();
        List<LedgerRow> left = new ArrayList<>();
        for (LedgerRow row : rows) {
            LedgerRow bare = row.expired();
            if (bare.isSameAs(row) || row.isEdit() || lostText.test(row)) {
                left.add(bare);
            } else if (row.table() == Table.TURN_RECORDS
                    && outlined.add(row.outline().identity())) {
                left.add(row.outline());
            }
        }
        return left;
    }
}
