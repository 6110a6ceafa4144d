package rekal.capture.ledger;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitPoint;
import rekal.capture.session.Event;
import rekal.capture.session.SessionRef;
import rekal.capture.session.TitleKind;
import rekal.capture.session.ToolUse;

/** Makes the rows of the growing tables. Each method knows the order of its table's columns. */
public final class NewRows {
    private NewRows() {}

    /** Where a turn stands in the ledger. A turn that was rewritten gets another row, with the next revision. */
    public record TurnPlace(String id, String sessionId, int index, int revision) {
        public TurnPlace revised() {
            return new TurnPlace(id, sessionId, index, revision + 1);
        }
    }

    /** {@code fileHash} is that of the transcript which the session is first captured from. */
    public static LedgerRow session(
            String id,
            SessionRef session,
            String fileHash,
            @Nullable String email,
            @Nullable String branch,
            @Nullable Instant started,
            Instant captured) {
        return LedgerRow.of(
                Table.SESSION_RECORDS,
                id,
                fileHash,
                session.source(),
                session.nativeId(),
                session.parentId(),
                session.isSubagent() || session.headless() ? "agent" : "human",
                session.isSubagent() ? session.nativeId() : null,
                email,
                branch,
                started,
                captured);
    }

    public static LedgerRow title(String sessionId, TitleKind kind, String title) {
        return LedgerRow.of(Table.TITLE_RECORDS, sessionId, kind.ordinal(), title);
    }

    public static LedgerRow turn(TurnPlace place, Event.Turn turn) {
        return LedgerRow.of(
                Table.TURN_RECORDS,
                place.id(),
                place.sessionId(),
                place.index(),
                turn.role().label(),
                turn.text(),
                turn.time(),
                turn.branch(),
                turn.key(),
                turn.parent(),
                place.revision());
    }

    public static LedgerRow call(String id, String sessionId, int order, int afterTurn, Event.ToolCall call) {
        ToolUse use = call.use();
        return LedgerRow.of(
                Table.CALL_RECORDS,
                id,
                sessionId,
                order,
                afterTurn,
                call.time(),
                use.tool(),
                use.path(),
                use.command(),
                use.edit(),
                use.written().lineHashes(),
                call.branch(),
                call.call(),
                call.key());
    }

    public static LedgerRow result(String sessionId, Event.ToolResult result) {
        return LedgerRow.of(
                Table.RESULT_RECORDS,
                sessionId,
                result.call(),
                result.time(),
                result.outcome().label(),
                result.error(),
                result.written().lineHashes(),
                result.key());
    }

    /** A row for each line. */
    public static List<LedgerRow> diagnostics(String sessionId, Event.Diagnostics failure) {
        return IntStream.range(0, failure.lines().size())
                .mapToObj(number -> LedgerRow.of(
                        Table.DIAGNOSTIC_RECORDS,
                        sessionId,
                        failure.call(),
                        number,
                        failure.lines().get(number),
                        failure.key()))
                .toList();
    }

    public static LedgerRow commit(String sessionId, int afterTurn, Event.ToolResult result, Event.Commit commit) {
        return LedgerRow.of(
                Table.SESSION_COMMITS,
                sessionId,
                result.call(),
                afterTurn,
                result.time(),
                commit.hash(),
                commit.subject());
    }

    public static LedgerRow usage(String sessionId, Event.Usage usage) {
        return LedgerRow.of(
                Table.USAGE_RECORDS,
                sessionId,
                usage.time(),
                usage.model(),
                usage.input(),
                usage.output(),
                usage.cacheRead(),
                usage.cacheWrite(),
                usage.key());
    }

    /** See {@link Rewinds}. {@code earlier} counts the session's rows with the same turns, which its key tells it from. */
    static LedgerRow rewind(String sessionId, int firstTurn, int lastTurn, int earlier) {
        return LedgerRow.of(Table.REWINDS, sessionId, firstTurn, lastTurn, earlier == 0 ? null : new UUID(0, earlier));
    }

    /** Notes a record that was read, and needs no row of its own. */
    public static LedgerRow repeat(String sessionId, UUID key) {
        return LedgerRow.of(Table.REPEATS, sessionId, key);
    }

    public static LedgerRow checkpoint(String id, CommitPoint commit, @Nullable String email) {
        return LedgerRow.of(Table.CHECKPOINTS, id, commit.sha(), commit.branch(), email, commit.time());
    }

    /** Both turns are null where the checkpoint added tool calls alone. */
    public static LedgerRow checkpointSession(
            String checkpointId, String sessionId, @Nullable Integer firstTurn, @Nullable Integer lastTurn) {
        return LedgerRow.of(Table.CHECKPOINT_SESSIONS, checkpointId, sessionId, firstTurn, lastTurn);
    }

    /** One row, or one for each name of a file that was renamed. {@code type} is git's letter. */
    public static List<LedgerRow> fileTouched(
            String checkpointId, String type, @Nullable String path, @Nullable String oldPath) {
        LedgerRow row = LedgerRow.of(Table.FILES_TOUCHED, checkpointId, path, type, oldPath, null);
        return oldPath == null
                ? List.of(row)
                : List.of(row, LedgerRow.of(Table.FILES_TOUCHED, checkpointId, oldPath, type, null, path));
    }

    static LedgerRow erasure(SealedRow row, @Nullable String remains) {
        return LedgerRow.of(
                Table.ERASURES, row.batch(), row.seq(), remains, row.record().get("record_key"));
    }
}
