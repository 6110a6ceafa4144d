package rekal.capture.policy;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import rekal.capture.text.Resources;

/** Tells which of a policy's patterns may redact unasked. Redacted text is gone for good, so a wide pattern would destroy the record. */
public final class PatternCheck {
    /** The {@link #size} of all patterns that hold unasked. It bounds how many words they can list, and what they cost a capture. */
    private static final int MAX_UNASKED_SIZE = 2000;

    /** What the shortest pattern counts for. */
    private static final int MIN_SIZE = 40;

    /** RE2/J writes each repetition out, and a few nested ones would fill the memory. */
    private static final int MAX_SIZE = 10_000;

    private static final int MAX_LENGTH = 1000;

    /** A counted repetition, and whether it may be of a group. */
    private static final java.util.regex.Pattern REPETITION =
            java.util.regex.Pattern.compile("(\\)|\\\\E)?\\{(?:\\d+,)?(\\d{1,9}),?}");

    /** RE2/J never returns from folding the case of U+1C80 to U+1C88, alone or in a range. */
    private static final java.util.regex.Pattern UNFOLDABLE = java.util.regex.Pattern.compile(
            "(?s)(?=.*\\(\\?[a-zA-Z]*i).*(?:[\\x{1C80}-\\x{1C88}]|-\\\\?[^\\x00-\\x{1C7F}]|\\\\x\\{0*[1-9a-fA-F]\\p{XDigit}{3}).*");

    private PatternCheck() {}

    /** Why a pattern cannot be used, even after a yes. */
    public static Optional<String> fault(String pattern) {
        if (pattern.length() > MAX_LENGTH || size(pattern) > MAX_SIZE) {
            return Optional.of("is too large");
        }
        if (UNFOLDABLE.matcher(pattern).matches()) {
            return Optional.of("ignores case in a range of characters for which RE2/J cannot");
        }
        try {
            Pattern.compile(pattern, Pattern.MULTILINE).matcher("a").find();
            return Optional.empty();
        } catch (PatternSyntaxException invalid) {
            return Optional.of("is invalid (" + invalid.getDescription() + ")");
        } catch (StackOverflowError _) {
            return Optional.of("is too large");
        }
    }

    /** Those of some patterns that must wait for a yes, each with the reason. */
    static Map<String, String> waiting(List<String> patterns) {
        Map<String, String> reasons = new LinkedHashMap<>();
        // Every command comes here, and thousands of patterns would take seconds to compile.
        if (patterns.size() <= MAX_UNASKED_SIZE / MIN_SIZE) {
            patterns.forEach(pattern -> fault(pattern).ifPresent(fault -> reasons.put(pattern, fault)));
        }
        List<String> usable = patterns.stream()
                .filter(pattern -> !reasons.containsKey(pattern))
                .toList();
        if (usable.stream()
                        .mapToDouble(pattern -> Math.max(MIN_SIZE, size(pattern)))
                        .sum()
                > MAX_UNASKED_SIZE) {
            usable.forEach(
                    pattern -> reasons.put(pattern, "is part of a list that is long enough to take out ordinary text"));
        } else if (!usable.isEmpty()) {
            String sample = Resources.text(PatternCheck.class, "ordinary.txt");
            usable.forEach(pattern -> breadth(Pattern.compile(pattern, Pattern.MULTILINE), sample)
                    .ifPresent(reason -> reasons.put(pattern, reason)));
        }
        return reasons;
    }

    /** Each line stands for a short turn, and the whole sample for a long one. */
    private static Optional<String> breadth(Pattern pattern, String sample) {
        try {
            return pattern.matcher(sample).find()
                            || sample.lines()
                                    .anyMatch(line -> pattern.matcher(line).find())
                    ? Optional.of("matches ordinary prose or code")
                    : Optional.empty();
        } catch (StackOverflowError _) {
            return Optional.of("is very large");
        }
    }

    /** No less than the pattern's length with its repetitions written out. */
    private static double size(String pattern) {
        double length = pattern.length();
        double copies = 1;
        for (MatchResult repetition : REPETITION.matcher(pattern).results().toList()) {
            int count = Math.max(1, Integer.parseInt(repetition.group(2)));
            if (repetition.group(1) == null) {
                length += count;
            } else {
                copies *= count;
            }
        }
        return length * copies;
    }
}
