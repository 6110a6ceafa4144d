package rekal.engine.core;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.model.LoadedModels;
import rekal.index.topic.LsaFit;
import rekal.index.topic.LsaModel;
import rekal.index.vector.Appraisals;
import rekal.index.vector.Crew;
import rekal.index.vector.EmbeddingBacklog;
import rekal.index.vector.VectorWriter;
import rekal.models.LocalModel;
import rekal.models.ModelException;
import rekal.models.embed.Embedder;
import rekal.search.statement.Splitter;
import rekal.search.worth.PassageWorth;

/** Works off the passages that lack a vector. One process embeds at a time; searches and captures do not wait for it. */
final class VectorUpdater implements AutoCloseable {
    /** Background work goes in slices, between which newer passages move to the front and a waiting command takes over. */
    private static final Duration SLICE = Duration.ofSeconds(2);

    private static final int CORES = Runtime.getRuntime().availableProcessors();
    private static final int MAX_THREADS = 8;

    private final Store store;
    private final IndexView view;
    private final LoadedModels loadedModels;
    private final Appraisals appraisals;
    private final SpareCores spareCores = new SpareCores(CORES);

    VectorUpdater(Store store, IndexView view, LoadedModels loadedModels, Splitter splitter) {
        this.store = store;
        this.view = view;
        this.loadedModels = loadedModels;
        appraisals = new Appraisals(new PassageWorth(splitter)::of);
    }

    /** Fits the topics anew. No capture does this, so a word that is newer than the fit is found by keyword alone. */
    void fitTopics() {
        try (FileMutex.Held _ = store.lock(Store.Lock.VECTORS).exclusive()) {
            fitTopicsLocked();
        }
    }

    private synchronized void fitTopicsLocked() {
        try {
            Optional<LsaModel> topics = view.read((snapshot, _) -> LsaFit.of(snapshot));
            if (topics.isPresent()) {
                topics.get().write(store);
            }
        } catch (IOException cause) {
            view.drop();
            throw RekalException.cannot("store the topics", cause);
        }
    }

    /** Embeds all that is pending, on every core: with the model, or else with the topics if they have been fitted. */
    EmbeddingReport all(Optional<LocalModel> model, Progress progress) {
        try (FileMutex.Held _ = store.lock(Store.Lock.VECTORS).exclusive()) {
            Crew crew =
                    new Crew(Math.min(CORES, MAX_THREADS), Thread.ofPlatform().factory(), () -> true);
            return embed(model, crew, progress);
        }
    }

    /** Embeds for a moment, on the cores that are spare. Returns whether there may be more to do. */
    boolean slice(Optional<LocalModel> model, ThreadFactory threads) {
        Optional<FileMutex.Held> lock = store.lock(Store.Lock.VECTORS).tryExclusive(SLICE);
        if (lock.isEmpty()) {
            spareCores.reset();
            return true;
        }
        try (FileMutex.Held _ = lock.get()) {
            long deadline = System.nanoTime() + SLICE.toNanos();
            BooleanSupplier inTime = () -> System.nanoTime() - deadline < 0;
            Crew crew = new Crew(Math.min(spareCores.count(), MAX_THREADS), threads, inTime);
            EmbeddingReport work = embed(model, crew, Progress.NONE);
            if (inTime.getAsBoolean()) {
                spareCores.reset();
                return work.texts() > 0;
            }
            spareCores.measure();
            return true;
        }
    }

    private synchronized EmbeddingReport embed(Optional<LocalModel> model, Crew crew, Progress progress) {
        Optional<LsaModel> topics = model.isPresent() ? Optional.empty() : view.topics();
        Optional<String> space = model.map(LocalModel::id).or(() -> topics.map(LsaModel::id));
        if (space.isEmpty()) {
            return EmbeddingReport.NONE;
        }
        try (VectorWriter writer = new VectorWriter(store, space.get())) {
            return view.read((snapshot, _) -> {
                EmbeddingBacklog backlog = new EmbeddingBacklog(snapshot, view.vectors(space.get()));
                if (backlog.isEmpty()) {
                    appraisals.clear();
                    return EmbeddingReport.NONE;
                }
                Optional<Embedder> embedder = model.map(loadedModels::trusted);
                Function<String, float[]> toVector =
                        embedder.isPresent() ? embedder.get()::document : topics.orElseThrow()::project;
                // Topics cost less than an appraisal.
                if (embedder.isPresent()) {
                    backlog.appraise(appraisals, () -> toVector.apply("").length, writer, crew);
                }
                long tokens = embedder.map(Embedder::tokens).orElse(0L);
                long start = System.nanoTime();
                int texts = backlog.embed(toVector, writer, crew, progress);
                return new EmbeddingReport(
                        texts,
                        embedder.map(Embedder::tokens).orElse(0L) - tokens,
                        Duration.ofNanos(System.nanoTime() - start));
            });
        } catch (IOException cause) {
            view.drop();
            throw RekalException.cannot("store the vectors", cause);
        } catch (ModelException cause) {
            throw new RekalException(String.valueOf(cause.getMessage()), cause);
        }
    }

    @Override
    public synchronized void close() {
        // Being synchronized, this waits for the slice that is under way.
    }
}
