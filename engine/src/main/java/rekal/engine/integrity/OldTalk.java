package rekal.engine.integrity;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import rekal.capture.ledger.Cutoff;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.TalkAges;
import rekal.capture.redact.Redactor;

/** Plans the erasure of what was said up to a moment, by the rule of {@link Cutoff}. */
record OldTalk(Ledger ledger, Instant until) {
    /** Forgets it in all sessions. */
    Erasure forgetting() {
        Erasure erasure = forgettingRows(new TalkAges(ledger).sessionsBegun(until));
        replacePrompts(_ -> true, Redactor.FORGOTTEN, erasure);
        return erasure;
    }

    Erasure forgettingIn(Collection<String> sessions) {
        Erasure erasure = forgettingRows(sessions);
        replacePrompts(new SessionNames(ledger).familiesOf(sessions)::contains, Redactor.FORGOTTEN, erasure);
        return erasure;
    }

    private Erasure forgettingRows(Collection<String> sessions) {
        Erasure erasure = new Erasure();
        SealedRows.bySession(ledger, sessions, stored -> {
            Cutoff cutoff = Cutoff.of(stored.stream().map(SealedRow::record).toList(), until);
            stored.stream().filter(row -> cutoff.covers(row.record())).forEach(erasure::forget);
            ErasurePlanner.forgetWithDerived(stored, cutoff::covers, erasure);
        });
        return erasure;
    }

    /** Lets it expire in all sessions. */
    Erasure expiring(ForgottenHere forgotten) {
        Erasure erasure = new Erasure();
        SealedRows.bySession(ledger, new TalkAges(ledger).sessionsWithTalk(until), stored -> {
            List<LedgerRow> rows = stored.stream().map(SealedRow::record).toList();
            Cutoff cutoff = Cutoff.of(rows, until);
            List<LedgerRow> remains = forgotten.remainsOf(rows);
            for (int at = 0; at < rows.size(); at++) {
                if (cutoff.covers(rows.get(at))) {
                    erasure.expire(stored.get(at), remains.get(at));
                }
            }
        });
        replacePrompts(_ -> true, Redactor.EXPIRED, erasure);
        return erasure.withNotes(ledger);
    }

    /** A prompt that waits in a reader's cursor goes by its time too, and with none by its session's. */
    private void replacePrompts(Predicate<String> families, String mark, Erasure erasure) {
        Set<String> begun = new SessionNames(ledger).familiesOf(new TalkAges(ledger).sessionsBegun(until));
        for (FileState state : FileState.all(ledger)) {
            String family = requireNonNullElse(state.family(), "");
            if (families.test(family)) {
                erasure.replaceCursor(
                        state,
                        WaitingPrompts.replace(
                                state.position().cursor(),
                                time -> time == null ? begun.contains(family) : !time.isAfter(until),
                                mark));
            }
        }
    }
}
