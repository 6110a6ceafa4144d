package rekal.capture.git;

import java.time.Instant;
import java.util.List;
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
                    "\\(cherry picked from commit .*",
                    "# Conflicts:|#\\t.*|-{5,}")
            + ")[ \\r]*$");

    /** The body without its trailers, and without the other lines that git and its hosts add. */
    public String prose() {
        return BOILERPLATE.matcher(body).replaceAll("").strip();
    }

    public CommitMessage saying(String otherSubject, String otherBody) {
        return new CommitMessage(sha, parents, authored, committed, author, otherSubject, otherBody);
    }

    public String text() {
        return subject + "\n\n" + body;
    }
}
