package rekal.index.passage;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apiguardian.api.API;
import rekal.capture.ledger.Failures;
import rekal.capture.reader.ErrorLines;

/**
 * A failure after which its command passed again.
 *
 * @param diagnostics what the command said, the most telling line first
 * @param failedAt with {@code passedAt}, the turns that the two runs followed
 * @param edited the files that were edited in between
 * @param command the one that passed, or one that was run in between; empty if edits mended it
 */
@API(status = INTERNAL)
public record ErrorFix(
        List<String> diagnostics, int failedAt, int passedAt, long time, List<String> edited, String command) {
    /** After more steps, nobody can tell which of them mended it. */
    private static final int MOST_STEPS = 12;

    private static final int MOST_FILES = 3;

    /** A command that has this share of its words in common with one that failed is its correction. */
    private static final double CORRECTED = 0.5;

    private static final Pattern ASIDES = Pattern.compile("\\s*2>&1|\\s*2>/dev/null|^cd \\S+ && ");
    private static final Pattern MISSING_FILE = Pattern.compile("(?i)no such file|did not match any file");
    private static final Pattern SEPARATOR = Pattern.compile("[\\s/=]+");
    private static final Pattern ONLY_LOOKS = Pattern.compile("(?:ls|pwd|which|echo|find|wc|git (?:status|branch))\\b");

    /** Those of one session's steps. */
    public static List<ErrorFix> among(List<Failures.Step> steps) {
        return IntStream.range(0, steps.size())
                .filter(at -> !steps.get(at).diagnostics().isEmpty())
                .mapToObj(at -> of(steps.get(at), steps.subList(at + 1, Math.min(steps.size(), at + 1 + MOST_STEPS))))
                .flatMap(Optional::stream)
                .toList();
    }

    /** That of its most telling line. */
    public OptionalLong signature() {
        return ErrorLines.signatureOf(diagnostics.getFirst());
    }

    private static Optional<ErrorFix> of(Failures.Step failure, List<Failures.Step> later) {
        OptionalLong signature = ErrorLines.signatureOf(failure.diagnostics().getFirst());
        Set<String> edited = new LinkedHashSet<>();
        String remedy = "";
        // Where a file was missing, its path was all the news.
        if (signature.isEmpty()
                || MISSING_FILE.matcher(failure.diagnostics().getFirst()).find()) {
            return Optional.empty();
        }
        for (Failures.Step step : later) {
            if (!step.edited().isEmpty()) {
                edited.addAll(step.passed() ? List.of(step.edited()) : List.of());
            } else if (step.diagnostics().stream().map(ErrorLines::signatureOf).anyMatch(signature::equals)) {
                // What was tried so far did not mend it, and that later failure has its own story.
                return Optional.empty();
            } else if (step.passed() && repeats(step, failure)) {
                return mended(failure, step, edited, edited.isEmpty() ? remedy : "");
            } else if (step.passed() && edited.isEmpty() && step.equals(later.getFirst()) && corrects(step, failure)) {
                return mended(failure, step, edited, step.command());
            } else if (step.passed()
                    && !ErrorLines.showsFiles(step.command())
                    && !ONLY_LOOKS.matcher(step.command()).lookingAt()) {
                remedy = step.command();
            }
        }
        return Optional.empty();
    }

    /** A command that passes with nothing done in between only failed by chance. */
    private static Optional<ErrorFix> mended(
            Failures.Step failure, Failures.Step pass, Set<String> edited, String command) {
        return edited.isEmpty() && command.isEmpty()
                ? Optional.empty()
                : Optional.of(new ErrorFix(
                        failure.diagnostics(),
                        failure.turn(),
                        pass.turn(),
                        failure.time() == null ? 0 : failure.time().toEpochMilli(),
                        edited.stream().limit(MOST_FILES).toList(),
                        command));
    }

    /** Whether a command runs all that another ran, in the same words: behind a pipe, a failure would no longer show. */
    private static boolean repeats(Failures.Step step, Failures.Step failure) {
        List<String> now = partsOf(step.command());
        return now.containsAll(partsOf(failure.command()));
    }

    private static boolean corrects(Failures.Step step, Failures.Step failure) {
        Set<String> before = SEPARATOR.splitAsStream(failure.command()).collect(Collectors.toSet());
        Set<String> after = SEPARATOR.splitAsStream(step.command()).collect(Collectors.toSet());
        return after.stream().filter(before::contains).count() >= CORRECTED * Math.max(before.size(), after.size())
                && step.command().contains("|") == failure.command().contains("|");
    }

    private static List<String> partsOf(String command) {
        return Stream.of(ASIDES.matcher(command).replaceAll("").split("&&"))
                .map(String::strip)
                .toList();
    }
}
