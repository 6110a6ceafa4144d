package rekal.cli.view;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.search.SearchResult;

/** The JSON of {@code search}. */
public record SearchView(
        String query,
        String mode,
        int total,
        boolean weak,
        List<Hit> results,
        List<Commit> commits,
        List<Misspelling> corrections,
        boolean trimmed,
        List<String> notes) {
    record Hit(
            String sessionId,
            double score,
            String snippet,
            int snippetTurnIndex,
            String snippetRole,
            List<Note> notes,
            List<Quote> passages,
            SessionView session,
            Optional<Path> repository,
            Optional<Map<String, Double>> explain) {}

    record Note(
            String id,
            String kind,
            String text,
            int weight,
            String standing,
            @Nullable String standingCommit,
            @Nullable String standingNote,
            @Nullable String commit,
            List<String> lines,
            String writer,
            boolean reworded,
            List<SearchResult.NoteHit.Cited> cites) {}

    record Quote(
            int turn,
            String role,
            @Nullable String ts,
            String snippet,
            String sessionId,
            String standing,
            @Nullable String standingCommit,
            @Nullable String standingNote) {}

    record Commit(
            String commit,
            String subject,
            @Nullable String ts,
            String snippet,
            double score,
            Optional<Path> repository) {}

    record Misspelling(String typed, String meant, boolean applied) {}

    public static SearchView of(SearchResult result, boolean explain) {
        return new SearchView(
                result.query(),
                result.mode().label(),
                result.total(),
                result.weak(),
                result.hits().stream().map(hit -> hit(hit, explain)).toList(),
                result.commits().stream().map(SearchView::commit).toList(),
                result.corrections().stream()
                        .map(word -> new Misspelling(word.typed(), word.meant(), word.applied()))
                        .toList(),
                result.trimmed(),
                result.notes());
    }

    private static Hit hit(SearchResult.Hit hit, boolean explain) {
        SearchResult.Excerpt best = hit.passages().getFirst();
        return new Hit(
                hit.session().id(),
                hit.score(),
                best.snippet(),
                best.turn(),
                best.role(),
                hit.notes().stream().map(SearchView::note).toList(),
                hit.passages().stream().map(SearchView::quote).toList(),
                SessionView.of(hit.session(), hit.footprint()),
                Optional.ofNullable(hit.repository()),
                explained(hit.shares(), explain));
    }

    private static Note note(SearchResult.NoteHit note) {
        return new Note(
                note.id(),
                note.kind(),
                note.text(),
                note.weight(),
                note.standing().state().label(),
                note.standing().commit(),
                note.standing().warning().orElse(null),
                note.commit(),
                note.lines(),
                note.writer(),
                note.reworded(),
                note.cites());
    }

    private static Quote quote(SearchResult.Excerpt passage) {
        return new Quote(
                passage.turn(),
                passage.role(),
                JsonTimes.of(passage.time()),
                passage.snippet(),
                passage.sessionId(),
                passage.standing().state().label(),
                passage.standing().commit(),
                passage.standing().warning().orElse(null));
    }

    private static Commit commit(SearchResult.CommitHit hit) {
        return new Commit(
                hit.commit(),
                hit.subject(),
                JsonTimes.of(hit.time()),
                hit.snippet(),
                hit.score(),
                Optional.ofNullable(hit.repository()));
    }

    /** What {@code --explain} adds; nothing without it. */
    static Optional<Map<String, Double>> explained(Map<String, Double> shares, boolean explain) {
        Map<String, Double> rounded = new LinkedHashMap<>();
        shares.forEach((name, share) -> rounded.put(name, Math.round(share * 1000) / 1000.0));
        return explain ? Optional.of(rounded) : Optional.empty();
    }
}
