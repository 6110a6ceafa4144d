package rekal.capture.exchange;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.Fact;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Rows;
import rekal.capture.ledger.Sealed;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.Ulid;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Hashes;
import rekal.capture.session.SessionRef;

/** Adds the rows of another ledger that this one lacks, redacted by this one's rules. For one open ledger. */
public final class Merger {
    /** The rows that a session has, by {@link Merger#identity}, and the numbers that its turns and calls take. */
    private static final class Held {
        final Set<Long> rows = new HashSet<>();
        final Map<String, Fact> turns = new HashMap<>();
        final BitSet turnIndexes = new BitSet();
        final BitSet callOrders = new BitSet();

        void note(Fact fact) {
            rows.add(identity(fact));
            if (fact.table() == Table.TURN_RECORDS) {
                turns.put(fact.text("record_key"), fact.with("content", null));
                turnIndexes.set((int) fact.number("turn_index"));
            } else if (fact.table() == Table.CALL_RECORDS) {
                callOrders.set((int) fact.number("call_order"));
            }
        }
    }

    private final Ledger ledger;
    private final Redactor redactor;
    private final Ulid ids = new Ulid();
    private final Map<String, String> byIdentity = new HashMap<>();
    private final Set<String> shortIds = new HashSet<>();
    private final Map<String, String> localIds = new HashMap<>();
    private final Map<String, Held> held = new HashMap<>();
    private final Set<String> checkpoints;
    private final Set<String> erasedKeys;
    private final Set<String> grown = new HashSet<>();
    private long turns;

    public Merger(Ledger ledger, Redactor redactor) {
        this.ledger = ledger;
        this.redactor = redactor;
        for (Sealed row : Rows.where(ledger, Table.SESSION_RECORDS, "true")) {
            byIdentity.put(name(row.fact()), row.fact().sessionId());
            shortIds.add(Ulid.shorten(row.fact().sessionId()));
        }
        checkpoints = Set.copyOf(ledger.select("SELECT id FROM checkpoints", row -> row.text(1)));
        erasedKeys = Erasure.recordKeys(ledger);
    }

    private static String name(Fact session) {
        return SessionRef.identity(session.text("source"), session.text("native_id"), session.text("parent_native_id"));
    }

    /** Tells a row from the others of this ledger, whatever text it has lost. */
    public static long identity(Fact fact) {
        List<String> columns = switch (fact.table()) {
            case SESSION_RECORDS, ERASURES -> List.of();
            case TITLE_RECORDS -> List.of("rank");
            case TURN_RECORDS, CALL_RECORDS, USAGE_RECORDS, REPEATS ->
                List.of("record_key", "revision", "output_tokens");
            case RESULT_RECORDS, SESSION_COMMITS -> List.of("call_ref", "ts", "outcome", "printed_hash");
            case REWINDS, CHECKPOINTS, CHECKPOINT_SESSIONS, FILES_TOUCHED ->
                List.of("id", "checkpoint_id", "first_turn", "last_turn");
        };
        return Hashes.text(columns.stream()
                .map(fact::text)
                .collect(Collectors.joining(" ", fact.table().label() + " " + fact.sessionId() + " ", "")));
    }

    /** Writes what is new as one batch. Returns all the rows, with this ledger's ids for their sessions. */
    public List<Fact> merge(List<Fact> incoming, Batch batch, String kind) {
        List<Fact> facts = incoming.stream()
                .map(fact -> localize(fact.mapWords(redactor::redact)))
                .toList();
        load(facts.stream()
                .map(Fact::sessionId)
                .filter(id -> !id.isEmpty() && !held.containsKey(id))
                .collect(Collectors.toSet()));
        Map<String, String> holders = holders(facts);
        Set<Long> added = new HashSet<>();
        for (Fact fact : facts) {
            Held session = held.computeIfAbsent(fact.sessionId(), _ -> new Held());
            String key = fact.text("record_key");
            boolean keyed = fact.table() == Table.TURN_RECORDS || fact.table() == Table.CALL_RECORDS;
            // One command can make two commits that differ in their subjects alone.
            boolean twin = (fact.table() == Table.SESSION_COMMITS || fact.table() == Table.FILES_TOUCHED)
                    && added.contains(identity(fact));
            if ((twin || !session.rows.contains(identity(fact)))
                    && !erasedKeys.contains(key)
                    && (!keyed
                            || holders.computeIfAbsent(fact.table() + key, _ -> fact.sessionId())
                                    .equals(fact.sessionId()))
                    && !checkpoints.contains(fact.text(fact.table() == Table.CHECKPOINTS ? "id" : "checkpoint_id"))) {
                Fact placed = keyed ? place(fact, session) : fact;
                batch.add(placed);
                session.note(placed);

                added.add(identity(fact));
            }
        }
        batch.commit(ledger, kind, Instant.now());
        return facts;
    }

    /** Another ledger's rows, with the ids that their sessions have here. Writes nothing. */
    public List<Fact> localized(List<Fact> incoming) {
        return incoming.stream().map(this::localize).toList();
    }

    private Fact localize(Fact fact) {
        if (fact.table() == Table.SESSION_RECORDS) {
            localIds.put(fact.sessionId(), byIdentity.computeIfAbsent(name(fact), _ -> {
                String id = fact.sessionId();
                while (!shortIds.add(Ulid.shorten(id))) {
                    id = ids.at(Instant.now());
                }
                return id;
            }));
        }
        return fact.table()
                .sessionColumn()
                .map(column -> fact.with(
                        column,
                        Optional.ofNullable(localIds.get(fact.sessionId()))
                                .orElseThrow(() -> new BadInput("a row names a session that it does not have"))))
                .orElse(fact);
    }

    private void load(Set<String> sessions) {
        sessions.forEach(id -> held.put(id, new Held()));
        for (Table table : sessions.isEmpty() ? new Table[0] : Table.values()) {
            for (Sealed row : Rows.ofSessions(ledger, table, sessions)) {
                Held session = requireNonNull(held.get(row.fact().sessionId()));

                session.note(row.fact());
            }
        }
    }

    /** A resumed session repeats another's records, and two clones need not agree on which had them first. */
    private Map<String, String> holders(List<Fact> facts) {
        Map<String, String> holders = new HashMap<>();
        for (Table table : List.of(Table.TURN_RECORDS, Table.CALL_RECORDS)) {
            List<UUID> keys = facts.stream()
                    .filter(fact -> fact.table() == table)
                    .map(fact -> UUID.fromString(fact.text("record_key")))
                    .toList();
            ledger.forEach(
                    "SELECT record_key, session_id FROM " + table.label() + " WHERE record_key IN "
                            + Ledger.amongKeys(keys),
                    row -> holders.put(table + row.text(1), row.text(2)));
        }
        return holders;
    }

    /** A turn or call keeps its number, unless another has that here. A revision takes its turn's. */
    private Fact place(Fact fact, Held session) {
        grown.add(fact.sessionId());
        boolean isTurn = fact.table() == Table.TURN_RECORDS;
        Fact earlier = isTurn ? session.turns.get(fact.text("record_key")) : null;
        if (earlier != null) {
            return fact.with("id", earlier.get("id")).with("turn_index", earlier.get("turn_index"));
        }
        turns += isTurn ? 1 : 0;
        String column = isTurn ? "turn_index" : "call_order";
        BitSet taken = isTurn ? session.turnIndexes : session.callOrders;
        return (taken.get((int) fact.number(column)) ? fact.with(column, taken.length()) : fact)
                .with(
                        "id",
                        fact.get("id") != null
                                ? fact.get("id")
                                : ids.at(
                                        fact.get("ts") instanceof Long micros
                                                ? RecordCodec.time(micros)
                                                : Instant.now()));
    }

    /** Has this ledger's rows lose the text that some of another's have lost. Takes rows that {@link #merge} returned. */
    public void retract(List<Fact> facts, boolean syncedOnly, Erasure erasure) {
        Map<Long, Fact> current =
                facts.stream().collect(Collectors.toMap(Merger::identity, fact -> fact, (_, last) -> last));
        String condition = " IN "
                + Ledger.among(facts.stream().map(Fact::sessionId).distinct().toList())
                + (syncedOnly ? " AND batch IN (SELECT batch FROM batches WHERE kind = 'sync')" : "");
        for (Table table : Pack.TABLES) {
            for (Sealed row : Rows.where(ledger, table, table.sessionColumn().orElseThrow() + condition)) {
                Fact now = current.get(identity(row.fact()));
                if (now != null) {
                    erasure.replace(row, row.fact().retractedTo(now));
                }
            }
        }
    }

    /** The sessions that are new or grew. */
    public int sessions() {
        return grown.size();
    }

    public long turns() {
        return turns;
    }
}
