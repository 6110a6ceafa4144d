package rekal.agents.events;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A session that a fork was made from, or that its original was made from.
 *
 * @param left when its records were copied
 */
public record Ancestor(String folder, Instant left) {
    /**
     * What a session says of itself. Its texts are empty where it says nothing, or is gone.
     *
     * @param original the path of the session that it was forked from, which may be relative to the folder that holds it
     */
    public record Header(
            String folder, String original, @Nullable Instant forked) {}

    /** The ancestors of the session at a path, as far back as they still exist. */
    public static List<Ancestor> of(Path session, Header header, Function<Path, Header> headers) {
        List<Ancestor> ancestors = new ArrayList<>();
        Set<Path> seen = new HashSet<>();
        Path path = session;
        Header fork = header;
        while (!fork.original().isEmpty() && fork.forked() != null && seen.add(path)) {
            Instant left = fork.forked();
            try {
                path = path.resolveSibling(fork.original()).normalize();
            } catch (InvalidPathException _) {
                break;
            }
            fork = headers.apply(path);
            if (fork.folder().startsWith("/")) {
                ancestors.add(new Ancestor(fork.folder(), left));
            }
        }
        return ancestors;
    }
}
