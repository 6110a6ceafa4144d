package rekal.capture.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;

/** The current row of a result, read by column number from 1. */
public final class QueryRow {
    private final ResultSet results;

    QueryRow(ResultSet results) {
        this.results = results;
    }

    public @Nullable Object value(int column) {
        try {
            return results.getObject(column);
        } catch (SQLException cause) {
            throw RekalException.cannot("read the ledger", cause);
        }
    }

    public @Nullable String textOrNull(int column) {
        Object value = value(column);
        return value == null ? null : value.toString();
    }

    public String text(int column) {
        return requireNonNullElse(textOrNull(column), "");
    }

    /** The number, or zero for NULL. */
    public long number(int column) {
        return value(column) instanceof Number number ? number.longValue() : 0;
    }

    public int integer(int column) {
        return (int) number(column);
    }

    public boolean flag(int column) {
        return Boolean.TRUE.equals(value(column));
    }

    public UUID key(int column) {
        return (UUID) requireNonNull(value(column));
    }

    /** A time selected with {@code epoch_ms}, which no time zone can disturb. */
    public @Nullable Instant time(int column) {
        return value(column) instanceof Number millis ? Instant.ofEpochMilli(millis.longValue()) : null;
    }

    /** Empty for NULL. */
    public byte[] bytes(int column) {
        try {
            return requireNonNullElse(results.getBytes(column), new byte[0]);
        } catch (SQLException cause) {
            throw RekalException.cannot("read the ledger", cause);
        }
    }

    /** A list of numbers; empty for NULL. */
    public long[] numbers(int column) {
        try {
            Object[] boxed = value(column) instanceof Array array ? (Object[]) array.getArray() : new Object[0];
            long[] numbers = new long[boxed.length];
            Arrays.setAll(numbers, at -> boxed[at] instanceof Long number ? number : 0);
            return numbers;
        } catch (SQLException cause) {
            throw RekalException.cannot("read the ledger", cause);
        }
    }
}
