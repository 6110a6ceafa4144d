package rekal.engine.search;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.engine.core.IndexView;
import rekal.engine.core.ReadView;
import rekal.engine.model.ModelLookup;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.NoteIndex;
import rekal.index.lucene.RecallIndex;
import rekal.index.message.MessageSnapshot;
import rekal.index.topic.LsaModel;
import rekal.index.vector.VectorCoverage;
import rekal.index.vector.Vectors;
import rekal.models.LocalModel;
import rekal.search.Filters;
import rekal.search.Mode;
import rekal.search.Provenance;
import rekal.search.Search;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.query.DateHint;
import rekal.search.statement.Splitter;

/**
 * Searches one store, for one caller.
 *
 * @param asOf as in {@link Search.Shard}
 */
public record Searcher(ReadView view, @Nullable CommitPoint asOf) {
    private static final String KEYWORD_ONLY = "searching by keyword only: ";

    public Searcher(ReadView view) {
        this(view, null);
    }

    /** All that a search of this store needs, except a snapshot of the index. It must be closed. */
    record Prepared(
            Searcher searcher,
            Filters filters,
            MessageSnapshot messages,
            Splitter splitter,
            Provenance provenance,
            ModelLookup models,
            Optional<LocalModel> model,
            QueryVectors vectors,
            List<String> notes)
            implements Closeable {
        /** What the search has to do without is added to the notes. */
        Search.Shard on(IndexSnapshot snapshot, IndexView open, @Nullable Path name) {
            return new Search.Shard(
                    snapshot,
                    messages,
                    splitter,
                    provenance,
                    filters,
                    searcher.asOf(),
                    text -> model.isEmpty()
                            ? byTopics(snapshot, open, text, models, notes)
                            : byModel(snapshot, open, model.get(), vectors.of(model.get(), text), notes),
                    name);
        }

        @Override
        public void close() {
            messages.close();
        }
    }

    public SearchResult search(SearchRequest request) {
        Optional<DateHint> date = dateIn(request);
        try (Prepared prepared = prepare(request, date, new QueryVectors(view.models()))) {
            return asItWas(view.index((snapshot, open) -> {
                SearchResult result = Search.run(List.of(prepared.on(snapshot, open, null)), request, date);
                return withNotes(result, date, prepared.notes());
            }));
        }
    }

    Optional<DateHint> dateIn(SearchRequest request) {
        return DateHint.in(
                request.query(),
                () -> ZonedDateTime.now(view.repository().environment().zone()));
    }

    Prepared prepare(SearchRequest request, Optional<DateHint> date, QueryVectors vectors) {
        ModelLookup models = ModelLookup.of(view.repository());
        String subject = date.map(DateHint::rest).orElse(request.query());
        Optional<LocalModel> model =
                request.mode() != Mode.KEYWORD && !subject.isBlank() ? models.find() : Optional.empty();
        // The model loads and runs while this thread opens the index and scores the words.
        model.ifPresent(found -> vectors.start(found, subject));
        // Before the links, so that git is read while a capture ends.
        MessageSnapshot messages = subject.isBlank() ? MessageSnapshot.empty() : view.commitMessages();
        try {
            Provenance provenance = request.filters().needLinks() ? view.allLinks() : view.linksIfReady();
            return new Prepared(
                    this,
                    request.filters(),
                    messages,
                    view.splitter(),
                    provenance,
                    models,
                    model,
                    vectors,
                    new ArrayList<>(view.notes()));
        } catch (RuntimeException failure) {
            messages.close();
            throw failure;
        }
    }

    static SearchResult withNotes(SearchResult result, Optional<DateHint> date, List<String> notes) {
        return result.withNotes(Stream.of(
                        date
                                .map(days -> "'" + days.words()
                                        + "' was taken for a date. Put it in quotes to search for the words.")
                                .stream(),
                        notes.stream(),
                        result.notes().stream())
                .flatMap(Function.identity())
                .distinct()
                .toList());
    }

    /** Whether a session has no note, though it is the user's own, so that a writer could be asked for some. */
    public boolean lacksNotes(StoredSession session) {
        return view.index((snapshot, _) -> !new RecallIndex(snapshot).isSynced(session.number())
                && new NoteIndex(snapshot).of(session.number()).isEmpty());
    }

    /** A result of this store, with its sessions and their commits as they were at {@link #asOf}. */
    public SearchResult asItWas(SearchResult result) {
        if (asOf == null) {
            return result;
        }
        Instant moment = asOf.time();
        return view.ledger(ledger -> result.asOf(
                moment, now -> new Sessions(ledger).family(now.id(), moment).session()));
    }

    private static Optional<Search.Meaning> byModel(
            IndexSnapshot snapshot,
            IndexView open,
            LocalModel model,
            CompletableFuture<float[]> query,
            List<String> notes) {
        try {
            return vectors(snapshot, open, model.id(), notes)
                    .map(vectors -> new Search.Meaning(vectors, model.id(), query.join(), false));
        } catch (CompletionException failure) {
            notes.add(KEYWORD_ONLY + RekalException.reason(failure));
            return Optional.empty();
        }
    }

    private static Optional<Search.Meaning> byTopics(
            IndexSnapshot snapshot, IndexView open, String query, ModelLookup models, List<String> notes) {
        Optional<LsaModel> topics = open.topics();
        if (topics.isEmpty()) {
            notes.add(KEYWORD_ONLY + models.whyNone());
            return Optional.empty();
        }
        if (!models.isOff()) {
            notes.add("searching without a model: " + models.whyNone());
        }
        float[] vector = topics.get().project(query);
        boolean known = IntStream.range(0, vector.length).anyMatch(at -> vector[at] != 0);
        if (!known) {
            notes.add(KEYWORD_ONLY + "there is no model, and the topics have none of these words.");
            return Optional.empty();
        }
        return vectors(snapshot, open, topics.get().id(), notes)
                .map(vectors -> new Search.Meaning(vectors, topics.get().id(), vector, true));
    }

    /** Empty while no passage has its vector. */
    private static Optional<Vectors> vectors(IndexSnapshot snapshot, IndexView open, String space, List<String> notes) {
        try {
            Vectors vectors = open.vectors(space);
            VectorCoverage coverage = vectors.coverage(snapshot);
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
}
