package rekal.index.passage;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Instant;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;

/**
 * A turn, a part of one, or a tool call.
 *
 * @param turn the index of its turn, or of the turn that the call followed
 * @param time null where the transcript gave none
 */
@API(status = INTERNAL)
public record Piece(int turn, Voice voice, @Nullable Instant time, String text) {}
