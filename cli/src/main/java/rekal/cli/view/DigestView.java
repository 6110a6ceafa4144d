package rekal.cli.view;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import rekal.search.digest.DigestPage;
import rekal.search.digest.Point;

/** A digest as JSON. {@code sessionId} and {@code turns} are those of the first of its sessions. */
public record DigestView(
        String sessionId,
        int sourceTokens,
        int tokens,
        String text,
        List<Integer> turns,
        List<String> sessions,
        List<Statement> statements) {
    public record Statement(
            String kind,
            String heading,
            String text,
            @Nullable String answering,
            List<Source> sources) {
        public static List<Statement> allOf(DigestPage page) {
            return page.sections().stream()
                    .flatMap(section -> section.points().stream().map(point -> of(section.heading(), point)))
                    .toList();
        }

        private static Statement of(String heading, Point point) {
            return new Statement(
                    point.kind().label(),
                    heading,
                    point.text(),
                    point.answering(),
                    point.sources().stream()
                            .map(source -> new Source(
                                    source.sessionId(),
                                    source.turn(),
                                    source.role().label(),
                                    source.time()))
                            .toList());
        }
    }

    public record Source(
            String sessionId,
            int turn,
            String role,
            @Nullable Instant ts) {}

    /** For a page with at least one session. */
    public static DigestView of(DigestPage page) {
        String first = page.sessions().getFirst();
        return new DigestView(
                first,
                page.sourceTokens(),
                page.tokens(),
                page.text(),
                page.turnsOf(first),
                page.sessions(),
                Statement.allOf(page));
    }
}
