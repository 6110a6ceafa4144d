package rekal.cli.request;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import rekal.capture.RekalException;

/** Reads a word that must be one of a few. */
public final class Choices {
    private Choices() {}

    /** The constant that a user's word names. */
    public static <E extends Enum<E>> E oneOf(E[] constants, String word, String option) {
        List<String> names = names(constants);
        return constants[names.indexOf(oneOf(names, word, option))];
    }

    /** As users write them. */
    public static List<String> names(Enum<?>[] constants) {
        return Arrays.stream(constants)
                .map(constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .toList();
    }

    public static String oneOf(List<String> choices, String word, String option) {
        return choices.stream()
                .filter(word::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new RekalException(
                        option + " is one of " + String.join(", ", choices) + "; not '" + word + "'."));
    }
}
