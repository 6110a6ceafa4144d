package rekal.search.digest;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.ledger.StoredTurn;

/** What a conversation keeps coming back to. */
final class RecurringTerms {
    private static final int RECURRING = 3;
    private static final int SHORTEST_TOPIC = 5;
    private static final Pattern TOKEN = Pattern.compile("[\\w./-]++");
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]++");
    private static final Pattern NAME = Pattern.compile("[a-z][A-Z]|[^_]_[^_]|^\\d{2,}$");
    private static final Pattern FILE = Pattern.compile("\\w\\w\\.[a-z]{2,4}$");

    private final Map<String, Integer> turnsWith = new HashMap<>();

    RecurringTerms(List<StoredTurn> turns) {
        for (StoredTurn turn : turns) {
            Stream.concat(names(turn.content()), topics(turn.content()))
                    .distinct()
                    .forEach(term -> turnsWith.merge(term, 1, Integer::sum));
        }
    }

    /** The identifiers, files and numbers of a text that several turns have. */
    Set<String> keyNames(String text) {
        return names(text).filter(this::recurs).collect(Collectors.toSet());
    }

    /** The same for its longer plain words. */
    Set<String> keyTopics(String text) {
        return topics(text).filter(this::recurs).collect(Collectors.toSet());
    }

    private boolean recurs(String term) {
        return turnsWith.getOrDefault(term, 0) >= RECURRING;
    }

    private static Stream<String> names(String text) {
        return Stream.concat(
                WORD.matcher(text).results().map(MatchResult::group).filter(NAME.asPredicate()),
                TOKEN.matcher(text)
                        .results()
                        .map(token -> token.group().replaceAll("^[./-]++|\\.$", ""))
                        .filter(FILE.asPredicate()));
    }

    private static Stream<String> topics(String text) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .filter(word -> word.length() >= SHORTEST_TOPIC);
    }
}
