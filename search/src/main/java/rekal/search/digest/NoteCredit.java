package rekal.search.digest;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import rekal.capture.reader.OwnOutput;

/**
 * Says once on a page that a model wrote its notes. In Markdown it also gives the notes' sessions letters, so that a citation
 * does not clutter its line.
 */
final class NoteCredit {
    private static final String OF_ALL = OwnOutput.A_MODEL_WROTE + "these notes from the conversations.";
    private static final String OF_SOME = OwnOutput.A_MODEL_WROTE + "the lines that name no speaker or commit.";
    private static final String KEY = " A7 means `rekal show A --turn 7`, with";
    private static final int LETTERS = 26;

    private final Layout layout;
    private final List<String> sessions = new ArrayList<>();

    NoteCredit(Layout layout) {
        this.layout = layout;
    }

    /** The most characters that one more note adds to the credit. */
    int lengthFor(Point.Source source) {
        int sentence = sessions.isEmpty() ? line(OF_SOME, List.of()).length() : 0;
        boolean named = layout == Layout.PLAIN || sessions.contains(source.shortId());
        return sentence + (named ? 0 : entryOf(source.shortId()).length() + 1);
    }

    void add(Point.Source source) {
        if (!sessions.contains(source.shortId())) {
            sessions.add(source.shortId());
        }
    }

    /** For Markdown, such as {@code B12}. */
    String citation(Point.Source source) {
        return lettersOf(source.shortId()) + source.turn();
    }

    /** Empty if none of a page's points is a note. */
    String render(List<Point> points) {
        if (sessions.isEmpty()) {
            return "";
        }
        return line(points.stream().allMatch(Point::isANote) ? OF_ALL : OF_SOME, sessions);
    }

    private String line(String sentence, List<String> named) {
        return layout == Layout.PLAIN
                ? sentence + "\n"
                : named.stream().map(this::entryOf).collect(Collectors.joining(",", "\n*" + sentence + KEY, ".*\n"));
    }

    private String entryOf(String session) {
        return " " + lettersOf(session) + " = `" + session + "`";
    }

    /** A session that has not been added yet gets the next. */
    private String lettersOf(String session) {
        int number = sessions.contains(session) ? sessions.indexOf(session) : sessions.size();
        return Character.toString('A' + number % LETTERS).repeat(1 + number / LETTERS);
    }
}
