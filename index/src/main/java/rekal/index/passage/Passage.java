package rekal.index.passage;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import org.apiguardian.api.API;

/**
 * Consecutive pieces of one session.
 *
 * @param meaningful whether it is worth a vector; commands, and the far end of a pasted log, are found by their words
 * @param seams the text around each cut that parts one of its pieces from the one before, so that no phrase is lost there
 */
@API(status = INTERNAL)
public record Passage(Start start, List<Piece> pieces, boolean meaningful, List<Piece> seams) {
    /** Where a passage begins: a turn index or a call order, and a piece of it. */
    public record Start(int item, int piece) {
        public static final Start FIRST = new Start(0, 0);
    }

    /** The text that is embedded. */
    public static String text(List<Piece> pieces) {
        return String.join("\n", pieces.stream().map(Piece::text).toList());
    }
}
