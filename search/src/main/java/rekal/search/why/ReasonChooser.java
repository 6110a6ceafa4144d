package rekal.search.why;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.session.Role;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.quote.Candidate;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Threshold;
import rekal.search.standing.Standing;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/** Chooses the few reasons to give for some code, from the four sources of {@link Reason.Kind}. For one request. */
public final class ReasonChooser {
    private static final int MOST = 3;

    /** The characters of all reasons together. */
    private static final int ROOM = 950;

    private static final int ROOM_OF_A_TURN = 390;

    /** A person's turn that adds fewer terms to the code's own only asks for it, or agrees. */
    private static final int FEWEST_NEW_TERMS = 5;

    /** An agent needs more words to say no more than that it is done. */
    private static final int FEWEST_NEW_TERMS_OF_AN_AGENT = 7;

    private final IndexSnapshot snapshot;
    private final Splitter splitter;
    private final WhyEvidence evidence;
    private final Predicate<TurnRef> allowed;
    private final @Nullable StandingLookup standings;
    private final CodeTerms terms;
    private final Map<Integer, List<Candidate<Credit>>> byFamily = new LinkedHashMap<>();

    /** For a caller that needs only {@link #quotesOf}. */
    public ReasonChooser(IndexSnapshot snapshot, Splitter splitter, WhyEvidence evidence, Predicate<TurnRef> allowed)
            throws IOException {
        this(snapshot, splitter, evidence, allowed, null);
    }

    /** Reads the sessions that wrote the code. Only the turns and messages that {@code allowed} accepts are quoted. */
    public ReasonChooser(
            IndexSnapshot snapshot,
            Splitter splitter,
            WhyEvidence evidence,
            Predicate<TurnRef> allowed,
            @Nullable StandingLookup standings)
            throws IOException {
        this.standings = standings;
        this.snapshot = snapshot;
        this.splitter = splitter;
        this.evidence = evidence;
        this.allowed = allowed;
        terms = CodeTerms.of(evidence.context(), snapshot);
        for (CodeWriter writer : evidence.writers()) {
            byFamily.computeIfAbsent(writer.family(), _ -> new ArrayList<>())
                    .addAll(allowed(WrittenReasons.of(snapshot, splitter, terms, writer)));
        }
    }

    /** Best first, but the dead ones last. Empty if nothing that was said is about the code. */
    public List<Reason> reasons() throws IOException {
        List<Candidate<Credit>> written =
                byFamily.values().stream().flatMap(List::stream).toList();
        ReasonJudge judge = new ReasonJudge(requireNonNull(standings), terms, evidence.inHead(), written);
        List<Candidate<Credit>> chosen = bestWritten(judge.reranked(telling(written)));
        boolean unexplained = chosen.isEmpty();

        List<Candidate<Credit>> messages = new ArrayList<>();
        for (WhyEvidence.Message message : evidence.commits()) {
            messages.addAll(allowed(
                    new CommitReasons(splitter, terms, message).find(!evidence.ofLines(), byFamily.isEmpty())));
        }
        bestBeside(chosen, messages, 1).forEach(message -> addMessage(message, chosen));

        if (evidence.ofLines()) {
            RelatedReasons related = RelatedReasons.of(snapshot, splitter, terms, evidence, !unexplained);
            if (unexplained) {
                chosen.addAll(bestBeside(chosen, allowed(related.discussed()), MOST - chosen.size()));
            }
            bestBeside(chosen, allowed(related.later()), 1).forEach(objection -> addOrReplaceLast(objection, chosen));
        }
        return filledUp(chosen, written, judge).stream()
                .sorted(Comparator.comparing(reason -> reason.standing().isDead()))
                .toList();
    }

    /** The best quotes of one family that wrote the code, each of another turn. Empty for any other family. */
    public List<Quote> quotesOf(int family) {
        return bestBeside(List.of(), nearTheBest(byFamily.getOrDefault(family, List.of())), MOST).stream()
                .map(Candidate::quote)
                .toList();
    }

    private List<Candidate<Credit>> allowed(List<Candidate<Credit>> candidates) {
        return candidates.stream()
                .filter(each -> allowed.test(each.quote().turn()))
                .toList();
    }

    /** Those that can be given as a reason. All that a session said is about its commit, but not about each line. */
    private List<Candidate<Credit>> telling(List<Candidate<Credit>> written) {
        return written.stream()
                .filter(each -> !evidence.ofLines() || each.score() >= Ranker.WHY.threshold(Threshold.LEAST_SCORE))
                .filter(each -> !isBare(each.quote()))
                .toList();
    }

    /** Whether its whole turn is a mere request, assent or report. */
    private boolean isBare(Quote quote) {
        int fewest = quote.turn().role() == Role.HUMAN ? FEWEST_NEW_TERMS : FEWEST_NEW_TERMS_OF_AN_AGENT;
        long added = quote.wholeTurn().stream()
                .flatMap(statement -> statement.terms().stream())
                .filter(term -> !terms.inTheFile().weights().containsKey(term))
                .distinct()
                .limit(fewest)
                .count();
        return added < fewest && !quote.givesAReason() && !quote.is(Label.FAULT);
    }

    /** The best may owe its score to its place alone. The others must have words of the code, or they tell of other code. */
    private List<Candidate<Credit>> bestWritten(List<Candidate<Credit>> written) {
        List<Candidate<Credit>> chosen = new ArrayList<>(bestBeside(List.of(), written, 1));
        List<Candidate<Credit>> others = nearTheBest(written).stream()
                .filter(each -> !evidence.ofLines()
                        || Ranker.WHY.score(terms.matchInTheFile(each.quote()))
                                >= Ranker.WHY.threshold(Threshold.ABOUT_THE_CODE))
                .toList();
        chosen.addAll(bestBeside(chosen, others, MOST - 1));
        return chosen;
    }

    private static List<Candidate<Credit>> nearTheBest(List<Candidate<Credit>> candidates) {
        double least = Candidate.bestScore(candidates) - Ranker.WHY.threshold(Threshold.BEHIND_BEST);
        return candidates.stream().filter(each -> each.score() >= least).toList();
    }

    /** A telling message goes before the weak reasons. Any other comes last, if there is room. */
    private static void addMessage(Candidate<Credit> message, List<Candidate<Credit>> chosen) {
        boolean isTelling = message.score() >= Ranker.MENTION.threshold(Threshold.TELLING_MESSAGE);
        long place = chosen.stream()
                .takeWhile(each -> !isTelling || each.score() >= Ranker.WHY.threshold(Threshold.WEAK_REASON))
                .count();
        chosen.add((int) place, message);
        if (chosen.size() > MOST) {
            chosen.removeLast();
        }
    }

    /** The best candidates that are each of a turn which is not quoted yet. */
    private static List<Candidate<Credit>> bestBeside(
            List<Candidate<Credit>> chosen, List<Candidate<Credit>> candidates, int most) {
        Selector<Credit> selector = having(chosen);
        return selector.takeBest(candidates, most, selector::isOfANewTurn);
    }

    private static Selector<Credit> having(List<Candidate<Credit>> chosen) {
        Selector<Credit> selector = new Selector<>(Ranker.WHY);
        chosen.forEach(selector::take);
        return selector;
    }

    private static void addOrReplaceLast(Candidate<Credit> reason, List<Candidate<Credit>> chosen) {
        if (chosen.size() == MOST) {
            chosen.removeLast();
        }
        chosen.add(reason);
    }

    /** Spends the room that is left on further quotes of the chosen turns. A dead quote never joins one that stands. */
    private List<Reason> filledUp(List<Candidate<Credit>> chosen, List<Candidate<Credit>> written, ReasonJudge judge)
            throws IOException {
        Selector<Credit> selector = having(chosen);
        List<Reason> reasons = new ArrayList<>();
        for (Candidate<Credit> first : chosen) {
            TurnRef turn = first.quote().turn();
            Standing standing = judge.of(first);
            List<Candidate<Credit>> others = new ArrayList<>();
            for (Candidate<Credit> other : written) {
                if (other.quote().turn().equals(turn)
                        && other.score() >= first.score() - Ranker.WHY.threshold(Threshold.CLOSE_TO_BEST)
                        && judge.of(other).isDead() == standing.isDead()) {
                    others.add(other);
                }
            }
            selector.takeBest(others, others.size(), other -> {
                int added = other.quote().length();
                return lengthOf(selector.chosenOf(turn).stream()) + added <= ROOM_OF_A_TURN
                        && lengthOf(selector.chosen().stream().map(Candidate::quote)) + added <= ROOM;
            });
            String text = Quote.joined(selector.chosenOf(turn));
            reasons.add(Credit.reason(first, text, terms.marks(text), standing));
        }
        return reasons;
    }

    private static int lengthOf(Stream<Quote> quotes) {
        return quotes.mapToInt(Quote::length).sum();
    }
}
