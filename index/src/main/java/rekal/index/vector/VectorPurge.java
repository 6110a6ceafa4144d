package rekal.index.vector;

import com.carrotsearch.hppc.LongHashSet;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.session.Hashes;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.index.lucene.IndexFolder;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.topic.LsaModel;

/** Takes vectors out of the cache, which otherwise only grows. Hold {@link Store.Lock#VECTORS}. */
public final class VectorPurge {
    private VectorPurge() {}

    /**
     * Deletes the LSA model, and every vector that no indexed passage of another session needs. Those of all notes go, since a
     * note may carry what its writer read of other sessions.
     */
    public static void ofSessions(Store store, Set<String> sessions) {
        LongHashSet keys = new LongHashSet();
        Set<Long> dropped = sessions.stream().map(Hashes::text).collect(Collectors.toSet());
        try (IndexSnapshot snapshot = IndexSnapshot.open(new IndexFolder(store))) {
            snapshot.forEach(snapshot.passages(), (segment, doc, _) -> {
                if (!segment.isNote(doc) && !dropped.contains(snapshot.key(segment.session(doc)))) {
                    keys.add(segment.key(doc));
                    keys.add(Appraisals.key(segment, doc));
                }
            });
        } catch (IOException | RuntimeException _) {
            // Without an index, nothing says which session a vector belongs to, so all are deleted.
            keys.clear();
        }
        try {
            retain(store, keys);
        } catch (IOException cause) {
            throw RekalException.cannot("rewrite the vectors", cause);
        }
    }

    private static void retain(Store store, LongHashSet keys) throws IOException {
        for (Path path : SafeFiles.list(store.vectors())) {
            Path aside = store.retainedVectors();
            if (!LsaModel.owns(path) && !path.equals(aside) && copy(path, aside, keys)) {
                SafeFiles.move(aside, path);
            } else {
                SafeFiles.delete(path);
            }
        }
    }

    private static boolean copy(Path from, Path to, LongHashSet keys) throws IOException {
        try (FileChannel file = FileChannel.open(from)) {
            VectorFile layout = VectorFile.of(file);
            if (layout == null) {
                return false;
            }
            try (OutputStream kept = new BufferedOutputStream(Files.newOutputStream(to))) {
                kept.write(layout.header());
                ByteBuffer record = ByteBuffer.allocate(layout.recordBytes());
                for (int slot = 0, count = layout.wholeRecords(file.size()); slot < count; slot++) {
                    file.read(record.clear(), layout.position(slot));
                    if (keys.contains(record.getLong(0))) {
                        kept.write(record.array());
                    }
                }
            }
            return true;
        }
    }
}
