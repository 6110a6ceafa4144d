package rekal.engine.share;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.git.Repository;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.NoteErasure;
import rekal.capture.ledger.NoteRows;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SyncedRows;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Redactor;
import rekal.engine.merge.Merger;

/**
 * What an adopted ref is to hold: what that clone shared on this remote, less what has been forgotten, redacted or has expired here.
 *
 * @param parts each starts with its session's row
 * @param lostText whether they have less than the rows that they were made from
 */
record AdoptedRows(List<List<LedgerRow>> parts, boolean lostText) {
    /** From the rows of the ref's own packs. So nothing is added to the remote, and nothing is dropped that the ledger had from elsewhere. */
    static AdoptedRows ofPacks(List<LedgerRow> packed, SyncedRows synced, Set<Long> held, Repository repository) {
        // Each pack names a title again. A reader keeps the first, but would take the last from a chain that replaces.
        Set<Long> titles = new HashSet<>();
        List<LedgerRow> rows = packed.stream()
                .filter(row -> row.table() != Table.TITLE_RECORDS || titles.add(row.identity()))
                .toList();
        Map<Long, LedgerRow> erased = new HashMap<>();
        ErasedRows.since(synced, 0).forEach(row -> erased.put(row.identity(), row));
        List<LedgerRow> local = new Merger(synced.ledger(), repository).localized(rows);
        List<LedgerRow> retracted = IntStream.range(0, rows.size())
                .mapToObj(at -> rows.get(at)
                        .retractedTo(erased.getOrDefault(local.get(at).identity(), rows.get(at))))
                .toList();
        local.forEach(row -> erased.remove(row.identity()));
        AdoptedRows packs = of(rows, retracted, repository);
        List<List<LedgerRow>> losses = lossesOf(
                erased.values().stream()
                        .filter(row -> !row.table().isOfNotes() && held.contains(row.identity()))
                        .toList(),
                synced.ledger());
        return new AdoptedRows(
                Stream.concat(losses.stream(), packs.parts.stream()).toList(), packs.lostText || !losses.isEmpty());
    }

    /** For rows that teammates have, and that the ref lacks since it was written without its talk. They go whole. */
    private static List<List<LedgerRow>> lossesOf(List<LedgerRow> erased, Ledger ledger) {
        Map<String, List<LedgerRow>> bySession = erased.stream()
                .filter(row -> row.table() != Table.SESSION_RECORDS)
                .sorted(Comparator.comparingInt(row -> Pack.TABLES.indexOf(row.table())))
                .collect(Collectors.groupingBy(LedgerRow::sessionId));
        return SealedRows.ofSessions(ledger, Table.SESSION_RECORDS, bySession.keySet()).stream()
                .map(SealedRow::record)
                .map(session -> Stream.concat(
                                Stream.of(session),
                                bySession.getOrDefault(session.sessionId(), List.of()).stream()
                                        .map(LedgerRow::expired))
                        .toList())
                .toList();
    }

    /**
     * From the ledger, for a ref that is gone. While only notes are shared, its talk does not return to the remote.
     *
     * @param held what its packs had. The ledger may have more of the same sessions, from a bundle or another remote
     */
    static AdoptedRows ofLedger(SyncedRows synced, Set<Long> held, Repository repository) {
        Map<String, List<LedgerRow>> talk = rowsOf(Pack.TABLES, synced, held).stream()
                .filter(row -> row.table() != Table.SESSION_RECORDS)
                .collect(Collectors.groupingBy(LedgerRow::sessionId));
        Map<String, List<NoteRows>> calls = NoteRows.among(rowsOf(NoteRows.TABLES, synced, held)).stream()
                .collect(Collectors.groupingBy(call -> call.rows().getFirst().sessionId()));
        Set<String> ids = new HashSet<>(talk.keySet());
        ids.addAll(calls.keySet());
        List<LedgerRow> rows = new ArrayList<>();
        List<LedgerRow> notes = new ArrayList<>();
        for (SealedRow stored : SealedRows.ofSessions(synced.ledger(), Table.SESSION_RECORDS, ids)) {
            LedgerRow session = stored.record();
            rows.add(session);
            rows.addAll(talk.getOrDefault(session.sessionId(), List.of()));
            for (NoteRows call : calls.getOrDefault(session.sessionId(), List.of())) {
                notes.add(session);
                notes.addAll(call.corrected());
            }
        }
        rows.addAll(notes);
        AdoptedRows whole = of(rows, rows, repository);
        if (!repository.settings().sharesOnlyNotes()) {
            return whole;
        }
        Map<Long, LedgerRow> intact = new HashMap<>();
        rows.forEach(row -> intact.put(row.identity(), row));
        ErasedRows.since(synced, 0).forEach(row -> intact.remove(row.identity()));
        Predicate<LedgerRow> lostText =
                row -> !intact.containsKey(row.identity()) || !row.isSameAs(requireNonNull(intact.get(row.identity())));
        return new AdoptedRows(
                whole.parts.stream()
                        .map(part -> WithoutTalk.ofShared(part, lostText))
                        .toList(),
                whole.lostText);
    }

    private static List<LedgerRow> rowsOf(List<Table> tables, SyncedRows synced, Set<Long> held) {
        return tables.stream()
                .flatMap(table -> synced.of(table).stream())
                .map(row -> row.table() == Table.TURN_RECORDS && !held.contains(row.identity()) ? row.outline() : row)
                .filter(row -> held.contains(row.identity()))
                .map(row -> row.withError(null))
                .toList();
    }

    /** Applies today's rules to {@code retracted}, which has a row for each of {@code rows}. */
    private static AdoptedRows of(List<LedgerRow> rows, List<LedgerRow> retracted, Repository repository) {
        Redactor redactor = Redactor.of(repository);
        List<LedgerRow> redacted = ForgottenHere.of(repository)
                .remainsOf(retracted.stream()
                        .map(row -> row.mapWords(redactor::redact))
                        .toList());
        NoteErasure notes = new NoteErasure();
        IntStream.range(0, rows.size()).forEach(at -> notes.add(rows.get(at), redacted.get(at)));
        List<LedgerRow> remains = redacted.stream().map(notes.remains()).toList();
        return new AdoptedRows(
                partsOf(remains),
                IntStream.range(0, rows.size()).anyMatch(at -> !remains.get(at).isSameAs(rows.get(at))));
    }

    private static List<List<LedgerRow>> partsOf(List<LedgerRow> rows) {
        List<List<LedgerRow>> parts = new ArrayList<>();
        boolean inErasedCall = false;
        for (LedgerRow row : rows) {
            if (row.table() == Table.SESSION_RECORDS) {
                parts.add(new ArrayList<>());
            }
            // Of a call that is taken back, the reader needs only its own row.
            if (!inErasedCall || !row.table().isOfNotes()) {
                parts.getLast().add(row);
                inErasedCall = row.table() == Table.NOTE_CALLS && row.isForgotten();
            }
        }
        return parts;
    }

    List<String> authors() {
        return rows().map(LedgerRow::email)
                .filter(email -> !email.isEmpty())
                .distinct()
                .sorted()
                .toList();
    }

    private Stream<LedgerRow> rows() {
        return parts.stream().flatMap(List::stream);
    }
}
