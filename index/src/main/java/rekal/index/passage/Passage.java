package rekal.index.passage;

import java.util.List;

/**
 * Consecutive pieces of one session.
 *
 * @param embeddable whether it gets a vector. Commands, and the far end of a pasted log, are found by keyword only
 * @param seams for each piece that continues a turn, the text on both sides of the cut, so that a phrase which crosses
 *     the cut is still found
 */
public record Passage(Start start, List<Piece> pieces, boolean embeddable, List<Piece> seams) {
    /** Where a passage begins: a turn index or a call order, and a piece of it. */
    public record Start(int item, int piece) {
        public static final Start FIRST = new Start(0, 0);
    }

    /** The text that is embedded. */
    public static String text(List<Piece> pieces) {
        return String.join("\n", pieces.stream().map(Piece::text).toList());
    }
}
