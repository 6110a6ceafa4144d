package rekal.engine.recall;

import java.io.Closeable;
import java.io.IOException;
import java.util.Optional;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import rekal.capture.store.Store;
import rekal.index.lucene.IndexFolder;
import rekal.index.lucene.Snapshot;
import rekal.index.topic.Topics;
import rekal.index.vector.VectorCache;

/** An open snapshot and a model's vectors, renewed when the files change. For one thread at a time. */
final class IndexView implements Closeable {
    private final IndexFolder folder;
    private @Nullable Snapshot snapshot;
    private String stamp = "";
    private @Nullable VectorCache vectors;
    private String vectorSpace = "";

    private Optional<Topics> topics = Optional.empty();
    private String topicsStamp = "";

    IndexView(Store store) {
        folder = new IndexFolder(store);
    }

    Snapshot snapshot() throws IOException {
        String now = folder.stamp();
        if (snapshot != null && !now.equals(stamp)) {
            try {
                snapshot = snapshot.refreshed();
            } catch (IOException | RuntimeException _) {
                // The folder was replaced, not added to.
                drop();
            }
        }
        snapshot = snapshot == null ? Snapshot.open(folder) : snapshot;
        stamp = now;
        return snapshot;
    }

    VectorCache vectors(String space) throws IOException {
        if (vectors == null || !vectorSpace.equals(space)) {
            IOUtils.close(vectors);
            vectors = new VectorCache(folder.store(), space);
            vectorSpace = space;
        }
        vectors.refresh();
        return vectors;
    }

    Optional<Topics> topics() {
        String now = Topics.stamp(folder.store());
        if (!now.equals(topicsStamp)) {
            topics = Topics.read(folder.store());
            topicsStamp = now;
        }
        return topics;
    }

    void drop() {
        IOUtils.closeWhileHandlingException(snapshot);
        snapshot = null;
    }

    @Override
    public void close() {
        drop();
        IOUtils.closeWhileHandlingException(vectors);
        vectors = null;
    }
}
