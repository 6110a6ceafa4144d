package rekal.search.digest;

import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.reader.OwnOutput;
import rekal.capture.text.Tokens;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;

/** Lays points out under headings, as plain text or as Markdown, and keeps count of the room that is left. */
final class Page {
    private static final int MOST_CITATIONS = 4;
    private static final int LONGEST_TITLE = 70;
    private static final String REPEATED = "Said more than once";

    /** The room for naming pieces of work, on top of a budget that the user did not set. */
    private static final int TOKENS_OF_NAMES = 4000;

    private final Layout layout;
    private final @Nullable StoredSession onlySession;
    private final boolean marksOnce;
    private final boolean corrections;
    private final boolean ofNotes;
    private final boolean asPullRequest;
    private final NoteCredit credit;
    private final PieceHeadings pieces;
    private final boolean byPiece;
    private final boolean deadLast;
    private final PieceList list;
    private final Set<String> headings = new HashSet<>();
    private final Set<Standing> marked = new HashSet<>();
    private String title;
    private @Nullable Standing shared;
    private long room;
    private long held;

    Page(Digester digester, int tokens) {
        List<TurnRange> ranges = digester.ranges();
        DigestRequest request = digester.request();
        layout = request.has(DigestRequest.Option.MARKDOWN) ? Layout.MARKDOWN : Layout.PLAIN;
        boolean oneSession = ranges.size() == 1;
        onlySession = oneSession ? ranges.getFirst().session() : null;
        marksOnce = digester.isOfOneSession();
        corrections = request.has(DigestRequest.Option.CORRECTIONS);
        ofNotes = digester.hasNotes();
        credit = new NoteCredit(layout);
        pieces = new PieceHeadings(ranges, digester.outline());
        // A note stands alone, so those of one branch need no commit above them.
        boolean asOneBranch = ofNotes && digester.outline().isOfOneBranch();
        byPiece = !request.isOfOneMatter() && pieces.areNeeded() && !asOneBranch;
        deadLast = digester.putsDeadLast();
        room = (long) tokens * Tokens.CHARACTERS;
        String subject = digester.subject();
        boolean byItsTitle =
                subject.isEmpty() && oneSession && ranges.getFirst().title().length() <= LONGEST_TITLE;
        String full = titleOf(byItsTitle ? ranges.getFirst().title() : subject, digester);
        title = full.length() <= room / 4 ? full : titleOf("", digester);
        room -= title.length();
        if (room < 0) {
            throw new RekalException(
                    "a budget of " + tokens + " is too small for a digest. Give it 100 tokens or more.");
        }
        boolean fixed = request.budget() != null;
        // The names of the pieces of work come first, but leave a third of the room to any conversations.
        long ofTheBudget = ranges.isEmpty() ? room : room * 2 / 3;
        long ofNames = fixed ? ofTheBudget : (long) TOKENS_OF_NAMES * Tokens.CHARACTERS;
        // A pull request lists its commits itself.
        asPullRequest = asOneBranch && layout == Layout.MARKDOWN;
        list = asPullRequest
                ? new PieceList(digester.untoldCommits(), "Other commits", layout, ofNames)
                : new PieceList(digester.outline().listed(), byPiece ? "Other work" : "Commits", layout, ofNames);
        room -= fixed ? list.length() : 0;
    }

    private String titleOf(String what, Digester digester) {
        List<TurnRange> ranges = digester.ranges();
        String sessions = onlySession != null ? "session " + onlySession.shortId() : ranges.size() + " sessions";
        int commits = digester.outline().listed().stream()
                .mapToInt(piece -> piece.commits().size())
                .sum();
        return (layout == Layout.MARKDOWN ? "## " : "") + OwnOutput.DIGEST
                + (ranges.isEmpty() ? commits + " commit(s)" : sessions)
                + (what.isEmpty() ? "" : ": " + layout.shown(what)) + "\n";
    }

    /** If all the designs of one session whose code is known have one mark, it stands below the title and not on each line. */
    void markOnce(Supplier<List<Point>> points) {
        if (!marksOnce) {
            return;
        }
        List<Standing> known = points.get().stream()
                .filter(point -> point.kind().claim() == Claim.DESIGN)
                .map(Point::standing)
                .filter(standing -> !standing.equals(Standing.UNKNOWN))
                .toList();
        if (known.size() < 2 || Set.copyOf(known).size() > 1) {
            return;
        }
        String mark = layout.mark(known.getFirst());
        String line = (layout == Layout.MARKDOWN ? "\n" : "") + OwnOutput.ALL_ITS_CODE + mark + "\n";
        if (!mark.isEmpty() && line.length() <= room) {
            room -= line.length();
            title += line;
            shared = known.getFirst();
        }
    }

    boolean isByPiece() {
        return byPiece;
    }

    /** The same for all points that share their room on the page. */
    String pieceOf(Point point) {
        return byPiece || point.isOfAMessage()
                ? pieces.of(point)
                : point.sources().getFirst().sessionId();
    }

    /** Whether the point stands below a heading that has the title of its piece of work. */
    boolean tellsTheGoalOf(Point point) {
        return byPiece && pieces.pieceOf(point).isPresent();
    }

    /** Keeps some of the room that is left out of reach, until it is released. */
    void holdBack(int percent) {
        held = room * percent / 100;
        room -= held;
    }

    void release() {
        room += held;
        held = 0;
    }

    /** Lets some work use no more than so many tokens of the room that is left. */
    <T> T within(long tokens, Supplier<T> work) {
        long beyond = Math.max(0, room - tokens * Tokens.CHARACTERS);
        room -= beyond;
        T result = work.get();
        room += beyond;
        return result;
    }

    /** A quick test by the length of a point's text alone. */
    boolean mayFit(int length) {
        return length < room;
    }

    /** Sets room aside for a point, if there is enough. */
    boolean reserve(Point point) {
        String heading = headingOf(point);
        int needed = line(point, marked.contains(point.standing())).length()
                + (headings.contains(heading) ? 0 : headingLine(point).length() - list.lengthOf(heading))
                + (point.isANote() ? credit.lengthFor(point.sources().getFirst()) : 0);
        if (needed > room) {
            return false;
        }
        room -= needed;
        headings.add(heading);
        marked.add(point.standing());
        if (asPullRequest && point.isOfAMessage()) {
            // Its commit need not be listed too.
            headings.add(pieces.of(point));
        }
        if (point.isANote()) {
            credit.add(point.sources().getFirst());
        }
        return true;
    }

    /** The same for a point that is joined to another's line. */
    boolean reserveWords(Point point) {
        int needed = layout.shown(point.text()).length() + 1;
        boolean fits = needed <= room;
        room -= fits ? needed : 0;
        return fits;
    }

    /**
     * Below each heading, points of one kind keep the order given. Pieces of work come in the order of their first points, those
     * with commits before the others.
     */
    List<DigestPage.Section> sections(List<Point> points) {
        Comparator<Point> byKind = Comparator.comparingInt(
                point -> isRepeated(point) ? -1 : point.kind().ordinal());
        Comparator<Point> byStanding =
                Comparator.comparing(point -> deadLast && point.standing().isDead());
        return points.stream()
                .sorted(byPiece ? Comparator.comparing(point -> point.commit() == null) : byKind)
                .collect(Collectors.groupingBy(this::headingOf, LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(section -> new DigestPage.Section(
                        section.getKey(),
                        section.getValue().stream()
                                .sorted(byStanding.thenComparing(byKind))
                                .toList()))
                .sorted(Comparator.comparing(section -> section.points().getFirst(), byPiece ? byStanding : byKind))
                .toList();
    }

    /** How many of git's pieces of work the page does not name. */
    long piecesLeftOut() {
        return list.leftOut(headings);
    }

    /** How many pieces of work without a commit have some of these points, and got no room. */
    long talkLeftOut(List<Point> offered) {
        return offered.stream()
                .filter(point -> byPiece && pieces.pieceOf(point).isEmpty())
                .map(pieces::of)
                .distinct()
                .filter(heading -> !headings.contains(heading))
                .count();
    }

    String render(List<DigestPage.Section> sections) {
        String byAModel = credit.render(
                sections.stream().flatMap(section -> section.points().stream()).toList());
        StringBuilder text = new StringBuilder(title).append(layout == Layout.PLAIN ? byAModel : "");
        Set<Standing> above = new HashSet<>();
        for (DigestPage.Section section : sections) {
            text.append(headingLine(section.points().getFirst()));
            section.points().forEach(point -> text.append(line(point, !above.add(point.standing()))));
        }
        return text.append(list.render(headings))
                .append(layout == Layout.MARKDOWN ? byAModel : "")
                .toString();
    }

    private boolean isRepeated(Point point) {
        return corrections && point.sources().size() > 1;
    }

    private String headingOf(Point point) {
        if (isRepeated(point)) {
            return REPEATED;
        }
        return byPiece ? pieces.of(point) : point.kind().heading();
    }

    private Optional<PieceOfWork> pieceAbove(Point point) {
        return pieces.pieceOf(point).filter(_ -> byPiece);
    }

    private String headingLine(Point point) {
        return layout.heading(pieceAbove(point).map(layout::headingOf).orElseGet(() -> layout.shown(headingOf(point))));
    }

    /** The subject of a replacing commit is not given {@code again}. */
    private String line(Point point, boolean again) {
        String kind = byPiece && !point.isOfAMessage()
                ? point.kind().name().charAt(0) + point.kind().label().substring(1)
                : "";
        String words = point.words(layout::shown);
        Standing standing = standingToMark(point);
        String mark = layout.mark(again ? standing.withSubject(null) : standing);
        String speaker = point.speaker(ofNotes);
        if (layout == Layout.MARKDOWN) {
            String opening = kind.isEmpty() ? "" : "**" + kind + ":** ";
            // On a page of notes a mark goes with the citation, so that it reads as a pull request's description.
            String ending = ofNotes
                    ? " (" + citations(point)
                            + standing.withSubject(null)
                                    .warning()
                                    .map(warning -> "; " + warning)
                                    .orElse("")
                    : mark + " (" + citations(point);
            return "- " + opening + speaker + words + ending + ")\n";
        }
        String separator = speaker.isEmpty() ? ": " : ", ";
        return "- [" + citations(point) + "] " + (kind.isEmpty() ? "" : kind + separator) + speaker + words + mark
                + "\n";
    }

    private Standing standingToMark(Point point) {
        Standing standing = point.standing();
        boolean saidAbove = standing.equals(shared)
                || (standing.state() == Standing.State.IN_PROGRESS
                        && pieceAbove(point)
                                .filter(piece -> piece.kind() == PieceOfWork.Kind.UNMERGED)
                                .isPresent());
        return saidAbove ? Standing.UNKNOWN : standing;
    }

    private String citations(Point point) {
        String commit = point.commit();
        if (commit != null && point.isOfAMessage()) {
            String hash = Revisions.shorten(commit);
            return "commit " + (layout == Layout.MARKDOWN ? "`" + hash + "`" : hash);
        }
        if (point.isANote() && !isRepeated(point)) {
            Point.Source first = point.sources().getFirst();
            return layout == Layout.MARKDOWN ? credit.citation(first) : citation(first);
        }
        int more = point.sources().size() - MOST_CITATIONS;
        return point.sources().stream()
                        .limit(MOST_CITATIONS)
                        .map(this::citation)
                        .collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    private String citation(Point.Source source) {
        if (layout == Layout.MARKDOWN) {
            return "`" + source.shortId() + "` turn " + source.turn();
        }
        boolean named = onlySession != null && onlySession.id().equals(source.sessionId());
        return (named ? "" : source.shortId() + " ") + source.turn();
    }
}
