package rekal.capture.ledger;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A tool call. Its target is the path or the command that it names, if any. */
public record StoredCall(int order, int turn, @Nullable Instant time, String tool, String target) {}
