package rekal.capture.ingest;

import rekal.capture.imports.Formats;
import rekal.capture.ledger.Fact;
import rekal.capture.reader.Typed;
import rekal.capture.reader.codex.Helpers;
import rekal.capture.session.Role;

/** What an earlier release stored as a person's or an agent's words, and today's readers would leave out. */
public final class Misread {
    private Misread() {}

    /** A stored turn's text without what a client injected. {@code session} is its session's row. */
    public static String typed(Fact session, Fact turn) {
        String content = turn.text("content");
        if (!turn.text("role").equals(Role.HUMAN.label())
                || session.text("source").equals(Formats.SOURCE)) {
            return content;
        }
        String typed = Typed.of(content);
        return typed.length() == content.strip().length() ? content : typed;
    }

    /** Whether a stored turn shows its session to be that of a helper, which replays tool output. */
    public static boolean replaysToolOutput(Fact session, Fact turn) {
        return Helpers.isOne(session.text("source"), session.text("actor_type").equals("agent"), turn.text("content"));
    }
}
