package rekal.search.check;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.index.lucene.NoteIndex;
import rekal.index.passage.Piece;
import rekal.index.passage.PieceRole;
import rekal.search.quote.Candidate;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.standing.Claim;
import rekal.search.standing.Standing;
import rekal.search.statement.TurnRef;
import rekal.search.why.ReasonOffers;

/** Finds what other families said or noted of some rare words. */
record Remarks(Memory memory, Authors authors) {
    /** A word that more passages have is a topic, and names nothing in particular. */
    private static final int MOST_PASSAGES = 30;

    private static final int MOST_WORDS = 16;

    /** A note or a quote, unranked. */
    record Remark(Quote quote, ReasonOffers.Offer offer) {
        Candidate<ReasonOffers.Offer> unranked() {
            return new Candidate<>(quote, FeatureVector.NONE, 0, offer);
        }
    }

    /** What is looked for: notes of some kinds, and the quotes of some speakers that pass a test. */
    record Wanted(Set<StoredNote.Kind> kinds, Set<PieceRole> speakers, Predicate<Quote> quotes) {}

    /** From the passages that have one of the rarest terms. */
    List<Remark> on(Collection<String> terms, Wanted wanted) throws IOException {
        IndexSnapshot snapshot = memory.snapshot();
        List<List<Integer>> postings = new ArrayList<>();
        for (String term : terms) {
            if (snapshot.frequency(term) <= MOST_PASSAGES) {
                postings.add(snapshot.somePassagesWith(term, 2 * MOST_PASSAGES));
            }
        }
        List<Remark> remarks = new ArrayList<>();
        for (int passage : postings.stream()
                .filter(passages -> !passages.isEmpty())
                .sorted(Comparator.comparingInt(List::size))
                .limit(MOST_WORDS)
                .flatMap(List::stream)
                .collect(Collectors.toCollection(TreeSet::new))) {
            int session = snapshot.sessionOf(passage);
            int family = snapshot.families().root(session);
            if (authors.include(family) || !memory.audience().families().test(family)) {
                continue;
            }
            if (snapshot.isNote(passage)) {
                StoredNote note = new NoteIndex(snapshot).at(passage);
                if (wanted.kinds().contains(note.kind())
                        && memory.audience().notes().test(note)) {
                    remarks.add(of(note));
                }
            } else if (session == family) {
                remarks.addAll(quotesOf(passage, session, wanted));
            }
        }
        remarks.removeIf(remark -> !authors.follow(remark.quote().turn().time()));
        return remarks;
    }

    Remark of(StoredNote note) throws IOException {
        return new Remark(Quote.ofNote(memory.splitter(), note), ReasonOffers.of(note, memory.snapshot()));
    }

    private List<Remark> quotesOf(int passage, int number, Wanted wanted) throws IOException {
        List<Remark> remarks = new ArrayList<>();
        StoredSession session = memory.snapshot().session(number);
        for (Piece piece : memory.snapshot().pieces(passage)) {
            if (wanted.speakers().contains(piece.role())) {
                TurnRef turn =
                        new TurnRef(session.id(), piece.turn(), piece.role().turnRole(), piece.time());
                for (Quote quote :
                        Neighbours.quotes(memory.splitter().split(turn, piece.text()), Neighbours.Reach.NEEDED)) {
                    if (wanted.quotes().test(quote)
                            && memory.audience().turns().test(turn)
                            && !new IndexedTurns(memory.snapshot()).isRewound(number, piece.turn())) {
                        remarks.add(new Remark(quote, ReasonOffers.of(quote, session.author())));
                    }
                }
            }
        }
        return remarks;
    }

    /** Whether nothing has overturned or settled it. */
    boolean stands(Remark remark, Claim claim) throws IOException {
        StoredNote note = remark.offer().note();
        if (note != null && new NoteIndex(memory.snapshot()).isReplaced(note)) {
            return false;
        }
        Standing standing = note == null
                ? memory.standings().of(remark.quote(), claim)
                : memory.standings().of(note, memory.splitter());
        return !standing.isDead() && standing.state() != Standing.State.IN_PROGRESS;
    }
}
