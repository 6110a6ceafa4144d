package rekal.engine.search;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import rekal.engine.model.LoadedModels;
import rekal.models.LocalModel;

/** Embeds each text of one search once, however many repositories use the model. */
final class QueryVectors {
    private final LoadedModels models;
    private final Map<List<String>, CompletableFuture<float[]>> vectors = new ConcurrentHashMap<>();

    QueryVectors(LoadedModels models) {
        this.models = models;
    }

    /** Begins on another thread. */
    void start(LocalModel model, String text) {
        vectors.computeIfAbsent(List.of(model.id(), text), _ -> models.query(model, text));
    }

    CompletableFuture<float[]> of(LocalModel model, String text) {
        start(model, text);
        return requireNonNull(vectors.get(List.of(model.id(), text)));
    }
}
