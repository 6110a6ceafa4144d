package rekal.engine.share;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import rekal.capture.exchange.Merger;
import rekal.capture.exchange.Pack;
import rekal.capture.ledger.Fact;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Rows;
import rekal.capture.ledger.Sealed;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Table;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;
import rekal.capture.session.Titles;
import rekal.engine.recall.Stories;

/** Chooses the rows that may leave, and redacts them again. For one open ledger. */
final class Shareable {
    private final Ledger ledger;
    private final Redactor redactor;

    /** By session, the last batch in which this clone itself added to it. */
    private final Map<String, Long> lastBatches = new HashMap<>();

    Shareable(Ledger ledger, Redactor redactor) {
        this.ledger = ledger;
        this.redactor = redactor;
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

    /** The identities of the rows that a story tells, at their latest revisions. */
    Set<Long> told(Stories.Family family, Stories.Story story) {
        Set<Long> told = new HashSet<>();
        for (StoredSession member : family.members()) {
            Predicate<Fact> isTold = fact ->
                    member.equals(family.root()) ? tells(story, fact) : story.covers(member, fact.number("ts") / 1000);
            List<Fact> rows = rowsOf(member.id());
            Map<String, Fact> turns = new HashMap<>();
            Set<Long> calls = new HashSet<>();
            for (Fact fact : rows) {
                if (fact.table() == Table.TURN_RECORDS && isTold.test(fact)) {
                    turns.put(fact.text("id"), fact);
                } else if (Set.of(Table.RESULT_RECORDS, Table.SESSION_COMMITS).contains(fact.table())
                        ? calls.contains(fact.number("call_ref"))
                        : Set.of(Table.CALL_RECORDS, Table.REWINDS).contains(fact.table()) && isTold.test(fact)) {
                    told.add(Merger.identity(fact));
                    calls.add(fact.number("call_ref"));
                }
            }
            turns.values().stream()
                    .filter(turn -> !turn.text("content").equals(Redactor.FORGOTTEN))
                    .map(Merger::identity)
                    .forEach(told::add);
        }
        return told;
    }

    private static boolean tells(Stories.Story story, Fact fact) {
        int turn = (int) fact.number(fact.table() == Table.REWINDS ? "first_turn" : "turn_index");
        return fact.table() == Table.CALL_RECORDS
                ? story.tellsCall(turn, fact.number("ts") / 1000)
                : story.tells(turn, fact.text("role").equals(Role.SUMMARY.label()));
    }

    /** Those that this clone captured, table by table. */
    private List<Fact> rowsOf(String session) {
        return Stream.of(Table.values())
                .filter(table -> Pack.TABLES.contains(table) && table != Table.SESSION_RECORDS)
                .flatMap(table -> Rows.where(
                        ledger,
                        table,
                        "session_id IN " + Ledger.among(List.of(session))
                                + " AND batch IN (SELECT batch FROM batches WHERE kind <> 'sync')")
                        .stream())
                .map(Sealed::fact)
                .toList();
    }

    /** A session's part of a pack: its own row, a title, and the rows that are wanted. Empty if none is. */
    List<Fact> part(String session, Predicate<Long> wanted, Predicate<Long> shared) {
        List<Fact> rows = rowsOf(session);
        List<Fact> chosen = rows.stream()
                .filter(fact -> fact.table() != Table.TITLE_RECORDS && wanted.test(Merger.identity(fact)))
                .toList();
        return chosen.isEmpty()
                ? List.of()
                : Stream.of(
                                Rows.ofSessions(ledger, Table.SESSION_RECORDS, List.of(session)).stream()
                                        .map(Sealed::fact),
                                title(session, rows, shared).stream(),
                                chosen.stream())
                        .flatMap(facts -> facts)
                        .map(fact -> fact.mapWords(redactor::redact))
                        .toList();
    }

    /** A title can be made from any turn, so it goes only with the words that it quotes, or with all. */
    private Optional<Fact> title(String session, List<Fact> rows, Predicate<Long> shared) {
        Map<String, Fact> latest = new LinkedHashMap<>();
        rows.stream()
                .filter(fact -> fact.table() == Table.TURN_RECORDS)
                .forEach(turn -> latest.put(turn.text("id"), turn));
        List<String> texts = latest.values().stream()
                .filter(turn -> shared.test(Merger.identity(turn)))
                .map(turn -> Titles.oneLine(redactor.redact(turn.text("content"))))
                .toList();
        return rows.reversed().stream()
                .filter(fact -> fact.table() == Table.TITLE_RECORDS)
                .sorted(Comparator.comparingLong(fact -> -fact.number("rank")))
                .map(fact -> fact.text("title"))
                .filter(title -> texts.size() == latest.size() || Titles.quotes(title, texts))
                .findFirst()
                .or(() -> texts.stream().findFirst().map(Titles::shorten))
                .map(title -> Fact.of(Table.TITLE_RECORDS, session, TitleKind.REQUEST.ordinal(), title));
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
}
