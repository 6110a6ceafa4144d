package rekal.engine.share;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.Repository;
import rekal.capture.ledger.CallCommits;
import rekal.capture.ledger.CallSources;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NoteRows;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Redactor;

/** Finds the notes of one push. They are judged apart from the turns, since they may be written long after those have left. */
final class OutgoingNotes {
    private final Repository repository;
    private final Ledger ledger;
    private final Set<Long> sent;
    private final Set<Long> seen;
    private final Set<Long> withdrawn;

    /** {@code parts} has for each call its session's row, and then its own rows. */
    record Found(List<List<LedgerRow>> parts, HeldNotes held) {}

    /** {@code passing} has the keys of the calls that may leave. */
    private record Verdict(Set<UUID> passing, HeldNotes held) {}

    /** The rows of the calls that are taken back are added to {@code withdrawn}. */
    OutgoingNotes(Repository repository, Ledger ledger, Set<Long> sent, Set<Long> seen, Set<Long> withdrawn) {
        this.repository = repository;
        this.ledger = ledger;
        this.withdrawn = withdrawn;
        this.sent = sent;
        this.seen = seen;
    }

    /**
     * A call is sent if it passes the {@link Gate}. If it does not, and has been sent before, it is taken back.
     *
     * @param shared the identities of the turns that this clone's packs will have
     * @param again whether the calls that were sent before are wanted
     * @param chosen has the commits by which the others are judged; empty if none of them is wanted
     */
    Found find(Set<Long> shared, boolean again, Optional<ChosenFamilies> chosen) {
        List<LedgerRow> wanted = SealedRows.all(ledger, Table.NOTE_CALLS, SealedRows.Origin.THIS_CLONE).stream()
                .map(SealedRow::record)
                .filter(call ->
                        sent.contains(call.identity()) ? again : chosen.isPresent() && !seen.contains(call.identity()))
                .toList();
        if (wanted.isEmpty()) {
            return new Found(List.of(), HeldNotes.NONE);
        }
        Set<String> ids = wanted.stream().map(LedgerRow::sessionId).collect(Collectors.toSet());
        Verdict verdict = judge(keysOf(wanted.stream()), ids, shared, chosen);
        Set<UUID> passing = verdict.passing();
        Set<UUID> leaving = keysOf(wanted.stream().filter(call -> sent.contains(call.identity())));
        leaving.addAll(passing);
        Redactor redactor = Redactor.of(repository);
        Map<String, LedgerRow> sessions = SealedRows.ofSessions(ledger, Table.SESSION_RECORDS, ids).stream()
                .map(session -> session.record().mapWords(redactor::redact))
                .collect(Collectors.toMap(LedgerRow::sessionId, session -> session, (first, _) -> first));
        List<List<LedgerRow>> parts = new ArrayList<>();
        for (NoteRows call : NoteRows.read(ledger, leaving, SealedRows.Origin.THIS_CLONE)) {
            LedgerRow own = call.rows().getFirst();
            List<LedgerRow> part = new ArrayList<>(List.of(requireNonNull(sessions.get(own.sessionId()))));
            if (passing.contains(call.call())) {
                // Only this clone judges by the commits, and the remote may never get those very ones.
                call.corrected().stream()
                        .filter(row -> !CallCommits.isRowOfCommit(row))
                        .forEach(part::add);
            } else {
                // The reader erases the other rows with this one.
                part.add(own.forgotten());
                call.rows().forEach(row -> withdrawn.add(row.identity()));
            }
            parts.add(part);
        }
        return new Found(parts, verdict.held());
    }

    /** The identities of the turns that some calls read, and of which the packs have only the outlines. */
    private List<Long> outlined(List<CallSources> calls, Set<Long> shared) {
        List<UUID> keys = calls.stream()
                .flatMap(call -> call.turns().entrySet().stream())
                .filter(turn -> !shared.contains(turn.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        return SealedRows.withKeys(ledger, Table.TURN_RECORDS, keys).stream()
                .map(SealedRow::record)
                .filter(turn -> ShareState.hasLeft(turn, shared))
                .map(LedgerRow::identity)
                .toList();
    }

    private static Set<UUID> keysOf(Stream<LedgerRow> calls) {
        return calls.flatMap(call -> call.recordKey().stream()).collect(Collectors.toCollection(HashSet::new));
    }

    private Verdict judge(Set<UUID> wanted, Set<String> sessions, Set<Long> shared, Optional<ChosenFamilies> chosen) {
        List<CallSources> judged = new ArrayList<>();
        Set<UUID> left = new HashSet<>();
        for (CallSources call : CallSources.of(ledger, sessions).values()) {
            long identity = call.identity();
            if (call.isVoid() || withdrawn.contains(identity)) {
                continue;
            }
            if (wanted.contains(call.key())) {
                judged.add(call);
            } else if (call.synced() || sent.contains(identity) || seen.contains(identity)) {
                left.add(call.key());
            }
        }
        Set<Long> turns = new HashSet<>(shared);
        turns.addAll(outlined(judged, shared));
        turns.removeAll(withdrawn);
        // A call is not taken back because its commit has left the remote, as a merged branch's do.
        List<CallSources> unsent =
                judged.stream().filter(call -> !sent.contains(call.identity())).toList();
        Set<UUID> beyond = chosen.map(families -> families.commits(repository).exceededBy(unsent, ledger))
                .orElse(Set.of());
        // Taking back must work while a forgotten secret cannot be recognised. Sending more has been refused by then.
        Set<UUID> passing =
                new Gate(repository, ledger, CommitTurns.Use.READING).passingCalls(judged, turns, beyond, left);
        List<CallSources> refused = unsent.stream()
                .filter(call -> !passing.contains(call.key()))
                .filter(call -> chosen.filter(families -> families.concerns(call.sessionId()))
                        .isPresent())
                .toList();
        left.addAll(passing);
        return new Verdict(passing, HeldNotes.of(refused, turns, beyond, left, ledger));
    }
}
