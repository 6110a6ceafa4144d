package rekal.search.digest;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import rekal.capture.text.Tokens;
import rekal.search.statement.Splitter;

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

    public Digester {
        ranges = ranges.stream().sorted(Comparator.comparing(TurnRange::start)).toList();
    }

    Outline outline() {
        return outlining.get();
    }

    /** The conversations' and the commits' own words. */
    public DigestPage quoted(Judge judge) {
        if (request.has(DigestRequest.Option.CORRECTIONS)) {
            return of(new CorrectionFinder(splitter, judge).in(ranges));
        }
        Offers offers = Offers.of(this);
        Verdicts verdicts = new Verdicts(judge, outline());
        Page page = new Page(this, budget());
        if (isOfOneSession()) {
            page.markOnce(verdicts.onAll(offers.statements()));
        }
        List<Point> points = PointSelection.of(this, offers, verdicts, page);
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
    private DigestPage of(List<Point> points) {
        Page page = new Page(this, budget());
        if (isOfOneSession()) {
            page.markOnce(points);
        }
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
        if (request.has(DigestRequest.Option.CORRECTIONS)) {
            return TOKENS_OF_A_LIST;
        }
        long ofSessions = ranges.size() == 1
                ? Math.max(LEAST_TOKENS, (long) sourceTokens() * TOKENS_IN_10000 / 10_000)
                : Math.min(TOKENS_OF_A_PAGE, LEAST_TOKENS + (long) TOKENS_OF_A_SESSION * ranges.size());
        int pieces = outline().listed().size();
        int ofPieces = Math.min(TOKENS_OF_ALL_PIECES, LEAST_TOKENS + TOKENS_OF_A_PIECE * pieces);
        return (int) Math.max(ofSessions, ofPieces);
    }

    /** A session or a range is told as it went. Other pages are read for what holds today. */
    boolean putsDeadLast() {
        return request.target() == null && request.filters().commit() == null;
    }

    private boolean isOfOneSession() {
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
            notes.add(
                    request.has(DigestRequest.Option.CORRECTIONS)
                            ? "nobody pushed back or stated a rule in these turns."
                            : "these turns have nothing to quote within the budget.");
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
