package rekal.agents;

import static org.apiguardian.api.API.Status.INTERNAL;

import org.apiguardian.api.API;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.reader.TypedWords;
import rekal.capture.session.Role;
import rekal.capture.session.SessionRef;

/** What an earlier release stored as a person's or an agent's words, and today's readers would leave out. */
@API(status = INTERNAL)
public final class MisreadRows {
    private MisreadRows() {}

    /** A stored turn's text without what a client injected. {@code session} is its session's row. */
    public static String typed(LedgerRow session, LedgerRow turn) {
        String content = turn.content();
        if (!turn.hasRole(Role.HUMAN) || session.source().equals(SessionRef.IMPORTED)) {
            return content;
        }
        String typed = TypedWords.of(content);
        return typed.length() == content.strip().length() ? content : typed;
    }

    /** Whether a stored turn shows its session to be that of a helper, which replays tool output. */
    public static boolean replaysToolOutput(LedgerRow session, LedgerRow turn) {
        return session.isRunByAgent()
                && Agents.named(session.source())
                        .filter(agent -> agent.replaysToolOutput(turn.content()))
                        .isPresent();
    }
}
