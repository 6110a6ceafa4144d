package rekal.cli.output;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.RekalException;
import rekal.capture.text.Tokens;
import rekal.search.SearchResult;
import rekal.search.SearchResult.Relevance;

/** Fits output to a number of tokens.  */
public record Budget(int tokens) {

    /** A snippet is shortened to this only when a single result is too long. */
    private static final int SHORTEST_SNIPPET = 40;

    private static final int FEW_NAMES = 3;
    private static final int FEW_COMMITS = 2;

    private static int tokensOf(String text) {
        return Tokens.of(text.length());
    }

    /**
     * The most of a result that fits when rendered. Lists of files and further notes go first, then the commits that do not answer, further
     * passages, the other commits but one that leads, and the last sessions.
     */
    public SearchResult fit(SearchResult result, Function<SearchResult, String> render) {
        List<SearchResult> stages = new ArrayList<>(List.of(result));
        stages.add(eachHit(
                stages.getLast(),
                hit -> hit.naming(FEW_NAMES)
                        .withNotes(hit.notes().stream().limit(1).toList())));
        if (!result.hits().isEmpty()) {
            stages.add(withCommits(stages.getLast(), commit -> commit.relevance() != Relevance.NEAR, FEW_COMMITS));
            for (int most : List.of(4, 2, 1)) {
                stages.add(eachHit(
                        stages.getLast(),
                        hit -> hit.with(hit.passages().stream().limit(most).toList())));
            }
            stages.add(withCommits(stages.getLast(), commit -> commit.relevance() == Relevance.LEADS, 1));
        }
        SearchResult lean = stages.getLast();
        for (int count = mostThatCouldFit(lean.hits()); count > 0; count--) {
            stages.add(lean.trimmedTo(lean.hits().subList(0, count)));
        }
        for (int count = mostThatCouldFit(lean.commits()); count > 0; count--) {
            stages.add(lean.trimmedTo(List.of(), lean.commits().subList(0, count)));
        }
        stages.add(eachHit(stages.getLast(), hit -> hit.naming(0)).withNotes(List.of()));
        // With room for only a few words, they are those of the source.
        SearchResult one = eachHit(stages.getLast(), hit -> hit.withNotes(List.of()));
        int longest = Stream.concat(
                        one.hits().stream().map(hit -> hit.passages().getFirst().snippet()),
                        one.commits().stream().map(SearchResult.CommitHit::snippet))
                .mapToInt(snippet -> Math.max(snippet.length(), SHORTEST_SNIPPET))
                .sum();
        IntStream.iterate(longest, length -> length >= SHORTEST_SNIPPET, length -> length - SHORTEST_SNIPPET / 2)
                .forEach(length -> stages.add(cutTo(one, length)));
        return stages.stream()
                .filter(stage -> tokensOf(render.apply(stage)) <= tokens)
                .findFirst()
                .orElseThrow(
                        () -> new RekalException("a budget of " + tokens + " is too small: the shortest answer takes "
                                + tokensOf(render.apply(stages.getLast())) + " tokens."));
    }

    /** No result is shorter than ten tokens. This spares rendering a thousand of them a thousand times. */
    private int mostThatCouldFit(List<?> results) {
        return Math.min(results.size(), tokens / 10 + 1);
    }

    private static SearchResult cutTo(SearchResult result, int length) {
        SearchResult cut = eachHit(
                result, hit -> hit.with(List.of(hit.passages().getFirst().cutTo(length))));
        return cut.trimmedTo(
                cut.hits(),
                cut.commits().stream().map(commit -> commit.cutTo(length)).toList());
    }

    private static SearchResult withCommits(SearchResult result, Predicate<SearchResult.CommitHit> kept, int most) {
        return result.trimmedTo(
                result.hits(),
                result.commits().stream().filter(kept).limit(most).toList());
    }

    private static SearchResult eachHit(SearchResult result, UnaryOperator<SearchResult.Hit> change) {
        return result.trimmedTo(result.hits().stream().map(change).toList());
    }
}
