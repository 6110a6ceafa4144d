package rekal.search.digest;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.capture.session.Role;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Threshold;
import rekal.search.statement.Label;

/** Chooses the few lines that a reviewer reads. Each section takes notes first, and then quotes of the turns that no writer has read. */
final class ReviewSelection {
    private static final int MOST_GOALS = 2;
    private static final int MOST_ASKED = 3;
    private static final int MOST_DECIDED = 4;
    private static final int MOST_REJECTED = 2;

    /** A quote with fewer terms does not say what it is about. */
    private static final int FEWEST_TERMS = 3;

    private final Verdicts verdicts;
    private final Initiative initiative;
    private final Outline outline;

    /** The sessions of which a writer has read all but thanks and routine. */
    private final Set<String> leftovers;

    private final List<Candidate<Said>> notes;
    private final List<Candidate<Said>> quotes;
    private final List<Candidate<Said>> requests;
    private final Selector<Said> selector = new Selector<>(Ranker.DIGEST);

    ReviewSelection(Digester digester, Verdicts verdicts) {
        this.verdicts = verdicts;
        initiative = new Initiative(digester.ranges(), digester.splitter());
        notes = NoteRanking.of(digester);
        outline = digester.outline();
        leftovers = digester.ranges().stream()
                .filter(range -> !range.notes().isEmpty() && range.hasOnlyLeftovers())
                .map(range -> range.session().id())
                .collect(Collectors.toSet());
        quotes = ranked(Offers.ofUnnoted(digester).statements());
        requests = ranked(requestsOf(digester));
    }

    /** Unlike a digest, the block does not list the commits, so it also has a request that only repeats a subject. */
    private static List<Candidate<Said>> requestsOf(Digester digester) {
        return digester.ranges().stream()
                .map(TurnRange::unnoted)
                .flatMap(range -> PointFinder.request(range, digester.splitter()).stream()
                        .map(request -> Offers.underItsCommit(request, range, digester.outline())))
                .toList();
    }

    /** Talk that led to none of the commits is not what is being reviewed. */
    private List<Candidate<Said>> ranked(List<Candidate<Said>> offers) {
        return offers.stream()
                .filter(offer -> offer.detail().point().commit() != null
                        && !offer.detail().source().rewound())
                .filter(offer -> !leftovers.contains(offer.detail().source().sessionId()))
                .filter(offer -> offer.quote().terms().size() >= FEWEST_TERMS)
                .map(offer -> Ranker.OVERVIEW.rerank(
                        offer,
                        outline.placeOf(offer)
                                .with(offer.detail().focus().on(offer.quote()).orElseThrow())))
                .toList();
    }

    ReviewSummary summary() {
        List<Candidate<Said>> asked = new ArrayList<>();
        fill(
                asked,
                MOST_GOALS,
                notes,
                note -> is(Point.Kind.GOAL, note)
                        && initiative.isOfAPerson(note)
                        && (asked.isEmpty() || isWeighty(note)));
        fill(asked, MOST_ASKED, notes, note -> isAChoice(note) && isWeighty(note) && initiative.isOfAPerson(note));
        List<Candidate<Said>> wishes = Stream.concat(requests.stream(), quotes.stream())
                .filter(initiative::isOfAPerson)
                .toList();
        fill(
                asked,
                1,
                wishes,
                wish -> is(Point.Kind.GOAL, wish)
                        && (isCarriedOut(wish) || !wish.quote().is(Label.CHORE)));
        fill(asked, 1, wishes, wish -> isTyped(wish) && isCarriedOut(wish));
        fill(asked, MOST_ASKED, wishes, this::isAnotherWish);
        fill(asked, MOST_ASKED, requests, request -> opensOtherWork(request, asked));

        List<Candidate<Said>> decided = new ArrayList<>();
        fill(
                decided,
                MOST_DECIDED,
                notes,
                note -> is(Point.Kind.DECISION, note) && isWeighty(note) && initiative.isOfTheAgent(note));
        fill(decided, MOST_DECIDED, quotes, quote -> isADecision(quote) && initiative.isOfTheAgent(quote));

        List<Candidate<Said>> rejected = new ArrayList<>();
        fill(rejected, MOST_REJECTED, notes, note -> is(Point.Kind.REJECTED, note) && isWeighty(note));
        fill(rejected, MOST_REJECTED, quotes, ReviewSelection::isARejection);
        return new ReviewSummary(pointsOf(asked), pointsOf(decided), pointsOf(rejected), List.of());
    }

    private void fill(
            List<Candidate<Said>> section, int most, List<Candidate<Said>> offers, Predicate<Candidate<Said>> wanted) {
        Selector<Said>.Queue queue = selector.queue(offers);
        while (section.size() < most) {
            Optional<Candidate<Said>> next = queue.poll(wanted);
            if (next.isEmpty()) {
                return;
            }
            verdicts.on(next.get())
                    .filter(ReviewSelection::holds)
                    .filter(selector::take)
                    .ifPresent(section::add);
        }
    }

    /** The block marks nothing, so it has only what holds. */
    private static boolean holds(Candidate<Said> judged) {
        return !judged.detail().point().standing().isDead();
    }

    private static List<Point> pointsOf(List<Candidate<Said>> section) {
        Comparator<Candidate<Said>> goalsFirst = Comparator.comparing(line -> !is(Point.Kind.GOAL, line));
        return section.stream()
                .sorted(goalsFirst.thenComparing(Said.IN_TIME))
                .map(line -> line.detail().point())
                .toList();
    }

    private static boolean is(Point.Kind kind, Candidate<Said> offer) {
        return offer.detail().kind() == kind;
    }

    private static boolean isAChoice(Candidate<Said> note) {
        return is(Point.Kind.RULE, note) || is(Point.Kind.DECISION, note);
    }

    /** A writer gives the lightest weight to what a reviewer need not know. */
    private static boolean isWeighty(Candidate<Said> note) {
        return NoteRanking.stored(note).weight() > 1;
    }

    private static boolean isGood(Candidate<Said> offer) {
        return offer.score() >= Ranker.OVERVIEW.threshold(Threshold.LEAST_SCORE);
    }

    /** A list mostly reports what was done. */
    private static boolean isAPlainStatement(Quote quote) {
        return !quote.isList() && !quote.is(Label.CHORE) && !quote.is(Label.HEDGE);
    }

    /** "Reverted" may only describe what the code does. */
    private static boolean isARejection(Candidate<Said> offer) {
        Quote quote = offer.quote();
        boolean weighty = isGood(offer) || offer.features().valueOf(Feature.CLOSING) > 0;
        return is(Point.Kind.REJECTED, offer)
                && isAPlainStatement(quote)
                && (quote.is(Label.REVERSAL) ? quote.givesAReason() : weighty);
    }

    /** Most later prompts only steer the work. One counts if it is a rule or a plan, or if a commit tells of it. */
    private boolean isAnotherWish(Candidate<Said> offer) {
        if (isTyped(offer) && CorrectionFinder.statesARule(offer.quote())) {
            return true;
        }
        return is(Point.Kind.GOAL, offer)
                && selector.isOfANewTurn(offer)
                && !offer.quote().is(Label.CHORE)
                && (offer.detail().source().role() == Role.PLAN || isCarriedOut(offer));
    }

    /** Each session that made a commit was asked for something, also if no commit's message repeats it. */
    private boolean opensOtherWork(Candidate<Said> request, List<Candidate<Said>> asked) {
        String session = request.detail().source().sessionId();
        return initiative.isOfAPerson(request)
                && !request.quote().is(Label.CHORE)
                && asked.stream()
                        .noneMatch(line -> line.detail().source().sessionId().equals(session));
    }

    /** A refusal belongs among what was rejected. */
    private static boolean isTyped(Candidate<Said> offer) {
        return offer.features().valueOf(Feature.HUMAN) > 0 && !is(Point.Kind.REJECTED, offer);
    }

    private boolean isCarriedOut(Candidate<Said> wish) {
        return outline.shareIn(wish.detail().point().commit(), wish.quote())
                >= Ranker.DIGEST.threshold(Threshold.ON_THE_TOPIC);
    }

    /** Without an alternative or a reason, it only reports the change, which the reviewer has before them. */
    private static boolean isADecision(Candidate<Said> offer) {
        Quote quote = offer.quote();
        boolean both = quote.is(Label.DECISION) && quote.is(Label.REASON);
        boolean either = quote.is(Label.DECISION) || quote.is(Label.REASON);
        return is(Point.Kind.DECISION, offer) && isAPlainStatement(quote) && (both || (either && isGood(offer)));
    }
}
