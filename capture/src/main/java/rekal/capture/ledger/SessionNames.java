package rekal.capture.ledger;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import rekal.capture.RekalException;
import rekal.capture.session.SessionRef;

/** Translates between rekal's ids for sessions, and the names that their agents and transcripts have for them. */
public record SessionNames(Ledger ledger) {
    private static final int MAX_CANDIDATES = 4;

    /** The id of the one session whose id or native id starts with a prefix. */
    public Optional<String> resolve(String prefix) {
        List<String> exact = ledger.select(
                "SELECT id FROM session_records WHERE native_id = ? ORDER BY id", row -> row.text(1), prefix);
        List<String> ids = !exact.isEmpty()
                ? exact
                : ledger.select(
                        "SELECT id FROM session_records WHERE starts_with(id, upper($1)) OR starts_with(lower(native_id), lower($1)) ORDER BY id",
                        row -> row.text(1),
                        prefix);
        if (ids.size() > 1) {
            throw new RekalException("'" + prefix + "' names " + ids.size() + " sessions. Give more of the id, such as "
                    + String.join(
                            ", ",
                            ids.stream()
                                    .limit(MAX_CANDIDATES)
                                    .map(Ulid::shorten)
                                    .toList()) + ".");
        }
        return ids.stream().findFirst();
    }

    /** By {@link SessionRef#identity}, the ids of the sessions that have one of some native ids. */
    public Map<String, String> byIdentity(Collection<String> nativeIds) {
        Map<String, String> ids = new HashMap<>();
        ledger.forEach(
                "SELECT id, source, native_id, parent_native_id FROM session_records WHERE native_id IN " + Sql.LIST,
                row -> ids.put(SessionRef.identity(row.text(2), row.text(3), row.textOrNull(4)), row.text(1)),
                Sql.list(nativeIds));
        return ids;
    }

    /** By id, the hash of the transcript that each session was first captured from. */
    public Map<String, String> fileHashes() {
        Map<String, String> hashes = new HashMap<>();
        ledger.forEach("SELECT id, session_hash FROM session_records", row -> hashes.put(row.text(1), row.text(2)));
        return hashes;
    }

    /** The {@link SessionRef#family} of each of some sessions. */
    public Set<String> familiesOf(Collection<String> ids) {
        return Set.copyOf(ledger.select(
                "SELECT source || '/' || coalesce(parent_native_id, native_id) FROM session_records WHERE id IN "
                        + Sql.among(ids),
                row -> row.text(1)));
    }

    /** The {@link SessionRef#family} of each session that has one of some native ids, unless a sync brought all of it from this clone. */
    public Set<String> familiesNotFrom(String clone, Collection<String> nativeIds) {
        return Set.copyOf(ledger.select("""
                WITH others AS (SELECT batch FROM batches WHERE clone_id IS DISTINCT FROM ?)
                SELECT source || '/' || native_id FROM session_records WHERE parent_native_id IS NULL AND native_id IN %s
                  AND (batch IN (FROM others) OR id IN (SELECT session_id FROM turn_records WHERE batch IN (FROM others)))""".formatted(Sql.LIST), row -> row.text(1), clone, Sql.list(nativeIds)));
    }

    /** Whether a sync has brought anything from a clone. */
    public boolean anyFrom(String clone) {
        return !ledger.select("SELECT batch FROM batches WHERE clone_id = ? LIMIT 1", row -> row.number(1), clone)
                .isEmpty();
    }

    /** By key, the session that holds each of some turns or calls. */
    public Map<UUID, String> holders(Table table, Collection<UUID> keys) {
        Map<UUID, String> holders = new HashMap<>();
        ledger.forEach(
                "SELECT record_key, session_id FROM " + table.label() + " WHERE record_key IN " + Sql.amongKeys(keys),
                row -> holders.put(row.key(1), row.text(2)));
        return holders;
    }

    /** The stored sessions that have the native id or the short id of one of some others. All are given by their own rows. */
    public List<LedgerRow> namesakesOf(List<LedgerRow> sessions) {
        if (sessions.isEmpty()) {
            return List.of();
        }
        String nativeIds =
                Sql.among(sessions.stream().map(row -> row.text("native_id")).toList());
        String shortIds = Sql.among(
                sessions.stream().map(row -> Ulid.shorten(row.sessionId())).toList());
        return SealedRows.where(
                        ledger,
                        Table.SESSION_RECORDS,
                        "native_id IN " + nativeIds + " OR left(id, " + Ulid.SHORT_LENGTH + ") IN " + shortIds)
                .stream()
                .map(SealedRow::record)
                .toList();
    }
}
