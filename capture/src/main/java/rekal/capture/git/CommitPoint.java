package rekal.capture.git;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Instant;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A commit, as the occasion of a capture. The branch is null on a detached HEAD. */
@API(status = INTERNAL)
public record CommitPoint(String sha, @Nullable String branch, Instant time) {}
