package rekal.engine.recall;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.Indexing;
import rekal.engine.model.Embedders;
import rekal.engine.model.Models;
import rekal.index.lucene.Snapshot;
import rekal.index.vector.VectorCache;
import rekal.models.LocalModel;
import rekal.search.Mode;
import rekal.search.Search;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;

/** Searches one store, and keeps its index open between searches. Calls from several threads take turns. */
public final class Searcher implements AutoCloseable {
    private interface Reading<T> {
        T from(Snapshot snapshot) throws IOException;
    }

    private final IndexView view;
    private final Embedders embedders;

    public Searcher(Store store, Embedders embedders) {
        this.view = new IndexView(store);
        this.embedders = embedders;
    }

    public SearchResult search(Repository repository, Models models, SearchRequest request, Progress progress) {
        boolean wantsMeaning =
                request.mode() != Mode.KEYWORD && !request.query().isBlank();
        Optional<LocalModel> model = wantsMeaning ? models.find() : Optional.empty();
        // The model loads and runs while this thread opens the index and scores the words.
        Optional<CompletableFuture<float[]>> vector = model.map(found -> embedders.query(found, request.query()));
        List<String> notes = new ArrayList<>();
        Freshness.awaitQueue(repository)
                .or(() -> Freshness.awaitIndex(repository, progress))
                .ifPresent(notes::add);
        if (wantsMeaning && model.isEmpty()) {
            notes.add("searching by keyword only: " + models.absence());
        }
        return read(repository, progress, snapshot -> {
            List<String> all = new ArrayList<>(notes);
            return Search.run(
                            snapshot,
                            request,
                            () -> model.flatMap(found -> meaning(snapshot, found, vector.orElseThrow(), all)))
                    .withNotes(all);
        });
    }

    private Optional<Search.Meaning> meaning(
            Snapshot snapshot, LocalModel model, CompletableFuture<float[]> query, List<String> notes) {
        try {
            VectorCache vectors = view.vectors(model);
            VectorCache.Coverage coverage = VectorCache.Coverage.of(snapshot, vectors);
            if (coverage.pending() > 0) {
                notes.add((coverage.embedded() == 0 ? "searching by keyword only: " : "") + coverage.pending() + " of "
                        + coverage.passages() + " passages have no vector yet. 'rekal index' waits for them.");
            }
            return coverage.embedded() == 0 ? Optional.empty() : Optional.of(new Search.Meaning(vectors, query.join()));
        } catch (IOException | CompletionException failure) {
            notes.add("searching by keyword only: " + RekalException.reason(failure));
            return Optional.empty();
        }
    }

    public VectorCache.Coverage coverage(Repository repository, Optional<LocalModel> model) {
        Freshness.awaitIndex(repository, Progress.NONE);
        return read(
                repository,
                Progress.NONE,
                snapshot -> VectorCache.Coverage.of(snapshot, model.isPresent() ? view.vectors(model.get()) : null));
    }

    private synchronized <T> T read(Repository repository, Progress progress, Reading<T> reading) {
        try {
            return reading.from(view.snapshot());
        } catch (IOException | RuntimeException | InternalError _) {
            // Damage shows in any of these ways. Another cause will show again below.
            view.drop();
        }
        Store store = Store.of(repository);
        if (!store.isWritable()) {
            throw new RekalException("the search index is missing or damaged, and " + store.folder()
                    + " is read-only here. Run 'rekal index' where it is not.");
        }
        try (FileMutex.Held _ = store.lock().exclusive()) {
            try {
                // Whoever held the lock may have been rebuilding it.
                return reading.from(view.snapshot());
            } catch (IOException | RuntimeException | InternalError _) {
                view.drop();
                Indexing.rebuild(repository, progress);
            }
            return reading.from(view.snapshot());
        } catch (IOException cause) {
            throw RekalException.cannot("read the search index", cause);
        }
    }

    @Override
    public synchronized void close() {
        view.close();
    }
}
