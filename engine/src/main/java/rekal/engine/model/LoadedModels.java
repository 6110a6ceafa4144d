package rekal.engine.model;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import rekal.capture.Environment;
import rekal.models.LocalModel;
import rekal.models.embed.Embedder;
import rekal.models.hub.HubSettings;

/** Loads each model once, and keeps it until the last of its users has closed it. Safe for many threads. */
public final class LoadedModels implements AutoCloseable {
    private final Map<String, Embedder> loaded = new ConcurrentHashMap<>();
    private final Set<String> checked = ConcurrentHashMap.newKeySet();
    private volatile ExecutorService threads = newThreads();

    private final AtomicInteger users = new AtomicInteger(1);

    private final Environment environment;

    /** The environment says where prepared copies are kept. */
    public LoadedModels(Environment environment) {
        this.environment = environment;
    }

    private static ExecutorService newThreads() {
        return Executors.newCachedThreadPool(
                Thread.ofPlatform().daemon().name("model").factory());
    }

    private Path cache() {
        return new HubSettings(environment.variables(), environment.home()).assets();
    }

    /** For one more user, who closes it too. */
    public synchronized LoadedModels shared() {
        users.incrementAndGet();
        return this;
    }

    /** Embeds a query on another thread, so that the caller can do something else meanwhile. */
    public CompletableFuture<float[]> query(LocalModel model, String text) {
        return CompletableFuture.supplyAsync(() -> get(model).query(text), threads);
    }

    /** For vectors that will be stored: first verifies the checksums of the model's files, and runs its self-check. */
    public Embedder trusted(LocalModel model) {
        if (!checked.contains(model.id())) {
            model.verify();
            if (Embedder.prepare(model, cache())) {
                // It is not closed, since a query may be inside it.
                loaded.remove(model.id());
            }
            get(model).check();
            checked.add(model.id());
        }
        return get(model);
    }

    private Embedder get(LocalModel model) {
        return loaded.computeIfAbsent(model.id(), _ -> Embedder.load(model, Optional.of(cache())));
    }

    /** For the first user, while it embeds nothing itself. A later call loads the model again. */
    public synchronized void unloadIfUnshared() {
        if (users.get() == 1) {
            unload();
            threads = newThreads();
        }
    }

    @Override
    public void close() {
        if (users.decrementAndGet() == 0) {
            unload();
        }
    }

    private void unload() {
        // A query may still be inside a model.
        threads.close();
        loaded.values().forEach(Embedder::close);
        loaded.clear();
        checked.clear();
    }
}
