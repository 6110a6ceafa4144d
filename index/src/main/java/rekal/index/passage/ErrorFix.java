package rekal.index.passage;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import rekal.capture.ledger.Failures;
import rekal.capture.reader.ErrorLines;

/**
 * A command that failed and later passed, with what was done in between.
 *
 * @param diagnostics the command's error lines, the most specific first
 * @param failedAt with {@code passedAt}, the turns that the two runs followed
 * @param edited the files that were edited in between
 * @param command the corrected command, or one that was run in between; empty if edits fixed the error
 */
public record ErrorFix(
        List<String> diagnostics, int failedAt, int passedAt, long time, List<String> edited, String command) {
    /** If the command passes only after more steps than this, it is unclear which of them fixed it. */
    private static final int MOST_STEPS = 12;

    private static final int MOST_FILES = 3;

    /** A command that has this share of its words in common with one that failed is its correction. */
    private static final double CORRECTED = 0.5;

    private static final Pattern REDIRECTS_AND_CD = Pattern.compile("\\s*2>&1|\\s*2>/dev/null|^cd \\S+ && ");
    private static final Pattern MISSING_FILE = Pattern.compile("(?i)no such file|did not match any file");
    private static final Pattern SEPARATOR = Pattern.compile("[\\s/=]+");
    private static final Pattern READ_ONLY = Pattern.compile("(?:ls|pwd|which|echo|find|wc|git (?:status|branch))\\b");

    /** Finds the fixes among the steps of one session. */
    public static List<ErrorFix> among(List<Failures.Step> steps) {
        return IntStream.range(0, steps.size())
                .filter(at -> !steps.get(at).diagnostics().isEmpty())
                .mapToObj(at -> of(steps.get(at), steps.subList(at + 1, Math.min(steps.size(), at + 1 + MOST_STEPS))))
                .flatMap(Optional::stream)
                .toList();
    }

    /** The signature of the first error line. */
    public OptionalLong signature() {
        return ErrorLines.signatureOf(diagnostics.getFirst());
    }

    private static Optional<ErrorFix> of(Failures.Step failure, List<Failures.Step> later) {
        OptionalLong signature = ErrorLines.signatureOf(failure.diagnostics().getFirst());
        Set<String> edited = new LinkedHashSet<>();
        String remedy = "";
        // Skip 'file not found': without its path, every such error looks the same.
        if (signature.isEmpty()
                || MISSING_FILE.matcher(failure.diagnostics().getFirst()).find()) {
            return Optional.empty();
        }
        for (Failures.Step step : later) {
            if (!step.edited().isEmpty()) {
                edited.addAll(step.passed() ? List.of(step.edited()) : List.of());
            } else if (step.diagnostics().stream().map(ErrorLines::signatureOf).anyMatch(signature::equals)) {
                // The same error again, so the steps so far did not fix it. This later failure is looked at by itself.
                return Optional.empty();
            } else if (step.passed() && repeats(step, failure)) {
                return fixedBy(failure, step, edited, edited.isEmpty() ? remedy : "");
            } else if (step.passed() && edited.isEmpty() && step.equals(later.getFirst()) && corrects(step, failure)) {
                return fixedBy(failure, step, edited, step.command());
            } else if (step.passed()
                    && !ErrorLines.showsFiles(step.command())
                    && !READ_ONLY.matcher(step.command()).lookingAt()) {
                remedy = step.command();
            }
        }
        return Optional.empty();
    }

    /** Empty if nothing was done between the two runs: then the command was only flaky. */
    private static Optional<ErrorFix> fixedBy(
            Failures.Step failure, Failures.Step pass, Set<String> edited, String command) {
        if (edited.isEmpty() && command.isEmpty()) {
            return Optional.empty();
        }
        long time = failure.time() == null ? 0 : failure.time().toEpochMilli();
        List<String> files = edited.stream().limit(MOST_FILES).toList();
        return Optional.of(new ErrorFix(failure.diagnostics(), failure.turn(), pass.turn(), time, files, command));
    }

    /** Whether a step runs every part of the failed command unchanged. A pipe that was added could hide the failure. */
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
        return Stream.of(REDIRECTS_AND_CD.matcher(command).replaceAll("").split("&&"))
                .map(String::strip)
                .toList();
    }
}
