package rekal.capture.ledger;

import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Role;

/**
 * One sentence that a model wrote down from a conversation, and that passed rekal's checks.
 *
 * @param call the key of the {@link NoteCall} that it came from
 * @param sessionId that of its family's first session
 * @param weight from 1, if it explains a few lines, to 3, if it belongs in any summary
 * @param commit the one that it was written for, which a rebase may have replaced since. Null for talk that led to none
 * @param reworded whether the text is a person's
 * @param replaces the {@link #number numbers} of the earlier notes that its writer said it replaces
 */
public record StoredNote(
        UUID key,
        UUID call,
        String sessionId,
        Kind kind,
        String text,
        int weight,
        @Nullable String commit,
        String writer,
        boolean reworded,
        List<Citation> cites,
        List<Anchor> lines,
        List<Long> replaces) {
    public static final int HEAVIEST = 3;

    private static final int ID_LENGTH = 10;

    /** What a note tells. */
    public enum Kind {
        GOAL,
        CAUSE,
        DECISION,
        REJECTED,
        RULE,
        OPEN;

        /** As the ledger, a reply and JSON have it. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }

        public static Optional<Kind> of(String label) {
            return Stream.of(values())
                    .filter(kind -> kind.name().equalsIgnoreCase(label))
                    .findFirst();
        }
    }

    /** A statement, in the words that the writer read. {@code sessionId} may be a subagent's. */
    public record Citation(
            UUID turnKey,
            String sessionId,
            int turn,
            Role role,
            @Nullable Instant time,
            String text) {}

    /**
     * Some lines that a note explains. The numbers are those of its commit, so later the lines are known by their hashes.
     *
     * @param hashes of each line that the session wrote there, in order. If a formatter changed one, that of the line as it was
     *     written follows
     */
    public record Anchor(String path, int first, int last, long[] hashes) {
        /** Such as {@code src/Retry.java:40-44}. */
        public String place() {
            return path + ":" + first + (last > first ? "-" + last : "");
        }
    }

    /** What users call it. */
    public String id() {
        return HexFormat.of().toHexDigits(number()).substring(0, ID_LENGTH);
    }

    public long number() {
        return key.getMostSignificantBits();
    }
}
