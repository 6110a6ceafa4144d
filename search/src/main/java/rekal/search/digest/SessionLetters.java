package rekal.search.digest;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Gives sessions letters, by their short ids, so that a citation in Markdown does not clutter its line. */
final class SessionLetters {
    private static final String KEY = "A7 means `rekal show A --turn 7`, with";
    private static final int LETTERS = 26;

    private final List<String> sessions = new ArrayList<>();

    boolean isEmpty() {
        return sessions.isEmpty();
    }

    void add(String session) {
        if (!sessions.contains(session)) {
            sessions.add(session);
        }
    }

    /** Such as {@code B12}. */
    String citation(String session, int turn) {
        return lettersOf(session) + turn;
    }

    /** The most characters that a session adds to the key. */
    int lengthFor(String session) {
        return sessions.contains(session) ? 0 : entryOf(session).length() + 1;
    }

    /** The sentence that explains the citations. */
    String key() {
        return sessions.stream().map(this::entryOf).collect(Collectors.joining(",", KEY, "."));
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
