package rekal.search.digest;

import java.util.List;
import rekal.capture.reader.OwnOutput;

/** Says once on a page that a model wrote its notes. In Markdown it also explains their short citations. */
final class NoteCredit {
    static final String OF_ALL = OwnOutput.A_MODEL_WROTE + "these notes from the conversations.";
    private static final String OF_SOME = OwnOutput.A_MODEL_WROTE + "the lines that name no speaker or commit.";

    private final Layout layout;
    private final SessionLetters letters = new SessionLetters();

    NoteCredit(Layout layout) {
        this.layout = layout;
    }

    /** The most characters that one more note adds to the credit. */
    int lengthFor(Point.Source source) {
        int sentence = letters.isEmpty() ? line(OF_SOME).length() : 0;
        return sentence + (layout == Layout.PLAIN ? 0 : letters.lengthFor(source.shortId()));
    }

    void add(Point.Source source) {
        letters.add(source.shortId());
    }

    /** For Markdown, such as {@code B12}. */
    String citation(Point.Source source) {
        return letters.citation(source.shortId(), source.turn());
    }

    /** Empty if none of a page's points is a note. */
    String render(List<Point> points) {
        if (letters.isEmpty()) {
            return "";
        }
        return line(points.stream().allMatch(Point::isANote) ? OF_ALL : OF_SOME);
    }

    private String line(String sentence) {
        return layout == Layout.PLAIN ? sentence + "\n" : "\n*" + sentence + " " + letters.key() + "*\n";
    }
}
