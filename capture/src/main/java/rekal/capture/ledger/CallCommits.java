package rekal.capture.ledger;

import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * The commits whose messages and lines the writer of one stored {@link NoteCall} read.
 *
 * @param commits the start of each one's hash, which git takes for the whole
 * @param complete false for a call that was stored without its commits. Then only those that its notes name are known
 * @param time when the call was answered
 */
public record CallCommits(Set<String> commits, boolean complete, Instant time) {
    /** Of a row of {@code note_sources} named {@code s}. A turn has a revision, and an earlier call has no length. */
    static final String IS_COMMIT = "(s.revision IS NULL AND s.turn_length IS NOT NULL)";

    /** As many as a key holds. */
    private static final int DIGITS = 32;

    /** By the keys of those of some calls that read any commit. */
    public static Map<UUID, CallCommits> of(Ledger ledger, Collection<UUID> calls) {
        Map<UUID, CallCommits> read = new HashMap<>();
        ledger.forEach(
                """
                SELECT call_key, sha, complete, epoch_ms(ts) FROM (
                    SELECT call_key, replace(source_key::VARCHAR, '-', '') AS sha, true AS complete FROM note_sources s WHERE %s
                    UNION SELECT call_key, git_sha, false FROM note_records WHERE git_sha IS NOT NULL)
                JOIN note_calls ON record_key = call_key
                WHERE call_key IN %s ORDER BY complete DESC""".formatted(IS_COMMIT, Sql.amongKeys(calls)),
                row -> read.computeIfAbsent(
                                row.key(1),
                                _ -> new CallCommits(new HashSet<>(), row.flag(3), Instant.ofEpochMilli(row.number(4))))
                        .commits
                        .add(startOf(row.text(2))));
        return read;
    }

    /** As {@link #commits} has a commit's hash. */
    public static String startOf(String commit) {
        return commit.substring(0, Math.min(commit.length(), DIGITS));
    }

    /** Whether it is one of those that {@link #rowOf} makes. */
    public static boolean isRowOfCommit(LedgerRow row) {
        return row.table() == Table.NOTE_SOURCES && row.get("revision") == null && row.get("turn_length") != null;
    }

    static LedgerRow rowOf(NoteCall call, String commit) {
        UUID key = new UUID(
                HexFormat.fromHexDigitsToLong(commit, 0, DIGITS / 2),
                HexFormat.fromHexDigitsToLong(commit, DIGITS / 2, DIGITS));
        return LedgerRow.of(Table.NOTE_SOURCES, call.sessionId(), call.key(), key, null, 0L);
    }
}
