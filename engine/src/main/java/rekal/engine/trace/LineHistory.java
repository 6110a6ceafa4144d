package rekal.engine.trace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Blame;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.session.Hashes;
import rekal.index.link.LineShape;
import rekal.index.link.LineWeights;

/** Follows a line back through the commits that only touched it up, renamed something in it or moved it. */
public final class LineHistory {
    /**
     * A form that the line has had.
     *
     * @param file the lines of its file at that time
     * @param commit the one that gave it that form; null if it is not committed
     * @param similarity how much it is like the line of today, up to 1
     */
    public record Form(
            String path,
            List<String> file,
            Blame line,
            @Nullable CommitDiff commit,
            double similarity) {}

    private record Predecessor(String path, int number, double similarity) {}

    private static final int MOST_STEPS = 3;
    static final double ALIKE = 0.6;
    /** A shorter line is like too many others. */
    private static final float LEAST_WEIGHT = 0.5f;

    private LineHistory() {}

    /** Today's form, and then the earlier ones. */
    public static List<Form> of(Repository repository, String path, List<String> file, Blame line) {
        List<Form> forms = new ArrayList<>(List.of(form(repository, path, file, line, 1)));
        while (forms.size() <= MOST_STEPS) {
            Form last = forms.getLast();
            CommitDiff commit = last.commit();
            Optional<Predecessor> found = commit == null ? Optional.empty() : predecessor(commit, last.line());
            if (commit == null || found.isEmpty()) {
                break;
            }
            Predecessor before = found.get();
            List<String> lines = fileAt(repository, commit.sha() + "^", before.path());
            if (lines.size() < before.number()) {
                break;
            }
            forms.add(form(
                    repository,
                    before.path(),
                    lines,
                    Blame.of(repository, commit.sha() + "^", before.path(), lines, before.number(), before.number())
                            .getFirst(),
                    last.similarity() * before.similarity()));
        }
        return forms;
    }

    /** No lines if the commit or the clone lacks the file. */
    static List<String> fileAt(Repository repository, String commit, String path) {
        List<String> lines = new ArrayList<>();
        new History(repository).files(commit, List.of(path), (_, text) -> lines.addAll(List.of(text.split("\n", -1))));
        return lines;
    }

    private static Form form(Repository repository, String path, List<String> file, Blame line, double similarity) {
        return new Form(
                path,
                file,
                line,
                line.commit() == null
                        ? null
                        : CommitDiff.of(repository, line.commit(), line.path()).orElse(null),
                similarity);
    }

    /** The most alike line that its hunk replaced; else a telling line that the commit took from elsewhere, in the same company. */
    private static Optional<Predecessor> predecessor(CommitDiff commit, Blame line) {
        Optional<CommitDiff.Hunk> own = commit.hunks().stream()
                .filter(hunk -> hunk.adds(line.path(), line.numberThen()))
                .findFirst();
        if (own.isEmpty() || LineWeights.weight(line.text()) < LEAST_WEIGHT) {
            return Optional.empty();
        }
        CommitDiff.Hunk hunk = own.get();
        String text = Hashes.dense(line.text());
        Set<String> added = hunk.added().stream().map(Hashes::dense).collect(Collectors.toSet());
        LineShape shape = LineShape.of(text);
        return IntStream.range(0, hunk.removed().size())
                .filter(at -> !added.contains(Hashes.dense(hunk.removed().get(at))))
                .mapToObj(at -> new Predecessor(
                        hunk.oldPath(),
                        hunk.oldStart() + at,
                        shape.similarity(
                                LineShape.of(Hashes.dense(hunk.removed().get(at))))))
                .filter(before -> before.similarity() >= ALIKE)
                .max(Comparator.comparingDouble(Predecessor::similarity)
                        .thenComparingInt(before ->
                                -Math.abs(before.number() - hunk.oldStart() - (line.numberThen() - hunk.start()))))
                .or(() -> LineWeights.weight(text) < 1 ? Optional.empty() : moved(commit, text, added));
    }

    private static Optional<Predecessor> moved(CommitDiff commit, String text, Set<String> company) {
        for (CommitDiff.Hunk hunk : commit.hunks()) {
            List<String> removed = hunk.removed().stream().map(Hashes::dense).toList();
            int at = removed.indexOf(text);
            if (at >= 0
                    && (company.size() == 1
                            || removed.stream()
                                    .anyMatch(other -> !other.equals(text)
                                            && LineWeights.weight(other) >= LEAST_WEIGHT
                                            && company.contains(other)))) {
                return Optional.of(new Predecessor(hunk.oldPath(), hunk.oldStart() + at, 1));
            }
        }
        return Optional.empty();
    }
}
