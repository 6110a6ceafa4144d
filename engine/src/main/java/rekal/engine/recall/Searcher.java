package rekal.engine.recall;

import java.io.IOException;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.IntStream;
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
import rekal.index.topic.Topics;
import rekal.index.vector.VectorCache;
import rekal.models.LocalModel;
import rekal.search.Mode;
import rekal.search.Provenance;
import rekal.search.Search;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.query.DateHint;

/** Searches one store. Safe for many threads. */
public final class Searcher {
    private static final String KEYWORD_ONLY = "searching by keyword only: ";

    private final IndexAccess index;
    private final Linking linking;
    private final Embedders embedders;

    public Searcher(IndexAccess index, Linking linking, Embedders embedders) {
        this.index = index;
        this.linking = linking;
        this.embedders = embedders;
    }

    public SearchResult search(Repository repository, Models models, SearchRequest request, Progress progress) {
        Optional<DateHint> date = DateHint.in(
                request.query(),
                () -> ZonedDateTime.now(repository.environment().zone()));
        String subject = date.map(DateHint::rest).orElse(request.query());
        boolean wantsMeaning = request.mode() != Mode.KEYWORD && !subject.isBlank();
        Optional<LocalModel> model = wantsMeaning ? models.find() : Optional.empty();
        // The model loads and runs while this thread opens the index and scores the words.
        Optional<CompletableFuture<float[]>> vector = model.map(found -> embedders.query(found, subject));
        List<String> notes = new ArrayList<>();
        date.ifPresent(days ->
                notes.add("'" + days.words() + "' was taken for a date. Put it in quotes to search for the words."));
        if (new CommitQueue(Store.of(repository)).size() > 0
                && WorkerFiles.of(Store.of(repository)).isAnnounced()) {
            // The new commit is read while the worker captures.
            linking.quickly(repository);
        }
        Freshness.awaitQueue(repository).ifPresent(notes::add);
        // With commits waiting, whoever has the lock is busy, and has been waited for.
        if (new CommitQueue(Store.of(repository)).size() == 0) {
            Freshness.awaitIndex(repository, progress).ifPresent(notes::add);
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
            Function<String, Optional<Search.Meaning>> meaning = text -> model.isPresent()
                    ? byModel(
                            snapshot,
                            view,
                            model.get(),
                            text.equals(subject) ? vector.orElseThrow() : embedders.query(model.get(), text),
                            all)
                    : byTopics(snapshot, view, text, models, all);
            return Search.run(snapshot, provenance, request, date, meaning).withNotes(all);
        });
    }

    private static Optional<Search.Meaning> byModel(
            Snapshot snapshot, IndexView view, LocalModel model, CompletableFuture<float[]> query, List<String> notes) {
        try {
            return vectors(snapshot, view, model.id(), notes)
                    .map(vectors -> new Search.Meaning(vectors, query.join(), false));
        } catch (CompletionException failure) {
            notes.add(KEYWORD_ONLY + RekalException.reason(failure));
            return Optional.empty();
        }
    }

    private static Optional<Search.Meaning> byTopics(
            Snapshot snapshot, IndexView view, String query, Models models, List<String> notes) {
        Optional<Topics> topics = view.topics();
        if (topics.isEmpty()) {
            notes.add(KEYWORD_ONLY + models.absence());
            return Optional.empty();
        }
        if (!models.isOff()) {
            notes.add("searching without a model: " + models.absence());
        }
        float[] vector = topics.get().project(query);
        boolean known = IntStream.range(0, vector.length).anyMatch(at -> vector[at] != 0);
        if (!known) {
            notes.add(KEYWORD_ONLY + "there is no model, and the topics have none of these words.");
        }
        return known
                ? vectors(snapshot, view, topics.get().id(), notes)
                        .map(vectors -> new Search.Meaning(vectors, vector, true))
                : Optional.empty();
    }

    /** Empty while no passage has its vector. */
    private static Optional<VectorCache> vectors(Snapshot snapshot, IndexView view, String space, List<String> notes) {
        try {
            VectorCache vectors = view.vectors(space);
            VectorCache.Coverage coverage = VectorCache.Coverage.of(snapshot, vectors);
            if (coverage.pending() > 0) {
                notes.add((coverage.embedded() == 0 ? KEYWORD_ONLY : "") + coverage.pending() + " of "
                        + coverage.passages() + " passages have no vector yet. 'rekal index' waits for them.");
            }
            return coverage.embedded() == 0 ? Optional.empty() : Optional.of(vectors);
        } catch (IOException failure) {
            notes.add(KEYWORD_ONLY + RekalException.reason(failure));
            return Optional.empty();
        }
    }

    public VectorCache.Coverage coverage(Repository repository, Optional<LocalModel> model) {
        Freshness.awaitIndex(repository, Progress.NONE);
        return index.read(
                repository,
                Progress.NONE,
                (snapshot, view) -> VectorCache.Coverage.of(
                        snapshot, model.isPresent() ? view.vectors(model.get().id()) : null));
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
