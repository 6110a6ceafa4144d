package rekal.search.prose;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells what a turn is by its English wording. In another language every turn of some length counts as saying something. */
public final class Speech {
    private static final Set<String> FILLER = Set.of("""
            a again agree agreed ahead all also alright and apply approved both can carry change changes commit continue cool could \
            d do done everything fine fix for go going good great implement is it just keep let lets lgtm like ll look looks make makes me \
            next nice no now ok okay on one perfect plan please pls pr proceed push right s sense so sound sounds start sure thank \
            thanks that the them then these this those to too try up us we with work works y ya yea yeah yep yes you yup""".split(" "));

    private static final Pattern NARRATION = Pattern.compile(
            "(?i)(?:^|[.!,:—-]\\s+)(?:(?:now|next|first|then|finally),? (?:i|we|let|add|update|run|fix|check|for|to|the)\\b|let me\\b|let['’]s\\b|i['’]ll\\b|i (?:will|need to|should)\\b|i['’]m going to\\b)");
    private static final Pattern REASON = Pattern.compile(
            "(?i)\\b(?:because|since|instead|rather than|so that|otherwise|avoids?|would|the (?:issue|problem|bug|fix|cause|reason)|root cause|trade-?off)\\b");
    private static final Pattern WHY = Pattern.compile("(?i)\\b(?:why|how come|reason)\\b");
    private static final Pattern SEPARATOR = Pattern.compile("[^\\p{L}\\p{N}_]+");

    /** A longer text says more than what the agent is about to do. */
    private static final int NARRATION_LENGTH = 200;

    private static final int SHORTEST_EXPLANATION = 20;
    private static final int SHORTEST_UNSPACED = 6;

    private Speech() {}

    /** Whether a person's turn asks for something in particular, unlike "yes" or "commit and push". */
    public static boolean isRequest(String text) {
        if (text.startsWith("!") || text.startsWith("[Request interrupted")) {
            return false;
        }
        List<String> words = SEPARATOR
                .splitAsStream(text.toLowerCase(Locale.ROOT))
                .filter(word -> word.length() > 1 && !FILLER.contains(word))
                .limit(2)
                .toList();
        return words.size() == 2
                || words.stream()
                        .anyMatch(word -> word.length() >= SHORTEST_UNSPACED
                                && word.codePoints().anyMatch(Character::isIdeographic));
    }

    /** Whether an agent's turn says more than "Let me check" or "Done". */
    public static boolean explains(String text) {
        boolean announces =
                text.length() < NARRATION_LENGTH && (text.stripTrailing().endsWith(":") || announces(text));
        return text.length() >= SHORTEST_EXPLANATION && (!announces || givesReason(text));
    }

    /** Whether a text says what the agent is about to do. */
    public static boolean announces(String text) {
        return NARRATION.matcher(text).find();
    }

    public static boolean asksWhy(String question) {
        return WHY.matcher(question).find();
    }

    public static boolean givesReason(String text) {
        return REASON.matcher(text).find();
    }
}
