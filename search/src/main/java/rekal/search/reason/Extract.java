package rekal.search.reason;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apiguardian.api.API;

/**
 * A few whole sentences that stand together in a turn, on one line.
 *
 * @param heading the one that they stand below; empty if there is none
 * @param label that of the numbered item or heading which they belong to; empty if there is none
 * @param first with {@code last}, their numbers among the turn's sentences
 * @param terms those of its words
 */
@API(status = INTERNAL)
public record Extract(String text, String heading, String label, int first, int last, Set<String> terms) {
    /** Two extracts with this share of their words in common say the same. */
    private static final double SAME = 0.6;

    /** Any text, taken as it is. */
    public static Extract of(String text) {
        return new Extract(text, "", "", 0, 0, Topic.termsOf(text));
    }

    /** Some of one turn, in their order, with a mark where sentences are left out. */
    public static String joined(List<Extract> extracts) {
        StringBuilder text = new StringBuilder();
        int next = -1;
        for (Extract extract : extracts.stream()
                .sorted(Comparator.comparingInt(Extract::first))
                .toList()) {
            text.append(next < 0 ? "" : extract.first() == next ? " " : " … ").append(extract.text());
            next = extract.last() + 1;
        }
        return text.toString();
    }

    /** For two extracts of one turn. */
    public boolean overlaps(Extract other) {
        return first <= other.last && other.first <= last;
    }

    public boolean repeats(Extract other) {
        return text.equals(other.text)
                || terms.stream().filter(other.terms::contains).count()
                        > SAME * Math.max(Math.min(terms.size(), other.terms.size()), 5);
    }
}
