package rekal.engine.share;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import rekal.capture.exchange.Merger;
import rekal.capture.exchange.Pack;
import rekal.capture.ledger.Fact;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Rows;
import rekal.capture.ledger.Sealed;
import rekal.capture.ledger.Table;
import rekal.capture.session.Hashes;
import rekal.engine.recall.Stories;

/** Tells what in a ledger may have changed since it was last shared. For one open ledger. */
final class Shareable {
    private final Ledger ledger;

    /** By session, the last batch in which this clone itself added to it. */
    private final Map<String, Long> lastBatches = new HashMap<>();

    Shareable(Ledger ledger) {
        this.ledger = ledger;

        ledger.forEach("""
                SELECT session_id, max(batch) FROM (SELECT session_id, batch FROM turn_records
                    UNION ALL SELECT session_id, batch FROM call_records UNION ALL SELECT session_id, batch FROM result_records)
                WHERE batch IN (SELECT batch FROM batches WHERE kind <> 'sync') GROUP BY ALL""", row -> lastBatches.put(row.text(1), row.number(2)));
    }

    /** Changes whenever more of a family may have become shareable. Empty for a teammate's. */
    Optional<Long> signature(Stories.Family family) {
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
                .filter(id -> rows.contains(sessionRow(id)))
                .sorted()
                .toList();
    }

    static long sessionRow(String id) {
        return Merger.identity(new Fact(
                        Table.SESSION_RECORDS,
                        new Object[Table.SESSION_RECORDS.columns().size()])
                .with("id", id));
    }

    /** Whether a row is among some that were sent. Any of a session's titles may have been. */
    static boolean wasSent(Fact fact, Set<Long> sent) {
        return sent.contains(
                fact.table() == Table.TITLE_RECORDS ? sessionRow(fact.sessionId()) : Merger.identity(fact));
    }

    /** The rows that lost text after a batch. */
    static Stream<Fact> erasedSince(Ledger ledger, long batch) {
        return Pack.TABLES.stream()
                .flatMap(table -> Rows.where(
                        ledger,
                        table,
                        "(batch, seq) IN (SELECT (row_batch, row_seq) FROM erasures WHERE batch > " + batch + ")")
                        .stream())
                .map(Sealed::fact);
    }

    /** What tells a row of another clone's pack: its identity, and its record's key, which holds in every ledger and for every revision. */
    static Stream<Long> marksOf(Fact fact) {
        return Stream.concat(
                Stream.of(Merger.identity(fact)),
                Stream.ofNullable(fact.get("record_key")).map(key -> Hashes.text(key.toString())));
    }
}
