package rekal.engine.index;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.time.Duration;
import org.apiguardian.api.API;
import rekal.capture.Progress;
import rekal.capture.git.GitMemory;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.model.LoadedModels;
import rekal.search.Provenance;

/** What is costly to open, and so is shared by all callers of one store. Safe for many threads. */
@API(status = INTERNAL)
public record StoreCaches(
        Store store,
        LoadedModels models,
        SharedIndex index,
        LinkUpdater links,
        VectorUpdater vectors,
        GitMemory gitAnswers,
        Throttle editorCaptures)
        implements AutoCloseable {
    /** Opens nothing yet. */
    public static StoreCaches of(Store store, LoadedModels models) {
        SharedIndex index = new SharedIndex(store);
        return new StoreCaches(
                store,
                models,
                index,
                new LinkUpdater(store, index),
                new VectorUpdater(store, index.view(), models),
                new GitMemory(),
                new Throttle(Duration.ofSeconds(10)));
    }

    /** Links that are current with the index, which is brought up to the ledger first. */
    public Provenance provenance(Repository repository, Progress progress) {
        Freshness.awaitIndex(repository, progress);
        return links.complete(repository, progress);
    }

    /** Makes the index, the links and the topics anew. A model's vectors are kept. */
    public void rebuild(Repository repository, Progress progress) {
        Freshness.awaitQueue(repository);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            IndexUpdater.rebuild(repository, progress);
        }
        links.discard();
        links.prepare(repository, progress);
        vectors.fitTopics();
    }

    @Override
    public void close() {
        Freshness.finish(store);
        vectors.close();
        index.close();
        models.close();
    }
}
