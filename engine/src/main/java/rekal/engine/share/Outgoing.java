package rekal.engine.share;

import java.util.List;

/**
 * What a push sends. For a {@link Bundle}, {@code remote} and {@code ref} are empty.
 *
 * @param first whether this clone has sent nothing to that remote yet, other than sessions that were named
 * @param rewrites whether it replaces this clone's packs, because some of their text was forgotten or corrected
 * @param bytes of the packs, compressed
 */
public record Outgoing(String remote, String ref, boolean first, boolean rewrites, List<Part> sessions, long bytes) {
    /**
     * A session's part.
     *
     * @param title as it is sent
     * @param turns their indexes
     */
    public record Part(String sessionId, boolean subagent, String title, List<Integer> turns, int calls, int notes) {}

    public int turns() {
        return sessions.stream().mapToInt(part -> part.turns().size()).sum();
    }

    public int notes() {
        return sessions.stream().mapToInt(Part::notes).sum();
    }
}
