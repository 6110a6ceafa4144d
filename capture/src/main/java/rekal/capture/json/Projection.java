package rekal.capture.json;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of a JSON value that are worth decoding. Most of a transcript's bytes are skipped unread. */
public final class Projection {
    /** Every field, at every depth. */
    public static final Projection ALL = new Projection();

    private final Map<String, Projection> fields = new HashMap<>();

    private Projection() {}

    /** Selects dotted paths, separated by white space, with all that lies below them. Arrays are transparent. */
    public static Projection of(String paths) {
        Projection root = new Projection();
        for (String path : paths.strip().split("\\s+")) {
            Projection node = root;
            for (String name : path.split("\\.")) {
                node = node.fields.computeIfAbsent(name, _ -> new Projection());
            }
        }
        return root;
    }

    @Nullable
    Projection field(String name) {
        return fields.isEmpty() ? this : fields.get(name);
    }
}
