package rekal.search.why;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.quote.Candidate;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Threshold;
import rekal.search.standing.Standing;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/** Chooses the few reasons to give for some code, from the four sources of {@link Reason.Kind}. For one request. */
public final class ReasonChooser {
    private static final int MOST = 3;

    /** The characters of all reasons together. */
    private static final int ROOM = 1050;

    private static final int ROOM_OF_A_TURN = 560;

    private final IndexSnapshot snapshot;
    private final Splitter splitter;
    private final WhyEvidence evidence;
    private final Predicate<TurnRef> allowed;
    private final @Nullable StandingLookup standings;
    private final CodeTerms terms;
    private final Map<Integer, List<Candidate<Credit>>> byFamily = new LinkedHashMap<>();

    /** Reads the sessions that wrote the code. Only the turns and messages that {@code allowed} accepts are quoted. */
    public ReasonChooser(IndexSnapshot snapshot, Splitter splitter, WhyEvidence evidence, Predicate<TurnRef> allowed)
            throws IOException {
        this(snapshot, splitter, evidence, allowed, null);
    }

    /** Without {@code standings}, every standing is unknown. */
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

    /** Best first. */
    public List<Reason> reasons() throws IOException {
        return reasons(evidence.ofLines());
    }

    /** {@code withRelated} says whether sessions that did not write the code are searched too. */
    List<Reason> reasons(boolean withRelated) throws IOException {
        List<Candidate<Credit>> written =
                byFamily.values().stream().flatMap(List::stream).toList();
        List<Candidate<Credit>> chosen = new ArrayList<>(bestWritten(written));
        boolean unexplained = chosen.isEmpty();
        double best = Candidate.bestScore(written);

        List<Candidate<Credit>> messages = new ArrayList<>();
        for (WhyEvidence.Message message : evidence.commits()) {
            messages.addAll(
                    allowed(new CommitReasons(splitter, terms, message).find(!evidence.ofLines(), unexplained)));
        }
        for (Candidate<Credit> message : bestBeside(chosen, messages, 1)) {
            boolean lastIsWeak = chosen.size() == MOST
                    && chosen.getLast().score() < best - Ranker.WHY.threshold(Threshold.WEAK_REASON);
            if (chosen.size() < MOST
                    || (lastIsWeak && message.score() >= Ranker.MENTION.threshold(Threshold.TELLING_MESSAGE))) {
                addOrReplaceLast(message, chosen);
            }
        }

        if (withRelated) {
            RelatedReasons related = RelatedReasons.of(snapshot, splitter, terms, evidence, !unexplained);
            if (unexplained) {
                chosen.addAll(bestBeside(chosen, allowed(related.discussed()), MOST - chosen.size()));
            }
            bestBeside(chosen, allowed(related.later()), 1).forEach(objection -> addOrReplaceLast(objection, chosen));
        }
        return filledUp(chosen, within(written, Threshold.CLOSE_TO_BEST));
    }

    /** The best quotes of one family that wrote the code, each of another turn. Empty for any other family. */
    public List<Quote> quotesOf(int family) {
        return bestWritten(byFamily.getOrDefault(family, List.of())).stream()
                .map(Candidate::quote)
                .toList();
    }

    private List<Candidate<Credit>> allowed(List<Candidate<Credit>> candidates) {
        return candidates.stream()
                .filter(each -> allowed.test(each.quote().turn()))
                .toList();
    }

    private static List<Candidate<Credit>> bestWritten(List<Candidate<Credit>> written) {
        return bestBeside(List.of(), within(written, Threshold.BEHIND_BEST), MOST);
    }

    private static List<Candidate<Credit>> within(List<Candidate<Credit>> candidates, Threshold distance) {
        double least = Candidate.bestScore(candidates) - Ranker.WHY.threshold(distance);
        return candidates.stream().filter(each -> each.score() >= least).toList();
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

    /** Spends the room that is left on further quotes of the chosen turns. */
    private List<Reason> filledUp(List<Candidate<Credit>> chosen, List<Candidate<Credit>> others) throws IOException {
        Selector<Credit> selector = having(chosen);
        selector.takeBest(others, others.size(), other -> {
            int ofItsTurn = lengthOf(selector.chosenOf(other.quote().turn()).stream());
            int ofAll = lengthOf(selector.chosen().stream().map(Candidate::quote));
            int added = other.quote().length();
            return ofItsTurn > 0 && ofItsTurn + added <= ROOM_OF_A_TURN && ofAll + added <= ROOM;
        });
        List<Reason> reasons = new ArrayList<>();
        for (Candidate<Credit> first : chosen) {
            String text = Quote.joined(selector.chosenOf(first.quote().turn()));
            boolean judged = standings != null && first.quote().turn().role() != null;
            reasons.add(Credit.reason(
                    first, text, terms.marks(text), judged ? standings.of(first.quote()) : Standing.UNKNOWN));
        }
        return reasons;
    }

    private static int lengthOf(Stream<Quote> quotes) {
        return quotes.mapToInt(Quote::length).sum();
    }
}
