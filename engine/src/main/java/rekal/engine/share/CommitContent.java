package rekal.engine.share;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import rekal.capture.git.CommitMessage;
import rekal.capture.git.Patch;

/** What some commits tell, by which to know whether another was only rebased, extended or squashed into them. */
final class CommitContent {
    /** A line that was added or removed, without its white space. */
    private record Change(String path, boolean added, String line) {}

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{M}\\p{N}]+");

    /** In a message they say only that the commit is to be squashed. */
    private static final Set<String> MARKERS = Set.of("fixup", "squash", "amend", "wip");

    private final Set<Change> changes = new HashSet<>();
    private final Set<String> words = new HashSet<>(MARKERS);

    static CommitContent of(List<Patch> commits) {
        CommitContent content = new CommitContent();
        for (Patch commit : commits) {
            content.words.addAll(wordsOf(commit.subject() + "\n" + commit.body()));
            commit.files().stream().flatMap(CommitContent::changesOf).forEach(content.changes::add);
        }
        return content;
    }

    /**
     * Whether they have each word of a commit's message, and each of its changes to the {@code edited} files. A writer reads no other
     * files. A commit with no such change is known by its others, since its message alone does not show that it went into these.
     */
    boolean has(Patch commit, Set<String> edited) {
        List<Change> read = commit.files().stream()
                .filter(file -> edited.contains(file.path()) || edited.contains(file.oldPath()))
                .flatMap(CommitContent::changesOf)
                .toList();
        List<Change> wanted = read.isEmpty()
                ? commit.files().stream().flatMap(CommitContent::changesOf).toList()
                : read;
        return !wanted.isEmpty()
                && changes.containsAll(wanted)
                && words.containsAll(wordsOf(commit.subject() + "\n" + CommitMessage.proseOf(commit.body())));
    }

    /** Which bare bracket a diff takes for the new one depends on the lines around it, so those are left out. */
    private static Stream<Change> changesOf(Patch.FilePatch file) {
        return Stream.concat(
                        file.added().stream().map(line -> new Change(file.path(), true, line)),
                        file.removed().stream().map(line -> new Change(file.path(), false, line)))
                .filter(change -> WORD.matcher(change.line()).find());
    }

    private static List<String> wordsOf(String message) {
        return WORD.matcher(message.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
