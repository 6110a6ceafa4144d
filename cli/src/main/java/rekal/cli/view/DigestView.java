package rekal.cli.view;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitMessage;
import rekal.capture.ledger.StoredNote;
import rekal.search.digest.DigestPage;
import rekal.search.digest.PieceOfWork;
import rekal.search.digest.Point;

/** A digest as JSON. {@code sessionId} and {@code turns} are those of the first of its sessions, if it has one. */
public record DigestView(
        @Nullable String sessionId,
        int sourceTokens,
        int tokens,
        String text,
        List<Integer> turns,
        List<String> sessions,
        List<Statement> statements,
        List<Work> pieces,
        List<Statement> messages) {
    /** {@code source} is {@code note}, {@code conversation} or {@code commit-message}. */
    public record Statement(
            String kind,
            String source,
            @Nullable String noteId,
            @Nullable Boolean reworded,
            String heading,
            String text,
            @Nullable String answering,
            List<Source> sources,
            @Nullable String commit,
            String standing,
            @Nullable String standingCommit,
            @Nullable String standingNote) {
        /** In the order of the text. Those from commits' messages have no source. */
        public static List<Statement> allOf(DigestPage page) {
            return allOf(page, _ -> true);
        }

        private static List<Statement> allOf(DigestPage page, Predicate<Point> wanted) {
            return page.sections().stream()
                    .flatMap(section ->
                            section.points().stream().filter(wanted).map(point -> of(section.heading(), point)))
                    .toList();
        }

        private static Statement of(String heading, Point point) {
            StoredNote note = point.note();
            String quoted = point.isOfAMessage() ? "commit-message" : "conversation";
            return new Statement(
                    point.kind().label(),
                    note == null ? quoted : "note",
                    note == null ? null : note.id(),
                    note == null ? null : note.reworded(),
                    heading,
                    point.text(),
                    point.answering(),
                    point.sources().stream()
                            .map(source -> new Source(
                                    source.sessionId(),
                                    source.turn(),
                                    source.role().label(),
                                    source.time()))
                            .toList(),
                    point.commit(),
                    point.standing().state().label(),
                    point.standing().commit(),
                    point.standing().warning().orElse(null));
        }
    }

    /** A piece of work. */
    public record Work(
            String kind,
            String name,
            String heading,
            List<String> commits,
            String standing,
            @Nullable String standingCommit,
            @Nullable String standingNote) {
        public static Work of(PieceOfWork piece) {
            return new Work(
                    piece.kind().label(),
                    piece.name(),
                    piece.heading(),
                    piece.commits().stream().map(CommitMessage::sha).toList(),
                    piece.standing().state().label(),
                    piece.standing().commit(),
                    piece.standing().warning().orElse(null));
        }
    }

    public record Source(
            String sessionId,
            int turn,
            String role,
            @Nullable Instant ts) {}

    public static DigestView of(DigestPage page) {
        Optional<String> first = page.sessions().stream().findFirst();
        return new DigestView(
                first.orElse(null),
                page.sourceTokens(),
                page.tokens(),
                page.text(),
                first.map(page::turnsOf).orElse(List.of()),
                page.sessions(),
                Statement.allOf(page, point -> !point.isOfAMessage()),
                page.pieces().stream().map(Work::of).toList(),
                Statement.allOf(page, Point::isOfAMessage));
    }
}
