package rekal.engine.share;

import java.util.List;

/**
 * What a push sends. For a {@link Bundle}, {@code remote} and {@code ref} are empty.
 *
 * @param first whether this clone has sent nothing to that remote yet, other than sessions that were named, or nothing but notes where
 *     talk is now to follow
 * @param rewrites whether it replaces this clone's packs, because some of their text was forgotten or corrected
 * @param onlyNotes whether new talk stays at home
 * @param bytes of the packs, compressed
 */
public record Outgoing(
        String remote,
        String ref,
        boolean first,
        boolean rewrites,
        boolean onlyNotes,
        List<Part> sessions,
        long bytes,
        HeldNotes heldNotes) {
    /**
     * A session's part.
     *
     * @param title as it is sent; where none is, the start of its first note
     * @param turns the indexes of those that have words
     * @param statements how many different ones its notes cite
     */
    public record Part(
            String sessionId,
            boolean subagent,
            String title,
            List<Integer> turns,
            int calls,
            int notes,
            int statements) {}

    public int turns() {
        return sessions.stream().mapToInt(part -> part.turns().size()).sum();
    }

    public int statements() {
        return sessions.stream().mapToInt(Part::statements).sum();
    }

    public int notes() {
        return sessions.stream().mapToInt(Part::notes).sum();
    }
}
