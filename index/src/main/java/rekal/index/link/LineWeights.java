package rekal.index.link;

import java.util.stream.IntStream;
import rekal.capture.session.Hashes;

/** How much a line of code says about who wrote it. */
public final class LineWeights {
    /** With so many letters and digits, a line is seldom typed twice by chance. */
    private static final int DISTINCTIVE = 20;

    /** The time to try every part of a line grows with the square of this. */
    private static final int MAX_SEARCHED_LENGTH = 120;

    private LineWeights() {}

    /** Whether some substring of a line has this hash. The line is without white space. */
    public static boolean hasPart(String line, long hash) {
        return line.length() <= MAX_SEARCHED_LENGTH
                && IntStream.range(0, line.length())
                        .anyMatch(from -> IntStream.rangeClosed(from + 2, line.length())
                                .anyMatch(to -> Hashes.text(line.substring(from, to)) == hash));
    }

    /** From 0 for punctuation alone to 1 for a line that is unlikely to be typed twice. */
    public static float weight(String line) {
        int letters = 0;
        for (int at = 0; at < line.length() && letters < DISTINCTIVE; at++) {
            letters += Character.isLetterOrDigit(line.charAt(at)) ? 1 : 0;
        }
        return (float) letters / DISTINCTIVE;
    }
}
