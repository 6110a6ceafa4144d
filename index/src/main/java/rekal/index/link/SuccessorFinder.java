package rekal.index.link;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import rekal.capture.git.Patch;

/**
 * Finds what a line that a commit removes has turned into: the same line in another file, or a line that differs only by a
 * rename, a further argument or a formatter's work. Lines here are without white space.
 */
public final class SuccessorFinder {
    /** An added line. */
    public record Successor(String path, String text) {}

    private record Candidate(Successor line, LineShape shape) {}

    /** A lighter line is like too many others. */
    private static final float LEAST_WEIGHT = 0.4f;

    private static final double ALIKE = 0.72;
    /** In a commit with more new lines, a changed line is looked for only in its own file. */
    private static final int MOST_IN_A_COMMIT = 1000;
    /** A file with more new lines is generated. Comparing each with each would take too long. */
    private static final int MOST_IN_A_FILE = 5000;
    /** What formatters add, drop or swap. */
    private static final Pattern OPTIONAL_PUNCTUATION = Pattern.compile("[,;'\"]");

    private final Patch patch;
    private final Map<String, String> pathsOfAdded = new HashMap<>();
    private final Set<String> removed = new HashSet<>();
    private final Map<String, List<Candidate>> newLines = new HashMap<>();
    private final Map<String, String> addedTexts = new HashMap<>();
    private final Map<String, Set<String>> addedValues = new HashMap<>();

    public SuccessorFinder(Patch patch) {
        this.patch = patch;
    }

    public Optional<Successor> of(String line, Patch.FilePatch file) {
        if (LineWeights.weight(line) < LEAST_WEIGHT) {
            return Optional.empty();
        }
        if (removed.isEmpty()) {
            for (Patch.FilePatch each : patch.files()) {
                each.added().forEach(added -> pathsOfAdded.putIfAbsent(added, each.path()));
                removed.addAll(each.removed());
            }
        }
        String movedTo = pathsOfAdded.get(line);
        if (movedTo != null) {
            return Optional.of(new Successor(movedTo, line));
        }
        LineShape shape = LineShape.of(line);
        List<Patch.FilePatch> all = pathsOfAdded.size() <= MOST_IN_A_COMMIT ? patch.files() : List.of();
        return mostAlike(shape, List.of(file), ALIKE, true)
                .or(() -> isRewrapped(line, shape, file) ? mostAlike(shape, List.of(file), 0, false) : Optional.empty())
                .or(() -> mostAlike(shape, all, ALIKE, true));
    }

    /** With {@code sameValues}, a line that has other numbers, or another condition, is another decision and no successor. */
    private Optional<Successor> mostAlike(
            LineShape shape, List<Patch.FilePatch> files, double least, boolean sameValues) {
        Successor best = null;
        double toBeat = least;
        for (Patch.FilePatch file : files) {
            for (Candidate candidate : newLinesOf(file)) {
                double similarity = shape.similarity(candidate.shape());
                if (similarity > toBeat
                        && shape.isComment() == candidate.shape().isComment()
                        && (!sameValues || candidate.shape().hasTheValuesOf(shape))) {
                    best = candidate.line();
                    toBeat = similarity;
                }
            }
        }
        return Optional.ofNullable(best);
    }

    private List<Candidate> newLinesOf(Patch.FilePatch file) {
        return newLines.computeIfAbsent(
                file.path(),
                path -> file.added().size() > MOST_IN_A_FILE
                        ? List.of()
                        : file.added().stream()
                                .filter(line -> !removed.contains(line))
                                .map(line -> new Candidate(new Successor(path, line), LineShape.of(line)))
                                .toList());
    }

    /** Whether the added code has the whole line, broken into several or joined with others. */
    private boolean isRewrapped(String line, LineShape shape, Patch.FilePatch file) {
        return LineWeights.weight(line) == 1
                && addedTexts
                        .computeIfAbsent(
                                file.path(),
                                _ -> bare(newLinesOf(file).stream()
                                        .filter(added -> !added.shape().isComment())
                                        .map(added -> added.line().text())
                                        .collect(Collectors.joining())))
                        .contains(bare(line))
                && valuesIn(file).containsAll(shape.values())
                && newLinesOf(file).stream().noneMatch(added -> added.shape().negates(shape));
    }

    private Set<String> valuesIn(Patch.FilePatch file) {
        return addedValues.computeIfAbsent(
                file.path(),
                _ -> newLinesOf(file).stream()
                        .flatMap(added -> added.shape().values().stream())
                        .collect(Collectors.toSet()));
    }

    private static String bare(String code) {
        return OPTIONAL_PUNCTUATION.matcher(code).replaceAll("");
    }
}
