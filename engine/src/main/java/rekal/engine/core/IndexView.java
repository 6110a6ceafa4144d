package rekal.engine.core;

import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.IndexFolder;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.topic.LsaModel;
import rekal.index.vector.VectorCache;
import rekal.index.vector.Vectors;

/** The newest snapshot, vectors and topics of a store, kept open and renewed when their files change. Safe for many threads. */
public final class IndexView implements Closeable {
    /** Two callers may use different models. A third vector space means that one is no longer used, so all are closed. */
    private static final int MOST_SPACES = 2;

    private final IndexFolder folder;
    private @Nullable IndexSnapshot snapshot;
    private String stamp = "";
    private final Map<String, VectorCache> vectors = new HashMap<>();

    private Optional<LsaModel> topics = Optional.empty();
    private String topicsStamp = "";

    IndexView(IndexFolder folder) {
        this.folder = folder;
    }

    /** Runs a reading on the newest snapshot. Readings take turns only to get it. */
    <T> T read(ReadView.IndexReading<T> reading) throws IOException {
        IndexSnapshot retained = retainNewest();
        try {
            return reading.from(retained, this);
        } finally {
            retained.release();
        }
    }

    private synchronized IndexSnapshot retainNewest() throws IOException {
        String now = folder.stamp();
        if (snapshot != null && !now.equals(stamp)) {
            try {
                snapshot = snapshot.refreshed();
            } catch (IOException | RuntimeException _) {
                // The folder was replaced, not added to.
                drop();
            }
        }
        snapshot = snapshot == null ? IndexSnapshot.open(folder) : snapshot;
        stamp = now;
        return snapshot.retain();
    }

    public synchronized Vectors vectors(String space) throws IOException {

        if (!vectors.containsKey(space) && vectors.size() == MOST_SPACES) {
            closeVectors();
        }
        return vectors.computeIfAbsent(space, _ -> new VectorCache(folder.store(), space))
                .current();
    }

    public synchronized Optional<LsaModel> topics() {
        String now = LsaModel.stamp(folder.store());
        if (!now.equals(topicsStamp)) {
            topics = LsaModel.read(folder.store());
            topicsStamp = now;
        }
        return topics;
    }

    /** The next reading opens the index anew. */
    synchronized void drop() {
        IOUtils.closeWhileHandlingException(snapshot);
        snapshot = null;
    }

    @Override
    public synchronized void close() {
        drop();
        closeVectors();
    }

    private void closeVectors() {
        IOUtils.closeWhileHandlingException(vectors.values());
        vectors.clear();
    }
}
