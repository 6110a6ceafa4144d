package rekal.capture.ledger;

import static org.apiguardian.api.API.Status.STABLE;

import java.time.Instant;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/** A tool call. Its target is the path or the command that it names, if any. */
@API(status = STABLE)
public record StoredCall(int order, int turn, @Nullable Instant time, String tool, String target) {}
