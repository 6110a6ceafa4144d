package rekal.capture.ledger;

import java.util.Collection;
import java.util.UUID;
import java.util.stream.Collectors;

/** Writes values into SQL. */
final class Sql {
    /** The values of a parameter made by {@link #list}. One string crosses JNI faster than an array does. */
    static final String LIST = "(SELECT unnest(string_split(?, chr(31))))";

    /** A list of up to this many values is written out, so that DuckDB can skip the blocks that cannot hold them. */
    static final int FEW = 5;

    private Sql() {}

    static String quoted(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** The parameter for {@link #LIST}. */
    static String list(Collection<?> values) {
        return values.stream().map(Object::toString).collect(Collectors.joining("\u001F"));
    }

    /** The right side of {@code IN}, for ids. */
    static String among(Collection<String> ids) {
        return among(ids, "VARCHAR");
    }

    /** The right side of {@code IN}, for record keys. */
    static String amongKeys(Collection<UUID> keys) {
        return among(keys, "UUID");
    }

    private static String among(Collection<?> values, String type) {
        if (values.isEmpty()) {
            return "(NULL)";
        }
        return values.size() <= FEW
                ? values.stream().map(value -> quoted(value.toString())).collect(Collectors.joining(", ", "(", ")"))
                : "(SELECT unnest(string_split(" + quoted(list(values)) + ", chr(31)))::" + type + ")";
    }
}
