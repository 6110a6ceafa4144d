package rekal.engine.search;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.lucene.util.IOUtils;
import rekal.capture.RekalException;
import rekal.engine.core.IndexView;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.Search;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.query.DateHint;

/**
 * Searches several stores as one.
 *
 * @param requests differ only in their filters
 * @param failures hears of each repository that is left out, and why
 */
public record JointSearch(Map<Searcher, SearchRequest> requests, BiConsumer<Path, RekalException> failures) {
    private record Opened(Searcher.Prepared prepared, IndexSnapshot snapshot, IndexView view) {
        Path name() {
            return prepared.searcher().view().repository().environment().folder();
        }
    }

    /** Empty if no store could be read. */
    public Optional<SearchResult> run() {
        if (requests.isEmpty()) {
            return Optional.empty();
        }
        Searcher first = requests.keySet().iterator().next();
        SearchRequest request = requireNonNull(requests.get(first));
        Optional<DateHint> date = first.dateIn(request);
        QueryVectors vectors = new QueryVectors(first.view().models());
        List<Opened> opened = new ArrayList<>();
        List<Closeable> held = new ArrayList<>();
        try {
            requests.forEach((searcher, own) -> {
                try {
                    Searcher.Prepared prepared = searcher.prepare(own, date, vectors);
                    held.add(prepared);
                    opened.add(
                            searcher.view().index((snapshot, view) -> new Opened(prepared, snapshot.retain(), view)));
                    held.add(opened.getLast().snapshot()::release);
                } catch (RekalException failure) {
                    failures.accept(searcher.view().repository().environment().folder(), failure);
                }
            });
            return opened.isEmpty() ? Optional.empty() : Optional.of(search(opened, request, date));
        } finally {
            IOUtils.closeWhileHandlingException(held);
        }
    }

    private static SearchResult search(List<Opened> opened, SearchRequest request, Optional<DateHint> date) {
        try {
            SearchResult result = Search.run(
                    opened.stream()
                            .map(each -> each.prepared().on(each.snapshot(), each.view(), each.name()))
                            .toList(),
                    request,
                    date);
            return Searcher.withNotes(result, date, notesOf(opened));
        } catch (IOException cause) {
            throw new RekalException(
                    "cannot read one of the search indexes: " + RekalException.reason(cause)
                            + ". 'rekal index' in that repository rebuilds it.",
                    cause);
        }
    }

    /** A note names its repository, unless it holds for several. */
    private static List<String> notesOf(List<Opened> opened) {
        Map<String, List<Path>> places = new LinkedHashMap<>();
        opened.forEach(each -> each.prepared().notes().stream()
                .distinct()
                .forEach(note ->
                        places.computeIfAbsent(note, _ -> new ArrayList<>()).add(each.name())));
        return places.entrySet().stream()
                .map(note -> (note.getValue().size() == 1 && opened.size() > 1
                                ? note.getValue().getFirst() + ": "
                                : "")
                        + note.getKey())
                .toList();
    }
}
