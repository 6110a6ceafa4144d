package rekal.capture.git;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * A commit and what it changed. A merge has only the files that were not merged by themselves, with the lines that no parent has. Times are epoch milliseconds.
 *
 * @param author the name and the address
 * @param partial whether the clone lacks its files, so that its lines are unknown
 */
public record Patch(
        String sha,
        long authored,
        long committed,
        String author,
        String subject,
        String body,
        boolean partial,
        List<FilePatch> files) {

    /**
     * One file's change. Blank lines are left out. The others have no white space, unless they were read {@link History#verbatim}.
     *
     * @param oldPath differs from {@code path} after a rename
     * @param insertions with {@code deletions}, as {@code --numstat} counts them; -1 unless they were {@link History#counted}
     */
    public record FilePatch(
            String path, String oldPath, List<String> added, List<String> removed, int insertions, int deletions) {}

    public Patch with(UnaryOperator<FilePatch> change) {
        return new Patch(
                sha,
                authored,
                committed,
                author,
                subject,
                body,
                partial,
                files.stream().map(change).toList());
    }

    Patch asPartial() {
        return new Patch(sha, authored, committed, author, subject, body, true, files);
    }

    public boolean isByBot() {
        return author.contains("[bot]");
    }

    public boolean saysItReverts() {
        return subject.regionMatches(true, 0, "revert", 0, "revert".length()) || body.contains("This reverts commit");
    }

    public int lineCount() {
        return files.stream()
                .mapToInt(file -> file.added().size() + file.removed().size())
                .sum();
    }
}
