package rekal.search.digest;

import java.util.List;
import java.util.stream.Stream;
import rekal.capture.text.Tokens;

/**
 * What some sessions and commits settled, on one page.
 *
 * @param text empty if there are no such turns or commits; a note then says so
 * @param sourceTokens the length of the turns that it stands for
 * @param sessions the ids of those that it stands for, oldest first
 * @param pieces all that git has for its range or its time, also those that the text has no room for
 * @param sections those of the text, none of them empty
 * @param notes what the reader should be told beside it
 */
public record DigestPage(
        String text,
        int sourceTokens,
        List<String> sessions,
        List<PieceOfWork> pieces,
        List<Section> sections,
        List<String> notes) {
    /** The points of one kind, or of one piece of work. */
    public record Section(String heading, List<Point> points) {}

    /** For a request that nothing answers. */
    public static DigestPage none(List<String> notes) {
        return new DigestPage("", 0, List.of(), List.of(), List.of(), notes);
    }

    /** In the order of the text. */
    public List<Point> points() {
        return sections.stream().flatMap(section -> section.points().stream()).toList();
    }

    /** Whether a model wrote any of its points. */
    public boolean hasNotes() {
        return points().stream().anyMatch(Point::isANote);
    }

    public int tokens() {
        return Tokens.of(text.length());
    }

    /** The turns that it cites of one session, in order. */
    public List<Integer> turnsOf(String sessionId) {
        return points().stream()
                .flatMap(point -> point.sources().stream())
                .filter(source -> source.sessionId().equals(sessionId))
                .map(Point.Source::turn)
                .distinct()
                .sorted()
                .toList();
    }

    public DigestPage noting(List<String> more) {
        return new DigestPage(
                text,
                sourceTokens,
                sessions,
                pieces,
                sections,
                Stream.concat(notes.stream(), more.stream()).toList());
    }
}
