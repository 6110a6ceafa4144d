package rekal.capture.git;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A commit, as the occasion of a capture. The branch is null on a detached HEAD. */
public record CommitPoint(String sha, @Nullable String branch, Instant time) {}
