package rekal.search.prose;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Splits Markdown into sentences. A line of a list counts as one. */
public final class Sentences {
    private static final Pattern END =
            Pattern.compile("(?<=[^\\s][.!?])(?<!e\\.g\\.|i\\.e\\.|vs\\.|\\.\\.\\.|^\\d\\.|^\\d\\d\\.)\\s+|(?<=[。？！])");
    private static final Pattern MARKUP = Pattern.compile("^#+\\s+|\\*\\*");
    private static final Pattern RULE = Pattern.compile("[-|: *_=]*");

    private Sentences() {}

    /** Code and tables make no sense on one line, so they stay only if {@code whole} is set. A heading ends in a colon. */
    public static List<String> of(String text, boolean whole) {
        List<String> sentences = new ArrayList<>();
        boolean fenced = false;
        for (String line : text.lines().map(String::strip).toList()) {
            if (line.startsWith("```")) {
                fenced = !fenced;
            } else if ((whole || (!fenced && !line.startsWith("|")))
                    && !RULE.matcher(line).matches()) {
                String plain = fenced
                        ? line
                        : MARKUP.matcher(line).replaceAll("")
                                + (line.startsWith("#") && !line.endsWith(":") ? ":" : "");
                END.splitAsStream(plain.replaceAll("\\s+", " "))
                        .filter(sentence -> !sentence.isBlank())
                        .forEach(sentences::add);
            }
        }
        return sentences;
    }
}
