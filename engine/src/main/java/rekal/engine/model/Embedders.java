package rekal.engine.model;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import rekal.models.LocalModel;
import rekal.models.ModelException;
import rekal.models.embed.Embedder;

/** Loads each model once, on a thread of its own, and keeps it until closed. Safe for many threads. */
public final class Embedders implements AutoCloseable {
    private final Map<String, CompletableFuture<Embedder>> loaded = new ConcurrentHashMap<>();
    private final Set<String> checked = ConcurrentHashMap.newKeySet();

    /** Starts loading, so that the caller can do something else meanwhile. */
    public void preload(LocalModel model) {
        var _ = loading(model);
    }

    private CompletableFuture<Embedder> loading(LocalModel model) {
        return loaded.computeIfAbsent(
                model.id(),
                _ -> CompletableFuture.supplyAsync(
                        () -> Embedder.load(model),
                        task -> Thread.ofPlatform().daemon().name("model").start(task)));
    }

    public Embedder get(LocalModel model) {
        try {
            return loading(model).join();
        } catch (CompletionException failure) {
            // Its files may be mended before the next try.
            loaded.remove(model.id());
            throw failure.getCause() instanceof ModelException cause ? cause : failure;
        }
    }

    /** For vectors that will be kept: the files have their checksums, and the model has passed its check. */
    public Embedder trusted(LocalModel model) {
        if (!checked.contains(model.id())) {
            preload(model);
            model.verify();
            get(model).check();
            checked.add(model.id());
        }
        return get(model);
    }

    @Override
    public void close() {
        loaded.values()
                .forEach(loading -> Optional.ofNullable(
                                loading.exceptionally(_ -> null).join())
                        .ifPresent(Embedder::close));
        loaded.clear();
    }
}
