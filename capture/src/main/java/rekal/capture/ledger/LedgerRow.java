package rekal.capture.ledger;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Hashes;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;

/**
 * A row of a growing table, without its seal. Not to be changed.
 *
 * <p>One type serves all tables, because sealing, redacting and forgetting treat them alike. An accessor gives an empty text or zero for NULL,
 * and for a column that the table lacks. {@link NewRows} makes rows.
 */
public record LedgerRow(Table table, @Nullable Object[] values) {
    /** The length to which a command is cut. */
    public static final int COMMAND_PREFIX = 200;

    /** The length to which a subject, an error or a name is cut. */
    public static final int SHORT_TEXT = 300;

    static final long OUTLINE_REVISION = -1;

    /** The columns that hold what someone wrote or named, and so may hold a secret. */
    private static final Set<String> WORDS = Set.of(
            "content",
            "title",
            "path",
            "cmd_prefix",
            "error",
            "subject",
            "tool",
            "model",
            "writer",
            "branch",
            "git_branch",
            "user_email",
            "file_path",
            "renamed_from",
            "renamed_to");

    /** Takes the values in the order of the columns. */
    static LedgerRow of(Table table, @Nullable Object... given) {
        @Nullable Object[] values = new Object[given.length];
        for (int at = 0; at < given.length; at++) {
            values[at] = stored(given[at]);
        }
        return new LedgerRow(table, values);
    }

    private static @Nullable Object stored(@Nullable Object value) {
        return switch (value) {
            case Integer number -> number.longValue();
            case Instant time -> ChronoUnit.MICROS.between(Instant.EPOCH, time);
            case long[] list when list.length == 0 -> null;
            case null, default -> value;
        };
    }

    /** Null also if the table has no such column. */
    @Nullable
    Object get(String column) {
        int at = table.indexOf(column);
        return at < 0 ? null : values[at];
    }

    /** Empty for NULL. */
    String text(String column) {
        return Objects.toString(get(column), "");
    }

    /** Zero for NULL. */
    long number(String column) {
        return get(column) instanceof Long number ? number : 0;
    }

    /** Empty if it is not about a session. */
    public String sessionId() {
        return table.sessionColumn().map(this::text).orElse("");
    }

    public String id() {
        return text("id");
    }

    /** The same in every file and clone that has the record. */
    public Optional<UUID> recordKey() {
        return Optional.ofNullable((UUID) get("record_key"));
    }

    /** For the tables of notes: the key of the note or the call that a row is part of. A call's own row gives its own. */
    UUID owner() {
        return Stream.of("note_key", "call_key", "record_key")
                .flatMap(column -> Stream.ofNullable((UUID) get(column)))
                .findFirst()
                .orElseThrow();
    }

    /** Of a row of {@code note_sources}: the key of the turn, the earlier call or the commit. */
    UUID sourceKey() {
        return (UUID) Objects.requireNonNull(get("source_key"));
    }

    public Optional<Instant> time() {
        return Optional.ofNullable((Long) get("ts")).map(micros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS));
    }

    public long epochMillis() {
        return number("ts") / 1000;
    }

    /** Of a session's own row. Zero if that is unknown. */
    public long startedMillis() {
        return number("started_at") / 1000;
    }

    public String source() {
        return text("source");
    }

    /** Of a session's own row: its {@link SessionRef#identity}. */
    public String sessionIdentity() {
        return SessionRef.identity(source(), text("native_id"), text("parent_native_id"));
    }

    /** Of a session's own row: its author's address. */
    public String email() {
        return text("user_email");
    }

    public boolean isSubagent() {
        return get("parent_native_id") != null;
    }

    public boolean isRunByAgent() {
        return text("actor_type").equals("agent");
    }

    public String title() {
        return text("title");
    }

    public long titleRank() {
        return number("rank");
    }

    public String content() {
        return text("content");
    }

    /** Of a turn. */
    public Role role() {
        return Role.of(text("role"));
    }

    public boolean hasRole(Role role) {
        return text("role").equals(role.label());
    }

    /** A turn's own index, or that of the turn which a call followed. */
    public int turnIndex() {
        return (int) number("turn_index");
    }

    public int firstTurn() {
        return (int) number("first_turn");
    }

    public int lastTurn() {
        return (int) number("last_turn");
    }

    public int callOrder() {
        return (int) number("call_order");
    }

    /** Pairs a call with its result and its commits. */
    public long callRef() {
        return number("call_ref");
    }

    public String path() {
        return text("path");
    }

    public String command() {
        return text("cmd_prefix");
    }

    public String error() {
        return text("error");
    }

    public String subject() {
        return text("subject");
    }

    public boolean isEdit() {
        return Boolean.TRUE.equals(get("is_edit"));
    }

    public String checkpointId() {
        return text(table == Table.CHECKPOINTS ? "id" : "checkpoint_id");
    }

    /** Tells a row from the others of its ledger, whatever text it has lost. Clones store these for the rows that they have shared. */
    public long identity() {
        List<String> columns = switch (table) {
            case SESSION_RECORDS, ERASURES -> List.of();
            case TITLE_RECORDS -> List.of("rank");
            case NOTE_CALLS, NOTE_RECORDS, NOTE_CORRECTIONS -> List.of("record_key");
            case NOTE_SOURCES -> List.of("call_key", "source_key");
            case NOTE_CITATIONS, NOTE_LINES -> List.of("note_key", "line_number");
            case DIAGNOSTIC_RECORDS -> List.of("call_ref", "line_number");
            case TURN_RECORDS, CALL_RECORDS, USAGE_RECORDS, REPEATS ->
                List.of("record_key", "revision", "output_tokens");
            case RESULT_RECORDS, SESSION_COMMITS -> List.of("call_ref", "ts", "outcome", "printed_hash");
            case REWINDS, CHECKPOINTS, CHECKPOINT_SESSIONS, FILES_TOUCHED ->
                List.of(isRepeatedRewind() ? "record_key" : "id", "checkpoint_id", "first_turn", "last_turn");
        };
        return Hashes.text(columns.stream()
                .map(this::text)
                .collect(Collectors.joining(" ", table.label() + " " + sessionId() + " ", "")));
    }

    /** The same turns can be taken back, or restored, again. Only its key tells such a row from the first. */
    private boolean isRepeatedRewind() {
        return table == Table.REWINDS
                && recordKey().filter(key -> key.getMostSignificantBits() == 0).isPresent();
    }

    /** The {@link #identity} of a session's own row. */
    public static long identityOfSession(String id) {
        return blank(Table.SESSION_RECORDS).withId(id).identity();
    }

    static LedgerRow blank(Table table) {
        return new LedgerRow(table, new Object[table.columns().size()]);
    }

    public LedgerRow withId(String id) {
        return with("id", id);
    }

    public LedgerRow inSession(String id) {
        return table.sessionColumn().map(column -> with(column, id)).orElse(this);
    }

    /** A turn at another index, or a call at another place in the order. */
    public LedgerRow numbered(int number) {
        return with(table == Table.TURN_RECORDS ? "turn_index" : "call_order", number);
    }

    public LedgerRow withContent(String content) {
        return with("content", content);
    }

    public LedgerRow withTitle(String title) {
        return with("title", title);
    }

    public LedgerRow withError(@Nullable String error) {
        return with("error", error);
    }

    /** Without its session's id, and the ids and hashes that another ledger has no use for. */
    public LedgerRow withoutLocalIds() {
        LedgerRow lean = switch (table) {
            case SESSION_RECORDS -> with("session_hash", null);
            case TURN_RECORDS, CALL_RECORDS -> with("id", null).with("parent_key", null);
            default -> isRepeatedRewind() || table.isOfNotes() ? this : with("record_key", null);
        };
        return lean.with("session_id", null);
    }

    /** The same row, if the table has no such column. */
    LedgerRow with(String column, @Nullable Object value) {
        int at = table.indexOf(column);
        if (at < 0) {
            return this;
        }
        @Nullable Object[] changed = values.clone();
        changed[at] = stored(value);
        return new LedgerRow(table, changed);
    }

    /** The texts that people or agents wrote, which {@link #mapWords} changes. */
    public List<String> words() {
        return table.columns().stream()
                .map(Table.Column::name)
                .filter(WORDS::contains)
                .map(this::text)
                .toList();
    }

    /** With each text that people or agents wrote changed. Ids, roles and the like stay. */
    public LedgerRow mapWords(UnaryOperator<String> change) {
        @Nullable Object[] changed = values.clone();
        for (int at = 0; at < values.length; at++) {
            if (values[at] instanceof String text
                    && WORDS.contains(table.columns().get(at).name())) {
                changed[at] = change.apply(text);
            }
        }
        return new LedgerRow(table, changed);
    }

    /** Without any of the conversation. What is left tells a capture that the ledger has had the record. */
    public LedgerRow forgotten() {
        return with("content", Redactor.FORGOTTEN)
                .with("title", Redactor.FORGOTTEN)
                .with("subject", Redactor.FORGOTTEN)
                .with("writer", Redactor.FORGOTTEN)
                .with("turn_length", null)
                .with("path", null)
                .with("cmd_prefix", null)
                .with("error", null)
                .with("line_hashes", null);
    }

    /** Whether it holds none of the conversation. */
    public boolean isForgotten() {
        return isSameAs(forgotten());
    }

    /**
     * Without the talk: what was said, run, read or printed. The paths and hashes of written lines stay, and the subjects
     * of commits, so it still tells who wrote what. The rows of notes are not changed.
     */
    public LedgerRow expired() {
        return switch (table) {
            case TURN_RECORDS -> Redactor.isPlaceholder(content()) ? this : withContent(Redactor.EXPIRED);
            case TITLE_RECORDS -> Redactor.isPlaceholder(title()) ? this : withTitle(Redactor.EXPIRED);
            case CALL_RECORDS -> with("cmd_prefix", null).with("path", isEdit() ? get("path") : null);
            default -> withError(null);
        };
    }

    /** Whether it is a turn or a title whose text has expired. */
    public boolean isExpired() {
        return !table.isOfNotes() && (content().equals(Redactor.EXPIRED) || title().equals(Redactor.EXPIRED));
    }

    /**
     * A turn's place in its session, without its words. It counts as the revision before the first, so the turn itself
     * can still follow.
     */
    public LedgerRow outline() {
        return withContent(Redactor.NOT_SHARED).with("revision", OUTLINE_REVISION);
    }

    public boolean isOutline() {
        return table == Table.TURN_RECORDS && number("revision") == OUTLINE_REVISION;
    }

    /** Without some of its line hashes. */
    public LedgerRow withoutLines(Set<Long> hashes) {
        return hashes.isEmpty()
                ? this
                : with(
                        "line_hashes",
                        Arrays.stream(lineHashes())
                                .filter(hash -> !hashes.contains(hash))
                                .toArray());
    }

    public long[] lineHashes() {
        return get("line_hashes") instanceof long[] hashes ? hashes : new long[0];
    }

    /** With the losses that another copy of the row has had. No text is added, except to a title, which is made anew. */
    public LedgerRow retractedTo(LedgerRow other) {
        @Nullable Object[] changed = values.clone();
        for (int at = 0; at < values.length; at++) {
            String column = table.columns().get(at).name();
            String theirs = other.text(column);
            boolean lost = other.values[at] == null
                    || column.equals("title")
                    || Redactor.isPlaceholder(theirs)
                    || theirs.contains(Redactor.MARK);
            boolean staysGone = Redactor.FORGOTTEN.equals(values[at])
                    || (Redactor.isPlaceholder(text(column)) && !theirs.equals(Redactor.FORGOTTEN));
            if (WORDS.contains(column) && lost && values[at] != null && !staysGone) {
                changed[at] = other.values[at];
            }
        }
        return new LedgerRow(table, changed).withoutLines(linesLostIn(other));
    }

    /** The line hashes that another copy of the row lacks. */
    Set<Long> linesLostIn(LedgerRow other) {
        Set<Long> lost = Arrays.stream(lineHashes()).boxed().collect(Collectors.toCollection(HashSet::new));
        Arrays.stream(other.lineHashes()).forEach(lost::remove);
        return lost;
    }

    public boolean isSameAs(LedgerRow other) {
        return table == other.table && Arrays.deepEquals(values, other.values);
    }
}
