package rekal.engine.merge;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import rekal.capture.git.Repository;
import rekal.capture.ledger.BadInput;
import rekal.capture.ledger.Batch;
import rekal.capture.ledger.Checkpoint;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.Ulid;
import rekal.capture.redact.Redactor;

/**
 * Adds the rows of another ledger that this one lacks, redacted by this one's rules and without what the user has
 * forgotten. For one ledger that is open for writing; {@link #localized} alone needs no writing.
 */
public final class Merger {
    /** The rows that a session has, by {@link LedgerRow#identity}, and the numbers that its turns and calls take. */
    private static final class Held {
        final Set<Long> rows = new HashSet<>();
        final Map<UUID, LedgerRow> turns = new HashMap<>();
        final BitSet turnIndexes = new BitSet();
        final BitSet callOrders = new BitSet();

        void note(LedgerRow record) {
            rows.add(record.identity());
            if (record.table() == Table.TURN_RECORDS) {
                turns.put(record.recordKey().orElseThrow(), record.withContent(""));
                turnIndexes.set(record.turnIndex());
            } else if (record.table() == Table.CALL_RECORDS) {
                callOrders.set(record.callOrder());
            }
        }
    }

    /** Past so many, what sessions hold is read again when it is next needed. */
    private static final int SESSIONS_IN_MEMORY = 500;

    private final Ledger ledger;
    private final Redactor redactor;
    private final ForgottenHere forgotten;
    private final boolean hasErasures;
    private final Ulid ids = new Ulid();
    private final Map<String, String> byIdentity = new HashMap<>();
    private final Set<String> shortIds = new HashSet<>();
    private final Map<String, String> localIds = new HashMap<>();
    private final Map<String, Held> held = new HashMap<>();
    private final Set<String> checkpoints = new HashSet<>();
    private final Set<UUID> erasedKeys = new HashSet<>();

    /** The sessions that were given an id here, and have no rows in the ledger yet. */
    private final Set<String> unstored = new HashSet<>();

    private boolean knowsCheckpoints;
    private final Set<String> grown = new HashSet<>();
    private final Set<String> noted = new HashSet<>();
    private long turns;
    private int notes;

    public Merger(Ledger ledger, Repository repository) {
        this.ledger = ledger;
        redactor = Redactor.of(repository);
        forgotten = ForgottenHere.of(repository);
        hasErasures = Erasure.anySince(ledger, 0);
    }

    /** Writes what is new as one batch. Returns all the rows, with this ledger's ids for their sessions. */
    public List<LedgerRow> merge(List<LedgerRow> incoming, Batch batch, String kind) {
        lookUpSessions(incoming);
        lookUpBars(incoming);
        if (held.size() > SESSIONS_IN_MEMORY) {
            held.keySet().removeIf(id -> !id.isEmpty());
        }
        List<LedgerRow> records = forgotten.remainsOf(
                incoming.stream()
                        .map(record -> localize(record.mapWords(redactor::redact)))
                        .toList(),
                ledger);
        load(records.stream()
                .map(LedgerRow::sessionId)
                .filter(id -> !id.isEmpty() && !held.containsKey(id))
                .collect(Collectors.toSet()));
        Map<Table, Map<UUID, String>> holders = holders(records);
        Set<Long> added = new HashSet<>();
        for (LedgerRow record : records) {
            Held session = held.computeIfAbsent(record.sessionId(), _ -> new Held());
            Map<UUID, String> holdersInTable = holders.get(record.table());
            if (isNew(record, session, added) && (holdersInTable == null || claim(record, holdersInTable))) {
                LedgerRow placed = holdersInTable == null ? record : place(record, session);
                batch.add(placed);
                session.note(placed);
                added.add(record.identity());
                if (record.table().isOfNotes()) {
                    noted.add(record.sessionId());
                }
                notes += record.table() == Table.NOTE_RECORDS && !record.isForgotten() ? 1 : 0;
            }
        }
        batch.commit(ledger, kind, Instant.now());
        return records;
    }

    private boolean isNew(LedgerRow record, Held session, Set<Long> added) {
        // One command can make two commits that differ in their subjects alone.
        boolean twin = (record.table() == Table.SESSION_COMMITS || record.table() == Table.FILES_TOUCHED)
                && added.contains(record.identity());
        return (twin || !session.rows.contains(record.identity()))
                && !(record.isOutline()
                        && session.turns.containsKey(record.recordKey().orElseThrow()))
                && record.recordKey().filter(erasedKeys::contains).isEmpty()
                && !checkpoints.contains(record.checkpointId());
    }

    /** Assigns a turn or a call to its session. Returns false if another session has it already. */
    private static boolean claim(LedgerRow record, Map<UUID, String> holders) {
        return holders.computeIfAbsent(record.recordKey().orElseThrow(), _ -> record.sessionId())
                .equals(record.sessionId());
    }

    /** Another ledger's rows, with the ids that their sessions have here. Writes nothing. */
    public List<LedgerRow> localized(List<LedgerRow> incoming) {
        lookUpSessions(incoming);
        return incoming.stream().map(this::localize).toList();
    }

    /** Reads only the sessions that some rows may be of, or whose short ids they may want, so that a small merge stays cheap. */
    private void lookUpSessions(List<LedgerRow> incoming) {
        List<LedgerRow> unknown = incoming.stream()
                .filter(row -> row.table() == Table.SESSION_RECORDS && !byIdentity.containsKey(row.sessionIdentity()))
                .toList();
        for (LedgerRow session : new SessionNames(ledger).namesakesOf(unknown)) {
            byIdentity.put(session.sessionIdentity(), session.sessionId());
            shortIds.add(Ulid.shorten(session.sessionId()));
        }
    }

    /** Reads what keeps some rows out: their erasures, and the checkpoints that the ledger had before any was merged. */
    private void lookUpBars(List<LedgerRow> incoming) {
        if (!knowsCheckpoints
                && incoming.stream().anyMatch(row -> !row.checkpointId().isEmpty())) {
            checkpoints.addAll(Checkpoint.ids(ledger));
            knowsCheckpoints = true;
        }
        if (hasErasures) {
            erasedKeys.addAll(Erasure.recordKeys(
                    ledger,
                    incoming.stream().flatMap(row -> row.recordKey().stream()).toList()));
        }
    }

    private LedgerRow localize(LedgerRow record) {
        if (record.table() == Table.SESSION_RECORDS) {
            localIds.put(record.sessionId(), byIdentity.computeIfAbsent(record.sessionIdentity(), _ -> {
                String id = record.sessionId();
                while (!shortIds.add(Ulid.shorten(id))) {
                    id = ids.at(Instant.now());
                }
                unstored.add(id);
                return id;
            }));
        }
        if (record.table().sessionColumn().isEmpty()) {
            return record;
        }
        return record.inSession(Optional.ofNullable(localIds.get(record.sessionId()))
                .orElseThrow(() -> new BadInput("a row names a session that it does not have")));
    }

    private void load(Set<String> wanted) {
        wanted.forEach(id -> held.put(id, new Held()));
        List<String> sessions =
                wanted.stream().filter(id -> !unstored.contains(id)).toList();
        unstored.removeAll(wanted);
        for (Table table : sessions.isEmpty() ? new Table[0] : Table.values()) {
            for (SealedRow row : SealedRows.ofSessions(ledger, table, sessions)) {
                Held session = requireNonNull(held.get(row.record().sessionId()));

                session.note(row.record());
            }
        }
    }

    /** A resumed session repeats another's records, and two clones need not agree on which had them first. */
    private Map<Table, Map<UUID, String>> holders(List<LedgerRow> records) {
        Map<Table, Map<UUID, String>> holders = new EnumMap<>(Table.class);
        for (Table table : List.of(Table.TURN_RECORDS, Table.CALL_RECORDS)) {
            List<UUID> keys = records.stream()
                    .filter(record -> record.table() == table)
                    .flatMap(record -> record.recordKey().stream())
                    .toList();
            holders.put(table, new SessionNames(ledger).holders(table, keys));
        }
        return holders;
    }

    /** A turn or call keeps its number, unless another has that here. A revision takes its turn's. */
    private LedgerRow place(LedgerRow record, Held session) {
        grown.add(record.sessionId());
        boolean isTurn = record.table() == Table.TURN_RECORDS;
        LedgerRow earlier = isTurn ? session.turns.get(record.recordKey().orElseThrow()) : null;
        turns += isTurn && !record.isOutline() && (earlier == null || earlier.isOutline()) ? 1 : 0;
        if (earlier != null) {
            return record.withId(earlier.id()).numbered(earlier.turnIndex());
        }
        BitSet taken = isTurn ? session.turnIndexes : session.callOrders;
        int number = isTurn ? record.turnIndex() : record.callOrder();
        LedgerRow numbered = taken.get(number) ? record.numbered(taken.length()) : record;
        return record.id().isEmpty() ? numbered.withId(ids.at(record.time().orElseGet(Instant::now))) : numbered;
    }

    /** Adds to an erasure the text that this ledger still has and {@code records}, from {@link #merge}, have lost. */
    public void retract(List<LedgerRow> records, SealedRows.Origin origin, Erasure erasure) {
        Map<Long, LedgerRow> current =
                records.stream().collect(Collectors.toMap(LedgerRow::identity, record -> record, (_, last) -> last));
        // An outline stands for every revision of its turn.
        Set<Long> forgottenOutlines = records.stream()
                .filter(record -> record.isOutline() && record.isForgotten())
                .map(LedgerRow::identity)
                .collect(Collectors.toSet());
        List<String> sessions =
                records.stream().map(LedgerRow::sessionId).distinct().toList();
        for (Table table : records.stream().map(LedgerRow::table).distinct().toList()) {
            for (SealedRow row : SealedRows.ofSessions(ledger, table, sessions, origin)) {
                LedgerRow now = current.get(row.record().identity());
                if (now != null) {
                    erasure.replace(row, row.record().retractedTo(now));
                } else if (table == Table.TURN_RECORDS
                        && forgottenOutlines.contains(row.record().outline().identity())) {
                    erasure.replace(row, row.record().forgotten());
                }
            }
        }
    }

    /** The sessions that are new or grew. */
    public int sessions() {
        return grown.size();
    }

    /** Those, and the sessions that only got notes. */
    public int changedSessions() {
        return grown.size()
                + (int) noted.stream().filter(id -> !grown.contains(id)).count();
    }

    public long turns() {
        return turns;
    }

    public int notes() {
        return notes;
    }
}
