package rekal.search.why;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.CommitDiff;
import rekal.capture.git.CommitMessage;
import rekal.capture.ledger.StoredNote;
import rekal.capture.session.Role;
import rekal.index.link.Links;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Threshold;
import rekal.search.standing.Standing;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/**
 * Offers the reasons for some lines to a caller that chooses among them by itself. It runs no git, and looks up no standing. For one
 * request.
 *
 * <p>Each offer has the feature {@link Feature#FIT}, by which those of different sources can be compared.
 */
public final class ReasonOffers {
    private static final int MOST = 3;

    /** The characters of one reason, so that a hook can give it whole. */
    private static final int ROOM = 340;

    /** A reason, and the note that it is, if any. */
    public record Offer(Reason reason, @Nullable StoredNote note) {}

    private final IndexSnapshot snapshot;
    private final Splitter splitter;
    private final CodeContext context;
    private final CodeTerms terms;

    public ReasonOffers(IndexSnapshot snapshot, Splitter splitter, CodeContext context) {
        this.snapshot = snapshot;
        this.splitter = splitter;
        this.context = context;
        terms = CodeTerms.of(context, snapshot);
    }

    /** Whether some words are enough of the code's own to be about it. */
    public boolean areNamedBy(Quote quote) {
        return terms.areNamedBy(quote);
    }

    /**
     * The notes that cover the lines, or are clearly about them.
     *
     * @param notes by family
     * @param writers the families that wrote the lines
     */
    public List<Candidate<Offer>> notesOn(
            CodePlace place, Map<Integer, List<StoredNote>> notes, Set<Integer> writers, Links links)
            throws IOException {
        List<NoteRanker.Noted> noted = new ArrayList<>();
        notes.forEach((family, own) -> own.forEach(note ->
                noted.add(new NoteRanker.Noted(note, family, writers.contains(family), writers.contains(family)))));
        NoteRanker ranker = NoteRanker.of(splitter, terms, List.of(place), noted, links::homesOf);
        return offered(
                noted.stream().flatMap(note -> ranker.forLine(note).stream()),
                Ranker.LINE_NOTE.threshold(Threshold.WEAK_REASON));
    }

    /** Of a family's notes on one commit, those that tell most of the code. */
    public List<Candidate<Offer>> notesOfTheWork(int family, List<StoredNote> notes) throws IOException {
        NoteRanker ranker = new NoteRanker(splitter, terms, List.of());
        return offered(
                notes.stream().map(note -> ranker.forWork(new NoteRanker.Noted(note, family, true, true))),
                Ranker.MAIN_NOTE.threshold(Threshold.WEAK_REASON));
    }

    private List<Candidate<Offer>> offered(Stream<Candidate<NoteRanker.Fit>> ranked, double weak) throws IOException {
        List<Candidate<Offer>> offers = new ArrayList<>();
        for (Candidate<NoteRanker.Fit> each :
                ranked.sorted(Candidate.bestFirst()).limit(MOST).toList()) {
            StoredNote note = each.detail().note();
            boolean forbids = note.kind() == StoredNote.Kind.REJECTED || note.kind() == StoredNote.Kind.RULE;
            FeatureVector features = FeatureVector.NONE
                    .with(Feature.NOTE, true)
                    .with(Feature.COVERS, each.detail().covers())
                    .with(Feature.CODE, each.features().valueOf(Feature.CODE))
                    .with(Feature.WRITERS_WEIGHT, note.weight() - 1)
                    .with(Feature.GOAL, note.kind() == StoredNote.Kind.GOAL)
                    .with(Feature.REFUSAL, forbids);
            offers.add(fitting(each.quote(), features, each.score() - weak, of(note, snapshot)));
        }
        return offers;
    }

    /** The best quotes of a family that wrote the lines, each of another turn. */
    public List<Candidate<Offer>> quotesOf(CodeWriter writer, Predicate<TurnRef> allowed) throws IOException {
        ReasonFilter filter =
                ReasonFilter.of(terms, new WhyEvidence(context, List.of(writer), List.of(), true), snapshot);
        List<Candidate<Credit>> written = WrittenReasons.of(snapshot, splitter, terms, writer).stream()
                .filter(each -> allowed.test(each.quote().turn()))
                .toList();
        return Excerpt.ofEachTurn(written, filter::tells).stream()
                .limit(MOST)
                .map(this::offered)
                .toList();
    }

    private Candidate<Offer> offered(Excerpt excerpt) {
        Candidate<Credit> lead = excerpt.lead();
        Selector<Credit> selector = new Selector<>(Ranker.WHY);
        selector.take(lead);
        selector.takeBest(
                excerpt.others(),
                excerpt.others().size(),
                other -> Excerpt.lengthOf(selector.chosen()) + other.quote().length() <= ROOM);
        List<Quote> quotes = selector.chosenOf(lead.quote().turn());
        String text = quotes.size() == 1 ? lead.quote().sentence() : Quote.joined(quotes);
        FeatureVector features = FeatureVector.NONE
                .with(Feature.CODE, lead.features().valueOf(Feature.CODE))
                .with(Feature.HUMAN, lead.quote().turn().role() == Role.HUMAN)
                .with(Feature.REQUEST, lead.features().valueOf(Feature.REQUEST));
        return fitting(
                Quote.ofText(splitter, lead.quote().turn(), text),
                features,
                lead.score() - Ranker.WHY.threshold(Threshold.WEAK_REASON),
                new Offer(Credit.reason(lead, text, terms.marks(text), Standing.UNKNOWN), null));
    }

    /** The paragraphs of a commit's message that are about the code. With {@code oneThing} all of them are, and its subject too. */
    public List<Candidate<Offer>> partsOf(CommitMessage message, boolean oneThing) {
        CommitDiff commit = new CommitDiff(
                message.sha(), message.author(), message.authored(), message.subject(), message.body(), List.of());
        CommitReasons reasons = new CommitReasons(splitter, terms, new WhyEvidence.Message(commit, false));
        return reasons.find(oneThing, true).stream()
                .sorted(Candidate.bestFirst())
                .limit(MOST)
                .map(each -> fitting(
                        each.quote(),
                        FeatureVector.NONE
                                .with(Feature.COMMIT_BODY, true)
                                .with(Feature.CODE, each.features().valueOf(Feature.CODE)),
                        each.score() - Ranker.MENTION.threshold(Threshold.WEAK_REASON),
                        of(each.quote(), message.author())))
                .toList();
    }

    private static Candidate<Offer> fitting(Quote quote, FeatureVector features, double fit, Offer offer) {
        return new Candidate<>(quote, features.with(Feature.FIT, fit), fit, offer);
    }

    /** How many lines the exchange of a writer's main edit wrote. */
    public static int linesOfTheExchange(CodeWriter writer, IndexSnapshot snapshot) throws IOException {
        return ReasonFilter.linesOfTheExchange(writer, snapshot);
    }

    /** A note as it is. */
    public static Offer of(StoredNote note, IndexSnapshot snapshot) throws IOException {
        Reason.Note about = Reason.Note.of(note);
        Explanation.Place place = about.cites().getFirst().place();
        Optional<Integer> family = snapshot.numberOf(note.sessionId());
        return new Offer(
                new Reason(
                        note.text(),
                        Reason.Kind.NOTE,
                        null,
                        family.isEmpty() ? null : snapshot.session(family.get()).author(),
                        place,
                        place.time(),
                        note.commit(),
                        false,
                        List.of(),
                        Map.of(),
                        Standing.UNKNOWN,
                        about),
                note);
    }

    /** A quote of a turn or of a commit's message, as it is. */
    public static Offer of(Quote quote, @Nullable String author) {
        Credit credit = quote.turn().role() == null
                ? new Credit(Reason.Kind.COMMIT, author, quote.turn().source(), false, false)
                : new Credit(Reason.Kind.WRITTEN, author, null, false, false);
        Candidate<Credit> unranked = new Candidate<>(quote, FeatureVector.NONE, 0, credit);
        return new Offer(Credit.reason(unranked, quote.sentence(), List.of(), Standing.UNKNOWN), null);
    }
}
