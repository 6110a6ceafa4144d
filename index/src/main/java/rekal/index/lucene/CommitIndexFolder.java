package rekal.index.lucene;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexFileNames;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.NIOFSDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.apache.lucene.util.IOUtils;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * The folder of an index of git's commits, such as that of their messages. One that is damaged counts as missing.
 *
 * @param lock orders the writers. Readers take none
 */
public record CommitIndexFolder(Path path, FileMutex lock) {
    /** Makes something that keeps the reader, and closes it later. Empty if the index is of no use. */
    public interface Opening<T> {
        Optional<T> of(DirectoryReader reader) throws IOException;
    }

    /** Changes whenever the index is written. It is quick to take. */
    public String stamp() {
        return SafeFiles.list(path).stream()
                .filter(file -> file.getFileName().toString().startsWith(IndexFileNames.SEGMENTS))
                .map(Store::stamp)
                .collect(Collectors.joining());
    }

    /** Empty if the index is missing, damaged or of no use. */
    public <T> Optional<T> open(Opening<T> opening) {
        if (!Files.isDirectory(path)) {
            return Optional.empty();
        }
        DirectoryReader reader = null;
        Optional<T> opened = Optional.empty();
        try {
            reader = DirectoryReader.open(directory());
            opened = opening.of(reader);
            return opened;
        } catch (IOException | IllegalArgumentException | IllegalStateException | IndexOutOfBoundsException _) {
            // Lucene reports damage in all these ways.
            return Optional.empty();
        } finally {
            if (opened.isEmpty()) {
                IOUtils.closeWhileHandlingException(reader);
            }
        }
    }

    /** One that stores nothing until it commits. The caller holds the lock. With {@code anew}, what is there is deleted first. */
    public IndexWriter writer(IndexWriterConfig config, boolean anew) throws IOException {
        if (anew) {
            SafeFiles.delete(path);
        }
        return new IndexWriter(
                directory(), config.setCommitOnClose(false).setMergeScheduler(new SerialMergeScheduler()));
    }

    /** Deletes the index, once the step that is being written is done. */
    public void discard() {
        try (FileMutex.Held _ = lock.exclusive()) {
            SafeFiles.discard(path);
        }
    }

    /** It holds nothing open by itself. */
    private Directory directory() throws IOException {
        return new NIOFSDirectory(path, NoLockFactory.INSTANCE);
    }
}
