package rekal.index.line;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexFileNames;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.NIOFSDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.apache.lucene.util.IOUtils;
import org.apache.lucene.util.Version;
import rekal.capture.RekalException;
import rekal.capture.git.History;
import rekal.capture.git.HistoryView;
import rekal.capture.git.Repository;
import rekal.capture.session.Hashes;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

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
        return rules()
                + SafeFiles.list(folder()).stream()
                        .filter(file -> file.getFileName().toString().startsWith(IndexFileNames.SEGMENTS))
                        .map(Store::stamp)
                        .collect(Collectors.joining());
    }

    private Path folder() {
        return Store.of(repository).lines();
    }

    public LineSnapshot snapshot() {
        return stored().orElseGet(LineSnapshot::empty);
    }

    private Optional<LineSnapshot> stored() {
        if (!Files.isDirectory(folder())) {
            return Optional.empty();
        }
        DirectoryReader reader = null;
        try {
            reader = DirectoryReader.open(directory());
            if (rules().equals(reader.getIndexCommit().getUserData().get(RULES))) {
                return Optional.of(new LineSnapshot(reader));
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException | IndexOutOfBoundsException _) {
            // Lucene reports damage in all these ways.
        }
        IOUtils.closeWhileHandlingException(reader);
        return Optional.empty();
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
        if (stored.isEmpty()) {
            SafeFiles.delete(folder());
        }
        IndexWriterConfig config =
                new IndexWriterConfig().setCommitOnClose(false).setMergeScheduler(new SerialMergeScheduler());
        try (LineSnapshot before = stored.orElseGet(LineSnapshot::empty);
                IndexWriter writer = new IndexWriter(directory(), config)) {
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

    /** It holds nothing open by itself. The store's lock orders the writers. */
    private Directory directory() throws IOException {
        return new NIOFSDirectory(folder(), NoLockFactory.INSTANCE);
    }

    /** Deletes a store's index, once the step that is being written is done. */
    public static void discard(Store store) {
        try (FileMutex.Held _ = store.lock(Store.Lock.LINES).exclusive()) {
            SafeFiles.discard(store.lines());
        }
    }
}
