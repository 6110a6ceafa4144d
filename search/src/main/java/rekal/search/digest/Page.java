package rekal.search.digest;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Titles;
import rekal.capture.text.Markdown;
import rekal.capture.text.Terminal;
import rekal.capture.text.Tokens;

/** Lays points out under headings, as plain text or as Markdown, and keeps count of the room that is left. */
final class Page {
    private static final int MOST_CITATIONS = 4;
    private static final int LONGEST_TITLE = 70;
    private static final String REPEATED = "Said more than once";

    private final String title;
    private final boolean markdown;
    private final boolean oneSession;
    private final Map<String, String> headingsOfSessions;
    private final Set<String> headings = new HashSet<>();
    private long room;

    /** With no {@code headingsOfSessions}, there is a heading for each kind of point. */
    Page(String subject, List<TurnRange> ranges, Map<String, String> headingsOfSessions, boolean markdown, int tokens) {
        this.headingsOfSessions = headingsOfSessions;
        this.markdown = markdown;
        oneSession = ranges.size() == 1;
        room = (long) tokens * Tokens.CHARACTERS;
        String ownTitle = ranges.getFirst().title();
        boolean byItsTitle = subject.isEmpty() && oneSession && ownTitle.length() <= LONGEST_TITLE;
        String full = titleOf(byItsTitle ? ownTitle : subject, ranges);
        title = full.length() <= room / 4 ? full : titleOf("", ranges);
        room -= title.length();
        if (room < 0) {
            throw new RekalException(
                    "a budget of " + tokens + " is too small for a digest. Give it 100 tokens or more.");
        }
    }

    private String titleOf(String what, List<TurnRange> ranges) {
        TurnRange first = ranges.getFirst();
        return (markdown ? "## " : "") + OwnOutput.DIGEST
                + (oneSession ? "session " + first.session().shortId() : ranges.size() + " sessions")
                + (what.isEmpty() ? "" : ": " + shown(what)) + "\n";
    }

    /** The same for all sessions that share their room on the page. */
    String pieceOf(TurnRange range) {
        return headingsOfSessions.getOrDefault(
                range.session().id(), range.session().id());
    }

    /** A quick test by the length of a point's text alone. */
    boolean mayFit(int length) {
        return length < room;
    }

    /** Sets room aside for a point, if there is enough. */
    boolean reserve(Point point) {
        String heading = headingOf(point);
        int needed = line(point).length()
                + (headings.contains(heading) ? 0 : headingLine(heading).length());
        if (needed > room) {
            return false;
        }
        room -= needed;
        headings.add(heading);
        return true;
    }

    /** Below each heading, points of one kind keep the order given. Pieces of work come in the order of their first points. */
    List<DigestPage.Section> sections(List<Point> points) {
        Comparator<Point> byKind = Comparator.comparingInt(
                point -> isRepeated(point) ? -1 : point.kind().ordinal());
        return (headingsOfSessions.isEmpty() ? points.stream().sorted(byKind) : points.stream())
                        .collect(Collectors.groupingBy(this::headingOf, LinkedHashMap::new, Collectors.toList()))
                        .entrySet()
                        .stream()
                        .map(section -> new DigestPage.Section(
                                section.getKey(),
                                section.getValue().stream().sorted(byKind).toList()))
                        .toList();
    }

    /** How many pieces of work with a heading of their own got no point. */
    long piecesLeftOut() {
        return headingsOfSessions.values().stream()
                .distinct()
                .filter(heading -> !headings.contains(heading))
                .count();
    }

    String render(List<DigestPage.Section> sections) {
        return title
                + sections.stream()
                        .map(section -> headingLine(section.heading())
                                + section.points().stream().map(this::line).collect(Collectors.joining()))
                        .collect(Collectors.joining());
    }

    private static boolean isRepeated(Point point) {
        return point.kind().compareTo(Point.Kind.RULE) >= 0 && point.sources().size() > 1;
    }

    private String headingOf(Point point) {
        return isRepeated(point)
                ? REPEATED
                : headingsOfSessions.getOrDefault(
                        point.sources().getFirst().sessionId(), point.kind().heading());
    }

    private String headingLine(String heading) {
        return markdown ? "\n### " + shown(heading) + "\n\n" : "\n" + shown(heading) + "\n";
    }

    private String line(Point point) {
        String kind = headingsOfSessions.isEmpty()
                ? ""
                : point.kind().name().charAt(0) + point.kind().label().substring(1);
        String words = point.words(this::shown);
        String speaker = point.speaker();
        if (markdown) {
            String opening = kind.isEmpty() ? "" : "**" + kind + ":** ";
            return "- " + opening + speaker + words + " (" + citations(point) + ")\n";
        }
        String separator = speaker.isEmpty() ? ": " : ", ";
        return "- [" + citations(point) + "] " + (kind.isEmpty() ? "" : kind + separator) + speaker + words + "\n";
    }

    private String citations(Point point) {
        int more = point.sources().size() - MOST_CITATIONS;
        return point.sources().stream()
                        .limit(MOST_CITATIONS)
                        .map(this::citation)
                        .collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    private String citation(Point.Source source) {
        if (markdown) {
            return "`" + source.shortId() + "` turn " + source.turn();
        }
        return (oneSession ? "" : source.shortId() + " ") + source.turn();
    }

    private String shown(String text) {
        return markdown
                ? Markdown.paragraph(text)
                : Terminal.safe(Titles.oneLine(text)).replace("`", "");
    }
}
