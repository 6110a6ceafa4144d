package rekal.engine.core;

import java.time.Duration;
import rekal.capture.git.GitMemory;
import rekal.capture.store.Store;
import rekal.engine.model.LoadedModels;
import rekal.index.lucene.IndexFolder;
import rekal.search.statement.Splitter;

/** What is costly to open, and so is shared by all callers of one store. Safe for many threads. */
record StoreCaches(
        Store store,
        LoadedModels models,
        CaptureWaiter captures,
        SharedIndex index,
        LinkUpdater links,
        MessageUpdater messages,
        LineUpdater lines,
        VectorUpdater vectors,
        GitMemory gitAnswers,
        Throttle editorCaptures)
        implements AutoCloseable {
    /** Opens nothing yet. */
    static StoreCaches of(IndexFolder folder, LoadedModels models, Splitter splitter) {
        Store store = folder.store();
        SharedIndex index = new SharedIndex(folder);
        return new StoreCaches(
                store,
                models,
                new CaptureWaiter(store),
                index,
                new LinkUpdater(store, index),
                new MessageUpdater(store),
                new LineUpdater(store),
                new VectorUpdater(store, index.view(), models, splitter),
                new GitMemory(),
                new Throttle(Duration.ofSeconds(10)));
    }

    @Override
    public void close() {
        captures.close();
        messages.close();
        lines.close();
        vectors.close();
        index.close();
        models.close();
    }
}
