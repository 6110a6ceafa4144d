package rekal.search.why;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A family that wrote the code, with its edits of it, the one that counts most first.
 *
 * @param commit the one that it wrote the code for
 * @param earlier whether it wrote a line that this one grew from
 * @param cost what its statements lose beside those of the other writers
 */
@API(status = INTERNAL)
public record CodeWriter(
        int family, List<Anchor> anchors, @Nullable String commit, boolean earlier, double cost) {}
