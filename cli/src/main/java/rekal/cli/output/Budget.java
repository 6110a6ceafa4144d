package rekal.cli.output;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import rekal.capture.RekalException;
import rekal.capture.text.Tokens;
import rekal.search.SearchResult;

/** Fits output to a number of tokens.  */
public record Budget(int tokens) {

    /** A snippet is shortened to this only when a single result is too long. */
    private static final int SHORTEST_SNIPPET = 40;

    private static final int FEW_NAMES = 3;

    private static int tokensOf(String text) {
        return Tokens.of(text.length());
    }

    /** The most of a result that fits when rendered. Lists of files go first, then further passages, then the last results. */
    public SearchResult fit(SearchResult result, Function<SearchResult, String> render) {
        List<SearchResult> stages = new ArrayList<>(List.of(result));
        stages.add(eachHit(stages.getLast(), hit -> hit.naming(FEW_NAMES)));
        for (int most : List.of(4, 2, 1)) {
            stages.add(eachHit(
                    stages.getLast(),
                    hit -> hit.with(hit.passages().stream().limit(most).toList())));
        }
        SearchResult lean = stages.getLast();
        for (int count = mostThatCouldFit(lean); count > 0; count--) {
            stages.add(lean.trimmedTo(lean.hits().subList(0, count)));
        }
        SearchResult one = eachHit(stages.getLast(), hit -> hit.naming(0)).withNotes(List.of());
        int longest = one.hits().stream()
                .mapToInt(hit -> hit.passages().getFirst().snippet().length())
                .sum();
        IntStream.iterate(longest, length -> length >= SHORTEST_SNIPPET, length -> length - SHORTEST_SNIPPET / 2)
                .forEach(length -> stages.add(eachHit(
                        one, hit -> hit.with(List.of(hit.passages().getFirst().cutTo(length))))));
        return stages.stream()
                .filter(stage -> tokensOf(render.apply(stage)) <= tokens)
                .findFirst()
                .orElseThrow(
                        () -> new RekalException("a budget of " + tokens + " is too small: the shortest answer takes "
                                + tokensOf(render.apply(stages.getLast())) + " tokens."));
    }

    /** No result is shorter than ten tokens. This spares rendering a thousand of them a thousand times. */
    private int mostThatCouldFit(SearchResult result) {
        return Math.min(result.hits().size(), tokens / 10 + 1);
    }

    private static SearchResult eachHit(SearchResult result, UnaryOperator<SearchResult.Hit> change) {
        return result.trimmedTo(result.hits().stream().map(change).toList());
    }
}
