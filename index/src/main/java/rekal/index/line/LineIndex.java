package rekal.index.line;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.util.Version;
import rekal.capture.RekalException;
import rekal.capture.git.History;
import rekal.capture.git.HistoryView;
import rekal.capture.git.Repository;
import rekal.capture.session.Hashes;
import rekal.capture.store.Store;
import rekal.index.lucene.CommitIndexFolder;

/**
 * A store's index of lines, on disk. A commit never changes, so the index only grows. One that is damaged, or was made under other rules,
 * counts as empty.
 *
 * <p>Each step is one Lucene commit, so a writer may be killed at any moment. Readers take no lock.
 */
public record LineIndex(Repository repository) {
    /** Only so many of the newest commits are read. */
    public static final int MOST_COMMITS = 5000;

    /** So many are read at a time, which takes about a second. */
    public static final int STEP = 250;

    private static final String RULES = "rules";

    /** Changes whenever the index is written or its rules change. It is quick to take. */
    public String stamp() {
        return rules() + folder().stamp();
    }

    private CommitIndexFolder folder() {
        return folderIn(Store.of(repository));
    }

    private static CommitIndexFolder folderIn(Store store) {
        return new CommitIndexFolder(store.lines(), store.lock(Store.Lock.LINES));
    }

    public LineSnapshot snapshot() {
        return stored().orElseGet(LineSnapshot::empty);
    }

    private Optional<LineSnapshot> stored() {
        return folder().open(reader ->
                rules().equals(reader.getIndexCommit().getUserData().get(RULES))
                        ? Optional.of(new LineSnapshot(reader))
                        : Optional.empty());
    }

    /** The first commits of a shallow clone are not read, so deepening it starts the index anew. */
    private String rules() {
        return Hashes.key(LineDocuments.FORMAT + " " + Version.LATEST, new HistoryView(repository).parentage())
                .toString();
    }

    /** The commits that a snapshot lacks, the newest first. {@code read} are tips whose history it is known to have. */
    public List<String> lackedBy(LineSnapshot snapshot, Set<String> tips, Set<String> read) {
        if (read.containsAll(tips)) {
            return List.of();
        }
        String revisions = Stream.concat(tips.stream(), read.stream().map(tip -> "^" + tip))
                .collect(Collectors.joining("\n", "", "\n"));
        try {
            return snapshot.lacks(repository
                    .git()
                    .feed(revisions, "rev-list", "--ignore-missing", "--no-merges", "-" + MOST_COMMITS, "--stdin")
                    .lines());
        } catch (IOException cause) {
            throw RekalException.cannot("read the index of the commits' lines", cause);
        }
    }

    /** Adds those of some commits that it lacks. The caller holds {@link Store.Lock#LINES}. */
    public void add(List<String> commits) {
        Optional<LineSnapshot> stored = stored();
        try (LineSnapshot before = stored.orElseGet(LineSnapshot::empty);
                IndexWriter writer = folder().writer(new IndexWriterConfig(), stored.isEmpty())) {
            Set<String> unread = new LinkedHashSet<>(before.lacks(commits));
            new History(repository).patches(List.copyOf(unread), patch -> {
                unread.remove(patch.sha());
                write(LineDocuments.of(patch), writer);
            });
            unread.forEach(sha -> write(LineDocuments.of(sha), writer));
            writer.setLiveCommitData(Map.of(RULES, rules()).entrySet());
            writer.commit();
        } catch (IOException cause) {
            throw cannotWrite(cause);
        }
    }

    private static void write(Document document, IndexWriter writer) {
        try {
            writer.addDocument(document);
        } catch (IOException cause) {
            throw cannotWrite(cause);
        }
    }

    private static RekalException cannotWrite(IOException cause) {
        return RekalException.cannot("write the index of the commits' lines", cause);
    }

    /** Deletes a store's index, once the step that is being written is done. */
    public static void discard(Store store) {
        folderIn(store).discard();
    }
}
