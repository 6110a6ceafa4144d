package rekal.search.why;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import rekal.capture.ledger.StoredNote;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.NoteIndex;
import rekal.search.quote.Candidate;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.Splitter;

/** Finds the note on a few lines without git, for a caller that cannot wait for it. */
public record CoveringNote(IndexSnapshot snapshot, Splitter splitter) {
    /**
     * The best that covers any of the lines. Its standing is still to be checked, but no later note replaces it.
     *
     * @param family the one that wrote the lines
     * @param lines one place for each
     */
    public Optional<StoredNote> of(int family, CodeContext context, List<CodePlace> lines) throws IOException {
        NoteIndex index = new NoteIndex(snapshot);
        List<NoteRanker.Noted> notes = index.of(family).stream()
                .filter(note -> note.kind() != StoredNote.Kind.OPEN)
                .map(note -> new NoteRanker.Noted(note, family, true, true))
                .toList();
        NoteRanker ranker = NoteRanker.of(splitter, CodeTerms.of(context, snapshot), lines, notes, List::of);
        List<StoredNote> covering = notes.stream()
                .flatMap(note -> ranker.forLine(note, "").stream())
                .filter(each ->
                        each.detail().covers() && each.score() >= Ranker.LINE_NOTE.threshold(Threshold.WEAK_REASON))
                .sorted(Candidate.bestFirst())
                .map(each -> each.detail().note())
                .toList();
        for (StoredNote note : covering) {
            if (!index.isReplaced(note)) {
                return Optional.of(note);
            }
        }
        return Optional.empty();
    }
}
