package rekal.index.passage;

import java.util.Locale;
import rekal.capture.session.Role;

/** Where the words of a piece come from: a turn's role, a tool call's path, command and diagnostics, or a note. */
public enum PieceRole {
    HUMAN,
    ASSISTANT,
    PLAN,
    SUMMARY,
    TOOL,
    NOTE;

    public static PieceRole of(Role role) {
        return switch (role) {
            case HUMAN -> HUMAN;
            case ASSISTANT -> ASSISTANT;
            case PLAN -> PLAN;
            case SUMMARY -> SUMMARY;
        };
    }

    /** The role of the turn. A tool call and a note have none. */
    public Role turnRole() {
        return Role.valueOf(name());
    }

    /** Whether a passage with these roles' bits has turns. A tool call or a note never shares one with them. */
    public static boolean areTurns(int roles) {
        return roles != TOOL.bit() && roles != NOTE.bit();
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
