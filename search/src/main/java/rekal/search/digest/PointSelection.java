package rekal.search.digest;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.search.quote.Candidate;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Threshold;
import rekal.search.statement.Label;
import rekal.search.statement.Prose;
import rekal.search.statement.Statement;
import rekal.search.statement.TurnRef;

/**
 * Fills a page. Each piece of work opens with its goal, unless its heading tells that, and the next quote is always from the piece
 * that is furthest behind its share.
 */
final class PointSelection {
    private static final int MOST_ECHOES = 6;
    private static final int USUAL_LENGTH = 100;
    private static final int PERCENT_FOR_THE_DEAD = 15;

    /** What one piece of work, or one session, has to tell. */
    private static final class Share {
        final List<Candidate<Said>> goals = new ArrayList<>();
        final List<Candidate<Said>> offers = new ArrayList<>();
        Selector<Said>.@Nullable Queue queue;
        boolean hasCommits;
        int spent;

        /** Each of git's pieces of work gets a line before any gets its second. */
        boolean canWait() {
            return spent > 0 || !hasCommits;
        }

        /** Sainte-Laguë's rule, by characters. A piece with four times as much to quote gets twice the room. */
        double claim() {
            return Math.sqrt(offers.size()) / (spent + USUAL_LENGTH);
        }
    }

    private final Page page;
    private final List<Candidate<Said>> candidates;
    private final CosineSimilarity similarity;
    private final Selector<Said> selector;
    private final Verdicts verdicts;

    /** Dead quotes that would have been chosen, and now wait for those that stand. */
    private final Set<Quote> deferred = new HashSet<>();

    private boolean defersTheDead;

    private PointSelection(List<Candidate<Said>> candidates, Verdicts verdicts, Page page) {
        this.verdicts = verdicts;
        this.page = page;
        this.candidates = candidates;
        similarity =
                new CosineSimilarity(candidates.stream().map(Candidate::quote).toList());
        selector = new Selector<>(Ranker.DIGEST, this::reserve);
    }

    /** A quote that joins a chosen one needs no citation and no mark of its own. */
    private boolean reserve(Candidate<Said> candidate) {
        Point point = candidate.detail().point();
        return selector.chosen().stream().anyMatch(chosen -> goesOn(chosen, candidate) || goesOn(candidate, chosen))
                ? page.reserveWords(point)
                : page.reserve(point);
    }

    /** As many as the page has room for, in the order in which they were said. */
    static List<Point> of(Digester digester, Offers all, Verdicts verdicts, Page page) {
        PointSelection selection = new PointSelection(all.statements(), verdicts, page);
        Offers offers = new Offers(selection.offers(), all.requests(), all.messages());
        Outline outline = digester.outline();
        if (digester.ranges().size() > 1 || !outline.listed().isEmpty()) {
            selection.round(offers, some -> selection.piecesOfWork(some, outline), digester.putsDeadLast());
        }
        // The room that is left goes to what each session's own digest would have.
        selection.round(offers, selection::sessions, digester.putsDeadLast());
        return selection.joined();
    }

    private void round(Offers offers, Function<Offers, Collection<Share>> sharing, boolean deadLast) {
        deferred.clear();
        defersTheDead = deadLast;
        fill(sharing.apply(offers));
        defersTheDead = false;
        page.release();
        fill(sharing.apply(offers.keeping(deferred)));
    }

    /** The candidates that are good enough by themselves, ranked again with their focus and their echoes. */
    private List<Candidate<Said>> offers() {
        List<Candidate<Said>> offers = new ArrayList<>();
        for (int number = 0; number < candidates.size(); number++) {
            Candidate<Said> candidate = candidates.get(number);
            if (candidate.score() >= Ranker.DIGEST.threshold(Threshold.LEAST_SCORE) || isTitle(candidate)) {
                FeatureVector focus =
                        candidate.detail().focus().on(candidate.quote()).orElseThrow();
                offers.add(Ranker.DIGEST.rerank(candidate, focus.with(Feature.ECHO, echo(number))));
            }
        }
        return offers;
    }

    private double echo(int number) {
        TurnRef own = candidates.get(number).quote().turn();
        Map<TurnRef, Double> byTurn = new HashMap<>();
        similarity.sharingARareTerm(candidates.get(number).quote(), (other, cosine) -> {
            TurnRef turn = candidates.get(other).quote().turn();
            if (cosine >= Ranker.DIGEST.threshold(Threshold.ECHOES) && !turn.equals(own)) {
                byTurn.merge(turn, cosine, Math::max);
            }
        });
        return Math.log1p(byTurn.values().stream()
                .sorted(Comparator.reverseOrder())
                .limit(MOST_ECHOES)
                .mapToDouble(Double::doubleValue)
                .sum());
    }

    /** Among several sessions a plan's title tells the goal better than a first prompt, and only a prompt that asks for work tells it at all. */
    private Collection<Share> piecesOfWork(Offers all, Outline outline) {
        Map<String, Share> pieces = new LinkedHashMap<>();
        for (Candidate<Said> offer : all.statementsAndMessages()) {
            Point point = offer.detail().point();
            Candidate<Said> amongSeveral = Ranker.OVERVIEW.rerank(offer, outline.placeOf(offer));
            if (isTitle(offer) && !page.tellsTheGoalOf(point)) {
                shareOf(offer, pieces).goals.add(offer);
            }
            if (amongSeveral.score() >= Ranker.OVERVIEW.threshold(Threshold.LEAST_SCORE)) {
                shareOf(offer, pieces).offers.add(amongSeveral);
            }
        }
        for (Candidate<Said> request : all.requests()) {
            Quote quote = request.quote();
            if (quote.first().is(Label.ACTION)
                    && !quote.is(Label.CHORE)
                    && Prose.isMostlyWords(quote.text())
                    && !page.tellsTheGoalOf(request.detail().point())) {
                shareOf(request, pieces).goals.add(request);
            }
        }
        return pieces.values();
    }

    private Collection<Share> sessions(Offers all) {
        Map<String, Share> sessions = new LinkedHashMap<>();
        all.statementsAndMessages()
                .forEach(offer -> shareOf(offer, sessions).offers.add(offer));
        Stream.concat(all.requests().stream(), all.statements().stream().filter(PointSelection::isTitle))
                .sorted(Said.IN_TIME)
                .forEach(goal -> shareOf(goal, sessions).goals.add(goal));
        return sessions.values();
    }

    private Share shareOf(Candidate<Said> candidate, Map<String, Share> shares) {
        Point point = candidate.detail().point();
        Share share = shares.computeIfAbsent(page.pieceOf(point), _ -> new Share());
        share.hasCommits = page.tellsTheGoalOf(point);
        return share;
    }

    private static boolean isTitle(Candidate<Said> candidate) {
        return candidate.quote().first().form() == Statement.Form.TITLE;
    }

    private void fill(Collection<Share> pieces) {
        PriorityQueue<Share> waiting = new PriorityQueue<>(
                Comparator.comparing(Share::canWait).thenComparing(Share::claim, Comparator.reverseOrder()));
        waiting.addAll(pieces);
        while (!waiting.isEmpty()) {
            Share piece = waiting.remove();
            if (takeNext(piece)) {
                waiting.add(piece);
            }
        }
    }

    private boolean takeNext(Share piece) {
        Selector<Said>.Queue queue = piece.queue;
        if (queue == null) {
            queue = selector.queue(piece.offers);
            piece.queue = queue;
            if (piece.goals.stream()
                    .anyMatch(goal ->
                            admitted(goal).filter(own -> take(own, piece)).isPresent())) {
                return true;
            }
        }
        Optional<Candidate<Said>> next;
        do {
            next = queue.poll(offer -> page.mayFit(offer.quote().length()));
        } while (next.isPresent()
                && admitted(next.get())
                        .filter(own -> take(latestWordOn(own), piece))
                        .isEmpty());
        return next.isPresent();
    }

    /** With its standing. Empty if it is left out, or must wait. */
    private Optional<Candidate<Said>> admitted(Candidate<Said> candidate) {
        Optional<Candidate<Said>> judged = verdicts.on(candidate);
        if (!defersTheDead || judged.filter(PointSelection::isDead).isEmpty()) {
            return judged;
        }
        // A reader must also learn that something was given up.
        if (deferred.isEmpty()) {
            page.holdBack(PERCENT_FOR_THE_DEAD);
        }
        deferred.add(candidate.quote());
        return Optional.empty();
    }

    private static boolean isDead(Candidate<Said> candidate) {
        return candidate.detail().point().standing().isDead();
    }

    private boolean take(Candidate<Said> candidate, Share piece) {
        boolean taken = selector.take(candidate);
        piece.spent += taken ? candidate.quote().length() : 0;
        return taken;
    }

    /** The candidate itself, or the last of those that overturn it one after the other. */
    private Candidate<Said> latestWordOn(Candidate<Said> candidate) {
        // A clock that was set back can make quotes overturn each other in a circle.
        Set<Quote> seen = new HashSet<>();
        Candidate<Said> latest = candidate;
        while (!latest.detail().point().isOfAMessage() && seen.add(latest.quote())) {
            latest = overturning(latest).orElse(latest);
        }
        return latest;
    }

    private Optional<Candidate<Said>> overturning(Candidate<Said> earlier) {
        List<Candidate<Said>> later = new ArrayList<>();
        similarity.sharingATerm(earlier.quote(), (other, cosine) -> {
            if (Overturning.overturns(candidates.get(other), earlier, cosine)) {
                verdicts.on(candidates.get(other))
                        .filter(judged -> !isDead(judged) || isDead(earlier))
                        .ifPresent(later::add);
            }
        });
        return later.stream().min(Candidate.bestFirst());
    }

    /** Quotes of one kind that follow each other in a turn become one point. */
    private List<Point> joined() {
        List<Point> points = new ArrayList<>();
        Candidate<Said> before = null;
        for (Candidate<Said> candidate :
                selector.chosen().stream().sorted(Said.IN_TIME).toList()) {
            Point point = candidate.detail().point();
            if (before != null && goesOn(before, candidate)) {
                String text = points.removeLast().text() + " " + point.text();
                point = new Point(point.kind(), text, point.sources(), null, point.commit(), point.standing());
            }
            points.add(point);
            before = candidate;
        }
        return points;
    }

    private static boolean goesOn(Candidate<Said> before, Candidate<Said> next) {
        Point first = before.detail().point();
        Point second = next.detail().point();
        return before.quote().precedes(next.quote())
                && first.kind() == second.kind()
                && first.standing().equals(second.standing())
                && Objects.equals(first.commit(), second.commit())
                && first.text().endsWith(".")
                && first.answering() == null
                && second.answering() == null
                && next.quote().first().form() != Statement.Form.LIST_ITEM;
    }
}
