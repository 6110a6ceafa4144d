package rekal.cli.output;

import static java.util.Objects.requireNonNullElse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import rekal.index.link.Footprint;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;

/**
 * A search's results for a person. Each has a heading, quotes, and the command to read on. The first results get the most quotes, since the
 * answer is most likely there.
 */
public record SearchText(Console console, boolean explain) {
    /** A shorter quote is printed again rather than referred to. */
    private static final int FOLDED_FROM = 80;
    /** The characters that five results fill: a little under 1,000 tokens. */
    private static final int ROOM = 3900;
    /** This many results get whole quotes. The others get one line each. */
    private static final int QUOTED_FULLY = 3;

    private static final int LINE = 140;
    /** The result that each further quote goes to, while there is room. */
    private static final List<Integer> TURNS = List.of(0, 0, 1, 0, 1, 2, 0, 0, 1, 2);

    public void print(SearchResult result) {
        List<SearchResult.Hit> hits = result.hits();
        List<List<SearchResult.Excerpt>> quotes = quotes(hits);
        Set<String> shown = new HashSet<>();
        for (int rank = 0; rank < hits.size(); rank++) {
            if (rank > 0) {
                console.print("");
            }
            print(hits.get(rank), quotes.get(rank), shown);
        }
    }

    private static List<List<SearchResult.Excerpt>> quotes(List<SearchResult.Hit> hits) {
        List<List<SearchResult.Excerpt>> quotes = new ArrayList<>();
        int room = ROOM;
        for (SearchResult.Hit hit : hits) {
            SearchResult.Excerpt best = hit.passages().getFirst();
            SearchResult.Excerpt first = quotes.size() < QUOTED_FULLY
                            || hit.score() == 0
                            || best.snippet().length() <= LINE
                    ? best
                    : best.cutTo(LINE);
            room -= quotes.size() < SearchRequest.DEFAULT_LIMIT
                    ? frameOf(hit) + first.snippet().length()
                    : 0;
            quotes.add(new ArrayList<>(List.of(first)));
        }
        int[] offered = new int[hits.size()];
        for (int rank : TURNS) {
            if (rank < hits.size()
                    && ++offered[rank] < hits.get(rank).passages().size()) {
                SearchResult.Excerpt next = hits.get(rank).passages().get(offered[rank]);
                int length = label(next, quotes.get(rank).getFirst()).length()
                        + next.snippet().length()
                        + 5;
                if (length <= room
                        && quotes.stream()
                                .flatMap(List::stream)
                                .noneMatch(other -> other.snippet().equals(next.snippet()))) {
                    quotes.get(rank).add(next);
                    room -= length;
                }
            }
        }
        return quotes;
    }

    /** The most characters that a result takes without its quotes. */
    private static int frameOf(SearchResult.Hit hit) {
        String fixed =
                "2026-01-01    1234567  \n  assistant: \n  rekal show 123456789012 --turn 123  # code 100% alive (1,000 of 1,000 lines)\n\n";
        return fixed.length()
                + requireNonNullElse(hit.session().author(), "").length()
                + hit.session().title().length();
    }

    private void print(SearchResult.Hit hit, List<SearchResult.Excerpt> quotes, Set<String> shown) {
        QuoteText text = new QuoteText(console);
        SearchResult.Excerpt best = quotes.getFirst();
        Instant time = requireNonNullElse(best.time(), hit.session().startedAt());
        Path repository = hit.repository();
        String place = repository == null ? "" : Text.oneLine(nameOf(repository)) + "  ";
        console.print(console.styled(Style.NAME, place)
                + new SessionText(console)
                        .heading(
                                hit.session(),
                                time,
                                hit.footprint()
                                        .commitAfter(time)
                                        .map(Footprint.Made::sha)
                                        .orElse(null),
                                console.width() - place.length()));
        for (SearchResult.Excerpt quote : quotes) {
            boolean fresh = shown.add(quote.snippet()) || quote.snippet().length() < FOLDED_FROM;
            text.lines(
                            label(quote, best),
                            fresh ? quote.snippet() : "(the same words as above)",
                            fresh ? quote.highlights() : List.of())
                    .forEach(console::print);
        }
        if (explain && !hit.signals().isEmpty()) {
            text.score(hit.shares()).forEach(console::print);
        }
        Pasteable pasteable = repository == null ? console.pasteable() : new Pasteable(repository);
        console.print(SessionText.INDENT
                + console.styled(
                        Style.DIM,
                        pasteable.command("rekal", "show " + best.shortId() + " --turn " + best.turn())
                                + (best.role().equals("tool") ? " --full" : "")));
    }

    /** The command to read on names the first quote's turn, so the others name their own. */
    private static String label(SearchResult.Excerpt quote, SearchResult.Excerpt first) {
        if (!quote.sessionId().equals(first.sessionId())) {
            return quote.role() + ", turn " + quote.turn() + " of " + quote.shortId();
        }
        return quote.turn() == first.turn() ? quote.role() : quote.role() + ", turn " + quote.turn();
    }

    /** {@code --repo} may name a folder within it. */
    private static String nameOf(Path repository) {
        return String.valueOf(Stream.iterate(repository, Objects::nonNull, Path::getParent)
                .filter(folder -> Files.exists(folder.resolve(".git")))
                .findFirst()
                .orElse(repository)
                .getFileName());
    }
}
