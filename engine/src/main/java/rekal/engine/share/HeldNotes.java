package rekal.engine.share;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import rekal.capture.ledger.CallSources;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerNotes;

/**
 * How many notes stay at home though some of the talk that their writer read is shared. Each counts under the first reason that applies.
 *
 * @param commits the writer read more of a commit than the shared ones tell
 * @param talk it also read turns that stay
 * @param earlierNotes it saw notes that stay
 * @param redacted some of what it read or wrote is redacted or forgotten by now
 */
public record HeldNotes(int commits, int talk, int earlierNotes, int redacted) {
    static final HeldNotes NONE = new HeldNotes(0, 0, 0, 0);

    private enum Reason {
        COMMITS,
        TALK,
        EARLIER_NOTES,
        REDACTED
    }

    /**
     * Explains why the {@link Gate} has not passed some calls.
     *
     * @param turns the identities of those that are shared
     * @param beyond the keys of the calls that read more than the shared commits tell
     * @param leaving the keys of the calls that pass, or have left
     */
    static HeldNotes of(
            Collection<CallSources> refused, Set<Long> turns, Set<UUID> beyond, Set<UUID> leaving, Ledger ledger) {
        List<CallSources> held = refused.stream()
                .filter(call -> !Collections.disjoint(turns, call.turns().values()))
                .toList();
        if (held.isEmpty()) {
            return NONE;
        }
        Map<UUID, Reason> reasons = new HashMap<>();
        held.forEach(call -> reasons.put(call.key(), reasonFor(call, turns, beyond, leaving)));
        List<Reason> byNote = new LedgerNotes(ledger)
                .of(held.stream().map(CallSources::sessionId).distinct().toList()).values().stream()
                        .flatMap(List::stream)
                        .flatMap(note -> Stream.ofNullable(reasons.get(note.call())))
                        .toList();
        return new HeldNotes(
                Collections.frequency(byNote, Reason.COMMITS),
                Collections.frequency(byNote, Reason.TALK),
                Collections.frequency(byNote, Reason.EARLIER_NOTES),
                Collections.frequency(byNote, Reason.REDACTED));
    }

    private static Reason reasonFor(CallSources call, Set<Long> turns, Set<UUID> beyond, Set<UUID> leaving) {
        if (beyond.contains(call.key())) {
            return Reason.COMMITS;
        }
        if (!turns.containsAll(call.turns().values())) {
            return Reason.TALK;
        }
        return leaving.containsAll(call.earlier()) ? Reason.REDACTED : Reason.EARLIER_NOTES;
    }

    public int total() {
        return commits + talk + earlierNotes + redacted;
    }
}
