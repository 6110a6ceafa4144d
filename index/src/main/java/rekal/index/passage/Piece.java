package rekal.index.passage;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A turn, a part of one, a tool call, or a note.
 *
 * @param turn the index of its turn, of the turn that the call followed, or of the last that the note cites
 * @param time null where the transcript gave none
 * @param part its place among the pieces of its turn, or among the notes of its session
 * @param gap the white space before it in its turn
 */
public record Piece(int turn, PieceRole role, @Nullable Instant time, String text, int part, String gap) {
    /** A piece that is all of its turn or call. */
    public Piece(int turn, PieceRole role, @Nullable Instant time, String text) {
        this(turn, role, time, text, 0, "");
    }
}
