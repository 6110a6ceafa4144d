package rekal.search.recall;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import rekal.capture.reader.ErrorLines;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.index.lucene.RecallIndex;
import rekal.index.passage.ErrorFix;
import rekal.search.reason.Extract;
import rekal.search.reason.Extracts;
import rekal.search.reason.Scorer;
import rekal.search.reason.Shortener;
import rekal.search.reason.Stance;
import rekal.search.reason.Topic;

/**
 * Recalls how a failure was mended before.
 *
 * @param allowed tests the number of a session
 */
@API(status = INTERNAL)
public record ErrorRecall(IndexSnapshot snapshot, IntPredicate allowed) {
    private static final int LONGEST_ERROR = 70;
    private static final int LONGEST_CAUSE = 230;
    private static final int LONGEST_COMMAND = 130;
    private static final int MOST_TRIED = 3;

    /** A cause must have so many terms that the error has not, or the agent can read it there. */
    private static final int NEW_TERMS = 5;

    private static final int SHARED_TERMS = 2;

    private static final Pattern STYLE_RULE =
            Pattern.compile("(?:\\S*/)?([^/\\s:]++):\\d.* [(\\[][a-z][\\w/-]*+[)\\]]");

    private record Found(int session, ErrorFix mend) {}

    /** For a failure's lines, of which the first must match. Of several mends it takes the latest that has something to tell. */
    public Optional<Reminder> of(List<String> diagnostics) throws IOException {
        OptionalLong signature =
                diagnostics.isEmpty() ? OptionalLong.empty() : ErrorLines.signatureOf(diagnostics.getFirst());
        Map<Integer, List<ErrorFix>> mends =
                signature.isEmpty() ? Map.of() : new RecallIndex(snapshot).fixesOf(signature.getAsLong());
        for (Found found : mends.entrySet().stream()
                .filter(session -> allowed.test(session.getKey()))
                .flatMap(session -> session.getValue().stream()
                        .filter(mend -> fileOfAStyleRule(mend.diagnostics().getFirst())
                                .equals(fileOfAStyleRule(diagnostics.getFirst())))
                        .map(mend -> new Found(session.getKey(), mend)))
                .sorted(Comparator.comparingLong(each -> -each.mend().time()))
                .limit(MOST_TRIED)
                .toList()) {
            Optional<Reminder> memory = tell(found);
            if (memory.isPresent()) {
                return memory;
            }
        }
        return Optional.empty();
    }

    /** A linter's rule is broken all over, each time for another cause, so only the same file counts. Empty for any other line. */
    private static String fileOfAStyleRule(String line) {
        Matcher rule = STYLE_RULE.matcher(line);
        return rule.matches() ? rule.group(1) : "";
    }

    private record Cause(int turn, String text) {}

    private Optional<Reminder> tell(Found found) throws IOException {
        ErrorFix mend = found.mend();
        Optional<Cause> cause = causeOf(found);
        if (cause.isEmpty() && mend.command().isEmpty()) {
            return Optional.empty();
        }
        String fix = mend.command().isEmpty()
                ? "an edit of "
                        + mend.edited().stream()
                                .map(path -> path.substring(path.lastIndexOf('/') + 1))
                                .distinct()
                                .collect(Collectors.joining(", "))
                : "the command: " + Titles.oneLine(mend.command());

        return Optional.of(new Reminder(
                mend.signature().orElseThrow(),
                "that \"" + Shortener.of(messageOf(mend), LONGEST_ERROR) + "\" was mended before."
                        + cause.map(stated -> "\nCause: " + stated.text()).orElse("") + "\nIt passed after "
                        + Titles.cut(fix, cause.isPresent() ? LONGEST_COMMAND : LONGEST_COMMAND + LONGEST_CAUSE),
                snapshot.session(found.session()).id(),
                cause.map(Cause::turn).orElse(mend.failedAt())));
    }

    /** What was said between the two runs, is about this error, and adds to it. */
    private Optional<Cause> causeOf(Found found) throws IOException {
        ErrorFix mend = found.mend();
        Set<String> error = Topic.termsOf(messageOf(mend));
        Scorer scorer = Scorer.forDigest();
        return new IndexedTurns(snapshot)
                .of(found.session(), mend.time()).stream()
                        .filter(turn -> turn.index() > mend.failedAt()
                                && turn.index() <= mend.passedAt()
                                && turn.role() == Role.ASSISTANT
                                && !turn.abandoned())
                        .flatMap(turn -> Extracts.of(turn.content(), LONGEST_CAUSE).stream()
                                .filter(extract -> extract.text().length() <= LONGEST_CAUSE
                                        && explains(
                                                extract,
                                                error,
                                                turn.index() == mend.failedAt() + 1
                                                        && mend.diagnostics().size() == 1))
                                .map(extract -> new Cause(
                                        turn.index(),
                                        Stance.withoutAssent(extract.text()).replaceFirst(":$", "."))))
                        .max(Comparator.comparingDouble(cause -> scorer.wording(cause.text(), "")
                                + Math.log1p((double) Topic.termsOf(cause.text()).stream()
                                        .filter(error::contains)
                                        .count())));
    }

    /** {@code isTheReply} says that it came right after a failure with one complaint, and so can be about no other. */
    private static boolean explains(Extract extract, Set<String> error, boolean isTheReply) {
        long shared = extract.terms().stream().filter(error::contains).count();
        return extract.terms().size() - shared >= NEW_TERMS
                && !Stance.narrates(Stance.withoutAssent(extract.text()).split("(?<=[.!]) ", 2)[0])
                && (shared >= SHARED_TERMS || (isTheReply && Stance.namesACause(extract.text())));
    }

    /** Without the file and the line. */
    private static String messageOf(ErrorFix mend) {
        return mend.diagnostics().getFirst().replaceFirst("^\\S*:\\d+:? ", "");
    }
}
