package rekal.cli.view;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Role;
import rekal.index.link.Evidence;
import rekal.search.why.CodeHistory;
import rekal.search.why.Explanation;
import rekal.search.why.Reason;
import rekal.search.why.WhyAnswer;

/** The JSON of {@code why}. */
public record WhyView(
        @Nullable String code,
        @Nullable Removal removal,
        List<Change> history,
        @Nullable String historyCut,
        List<Stated> reasons,
        @Nullable String origin,
        @Nullable String commit,
        @Nullable String subject,
        @Nullable String path,
        int asked,
        int explained,
        int total,
        List<Source> sessions,
        List<Source> nearby) {
    record Stated(
            String text,
            String source,
            @Nullable String role,
            @Nullable String sessionId,
            @Nullable Integer turn,
            @Nullable String ts,
            @Nullable String commit,
            @Nullable String author,
            boolean earlier,
            String standing,
            @Nullable String standingCommit,
            @Nullable String standingNote,
            Optional<String> noteId,
            Optional<String> kind,
            Optional<String> writer,
            Optional<Boolean> reworded,
            Optional<List<NoteListView.Cited>> cites,
            Optional<Map<String, Double>> explain) {}

    record Change(
            String commit,
            String subject,
            String author,
            @Nullable String ts,
            String change,
            @Nullable Stated reason) {}

    record Removal(String commit, @Nullable String renamedTo) {}

    record Source(
            String sessionId,
            String nativeId,
            List<String> evidence,
            List<Quote> turns,
            Edit edit,
            List<String> commits,
            List<List<Integer>> lines,
            SessionView session) {}

    record Quote(
            int index,
            String role,
            @Nullable String ts,
            String snippet,
            String sessionId,
            String standing,
            @Nullable String standingCommit) {}

    record Edit(String sessionId, int turn, @Nullable String ts) {}

    public static WhyView of(WhyAnswer answer) {
        return of(answer, false);
    }

    public static WhyView of(WhyAnswer answer, boolean explain) {
        Explanation why = answer.explanation();
        CodeHistory history = answer.history();
        CodeHistory.Removal removal = history.removal();
        CodeHistory.Cut cut = history.cut();
        return new WhyView(
                answer.code(),
                removal == null ? null : new Removal(removal.commit(), removal.renamedTo()),
                history.changes().stream()
                        .map(change -> change(change, explain))
                        .toList(),
                cut == null ? null : cut.label(),
                answer.reasons().stream().map(reason -> stated(reason, explain)).toList(),
                answer.origin() == null ? null : answer.origin().commit(),
                why.commit(),
                why.subject(),
                why.path(),
                why.asked(),
                why.explained(),
                why.total(),
                why.sessions().stream().map(WhyView::source).toList(),
                why.nearby().stream().map(WhyView::source).toList());
    }

    private static Change change(CodeHistory.Change change, boolean explain) {
        Reason reason = change.reason();
        return new Change(
                change.commit(),
                change.subject(),
                change.author(),
                JsonTimes.of(change.time()),
                change.kind().label(),
                reason == null ? null : stated(reason, explain));
    }

    private static Stated stated(Reason reason, boolean explain) {
        Explanation.Place place = reason.place();
        Role role = reason.role();
        Optional<Reason.Note> note = Optional.ofNullable(reason.note());
        return new Stated(
                reason.text(),
                reason.kind().label(),
                role == null ? null : role.label(),
                place == null ? null : place.sessionId(),
                place == null ? null : place.turn(),
                JsonTimes.of(reason.time()),
                reason.commit(),
                reason.author(),
                reason.earlier(),
                reason.standing().state().label(),
                reason.standing().commit(),
                reason.standing().warning().orElse(null),
                note.map(Reason.Note::id),
                note.map(Reason.Note::kind),
                note.map(Reason.Note::writer),
                note.map(Reason.Note::reworded),
                note.map(about -> about.cites().stream().map(WhyView::cited).toList()),
                SearchView.explained(reason.shares(), explain));
    }

    private static NoteListView.Cited cited(Reason.Citation cited) {
        return new NoteListView.Cited(
                cited.place().sessionId(), cited.place().turn(), cited.role().label(), cited.text());
    }

    private static Source source(Explanation.Source source) {
        Explanation.Place edit = source.place();
        return new Source(
                source.session().id(),
                source.session().nativeId(),
                source.evidence().stream().map(Evidence::label).toList(),
                source.turns().stream().map(WhyView::quote).toList(),
                new Edit(edit.sessionId(), edit.turn(), JsonTimes.of(edit.time())),
                source.commits(),
                source.lines().stream()
                        .map(span -> List.of(span.first(), span.last()))
                        .toList(),
                SessionView.of(source.session(), source.footprint()));
    }

    private static Quote quote(Explanation.Quote quote) {
        Explanation.Place place = quote.place();
        return new Quote(
                place.turn(),
                quote.role().label(),
                JsonTimes.of(place.time()),
                quote.snippet(),
                place.sessionId(),
                quote.standing().state().label(),
                quote.standing().commit());
    }
}
