package rekal.engine.core;

import java.util.concurrent.ThreadFactory;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.model.ModelLookup;
import rekal.index.line.LineIndex;
import rekal.index.message.MessageIndex;

/** Brings the index, the links and the vectors up to date ahead of any read, or makes them anew. */
public final class Indexing {
    private final Repository repository;
    private final StoreCaches caches;

    public Indexing(Engine engine) {
        repository = engine.requireLedger();
        caches = engine.caches();
    }

    /** Brings the index up to the ledger. */
    public void update(Progress progress) {
        try (FileMutex.Held _ = caches.store().lock(Store.Lock.LEDGER).exclusive()) {
            IndexUpdater.catchUp(repository, progress);
        }
    }

    /** Makes both indexes, the links and the topics anew. Searches go on meanwhile, and a model's vectors are kept. */
    public void rebuild(Progress progress) {
        caches.captures().awaitQueue(repository);
        try (FileMutex.Held _ = caches.store().lock(Store.Lock.LEDGER).exclusive()) {
            IndexUpdater.rebuild(repository, progress);
        }
        caches.links().discard();
        link(progress);
        MessageIndex.discard(caches.store());
        LineIndex.discard(caches.store());
        indexCommits(progress);
        caches.vectors().fitTopics();
    }

    /** Links every commit, and counts what is left of each session's lines. */
    public void link(Progress progress) {
        caches.links().prepare(repository, progress);
    }

    /** Only links. A session's lines are then counted by the first command that shows it. */
    public void linkWithoutCounting(Progress progress) {
        caches.links().complete(repository, progress);
    }

    /** Indexes the message of every commit, and then the lines of the newer ones. */
    public void indexCommits(Progress progress) {
        caches.messages().complete(repository, progress);
        caches.lines().complete(repository, progress);
    }

    /** Returns when every passage has its vector, or at once when there are neither a model nor topics. */
    public EmbeddingReport embed(Progress progress) {
        return caches.vectors().all(ModelLookup.of(repository).find(), progress);
    }

    /** Embeds for a moment, on threads from the factory. Returns whether there may be more to do. */
    public boolean embedSlice(ThreadFactory threads) {
        return caches.vectors().slice(ModelLookup.of(repository).find(), threads);
    }
}
