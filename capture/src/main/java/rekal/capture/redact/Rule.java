package rekal.capture.redact;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One kind of secret. The last group of its pattern is the secret. */
final class Rule {
    private final List<String> triggers;
    private final String regex;
    private final Predicate<Matcher> confirms;
    // Compiled when first triggered: most captures meet few of the rules.
    private volatile @Nullable Pattern pattern;

    /**
     * @param triggers lower-case ASCII words of two or more characters, separated by spaces; every match holds one
     * @param confirms tells a secret from code that has its shape
     */
    Rule(String triggers, String regex, Predicate<Matcher> confirms) {
        this.triggers = Stream.of(triggers.split(" "))
                .map(word -> word.replace('␣', ' '))
                .toList();
        this.regex = regex;
        this.confirms = confirms;
    }

    List<String> triggers() {
        return triggers;
    }

    /** Adds the secrets in one line, which starts at {@code offset} in its text. */
    void find(String line, int offset, List<Span> found) {
        Pattern compiled = pattern;
        if (compiled == null) {
            compiled = Pattern.compile(regex);
            pattern = compiled;
        }
        Matcher match = compiled.matcher(line);
        int secret = match.groupCount();
        while (match.find()) {
            if (confirms.test(match)) {
                found.add(new Span(offset + match.start(secret), offset + match.end(secret), Redactor.MARK));
            }
        }
    }
}
