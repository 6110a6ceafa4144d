package rekal.search.digest;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.reader.OwnOutput;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.capture.text.Markdown;
import rekal.capture.text.Terminal;
import rekal.capture.text.Tokens;
import rekal.search.reason.Shortener;
import rekal.search.reason.Stance;

/** Lays statements out under headings, as plain text or as Markdown, and keeps count of the room that is left. */
final class Page {
    /** With more pieces of work than this, a statement makes sense only beside the others of its own piece. */
    private static final int MOST_PIECES_TOGETHER = 3;

    private static final int MOST_CITATIONS = 4;
    private static final int LONGEST_HEADING = 70;
    private static final String REPEATED = "Said more than once";

    private final String title;
    private final boolean markdown;
    private final boolean oneSession;
    private final Map<String, String> headingsOfSessions = new HashMap<>();
    private final Set<String> headings = new HashSet<>();
    private long room;

    /** {@code mayGroup} allows a heading for each piece of work, in place of one for each kind of statement. */
    Page(String subject, List<TurnRange> stretches, boolean markdown, boolean mayGroup, int tokens) {
        this.markdown = markdown;
        oneSession = stretches.size() == 1;
        Map<String, List<TurnRange>> pieces = stretches.stream().collect(Collectors.groupingBy(TurnRange::piece));
        if (mayGroup && pieces.size() > MOST_PIECES_TOGETHER) {
            pieces.values()
                    .forEach(piece -> piece.forEach(
                            stretch -> headingsOfSessions.put(stretch.session().id(), headingOf(piece))));
        }
        room = (long) tokens * Tokens.CHARACTERS;
        String full = titleOf(subject, stretches, true);
        title = full.length() <= room / 4 ? full : titleOf(subject, stretches, false);
        room -= title.length();
        if (room < 0) {
            throw new RekalException(
                    "a budget of " + tokens + " is too small for a digest. Give it 100 tokens or more.");
        }
    }

    private String titleOf(String subject, List<TurnRange> stretches, boolean full) {
        TurnRange first = stretches.getFirst();
        String what = !full
                ? ""
                : subject.isEmpty() && oneSession && first.title().length() <= LONGEST_HEADING
                        ? first.title()
                        : subject;
        return (markdown ? "## " : "") + OwnOutput.DIGEST
                + (oneSession ? "session " + first.session().shortId() : stretches.size() + " sessions")
                + (what.isEmpty() ? "" : ": " + shown(what)) + "\n";
    }

    private static String headingOf(List<TurnRange> piece) {
        TurnRange first = piece.getFirst();
        return first.topicBranch()
                        .map(branch -> "Branch " + Titles.cut(branch, LONGEST_HEADING))
                        .orElse("Session " + first.session().shortId())
                + piece.stream()
                        .flatMap(stretch -> stretch.subjects().stream())
                        .filter(subject -> !Stance.isAboutChores(subject))
                        .findFirst()
                        .map(subject -> ": " + Shortener.of(subject, LONGEST_HEADING))
                        .orElse("");
    }

    /** The same for all stretches that share their room. */
    String pieceOf(TurnRange stretch) {
        return headingsOfSessions.getOrDefault(
                stretch.session().id(), stretch.session().id());
    }

    /** A quick test, before the words are chosen. */
    boolean mayFit(int length) {
        return length < room;
    }

    /** Sets room aside for a statement, if there is enough. */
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

    /** Below each heading, statements of one kind keep the order given. Pieces of work come in the order of their first statements. */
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

    /** How many pieces of work with a heading of their own got no statement. */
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
                        point.sources().getFirst().sessionId(),
                        switch (point.kind()) {
                            case GOAL -> "Goals";
                            case CAUSE -> "Causes found";
                            case DECISION -> "Decisions and reasons";
                            case REJECTED -> "Rejected";
                            case OPEN -> "Open ends";
                            case RULE -> "Rules";
                            case PUSHBACK -> "Pushback";
                        });
    }

    private String headingLine(String heading) {
        return markdown ? "\n### " + shown(heading) + "\n\n" : "\n" + shown(heading) + "\n";
    }

    private String line(Point point) {
        Point.Source source = point.sources().getFirst();
        String kind = headingsOfSessions.isEmpty()
                ? ""
                : point.kind().name().charAt(0) + point.kind().label().substring(1);
        String words = shown(point.text())
                + (point.answering() == null ? "" : " (answering: " + shown(point.answering()) + ")");
        String speaker =
                (source.role() == Role.HUMAN && point.sources().stream().allMatch(other -> other.role() == Role.HUMAN)
                                ? "human: "
                                : "")
                        + (source.rewound() ? "(rewound) " : "");
        return markdown
                ? "- " + (kind.isEmpty() ? "" : "**" + kind + ":** ") + speaker + words + " (" + citations(point)
                        + ")\n"
                : "- [" + citations(point) + "] " + (kind.isEmpty() ? "" : kind + (speaker.isEmpty() ? ": " : ", "))
                        + speaker + words + "\n";
    }

    private String citations(Point point) {
        int more = point.sources().size() - MOST_CITATIONS;
        return point.sources().stream()
                        .limit(MOST_CITATIONS)
                        .map(source -> markdown
                                ? "`" + source.shortId() + "` turn " + source.turn()
                                : (oneSession ? "" : source.shortId() + " ") + source.turn())
                        .collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    private String shown(String text) {
        return markdown
                ? Markdown.paragraph(text)
                : Terminal.safe(Titles.oneLine(text)).replace("`", "");
    }
}
