package rekal.engine.share;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Table;

/**
 * Narrows what the {@link Gate} has passed for {@code rekal.share notes}. What is left tells who wrote which lines and
 * when, and gives the notes' citations their turns. It has no word of the talk.
 *
 * <p>{@link #remainsOf} is the rule. A row that a pack has under its own identity must keep that, so it cannot turn into an
 * outline or be left out. It leaves as if it had {@link LedgerRow#expired expired}.
 */
final class WithoutTalk {
    private WithoutTalk() {}

    /** What leaves in place of a row of talk, if anything: a turn's {@link LedgerRow#outline outline}, or a row without its words. */
    static Optional<LedgerRow> remainsOf(LedgerRow row) {
        return switch (row.table()) {
            case TURN_RECORDS -> Optional.of(row.outline());
            case CALL_RECORDS -> row.isEdit() ? Optional.of(row.expired()) : Optional.empty();
            case RESULT_RECORDS, SESSION_COMMITS, REWINDS -> Optional.of(row.expired());
            default -> Optional.empty();
        };
    }

    /** The identities of what remains of a family's passing rows. A turn that was {@code sent} needs no outline. */
    static Set<Long> identitiesOf(Collection<SessionRows> family, Set<Long> passing, Set<Long> sent) {
        Set<Long> left = new HashSet<>();
        for (SessionRows session : family) {
            List<LedgerRow> remains = session.rows().stream()
                    .filter(row -> passing.contains(row.identity()))
                    .filter(row -> row.table() != Table.TURN_RECORDS || !sent.contains(row.identity()))
                    .flatMap(row -> remainsOf(row).stream())
                    .toList();
            Set<Long> calls = new HashSet<>();
            for (LedgerRow row : remains) {
                if (row.table() == Table.CALL_RECORDS) {
                    calls.add(row.callRef());
                }
                if (row.table() != Table.RESULT_RECORDS || calls.contains(row.callRef())) {
                    left.add(row.identity());
                }
            }
        }
        return left;
    }

    /** With the words taken out of the rows whose identities are {@code abridged}. Titles are chosen later, by the turns. */
    static SessionRows in(SessionRows session, LongPredicate abridged) {
        return new SessionRows(
                session.session(),
                session.rows().stream()
                        .map(row -> row.table() != Table.TITLE_RECORDS && abridged.test(row.identity())
                                ? row.expired()
                                : row)
                        .toList());
    }

    /**
     * What may be sent again of one session's rows that teammates already have. They keep their talk, but for what has lost
     * some text: that can only be taken back whole.
     */
    static List<LedgerRow> ofShared(List<LedgerRow> rows, Predicate<LedgerRow> lostText) {
        // All revisions of a turn have one outline.
        Set<Long> outlined = new HashSet<>();
        List<LedgerRow> left = new ArrayList<>();
        for (LedgerRow row : rows) {
            LedgerRow bare = row.expired();
            if (bare.isSameAs(row) || lostText.test(row)) {
                left.add(bare);
            } else {
                remainsOf(row)
                        .filter(rest -> !rest.isOutline() || outlined.add(rest.identity()))
                        .ifPresent(left::add);
            }
        }
        return left;
    }
}
