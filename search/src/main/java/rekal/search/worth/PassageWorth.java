package rekal.search.worth;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;
import rekal.search.statement.Statement;
import rekal.search.statement.TurnRef;

/**
 * How much a passage is worth finding by its meaning, in percent of plain prose. Zero is for one that needs no vector: its words still
 * find it.
 *
 * <p>It goes by the passage alone, so every clone leaves out the same ones, in whatever order they came. With a change to
 * these rules, raise {@code Appraisals.RULES}.
 */
public record PassageWorth(Splitter splitter) {
    private static final int PLAIN = 100;
    private static final int REASONED = 200;
    private static final int NOTE = 1000;

    /** A compaction summary tells again what its session has said. */
    private static final double SUMMARY_WEIGHT = 0.4;

    /** Up to this worth a passage is left out, unless it has a prompt or a reason. */
    private static final int SLIGHT = 33;

    /** A line with more than this share in numbers, paths and the like was written by a program. */
    private static final double MOST_SYMBOLS = 0.7;

    private static final Pattern SPACE = Pattern.compile("\\s+");
    private static final Pattern NUMBER = Pattern.compile("\\d+");

    /** Letters with the marks of prose. In any other token only ASCII counts as symbols, since some scripts have no spaces. */
    private static final Pattern WORD = Pattern.compile("[(\"']?\\p{L}[\\p{L}\\p{M}'’-]*+[.,:;!?)\"']*+");

    public int of(List<Piece> pieces) {
        if (pieces.getFirst().role() == PieceRole.NOTE) {
            return NOTE;
        }
        Set<String> seen = new HashSet<>();
        double sum = 0;
        int length = 0;
        boolean prompt = false;
        boolean reason = false;
        for (Piece piece : pieces) {
            double weight = piece.role() == PieceRole.SUMMARY ? SUMMARY_WEIGHT : 1;
            for (Statement statement : splitter.split(TurnRef.NONE, piece.text())) {
                // The lines of a log differ only in their numbers.
                boolean repeated = !seen.add(NUMBER.matcher(statement.text()).replaceAll("0"));
                int worth = repeated ? 0 : of(statement, piece.role());
                sum += weight * worth * statement.text().length();
                length += statement.text().length();
                prompt |= worth > 0 && piece.role() == PieceRole.HUMAN && piece.part() == 0;
                reason |= worth == REASONED && piece.role() != PieceRole.SUMMARY;
            }
        }
        int mean = (int) Math.round(sum / Math.max(1, length));
        // However it is worded, the opening says what a session is about.
        boolean opening = pieces.getFirst().turn() == 0 && pieces.getFirst().part() == 0;
        if (prompt || opening) {
            return PLAIN + mean;
        }
        return reason || mean > SLIGHT ? Math.max(1, mean) : 0;
    }

    private static int of(Statement statement, PieceRole role) {
        if (statement.form() == Statement.Form.CODE) {
            return 0;
        }
        if (Stream.of(Label.REASON, Label.CAUSE, Label.DECISION, Label.REJECTION)
                .anyMatch(statement::is)) {
            return REASONED;
        }
        boolean narration = role != PieceRole.HUMAN && (statement.is(Label.NARRATION) || statement.is(Label.PROGRESS));
        return narration || statement.is(Label.FILLER) || isOutput(statement.text()) ? 0 : PLAIN;
    }

    private static boolean isOutput(String text) {
        long symbols = SPACE.splitAsStream(text)
                .filter(token -> !WORD.matcher(token).matches())
                .mapToLong(token -> 1 + token.chars().filter(c -> c < 0x80).count())
                .sum();
        return symbols > MOST_SYMBOLS * text.length();
    }
}
