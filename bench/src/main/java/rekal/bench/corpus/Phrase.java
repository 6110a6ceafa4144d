package rekal.bench.corpus;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import rekal.capture.json.Json;
import rekal.capture.session.Hashes;

/** A run of words that conveys a reason or a point. The labels have only its hash, so that they hold none of the transcripts' text. */
public record Phrase(int words, String hash) {
    private static final Pattern WORD = Pattern.compile("[a-z0-9]+");
    private static final Pattern WORD_IN_ANY_CASE = Pattern.compile(WORD.pattern(), Pattern.CASE_INSENSITIVE);

    public static List<Phrase> allOf(Json label) {
        return label.get("phrases").items().stream()
                .map(phrase -> new Phrase((int) phrase.number("words"), phrase.text("hash")))
                .toList();
    }

    public static boolean anyIn(List<Phrase> phrases, String text) {
        return phrases.stream()
                .map(Phrase::words)
                .distinct()
                .flatMap(words -> runs(text, words).stream().map(run -> of(words, run)))
                .anyMatch(phrases::contains);
    }

    private static Phrase of(int words, String run) {
        return new Phrase(words, Hashes.sha256Hex(run.getBytes(UTF_8)).substring(0, 12));
    }

    /** Its words as a text spells them, since a search tells {@code getUser} from {@code getuser}. */
    public Optional<String> textIn(String text) {
        return WORD_IN_ANY_CASE
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .gather(Gatherers.windowSliding(words))
                .map(run -> String.join(" ", run))
                .filter(run -> equals(of(words, run.toLowerCase(Locale.ROOT))))
                .findFirst();
    }

    /** Every run of so many words, in lower case and with single spaces. */
    public static Set<String> runs(String text, int words) {
        return WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .gather(Gatherers.windowSliding(words))
                .filter(run -> run.size() == words)
                .map(run -> String.join(" ", run))
                .collect(Collectors.toSet());
    }
}
