package rekal.engine.migration;

import rekal.agents.Agents;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.session.Role;

/** What release 0.1.0 stored as a person's or an agent's words, and today's readers would leave out. */
public final class MisreadRows {
    private MisreadRows() {}

    /**
     * A stored turn's text without what its agent injected, or copied from another agent's tools. {@code session} is its
     * session's row.
     */
    public static String typed(LedgerRow session, LedgerRow turn) {
        String content = turn.content();
        Role role = turn.hasRole(Role.HUMAN) ? Role.HUMAN : Role.ASSISTANT;
        String kept = Agents.named(session.source())
                .map(agent -> agent.reread(role, content).strip())
                .orElse(content);
        return kept.length() >= content.strip().length() ? content : kept;
    }

    /** Whether a stored turn shows its session to be that of a helper, which replays tool output. */
    public static boolean replaysToolOutput(LedgerRow session, LedgerRow turn) {
        return session.isRunByAgent()
                && Agents.named(session.source())
                        .filter(agent -> agent.replaysToolOutput(turn.content()))
                        .isPresent();
    }
}
