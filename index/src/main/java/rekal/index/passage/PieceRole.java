package rekal.index.passage;

import java.util.Locale;
import rekal.capture.session.Role;

/** Where the words of a piece come from: a turn's role, or a tool call's path, command and diagnostics. */
public enum PieceRole {
    HUMAN,
    ASSISTANT,
    PLAN,
    SUMMARY,
    TOOL;

    public static PieceRole of(Role role) {
        return switch (role) {
            case HUMAN -> HUMAN;
            case ASSISTANT -> ASSISTANT;
            case PLAN -> PLAN;
            case SUMMARY -> SUMMARY;
        };
    }

    /** The role of the turn. A tool call has none. */
    public Role turnRole() {
        return Role.valueOf(name());
    }

    /** The name in output. */
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Its bit in a set of roles. */
    public int bit() {
        return 1 << ordinal();
    }
}
