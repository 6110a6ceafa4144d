package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.json.Json;
import rekal.capture.session.Role;
import rekal.capture.session.TitleKind;

/** One row as one JSON object: its table, and the columns that are not NULL. */
public final class RecordCodec {
    /** Bounds on what is read: later code walks ranges of turn indexes, and Lucene limits the length of a term. */
    private static final int MAX_INDEX = 5_000_000;

    private static final int MAX_NAME = 8192;
    private static final Instant LAST_TIME = Instant.parse("9999-12-31T00:00:00Z");
    private static final Pattern ID = Pattern.compile("[0-9A-HJKMNP-TV-Z]{26}");

    private static final Map<Table, List<String>> REQUIRED = Map.of(
            Table.SESSION_RECORDS, List.of("id", "source", "native_id", "actor_type", "captured_at"),
            Table.TITLE_RECORDS, List.of("rank", "title"),
            Table.TURN_RECORDS, List.of("turn_index", "role", "content", "record_key", "revision"),
            Table.CALL_RECORDS, List.of("call_order", "turn_index", "tool", "is_edit", "record_key"),
            Table.RESULT_RECORDS, List.of("outcome"),
            Table.REWINDS, List.of("first_turn", "last_turn"),
            Table.CHECKPOINTS, List.of("id", "git_sha", "ts"));

    /** The tables of notes are the other way round: each of their columns is required, but for these. */
    private static final Set<String> OPTIONAL_IN_NOTES =
            Set.of("session_id", "revision", "turn_length", "content", "git_sha", "replaces", "path", "line_hashes");

    private RecordCodec() {}

    public static Map<String, @Nullable Object> write(LedgerRow row) {
        Map<String, @Nullable Object> record = Json.object("table", row.table().label());
        for (int at = 0; at < row.values().length; at++) {
            Table.Column column = row.table().columns().get(at);
            Object value = row.values()[at];
            if (value instanceof long[] list) {
                record.put(column.name(), Arrays.stream(list).boxed().toList());
            } else if (value != null) {
                record.put(column.name(), column.type() == Table.Type.TIMESTAMP ? time((Long) value) : value);
            }
        }
        return record;
    }

    public static Instant time(long micros) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
    }

    public static long micros(Json time) {
        Instant parsed = Instant.parse(time.text());
        if (Math.abs(parsed.getEpochSecond()) > LAST_TIME.getEpochSecond()) {
            throw new BadInput("a time is out of range");
        }
        return ChronoUnit.MICROS.between(Instant.EPOCH, parsed);
    }

    public static LedgerRow read(Json record) {
        Table table = Stream.of(Table.values())
                .filter(known -> known.label().equals(record.text("table")))
                .findFirst()
                .orElseThrow(() -> new BadInput("a line is no record"));
        List<Table.Column> columns = table.columns();
        @Nullable Object[] values = new Object[columns.size()];
        for (int at = 0; at < values.length; at++) {
            Table.Column column = columns.get(at);
            Json value = record.get(column.name());
            try {
                values[at] = value.isPresent() ? value(column.type(), value) : null;
            } catch (IllegalArgumentException | DateTimeParseException wrong) {
                throw new BadInput(table.label() + "." + column.name() + " has the wrong type", wrong);
            }
            Object present = values[at];
            if (present != null ? !isValid(table, column, present) : isRequired(table, column.name())) {
                throw new BadInput(table.label() + "." + column.name() + " is missing or not valid");
            }
        }
        return LedgerRow.of(table, values);
    }

    private static Object value(Table.Type type, Json value) {
        return switch (type) {
            case VARCHAR -> typed(value, String.class);
            case INTEGER, BIGINT -> number(value);
            case TIMESTAMP -> micros(value);
            case BOOLEAN -> typed(value, Boolean.class);
            case UUID -> UUID.fromString(value.text());
            case LIST -> {
                typed(value, List.class);
                yield value.items().stream().mapToLong(RecordCodec::number).toArray();
            }
        };
    }

    private static long number(Json value) {
        return value.value() instanceof Integer small ? small : typed(value, Long.class);
    }

    private static <T> T typed(Json value, Class<T> type) {
        if (!type.isInstance(value.value())) {
            throw new IllegalArgumentException(type.getSimpleName());
        }
        return type.cast(requireNonNull(value.value()));
    }

    private static boolean isRequired(Table table, String column) {
        return table.isOfNotes()
                ? !OPTIONAL_IN_NOTES.contains(column)
                : REQUIRED.getOrDefault(table, List.of()).contains(column);
    }

    private static boolean isValid(Table table, Table.Column column, Object value) {
        if (table.isOfNotes() && column.name().equals("git_sha")) {
            return ((String) value).matches("[0-9a-f]{40,64}");
        }
        return switch (column.name()) {
            case "kind" ->
                Stream.of(StoredNote.Kind.values())
                        .anyMatch(kind -> kind.label().equals(value));
            case "weight" -> (Long) value >= 1 && (Long) value <= StoredNote.HEAVIEST;
            case "id", "session_id", "checkpoint_id" ->
                ID.matcher((String) value).matches();
            case "content" -> true;
            case "revision" -> (Long) value >= LedgerRow.OUTLINE_REVISION && (Long) value <= MAX_INDEX;
            case "role" ->
                Stream.of(Role.values()).anyMatch(role -> role.label().equals(value));
            case "actor_type" -> value.equals("human") || value.equals("agent");
            case "source" -> ((String) value).matches("[a-z0-9-]{1,40}");
            case "rank" -> (Long) value >= 0 && (Long) value < TitleKind.values().length;
            default ->
                value instanceof String text
                        ? text.length() <= MAX_NAME
                        : column.type() != Table.Type.INTEGER || ((Long) value >= 0 && (Long) value <= MAX_INDEX);
        };
    }

    /** Checks the first line of a pack or an export. */
    public static void requireFormat(Json header, String schema, int known) {
        if (!header.text("schema").equals(schema) || header.number("format") < 1) {
            throw new BadInput("its first line does not say " + schema);
        }
        if (header.number("format") > known) {
            throw new BadInput("it has format " + header.number("format") + ", and this rekal knows only " + known
                    + ". Upgrade rekal");
        }
    }
}
