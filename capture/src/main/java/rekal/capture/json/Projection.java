package rekal.capture.json;

import java.util.Collection;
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

    /** A copy that also has these dotted paths. Of one that it has already, it selects no more than before. */
    public Projection with(Collection<String> paths) {
        if (fields.isEmpty()) {
            return this;
        }
        Projection root = copy();
        paths.forEach(root::add);
        return root;
    }

    private Projection copy() {
        Projection copy = new Projection();
        fields.forEach((name, field) -> copy.fields.put(name, field.copy()));
        return copy;
    }

    private void add(String path) {
        // With no fields named, it has them all.
        if (fields.isEmpty()) {
            return;
        }
        String[] names = path.split("\\.", 2);
        Projection field = fields.get(names[0]);
        if (field == null) {
            fields.put(names[0], names.length == 1 ? ALL : of(names[1]));
        } else if (names.length > 1) {
            field.add(names[1]);
        }
    }

    @Nullable
    Projection field(String name) {
        return fields.isEmpty() ? this : fields.get(name);
    }
}
