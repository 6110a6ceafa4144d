package rekal.search.digest;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apiguardian.api.API;
import rekal.capture.text.Tokens;

/**
 * Makes the page for some stretches of conversation.
 *
 * @param subject what was asked for, in a few words; empty for a whole session
 * @param stretches oldest first, and at least one
 */
@API(status = INTERNAL)
public record Digester(String subject, List<TurnRange> stretches, DigestRequest request) {
    private static final int TOKENS_IN_10000 = 600;

    /** A short conversation gets this much, which its share would not fill a sentence with. */
    private static final int LEAST_TOKENS = 300;

    private static final int TOKENS_OF_A_SESSION = 80;
    private static final int TOKENS_OF_A_PAGE = 1500;
    private static final int TOKENS_OF_A_LIST = 4000;

    public Digester {
        stretches =
                stretches.stream().sorted(Comparator.comparing(TurnRange::start)).toList();
    }

    /** The conversations' own words. */
    public DigestPage quoted() {
        if (request.has(DigestRequest.Option.CORRECTIONS)) {
            return of(Corrections.of(stretches));
        }
        Page page = page(budget());
        return finished(page, Selection.of(stretches, page), 0);
    }

    /** The statements of a page that is several times as long. */
    public List<Point> material(int times) {
        Page page = page((int) Math.min(Integer.MAX_VALUE, (long) budget() * times));
        return request.has(DigestRequest.Option.CORRECTIONS)
                ? Corrections.of(stretches).stream().filter(page::reserve).toList()
                : Selection.of(stretches, page);
    }

    /** As many of some statements as fit, of which the first matter most. */
    public DigestPage of(List<Point> points) {
        Page page = page(budget());
        List<Point> fitting = points.stream().filter(page::reserve).toList();
        return finished(page, fitting, points.size() - fitting.size());
    }

    public int budget() {
        if (request.budget() != null) {
            return request.budget();
        }
        long share = Math.max(LEAST_TOKENS, (long) sourceTokens() * TOKENS_IN_10000 / 10_000);
        return request.has(DigestRequest.Option.CORRECTIONS)
                ? TOKENS_OF_A_LIST
                : (int)
                        (stretches.size() == 1
                                ? share
                                : Math.min(
                                        TOKENS_OF_A_PAGE,
                                        LEAST_TOKENS + (long) TOKENS_OF_A_SESSION * stretches.size()));
    }

    private int sourceTokens() {
        return Tokens.of(stretches.stream().mapToLong(TurnRange::length).sum());
    }

    private Page page(int tokens) {
        boolean oneMatter = request.about() != null
                || request.filters().file() != null
                || request.filters().branch() != null
                || request.has(DigestRequest.Option.CORRECTIONS);
        return new Page(subject, stretches, request.has(DigestRequest.Option.MARKDOWN), !oneMatter, tokens);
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
                stretches.stream().map(stretch -> stretch.session().id()).toList(),
                sections,
                notes);
    }
}
