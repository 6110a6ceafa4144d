package rekal.index.link;

import com.carrotsearch.hppc.LongHashSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import rekal.capture.git.History;
import rekal.capture.git.Patch;

/** The lines that the repository had before a commit, in the folders that it changes. Anybody might have written or copied those. */
final class KnownLines {
    private static final int MOST_FOLDERS = 20;
    private static final int MOST_FILES = 300;
    private static final int REMEMBERED_FILES = 3000;

    private final History history;
    private final Map<String, LongHashSet> byBlob = new HashMap<>();

    KnownLines(History history) {
        this.history = history;
    }

    /** Tests the hash of a line. */
    LongPredicate before(Patch patch) {
        List<String> changed =
                patch.files().stream().map(Patch.FilePatch::oldPath).toList();
        Set<String> kinds = changed.stream().map(KnownLines::extension).collect(Collectors.toSet());
        Map<String, String> blobs = history.filesIn(
                patch.sha() + "^",
                changed.stream()
                        .map(path -> path.substring(0, path.lastIndexOf('/') + 1))
                        .distinct()
                        .limit(MOST_FOLDERS)
                        .toList());
        List<String> paths = blobs.keySet().stream()
                .filter(path -> kinds.contains(extension(path)))
                .sorted(Comparator.comparing(path -> !changed.contains(path)))
                .limit(MOST_FILES)
                .toList();
        if (byBlob.size() > REMEMBERED_FILES) {
            byBlob.clear();
        }
        history.files(
                patch.sha() + "^",
                paths.stream()
                        .filter(path -> !byBlob.containsKey(blobs.get(path)))
                        .toList(),
                (path, text) -> byBlob.put(
                        blobs.get(path),
                        LongHashSet.from(text.lines()
                                .flatMapToLong(line -> LineVariants.hashes(path, line))
                                .toArray())));
        List<LongHashSet> files = paths.stream()
                .map(path -> byBlob.get(blobs.get(path)))
                .filter(Objects::nonNull)
                .toList();
        return line -> files.stream().anyMatch(file -> file.contains(line));
    }

    private static String extension(String path) {
        return path.substring(Math.max(path.lastIndexOf('.'), path.lastIndexOf('/')) + 1);
    }
}
