package rekal.index.lucene;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.index.SegmentReader;
import org.apache.lucene.store.ChecksumIndexInput;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.store.NIOFSDirectory;
import org.apache.lucene.store.NoLockFactory;
import rekal.capture.IoSteps;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * The folder of an index, and its stamp.
 *
 * <p>The stamp names the state of the ledger that the index reflects, so that a search can tell from two small reads
 * whether it is current.
 *
 * @param mapped whether its files are mapped into memory
 */
public record IndexFolder(Store store, boolean mapped) {
    /** Small files are not flushed to the disk: a crash that tears one fails its checksum, and the index is rebuilt. */
    private static final long FLUSHED_BYTES = 1 << 20;

    private static final String CLOSING = "closing ";

    /** A large segment's texts are read here and there, and its numbers once. Mapped, they would be most of a worker's memory. */
    private static final List<String> UNMAPPED = List.of(".fdt", ".dvd");

    public IndexFolder(Store store) {
        this(store, true);
    }

    /** Sets up what the first opening of an index would have to. */
    public static void loadLibrary() {
        Codec _ = Codec.getDefault();

        CodeAnalyzer.INSTANCE.words("starting");
    }

    Directory open() throws IOException {
        // Lucene also writes from threads of its own.
        IoSteps.Listener steps = IoSteps.listener();
        // The store's lock orders the writers; Lucene's own would keep a second one from replacing a damaged index.
        Directory unmapped = new NIOFSDirectory(store.index(), NoLockFactory.INSTANCE);
        return new FilterDirectory(mapped ? new MMapDirectory(store.index(), NoLockFactory.INSTANCE) : unmapped) {
            @Override
            public IndexInput openInput(String name, IOContext context) throws IOException {
                return (UNMAPPED.stream().anyMatch(name::endsWith) ? unmapped : in).openInput(name, context);
            }

            @Override
            public void sync(Collection<String> names) throws IOException {
                for (String name : names) {
                    if (fileLength(name) > FLUSHED_BYTES) {
                        super.sync(List.of(name));
                    }
                }
            }

            @Override
            public void syncMetaData() {}

            @Override
            public IndexOutput createOutput(String name, IOContext context) throws IOException {
                steps.before(IoSteps.Step.WRITE, store.index().resolve(name));
                return super.createOutput(name, context);
            }

            @Override
            public void rename(String from, String to) throws IOException {
                steps.before(IoSteps.Step.RENAME, store.index().resolve(to));
                super.rename(from, to);
            }
        };
    }

    /** Empty when there is no index. */
    public String stamp() {
        return Files.isDirectory(store.index()) ? SafeFiles.read(store.indexStamp()) : "";
    }

    /** Whether the index reflects the ledger as it is now. */
    public boolean isCurrent() {
        return stamp().startsWith(state());
    }

    /** Call it with the ledger closed and the store still locked. */
    public void markCurrent() {
        SafeFiles.replaceCache(store.indexStamp(), state() + System.nanoTime() + "\n");
    }

    /** Says that the index has all of a ledger that is still open, and whose stamp is therefore about to change. */
    public void markClosing() {
        SafeFiles.replaceCache(store.indexStamp(), CLOSING + System.nanoTime() + "\n");
    }

    /** To be believed only while the writer still holds the store's lock. */
    public boolean isClosing() {
        return stamp().startsWith(CLOSING);
    }

    /** Checks a segment's checksums. Reading through the reader's own mapping would make the whole of it resident. */
    static void verify(SegmentReader segment) throws IOException {
        Path folder = ((FSDirectory) FilterDirectory.unwrap(segment.directory())).getDirectory();
        byte[] buffer = new byte[1 << 16];
        try (Directory unmapped = new NIOFSDirectory(folder, NoLockFactory.INSTANCE)) {
            for (String name : segment.getSegmentInfo().info.files()) {
                try (ChecksumIndexInput input = unmapped.openChecksumInput(name)) {
                    // Lucene's own check would read a kilobyte with each system call.
                    for (long left = input.length() - CodecUtil.footerLength(); left > 0; left -= buffer.length) {
                        input.readBytes(buffer, 0, (int) Math.min(left, buffer.length));
                    }
                    CodecUtil.checkFooter(input);
                }
            }
        } catch (NoSuchFileException _) {
            // A writer has merged it away since it was opened.
            segment.checkIntegrity();
        }
    }

    private String state() {
        return Documents.FORMAT + " " + store.ledgerStamp() + " ";
    }
}
