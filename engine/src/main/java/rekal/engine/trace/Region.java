package rekal.engine.trace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import rekal.capture.git.CommitDiff;
import rekal.capture.session.Hashes;
import rekal.index.link.LineShape;
import rekal.index.link.LineWeights;
import rekal.search.why.Declarations;

/** Consecutive lines of one revision of a file, of which the first has the number {@code first}. */
public record Region(String path, int first, List<String> lines, Extent extent) {
    /** What the lines are, which decides whether a change at their edge is a change of them. */
    public enum Extent {
        LINES,
        /** A function, a type or a constant. It ends where its indentation does. */
        DECLARATION,
        FILE
    }

    /** What is declared at a line of a file, counted from 1. */
    public static Region declaredAt(String path, List<String> file, int number) {
        return new Region(
                path, number, file.subList(number - 1, Declarations.endOf(file, number - 1) + 1), Extent.DECLARATION);
    }

    public int last() {
        return first + lines.size() - 1;
    }

    public Region in(String otherPath) {
        return new Region(otherPath, first, lines, extent);
    }

    /** The region as it was before some hunks of its file, which are in order. It has no lines if they added it all. */
    public Region before(List<CommitDiff.Hunk> hunks) {
        List<String> old = new ArrayList<>();
        int oldFirst = first;
        int next = first;
        int kept = 0;
        for (CommitDiff.Hunk hunk : hunks) {
            // git places a deletion at the line before it.
            int start = hunk.added().isEmpty() ? hunk.start() + 1 : hunk.start();
            int end = start + hunk.added().size();
            List<String> removed = hunk.removed();
            if (end <= first && extent != Extent.FILE) {
                oldFirst += removed.size() - hunk.added().size();
            } else if (start <= last() || (end == last() + 1 && extent != Extent.LINES)) {
                kept = copy(next, start, old, kept);
                int from = start <= first && extent != Extent.FILE ? startIn(removed, first - start) : 0;
                oldFirst += Math.min(0, start - first) + from;
                // Of a hunk that runs on below some lines, only as many were theirs as are now.
                int share = end > last() + 1 && extent == Extent.LINES
                        ? last() + 1 - Math.max(start, first)
                        : removed.size();
                old.addAll(removed.subList(from, Math.min(removed.size(), from + share)));
                next = end;
            }
        }
        kept = copy(next, last() + 1, old, kept);
        boolean mayRunOn = extent == Extent.DECLARATION && !old.isEmpty() && !old.equals(lines);
        return new Region(
                path,
                oldFirst,
                mayRunOn ? old.subList(0, Math.max(kept, Declarations.endOf(old, 0) + 1)) : old,
                extent);
    }

    /** Appends some of the lines. Returns the length of {@code old} up to the last copied line with a word, or else {@code kept}. */
    private int copy(int from, int to, List<String> old, int kept) {
        int length = kept;
        for (int number = from; number < to; number++) {
            old.add(lines.get(number - first));
            length = hasWords(old.getLast()) ? old.size() : length;
        }
        return length;
    }

    /** Where the region began among the removed lines of a hunk that starts {@code above} lines before it. */
    private int startIn(List<String> removed, int above) {
        LineShape shape = LineShape.of(Hashes.dense(lines.getFirst()));
        Predicate<String> opening = opening();
        double[] similarity = removed.stream()
                .mapToDouble(line -> opening.test(line) ? 1 : shape.similarity(LineShape.of(Hashes.dense(line))))
                .toArray();
        return IntStream.range(0, removed.size())
                .boxed()
                .filter(at -> similarity[at] >= LineHistory.ALIKE)
                .max(Comparator.<Integer>comparingDouble(at -> similarity[at])
                        .thenComparingInt(at -> -Math.abs(at - above)))
                .orElse(above == 0 ? 0 : removed.size());
    }

    /** The name that it declares. */
    public Optional<String> name() {
        return extent == Extent.DECLARATION && !lines.isEmpty()
                ? Declarations.nameIn(lines.getFirst())
                : Optional.empty();
    }

    /** Accepts a line that declares the region's name, or if it has none, that is its first line. */
    Predicate<String> opening() {
        Optional<String> name = name();
        String text = Hashes.dense(lines.getFirst());
        return name.isPresent()
                ? line -> line.contains(name.get()) && name.equals(Declarations.nameIn(line))
                : line -> Hashes.dense(line).equals(text);
    }

    /** The region of this extent that starts at a line of another file, if it has most of these lines. */
    Optional<Region> counterpartAt(String otherPath, List<String> file, int number) {
        if (number > file.size()) {
            return Optional.empty();
        }
        int end = Math.min(file.size(), number - 1 + lines.size());
        Region other = extent == Extent.DECLARATION
                ? declaredAt(otherPath, file, number)
                : new Region(otherPath, number, file.subList(number - 1, end), extent);
        return Optional.of(other).filter(_ -> isMostlyIn(other.lines));
    }

    /** Whether it is the same code as an earlier region, however changed. A declaration keeps its name, or most of its lines. */
    public boolean grewFrom(Region earlier) {
        Optional<String> name = name();
        if (name.isEmpty() || name.equals(earlier.name())) {
            return earlier.lines.stream().anyMatch(Region::hasWords);
        }
        return earlier.name()
                .filter(oldName -> isMostlyIn(earlier.lines.stream()
                        .map(line -> line.replace(oldName, name.get()))
                        .toList()))
                .isPresent();
    }

    /** Whether other lines have at least half of these, by weight. */
    private boolean isMostlyIn(List<String> others) {
        return 2 * weightOf(notIn(others)) <= weightOf(lines) && weightOf(lines) > 0;
    }

    /** Those of the lines that others lack, with a line counted as often as it occurs. Blank ones are left out. */
    List<String> notIn(List<String> others) {
        Map<String, Integer> counts = others.stream().collect(Collectors.toMap(Hashes::dense, _ -> 1, Integer::sum));
        List<String> lacking = new ArrayList<>();
        for (String line : lines) {
            if (!line.isBlank() && counts.merge(Hashes.dense(line), -1, Integer::sum) < 0) {
                lacking.add(line);
            }
        }
        return lacking;
    }

    /** Whether the two differ at most in what a formatter changes. */
    boolean readsAs(Region other) {
        return lines.equals(other.lines) || unformatted().equals(other.unformatted());
    }

    /** The last brackets are left out too: a diff may take those of a neighbour for them. */
    private String unformatted() {
        String text = Hashes.dense(String.join("", lines))
                .replace('\'', '"')
                .replace(",", "")
                .replace(";", "");
        int end = text.length();
        while (end > 0 && ")]}".indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return text.substring(0, end);
    }

    public static boolean hasWords(String line) {
        return LineWeights.weight(line) > 0;
    }

    private static double weightOf(List<String> lines) {
        return lines.stream().mapToDouble(LineWeights::weight).sum();
    }
}
