package rekal.search.digest;

import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.ledger.Ulid;
import rekal.capture.session.Role;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;

/**
 * One line of a digest: a quote or a note.
 *
 * @param sources where it was said; several if it was repeated, or if a note cites several; none for a commit's message
 * @param answering what the agent had said, where a person's words make no sense without it
 * @param commit the one that its exchange led to, or whose message it is from. Null unless the digest is of that commit too
 * @param note null for a quote. Only {@code text} is fit to be shown, since it may have been redacted again
 */
public record Point(
        Kind kind,
        String text,
        List<Source> sources,
        @Nullable String answering,
        @Nullable String commit,
        Standing standing,
        @Nullable StoredNote note) {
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

    /** A quote. */
    public Point(
            Kind kind,
            String text,
            List<Source> sources,
            @Nullable String answering,
            @Nullable String commit,
            Standing standing) {
        this(kind, text, sources, answering, commit, standing, null);
    }

    /** Not yet filed or judged. The turn that it draws on most comes first, and a subagent's come last. */
    static Point of(StoredNote note, String sessionId) {
        Map<Source, Long> cited = note.cites().stream()
                .collect(Collectors.groupingBy(
                        each -> new Source(each.sessionId(), each.turn(), each.role(), each.time(), false),
                        LinkedHashMap::new,
                        Collectors.counting()));
        List<Source> sources = cited.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .map(Map.Entry::getKey)
                .sorted(Comparator.comparing(source -> !source.sessionId().equals(sessionId)))
                .toList();
        return new Point(Kind.valueOf(note.kind().name()), note.text(), sources, null, null, Standing.UNKNOWN, note);
    }

    public boolean isANote() {
        return note != null;
    }

    public boolean isOfAMessage() {
        return sources.isEmpty();
    }

    public Point filedUnder(@Nullable String made) {
        return new Point(kind, text, sources, answering, made, standing, note);
    }

    Point with(Standing judged) {
        return new Point(kind, text, sources, answering, commit, judged, note);
    }

    Point citing(List<Source> others) {
        return new Point(kind, text, others, answering, commit, standing, note);
    }

    Point rewritten(UnaryOperator<String> change) {
        return new Point(kind, change.apply(text), sources, answering, commit, standing, note);
    }

    /** Its text and what it answers. {@code shown} prepares each of the two for where it is shown. */
    public String words(UnaryOperator<String> shown) {
        return shown.apply(text) + (answering == null ? "" : " (answering: " + shown.apply(answering) + ")");
    }

    /** What stands before its words. Whoever says most is not named: a model {@code amongNotes}, and otherwise the agent. */
    public String speaker(boolean amongNotes) {
        if (note != null) {
            return note.reworded() ? "reworded note: " : "";
        }
        if (isOfAMessage()) {
            return "";
        }
        boolean named = amongNotes || sources.stream().allMatch(source -> source.role() == Role.HUMAN);
        return (named ? sources.getFirst().role().label() + ": " : "")
                + (sources.getFirst().rewound() ? "(rewound) " : "");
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
