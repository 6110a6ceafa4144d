package rekal.search.digest;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import rekal.capture.text.Tokens;
import rekal.search.statement.Splitter;

/**
 * Makes the page for some ranges of turns.
 *
 * @param subject what was asked for, in a few words; empty for a whole session
 * @param ranges oldest first, and at least one
 */
public record Digester(String subject, List<TurnRange> ranges, DigestRequest request, Splitter splitter) {
    private static final int TOKENS_IN_10000 = 600;

    /** The least budget. The usual share of a short conversation would not hold one sentence. */
    private static final int LEAST_TOKENS = 300;

    private static final int TOKENS_OF_A_SESSION = 80;
    private static final int TOKENS_OF_A_PAGE = 1500;
    private static final int TOKENS_OF_A_LIST = 4000;

    public Digester {
        ranges = ranges.stream().sorted(Comparator.comparing(TurnRange::start)).toList();
    }

    /** The conversations' own words. */
    public DigestPage quoted() {
        if (request.has(DigestRequest.Option.CORRECTIONS)) {
            return of(new CorrectionFinder(splitter).in(ranges));
        }
        Page page = page(budget());
        return finished(page, PointSelection.of(ranges, splitter, page), 0);
    }

    /** The points of a page that is several times as long. */
    public List<Point> material(int times) {
        Page page = page((int) Math.min(Integer.MAX_VALUE, (long) budget() * times));
        return request.has(DigestRequest.Option.CORRECTIONS)
                ? new CorrectionFinder(splitter)
                        .in(ranges).stream().filter(page::reserve).toList()
                : PointSelection.of(ranges, splitter, page);
    }

    /** As many of some points as fit, of which the first matter most. */
    public DigestPage of(List<Point> points) {
        Page page = page(budget());
        List<Point> fitting = points.stream().filter(page::reserve).toList();
        return finished(page, fitting, points.size() - fitting.size());
    }

    public int budget() {
        if (request.budget() != null) {
            return request.budget();
        }
        if (request.has(DigestRequest.Option.CORRECTIONS)) {
            return TOKENS_OF_A_LIST;
        }
        return (int)
                (ranges.size() == 1
                        ? Math.max(LEAST_TOKENS, (long) sourceTokens() * TOKENS_IN_10000 / 10_000)
                        : Math.min(TOKENS_OF_A_PAGE, LEAST_TOKENS + (long) TOKENS_OF_A_SESSION * ranges.size()));
    }

    private int sourceTokens() {
        return Tokens.of(ranges.stream().mapToLong(TurnRange::length).sum());
    }

    private Page page(int tokens) {
        boolean oneMatter = request.about() != null
                || request.filters().file() != null
                || request.filters().branch() != null
                || request.has(DigestRequest.Option.CORRECTIONS);
        Map<String, String> headings = oneMatter ? Map.of() : PieceHeadings.of(ranges, splitter);
        return new Page(subject, ranges, headings, request.has(DigestRequest.Option.MARKDOWN), tokens);
    }

    private DigestPage finished(Page page, List<Point> points, int leftOut) {
        List<DigestPage.Section> sections = page.sections(points);
        List<String> notes = new ArrayList<>();
        if (leftOut > 0) {
            notes.add(leftOut + " more statement(s) did not fit. A larger --budget shows them.");
        } else if (points.isEmpty()) {
            notes.add(
                    request.has(DigestRequest.Option.CORRECTIONS)
                            ? "nobody pushed back or stated a rule in these turns."
                            : "these turns have nothing to quote within the budget.");
        } else if (page.piecesLeftOut() > 0) {
            notes.add(page.piecesLeftOut() + " smaller piece(s) of work are left out. A larger --budget shows more.");
        }
        return new DigestPage(
                page.render(sections),
                sourceTokens(),
                ranges.stream().map(range -> range.session().id()).toList(),
                sections,
                notes);
    }
}
