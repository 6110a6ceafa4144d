package rekal.search.digest;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.git.CommitMessage;
import rekal.capture.text.Tokens;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/**
 * Makes the page for some ranges of turns, and for the pieces of work of an outline. One of the two may be empty.
 *
 * @param subject what was asked for, in a few words; empty for a whole session
 * @param ranges oldest first
 * @param outlining may wait for git, so it is first asked once the turns have been read
 */
public record Digester(
        String subject, List<TurnRange> ranges, Supplier<Outline> outlining, DigestRequest request, Splitter splitter) {
    private static final int TOKENS_IN_10000 = 600;

    /** The least budget. The usual share of a short conversation would not hold one sentence. */
    private static final int LEAST_TOKENS = 300;

    private static final int TOKENS_OF_A_SESSION = 80;
    private static final int TOKENS_OF_A_PAGE = 1500;
    private static final int TOKENS_OF_A_PIECE = 55;
    private static final int TOKENS_OF_ALL_PIECES = 3000;
    private static final int TOKENS_OF_A_LIST = 4000;

    /** On a page of notes, the least room for what they do not speak for. */
    private static final int TOKENS_BESIDE_NOTES = 120;

    private static final int MOST_UNTOLD_COMMITS = 3;

    public Digester {
        ranges = ranges.stream().sorted(Comparator.comparing(TurnRange::start)).toList();
    }

    Outline outline() {
        return outlining.get();
    }

    /** Turns that a writer has read are told by their notes, and the others in their own words. */
    public DigestPage page(Judge judge) {
        if (request.has(DigestRequest.Option.CORRECTIONS)) {
            return ofCorrections(new CorrectionFinder(splitter, judge).in(ranges));
        }
        Verdicts verdicts = new Verdicts(judge, outline());
        return hasNotes() ? ofNotes(verdicts) : ofQuotes(verdicts);
    }

    /** The list of the open ends that still stand. {@code sessions} are those of the ranges, with all their turns and notes. */
    public DigestPage openEnds(Judge judge, List<TurnRange> sessions, LaterCommits later) {
        return of(
                new OpenEndFinder(splitter, judge, later).in(ranges, sessions),
                "these turns left no open end that still stands.");
    }

    /** What a reviewer must know of these turns. */
    public ReviewSummary review(Judge judge) {
        return new ReviewSelection(this, new Verdicts(judge, outline())).summary();
    }

    /** Notes tell a rule from an objection that held only once, so a page with notes can do without the latter. */
    private DigestPage ofCorrections(CorrectionFinder.Found found) {
        if (!hasNotes() || request.wantsMore() || found.objections().isEmpty()) {
            return of(
                    Stream.concat(found.rules().stream(), found.objections().stream())
                            .toList(),
                    "nobody pushed back or stated a rule in these turns.");
        }
        return of(found.rules(), "nobody stated a rule in these turns.")
                .noting(List.of(found.objections().size()
                        + " objection(s) that state no rule are left out. A --budget is filled up with them."));
    }

    private DigestPage ofQuotes(Verdicts verdicts) {
        Offers offers = Offers.of(this);
        Page page = new Page(this, budget());
        page.markOnce(() -> verdicts.onAll(offers.statements()));
        return finished(page, PointSelection.of(this, offers, verdicts, page), offers, verdicts);
    }

    /** Only a budget that the user set is filled up. */
    private DigestPage ofNotes(Verdicts verdicts) {
        int most = request.isOfOneMatter() ? TOKENS_OF_A_PAGE : TOKENS_OF_ALL_PIECES;
        Page page = new Page(this, requireNonNullElse(request.budget(), most));
        NoteSelection notes = new NoteSelection(this, verdicts, page);
        int percent = percentWithoutNotes(page);
        page.holdBack(percent / 2);
        notes.takeTheMainOnes();
        page.release();
        Offers offers = Offers.beside(notes, this);
        long usual = page.isByPiece() || request.budget() != null ? budget() : budgetOfSessions();
        List<Point> quotes = page.within(
                Math.max(TOKENS_BESIDE_NOTES, usual * percent / 100),
                () -> PointSelection.of(this, offers, verdicts, page));
        if (request.wantsMore()) {
            notes.takeTheRest();
        }
        List<Point> points = Stream.concat(notes.chosen().stream(), quotes.stream())
                .sorted(Comparator.comparingInt(
                        point -> page.isByPiece() ? outline().rankOf(point.commit()) : 0))
                .toList();
        return finished(page, points, offers, verdicts);
    }

    /** Of the turns, or of the pieces of work if each has a heading. */
    private int percentWithoutNotes(Page page) {
        long unnoted =
                ranges.stream().mapToLong(range -> range.unnoted().length()).sum();
        long all = ranges.stream().mapToLong(TurnRange::length).sum();
        int pieces = page.isByPiece() ? piecesWithoutNotes().size() : 0;
        return (int) Math.max(
                100 * unnoted / Math.max(1, all),
                100L * pieces / Math.max(1, outline().listed().size()));
    }

    boolean hasNotes() {
        return ranges.stream().anyMatch(range -> !range.notes().isEmpty());
    }

    Set<String> commitsWithNotes() {
        return ranges.stream()
                .flatMap(range -> range.notes().stream())
                .flatMap(note -> Stream.ofNullable(note.commit()))
                .collect(Collectors.toSet());
    }

    /** The pieces of work that no writer has read of, unless they are routine or were undone. None if they are many. */
    List<PieceOfWork> untoldCommits() {
        Set<String> read = ranges.stream()
                .flatMap(range -> range.noted().stream()
                        .flatMap(turn -> Stream.ofNullable(range.leads().get(turn))))
                .flatMap(leads -> leads.possible().stream())
                .collect(Collectors.toSet());
        List<PieceOfWork> untold = piecesWithoutNotes().stream()
                .filter(piece -> !read.contains(piece.commits().getLast().sha()))
                .filter(piece -> !outline().undid(piece.standing()))
                .filter(piece -> !splitter.unsplit(TurnRef.NONE, piece.title()).is(Label.CHORE))
                .toList();
        return untold.size() <= MOST_UNTOLD_COMMITS ? untold : List.of();
    }

    private List<PieceOfWork> piecesWithoutNotes() {
        Set<String> told = commitsWithNotes();
        return outline().listed().stream()
                .filter(piece ->
                        piece.commits().stream().map(CommitMessage::sha).noneMatch(told::contains))
                .toList();
    }

    private DigestPage finished(Page page, List<Point> points, Offers offers, Verdicts verdicts) {
        List<String> notes = new ArrayList<>();
        if (points.isEmpty() && verdicts.leftAnyOut()) {
            notes.add("what these turns tell was replaced or never landed. 'rekal search' still finds it.");
        }
        long talk = page.talkLeftOut(offers.points());
        if (talk > 0) {
            notes.add("the talk of " + talk + " session(s) or branch(es) that led to none of these commits is left"
                    + " out. A larger --budget shows more.");
        }
        return finished(page, points, notes);
    }

    /** As many of some points as fit, of which the first matter most. */
    private DigestPage of(List<Point> points, String ifNone) {
        Page page = new Page(this, budget());
        if (points.isEmpty()) {
            return finished(page, points, List.of(ifNone));
        }
        page.markOnce(() -> points);
        List<Point> fitting = points.stream().filter(page::reserve).toList();
        int leftOut = points.size() - fitting.size();
        return finished(
                page,
                fitting,
                leftOut == 0
                        ? List.of()
                        : List.of(leftOut + " more statement(s) did not fit. A larger --budget shows them."));
    }

    /** In tokens. Unless the user set it, the names of the pieces of work come on top. */
    private int budget() {
        if (request.budget() != null) {
            return request.budget();
        }
        if (request.isAList()) {
            return TOKENS_OF_A_LIST;
        }
        int pieces = outline().listed().size();
        int ofPieces = Math.min(TOKENS_OF_ALL_PIECES, LEAST_TOKENS + TOKENS_OF_A_PIECE * pieces);
        return (int) Math.max(budgetOfSessions(), ofPieces);
    }

    private long budgetOfSessions() {
        return ranges.size() == 1
                ? Math.max(LEAST_TOKENS, (long) sourceTokens() * TOKENS_IN_10000 / 10_000)
                : Math.min(TOKENS_OF_A_PAGE, LEAST_TOKENS + (long) TOKENS_OF_A_SESSION * ranges.size());
    }

    /** A session or a range is told as it went. Other pages are read for what holds today. */
    boolean putsDeadLast() {
        return request.target() == null && request.filters().commit() == null;
    }

    boolean isOfOneSession() {
        return ranges.size() == 1 && outline().listed().isEmpty();
    }

    private int sourceTokens() {
        return Tokens.of(ranges.stream().mapToLong(TurnRange::length).sum());
    }

    private DigestPage finished(Page page, List<Point> points, List<String> given) {
        List<DigestPage.Section> sections = page.sections(points);
        List<String> notes = new ArrayList<>(given);
        if (page.piecesLeftOut() > 0) {
            notes.add(page.piecesLeftOut() + " smaller piece(s) of work are left out. A larger --budget shows more.");
        }
        if (points.isEmpty() && notes.isEmpty() && !ranges.isEmpty()) {
            notes.add("these turns have nothing to quote within the budget.");
        }
        return new DigestPage(
                page.render(sections),
                sourceTokens(),
                ranges.stream().map(range -> range.session().id()).toList(),
                outline().listed(),
                sections,
                notes);
    }
}
