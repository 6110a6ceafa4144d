package rekal.cli.output;

import java.util.stream.Collectors;

/** The one line that says how to get notes, where an answer in text has none and the user's own sessions could give some. */
public final class NotesHint {
    private static final String OPENING = "no notes yet";
    private static final String ENDING = " has your agent write them, which costs tokens.";

    private NotesHint() {}

    /** For a command that takes {@code --write}, and was not given it. */
    public static void forThisCommand(Console console) {
        console.note(OPENING + " for this answer. The same command with --write" + ENDING);
    }

    public static void forTheFirstResult(String session, Console console) {
        console.note(OPENING + " for the first session. 'rekal notes --write " + session + "'" + ENDING);
    }

    /** What a command wrote to stderr, for an agent. That is not invited to spend the user's tokens. */
    public static String without(String err) {
        return err.lines()
                .filter(line -> !(line.startsWith("rekal: " + OPENING) && line.endsWith(ENDING)))
                .collect(Collectors.joining("\n", "", "\n"));
    }
}
