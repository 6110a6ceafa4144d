package rekal.index.link;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * The commits that a session and its subagents made, and what became of their code.
 *
 * @param commits oldest first
 * @param code null if it wrote none, or if commits are still being linked
 */
@API(status = STABLE)
public record Footprint(List<Made> commits, @Nullable CodeStatus code) {
    public static final Footprint NONE = new Footprint(List.of(), null);

    /** A commit, and its author's time. */
    public record Made(String sha, Instant time) {}

    /** With the commits up to a moment. What became of the code is known only for the present. */
    public Footprint asOf(Instant moment) {
        return new Footprint(
                commits.stream()
                        .filter(commit -> !commit.time().isAfter(moment))
                        .toList(),
                null);
    }

    /** The first commit at or after a moment, else the last. */
    public Optional<Made> commitAfter(Instant moment) {
        return commits.stream()
                .filter(commit -> !commit.time().plusSeconds(1).isBefore(moment))
                .findFirst()
                .or(() -> commits.isEmpty() ? Optional.empty() : Optional.of(commits.getLast()));
    }
}
