package rekal.search.check;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Revisions;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.index.lucene.Idf;
import rekal.index.lucene.IndexedTurns;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.quote.WeightedTerms;
import rekal.search.statement.Label;
import rekal.search.statement.Prose;
import rekal.search.statement.Splitter;
import rekal.search.statement.TextTerms;
import rekal.search.statement.TurnRef;
import rekal.search.why.Comments;
import rekal.search.why.Reason;
import rekal.search.why.ReasonOffers;

/** Tells whether the conversation behind a change knew of a decision that the change reverses. For one thread. */
final class Awareness {
    /** Only so many turns up to the change are read. */
    private static final int MOST_TURNS = 60;

    /** The summary of an exchange may come after its commit. */
    private static final int TURNS_AFTER = 2;

    private static final int FEWEST_TERMS = 2;

    /** So many lines on each side of a hunk are the code that it is talked about with. */
    private static final int AROUND = 30;

    private record Turn(StoredSession session, StoredTurn turn, Set<String> terms) {}

    private final Memory memory;
    private final Authors authors;
    private final Map<Integer, List<Turn>> turns = new HashMap<>();

    Awareness(Memory memory, Authors authors) {
        this.memory = memory;
        this.authors = authors;
    }

    /**
     * The note or the words that show it. Asking for the change is not enough: they must speak of the reason, or of going back to what
     * was there.
     */
    Optional<Reason> of(Suspect suspect) throws IOException {
        Criteria criteria = new Criteria(suspect, new Idf(memory.snapshot()));
        for (int family : new TreeSet<>(authors.paths().keySet())) {
            if (authors.changed(family, suspect.hunk().file().path())) {
                Optional<Reason> found = inNotes(family, suspect, criteria);
                found = found.isPresent() ? found : inTurns(family, criteria);
                if (found.isPresent()) {
                    return found;
                }
            }
        }
        return Optional.empty();
    }

    private Optional<Reason> inNotes(int family, Suspect suspect, Criteria criteria) throws IOException {
        StoredNote undone = suspect.offer().detail().note();
        for (StoredNote note : memory.notesOf(family)) {
            boolean replaces = undone != null && note.replaces().contains(undone.number());
            if (replaces
                    || (authors.follow(note.cites().getFirst().time())
                            && criteria.isPassedBy(Quote.ofNote(memory.splitter(), note)))) {
                return Optional.of(ReasonOffers.of(note, memory.snapshot()).reason());
            }
        }
        return Optional.empty();
    }

    private Optional<Reason> inTurns(int family, Criteria criteria) throws IOException {
        for (Turn turn : turnsOf(family)) {
            TurnRef place = TurnRef.of(turn.session().id(), turn.turn());
            if (criteria.mayBePassedBy(turn.terms())
                    && memory.audience().turns().test(place)) {
                Optional<Quote> words =
                        Neighbours.quotes(
                                        memory.splitter()
                                                .split(place, turn.turn().content()),
                                        Neighbours.Reach.BLOCK)
                                .stream()
                                .filter(quote -> Prose.isMostlyWords(quote.text())
                                        && !objects(quote)
                                        && criteria.isPassedBy(quote))
                                .findFirst();
                if (words.isPresent()) {
                    return Optional.of(
                            ReasonOffers.of(words.get(), turn.session().author())
                                    .reason());
                }
            }
        }
        return Optional.empty();
    }

    /** Who gives the reason in order to forbid the change, to doubt it or to complain of it has decided nothing. */
    private static boolean objects(Quote quote) {
        return quote.isQuestion()
                || (quote.turn().role() == Role.HUMAN
                        && (quote.is(Label.REFUSAL)
                                || quote.is(Label.RULE)
                                || quote.wholeTurn().stream().anyMatch(statement -> statement.is(Label.PUSHBACK))));
    }

    private List<Turn> turnsOf(int family) throws IOException {
        if (!turns.containsKey(family)) {
            StoredSession session = memory.snapshot().session(family);
            long end = Math.min(authors.until(), memory.snapshot().families().ended(family));
            List<StoredTurn> all = new IndexedTurns(memory.snapshot()).of(family, end);
            int past = (int)
                    all.stream().filter(turn -> authors.follow(turn.time())).count();
            turns.put(
                    family,
                    all.subList(Math.max(0, past - MOST_TURNS), Math.min(all.size(), past + TURNS_AFTER)).stream()
                            .filter(turn -> !turn.abandoned() && turn.role() != Role.SUMMARY)
                            .map(turn -> new Turn(
                                    session, turn, TextTerms.of(Titles.cut(turn.content(), Splitter.MOST_CHARACTERS))))
                            .toList());
        }
        return requireNonNull(turns.get(family));
    }

    /** What some words must have, to show that they know of one decision. */
    private static final class Criteria {
        private final WeightedTerms rationale;
        private final WeightedTerms code;
        private final @Nullable String commit;
        private final boolean bringsBack;

        Criteria(Suspect suspect, Idf idf) {
            Hunk hunk = suspect.hunk();
            Set<String> ofTheCode = CodeLine.termsOf(Stream.concat(hunk.removed().stream(), hunk.added().stream())
                    .toList());
            Set<String> own = new TreeSet<>(suspect.offer().quote().terms());
            code = WeightedTerms.of(own.stream().filter(ofTheCode::contains).toList(), idf);
            // Any talk about this code has its words.
            own.removeAll(ofTheCode);
            own.removeAll(TextTerms.of(String.join("\n", codeAround(hunk))));
            rationale = WeightedTerms.of(own, idf);
            commit = suspect.commit() == null ? null : Revisions.shorten(suspect.commit());
            bringsBack = suspect.kind() == Finding.Kind.BRINGS_BACK;
        }

        private static List<String> codeAround(Hunk hunk) {
            List<String> file = hunk.file().before();
            return file
                    .subList(
                            Math.max(0, hunk.span().oldStart() - AROUND),
                            Math.min(file.size(), hunk.span().oldEnd() + AROUND))
                    .stream()
                    .map(Comments::codeOf)
                    .toList();
        }

        boolean mayBePassedBy(Set<String> terms) {
            return hasTheReason(terms) || code.shared(terms) > 0 || commit != null;
        }

        boolean isPassedBy(Quote quote) {
            boolean goesBack = quote.is(Label.RESTORATION)
                    && !quote.is(Label.NEGATION)
                    && ((bringsBack && code.match(quote.terms()) >= Ranker.WHY.threshold(Threshold.ABOUT_THE_LINE))
                            || (commit != null && quote.text().contains(commit)));
            return goesBack || hasTheReason(quote.terms());
        }

        private boolean hasTheReason(Set<String> terms) {
            return TextTerms.shared(rationale.weights().keySet(), terms) >= FEWEST_TERMS
                    && rationale.match(terms) >= Ranker.UNDOES.threshold(Threshold.KNOWS_THE_REASON);
        }
    }
}
