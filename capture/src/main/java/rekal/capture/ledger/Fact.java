package rekal.capture.ledger;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.redact.Redactor;

/** A row of a growing table, without its seal. Not to be changed. */
public record Fact(Table table, @Nullable Object[] values) {
    /** The length to which a command is cut. */
    public static final int COMMAND_PREFIX = 200;

    /** The length to which a subject, an error or a name is cut. */
    public static final int SHORT_TEXT = 300;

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
            "branch",
            "git_branch",
            "user_email",
            "file_path",
            "renamed_from",
            "renamed_to");

    /** Takes the values in the order of the columns. */
    public static Fact of(Table table, @Nullable Object... given) {
        @Nullable Object[] values = new Object[given.length];
        for (int at = 0; at < given.length; at++) {
            values[at] = stored(given[at]);
        }
        return new Fact(table, values);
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
    public @Nullable Object get(String column) {
        int at = table.indexOf(column);
        return at < 0 ? null : values[at];
    }

    /** Empty for NULL. */
    public String text(String column) {
        return Objects.toString(get(column), "");
    }

    /** Zero for NULL. */
    public long number(String column) {
        return get(column) instanceof Long number ? number : 0;
    }

    /** Empty if it is not about a session. */
    public String sessionId() {
        return table.sessionColumn().map(this::text).orElse("");
    }

    /** The same row, if the table has no such column. */
    public Fact with(String column, @Nullable Object value) {
        int at = table.indexOf(column);
        if (at < 0) {
            return this;
        }
        @Nullable Object[] changed = values.clone();
        changed[at] = stored(value);
        return new Fact(table, changed);
    }

    /** With each text that people or agents wrote changed. Ids, roles and the like stay. */
    public Fact mapWords(UnaryOperator<String> change) {
        @Nullable Object[] changed = values.clone();
        for (int at = 0; at < values.length; at++) {
            if (values[at] instanceof String text
                    && WORDS.contains(table.columns().get(at).name())) {
                changed[at] = change.apply(text);
            }
        }
        return new Fact(table, changed);
    }

    /** Without any of the conversation. What is left tells a capture that the ledger has had the record. */
    public Fact forgotten() {
        return with("content", Redactor.FORGOTTEN)
                .with("title", Redactor.FORGOTTEN)
                .with("subject", Redactor.FORGOTTEN)
                .with("path", null)
                .with("cmd_prefix", null)
                .with("error", null)
                .with("line_hashes", null);
    }

    /** Without some of its line hashes. */
    public Fact withoutLines(Set<Long> hashes) {
        return hashes.isEmpty()
                ? this
                : with(
                        "line_hashes",
                        Arrays.stream(lineHashes())
                                .filter(hash -> !hashes.contains(hash))
                                .toArray());
    }

    private long[] lineHashes() {
        return get("line_hashes") instanceof long[] hashes ? hashes : new long[0];
    }

    /** With the losses that another copy of the row has had. No text is added, except to a title, which is made anew. */
    public Fact retractedTo(Fact other) {
        @Nullable Object[] changed = values.clone();
        for (int at = 0; at < values.length; at++) {
            String column = table.columns().get(at).name();
            String theirs = other.text(column);
            boolean lost = other.values[at] == null
                    || column.equals("title")
                    || theirs.equals(Redactor.FORGOTTEN)
                    || theirs.contains(Redactor.MARK);
            if (WORDS.contains(column) && lost && values[at] != null && !Redactor.FORGOTTEN.equals(values[at])) {
                changed[at] = other.values[at];
            }
        }
        Set<Long> lostLines = Arrays.stream(lineHashes()).boxed().collect(Collectors.toCollection(HashSet::new));
        Arrays.stream(other.lineHashes()).forEach(lostLines::remove);
        return new Fact(table, changed).withoutLines(lostLines);
    }

    public boolean isSameAs(Fact other) {
        return table == other.table && Arrays.deepEquals(values, other.values);
    }
}
