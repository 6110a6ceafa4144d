package rekal.search.statement;

import java.util.List;
import rekal.capture.session.Role;

/** Statements for tests that need no session. */
public final class Turns {
    public static final Splitter SPLITTER = new Splitter(Cues.ENGLISH);

    private Turns() {}

    public static List<Statement> agent(String text) {
        return agent(1, text);
    }

    public static List<Statement> agent(int turn, String text) {
        return SPLITTER.split(new TurnRef("session", turn, Role.ASSISTANT, null), text);
    }

    public static List<Statement> human(String text) {
        return SPLITTER.split(new TurnRef("session", 0, Role.HUMAN, null), text);
    }
}
