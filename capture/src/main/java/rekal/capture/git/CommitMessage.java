package rekal.capture.git;

import java.time.Instant;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * What a commit says, and who said it when.
 *
 * @param author the address
 */
public record CommitMessage(
        String sha,
        List<String> parents,
        Instant authored,
        Instant committed,
        String author,
        boolean isByBot,
        String subject,
        String body) {

    /** A trailer's value is a person or one word. So a sentence that starts with "Trade-off:" is none. */
    private static final Pattern BOILERPLATE = Pattern.compile("(?m)^(?:"
            + String.join(
                    "|",
                    "\\w[\\w-]*-[Bb]y: .*",
                    "[A-Z]\\w*-[\\w-]+: \\S+",
                    "[A-Z][\\w-]*: (?:[^<\\n]*<\\S+@\\S+>|https?://\\S+)",
                    "\\W{0,4}Generated with \\[.*",
                    "(?:Fixes|Closes|Refs?|Resolves):? #\\d+(?:, #\\d+)*\\.?",
                    "This reverts commit \\p{XDigit}+\\.?|See merge request \\S+",
                    "\\(cherry picked from commit .*",
                    "# Conflicts:|#\\t.*|-{5,}")
            + ")[ \\r]*$");

    /** A message is wrapped by hand, so a line break within a paragraph ends no sentence. */
    private static final Pattern WRAP = Pattern.compile("(?<=\\S) *\\n *(?=[^\\s*+•`|-])(?!\\d+[.)] )");

    /** A body without its trailers and the other lines that git and its hosts add, and with each paragraph on one line. */
    public static String proseOf(String body) {
        return WRAP.matcher(BOILERPLATE.matcher(body).replaceAll(""))
                .replaceAll(" ")
                .strip();
    }

    public String prose() {
        return proseOf(body);
    }

    public boolean isMerge() {
        return parents.size() > 1;
    }

    public CommitMessage saying(String otherSubject, String otherBody) {
        return new CommitMessage(sha, parents, authored, committed, author, isByBot, otherSubject, otherBody);
    }

    public CommitMessage rewritten(UnaryOperator<String> change) {
        return saying(change.apply(subject), change.apply(body));
    }

    public String text() {
        return subject + "\n\n" + body;
    }
}
