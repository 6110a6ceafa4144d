package rekal.engine.share;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.session.Hashes;

/** Tells what in a ledger may have changed since it was last shared. For one open ledger. */
final class UnsharedChanges {
    private final Ledger ledger;

    /** By session, the last batch in which this clone itself added to it. */
    private final Map<String, Long> lastBatches;

    UnsharedChanges(Ledger ledger) {
        this.ledger = ledger;

        lastBatches = SealedRows.lastOwnBatches(ledger);
    }

    /** Changes whenever more of a family may have become shareable. Empty for a teammate's. */
    Optional<Long> signature(CommitStories.Family family) {
        return family.members().stream()
                .map(member -> lastBatches.getOrDefault(member.id(), 0L))
                .max(Long::compare)
                .filter(batch -> batch > 0)
                .map(batch ->
                        Hashes.text(family.root().id() + ledger.fingerprint(batch) + new TreeSet<>(family.commits())));
    }

    /** The sessions that have a row among some. */
    List<String> sessionsAmong(Set<Long> rows) {
        return lastBatches.keySet().stream()
                .filter(id -> rows.contains(LedgerRow.identityOfSession(id)))
                .sorted()
                .toList();
    }

    /** Whether a row is among some that were sent. Any of a session's titles may have been. */
    static boolean wasSent(LedgerRow record, Set<Long> sent) {
        return sent.contains(
                record.table() == Table.TITLE_RECORDS
                        ? LedgerRow.identityOfSession(record.sessionId())
                        : record.identity());
    }

    /** The rows that lost text after a batch. */
    static Stream<LedgerRow> erasedSince(Ledger ledger, long batch) {
        return Pack.TABLES.stream()
                .flatMap(table -> SealedRows.erasedSince(ledger, table, batch).stream())
                .map(SealedRow::record);
    }

    /** What tells a row of another clone's pack: its identity, and its record's key, which holds in every ledger and for every revision. */
    static Stream<Long> marksOf(LedgerRow record) {
        return Stream.concat(
                Stream.of(record.identity()), record.recordKey().stream().map(key -> Hashes.text(key.toString())));
    }
}
