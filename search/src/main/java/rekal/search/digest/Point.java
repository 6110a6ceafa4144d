package rekal.search.digest;

import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.ledger.Ulid;
import rekal.capture.session.Role;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;

/**
 * One line of a digest: a quote, or a writer's sentence.
 *
 * @param sources where it was said; several if it was repeated, or if a writer drew on several; none for a commit's message
 * @param answering what the agent had said, where a person's words make no sense without it
 * @param commit the one that its exchange led to, or whose message it is from. Null unless the digest is of that commit too
 */
public record Point(
        Kind kind,
        String text,
        List<Source> sources,
        @Nullable String answering,
        @Nullable String commit,
        Standing standing) {
    /** What a point tells. A page has them in this order. */
    public enum Kind {
        GOAL("Goals"),
        CAUSE("Causes found"),
        DECISION("Decisions and reasons"),
        REJECTED("Rejected"),
        OPEN("Open ends"),
        RULE("Rules"),
        PUSHBACK("Pushback");

        private final String heading;

        Kind(String heading) {
            this.heading = heading;
        }

        public String heading() {
            return heading;
        }

        Claim claim() {
            return switch (this) {
                case GOAL, CAUSE, DECISION -> Claim.DESIGN;
                case REJECTED, RULE, PUSHBACK -> Claim.REJECTION;
                case OPEN -> Claim.OPEN_END;
            };
        }

        /** As JSON has it. */
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public boolean isOfAMessage() {
        return sources.isEmpty();
    }

    Point filedUnder(@Nullable String made) {
        return new Point(kind, text, sources, answering, made, standing);
    }

    Point with(Standing judged) {
        return new Point(kind, text, sources, answering, commit, judged);
    }

    /** Its text and what it answers. {@code shown} prepares each of the two for where it is shown. */
    public String words(UnaryOperator<String> shown) {
        return shown.apply(text) + (answering == null ? "" : " (answering: " + shown.apply(answering) + ")");
    }

    /** What stands before its words. The agent, who says most, is not named. */
    public String speaker() {
        if (isOfAMessage()) {
            return "";
        }
        boolean human = sources.stream().allMatch(source -> source.role() == Role.HUMAN);
        return (human ? "human: " : "") + (sources.getFirst().rewound() ? "(rewound) " : "");
    }

    /** A turn of a session. {@code rewound} says that the user took it back. */
    public record Source(
            String sessionId, int turn, Role role, @Nullable Instant time, boolean rewound) {
        static Source of(StoredSession session, StoredTurn turn) {
            return new Source(session.id(), turn.index(), turn.role(), turn.time(), turn.abandoned());
        }

        public String shortId() {
            return Ulid.shorten(sessionId);
        }
    }
}
