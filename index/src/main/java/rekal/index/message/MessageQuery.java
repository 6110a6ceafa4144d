package rekal.index.message;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitMessage;

/**
 * Which commits to look for: those with any of some terms and all of some phrases.
 *
 * @param weights how much each term counts
 * @param since with {@code until}, the author's times that pass, in epoch milliseconds
 * @param author tests an address; null if any will do
 */
public record MessageQuery(
        Map<String, Float> weights,
        List<List<String>> phrases,
        long since,
        long until,
        @Nullable Predicate<String> author) {

    /** Whether a commit is of the right time and author. */
    public boolean admits(CommitMessage message) {
        long time = message.authored().toEpochMilli();
        return time >= since && time <= until && (author == null || author.test(message.author()));
    }
}
