package rekal.engine.share;

import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Tells which talk bears on the work that is shared. An exchange that neither wrote it nor studied the code does if enough of
 * its {@link SubjectTerms terms} occur in the work around it, or if that work opens with a mere go-ahead. It needs no
 * model, so that the answer is the same on every machine.
 */
final class Relevance {
    /**
     * One of the exchanges that would be shared.
     *
     * @param start its first turn
     * @param text its turns, commands and paths. Not its summaries, which retell all that came before
     * @param isWork whether it wrote some of the commits, or only read the code
     */
    record Exchange(int start, String prompt, String text, boolean isWork) {}

    /** So many exchanges of work on each side are compared. A whole long session has nearly every word. */
    private static final int NEIGHBOURS = 3;

    // The more terms the work has, the more of any text's it has by chance. So the share that is asked for grows with
    // them.
    private static final double LEAST_SHARE = 0.15;
    private static final double MOST_SHARE = 0.5;
    private static final double SHARE_FOR_EACH_TERM = 1.0 / 1200;
    /** One term in common may be chance, unless the talk has hardly any others. */
    private static final double SHARE_OF_ONE_TERM = 0.25;

    private static final Pattern WORD = Pattern.compile("[\\p{L}']{2,}+");
    private static final Set<String> GO_AHEAD = Set.of("""
            yes yeah yep ok okay sure please pls go ahead with for do it that this them those these all both and then let's lets \
            sounds looks good great perfect agreed approved lgtm proceed implement apply fix make so the option first second \
            third last one plan""".split(" "));

    private final List<Exchange> exchanges;
    private final String commits;
    private final Map<String, Set<String>> terms = new HashMap<>();

    /** {@code commits} has the words of the commits that the exchanges led to. */
    Relevance(List<Exchange> exchanges, String commits) {
        this.exchanges = exchanges;
        this.commits = commits;
    }

    /** The starts of the exchanges that do not bear on the work. */
    BitSet unrelated() {
        BitSet unrelated = new BitSet();
        // Whether the next exchange is shared, and only carries out what this one proposed.
        boolean isCarriedOut = false;
        for (int at = exchanges.size() - 1; at >= 0; at--) {
            Exchange exchange = exchanges.get(at);
            boolean bears = exchange.isWork() || bears(at, isCarriedOut);
            unrelated.set(exchange.start(), !bears);
            isCarriedOut = exchange.isWork() && isGoAhead(exchange.prompt());
        }
        return unrelated;
    }

    private boolean bears(int at, boolean isCarriedOut) {
        Set<String> own = termsOf(exchanges.get(at).text());
        if (own.isEmpty()) {
            return true;
        }
        Set<String> work = new HashSet<>(termsOf(commits));
        Stream.of(exchanges.subList(0, at).reversed(), exchanges.subList(at + 1, exchanges.size()))
                .flatMap(side -> side.stream().filter(Exchange::isWork).limit(NEIGHBOURS))
                .forEach(exchange -> work.addAll(termsOf(exchange.text())));
        long common = own.stream().filter(work::contains).count();
        double share = (double) common / own.size();
        double needed = Math.min(MOST_SHARE, LEAST_SHARE + work.size() * SHARE_FOR_EACH_TERM);
        if (isCarriedOut && (at == 0 || share >= needed / 2)) {
            // With anything before it, the go-ahead may be for that.
            return true;
        }
        return share >= needed && (common > 1 || share >= SHARE_OF_ONE_TERM);
    }

    private Set<String> termsOf(String text) {
        return terms.computeIfAbsent(text, SubjectTerms::of);
    }

    /** Such as "yes", "do b" or "fix them all". */
    private static boolean isGoAhead(String prompt) {
        Set<String> words = WORD.matcher(prompt.toLowerCase(Locale.ROOT).replace('’', '\''))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet());
        return !prompt.isBlank() && GO_AHEAD.containsAll(words);
    }
}
