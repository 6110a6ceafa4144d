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
import rekal.capture.ledger.StoredSession;
import rekal.capture.store.Store;
import rekal.engine.checkpoint.CommitQueue;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.model.Embedders;
import rekal.engine.model.Models;
import rekal.index.link.Fates;
import rekal.index.link.Footprint;
import rekal.index.link.Links;
import rekal.index.lucene.Snapshot;
import rekal.index.vector.VectorCache;
import rekal.models.LocalModel;
import rekal.search.Mode;
import rekal.search.Provenance;
import rekal.search.Search;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;

/** Searches one store. Safe for many threads. */
public final class Searcher {
    private final IndexAccess index;
    private final Linking linking;
    private final Embedders embedders;

    public Searcher(IndexAccess index, Linking linking, Embedders embedders) {
        this.index = index;
        this.linking = linking;
        this.embedders = embedders;
    }

    public SearchResult search(Repository repository, Models models, SearchRequest request, Progress progress) {
        boolean wantsMeaning =
                request.mode() != Mode.KEYWORD && !request.query().isBlank();
        Optional<LocalModel> model = wantsMeaning ? models.find() : Optional.empty();
        // The model loads and runs while this thread opens the index and scores the words.
        Optional<CompletableFuture<float[]>> vector = model.map(found -> embedders.query(found, request.query()));
        List<String> notes = new ArrayList<>();
        if (new CommitQueue(Store.of(repository)).size() > 0
                && WorkerFiles.of(Store.of(repository)).isAnnounced()) {
            // The new commit is read while the worker captures.
            linking.quickly(repository);
        }
        Freshness.awaitQueue(repository)
                .or(() -> Freshness.awaitIndex(repository, progress))
                .ifPresent(notes::add);
        if (wantsMeaning && model.isEmpty()) {
            notes.add("searching by keyword only: " + models.absence());
        }
        Optional<Provenance> linked = request.filters().needLinks()
                ? Optional.of(linking.complete(repository, progress))
                : linking.quickly(repository);
        if (linked.isEmpty()) {
            notes.add("commits are still being linked, so none is shown. 'rekal log' waits for them.");
        }
        Provenance provenance =
                linked.orElseGet(() -> new Provenance(repository, Links.none(), new Fates(Store.of(repository))));
        return index.read(repository, progress, (snapshot, view) -> {
            List<String> all = new ArrayList<>(notes);
            return Search.run(
                            snapshot,
                            provenance,
                            request,
                            () -> model.flatMap(found -> meaning(snapshot, view, found, vector.orElseThrow(), all)))
                    .withNotes(all);
        });
    }

    private Optional<Search.Meaning> meaning(
            Snapshot snapshot, IndexView view, LocalModel model, CompletableFuture<float[]> query, List<String> notes) {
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
        return index.read(
                repository,
                Progress.NONE,
                (snapshot, view) ->
                        VectorCache.Coverage.of(snapshot, model.isPresent() ? view.vectors(model.get()) : null));
    }

    /** The footprint of a session, with its subagents. */
    public Footprint footprint(Repository repository, StoredSession session, Progress progress) {
        Freshness.awaitIndex(repository, progress);
        Provenance provenance = linking.complete(repository, progress);
        return index.read(
                repository,
                progress,
                (snapshot, _) -> session.number() < snapshot.families().size()
                        ? provenance
                                .footprints(
                                        snapshot, List.of(snapshot.families().group(session.number())))
                                .getFirst()
                        : Footprint.NONE);
    }
}
