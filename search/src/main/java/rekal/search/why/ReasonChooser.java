package rekal.search.why;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import rekal.index.lucene.IndexSnapshot;
import rekal.search.quote.Candidate;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Selector;
import rekal.search.quote.Threshold;
import rekal.search.standing.StandingLookup;
import rekal.search.statement.Splitter;
import rekal.search.statement.TurnRef;

/** Chooses the few reasons to give for some code, from all sources of {@link Reason.Kind} but notes. For one request. */
public final class ReasonChooser {
    private static final int MOST = 3;

    /** A standing takes time to find, so only the excerpts of so many turns get one. */
    private static final int MOST_JUDGED = 6;

    /** The characters of all reasons together. */
    private static final int ROOM = 1000;

    private final IndexSnapshot snapshot;
    private final Splitter splitter;
    private final WhyEvidence evidence;
    private final Predicate<TurnRef> allowed;
    private final StandingLookup standings;
    private final CodeTerms terms;
    private final ReasonFilter relevance;
    private final Map<Integer, List<Candidate<Credit>>> byFamily = new LinkedHashMap<>();

    /** Reads the sessions that wrote the code. Only the turns and messages that {@code allowed} accepts are quoted. */
    public ReasonChooser(
            IndexSnapshot snapshot,
            Splitter splitter,
            WhyEvidence evidence,
            Predicate<TurnRef> allowed,
            StandingLookup standings)
            throws IOException {
        this.snapshot = snapshot;
        this.splitter = splitter;
        this.evidence = evidence;
        this.allowed = allowed;
        this.standings = standings;
        terms = CodeTerms.of(evidence.context(), snapshot);
        relevance = ReasonFilter.of(terms, evidence, snapshot);
        for (CodeWriter writer : evidence.writers()) {
            byFamily.computeIfAbsent(writer.family(), _ -> new ArrayList<>())
                    .addAll(allowed(WrittenReasons.of(snapshot, splitter, terms, writer)));
        }
    }

    /** Best first, and what stands before what is dead. Empty if nothing that was said is about the code. */
    public List<Reason> reasons() throws IOException {
        return reasons(evidence.ofLines());
    }

    /** {@code withRelated} says whether sessions that did not write the code are searched too. */
    List<Reason> reasons(boolean withRelated) throws IOException {
        List<Candidate<Credit>> written =
                byFamily.values().stream().flatMap(List::stream).toList();
        ReasonJudge judge = new ReasonJudge(standings, terms, evidence, written);
        Map<Quote, Excerpt> excerpts = excerptsOf(written, judge);
        List<Candidate<Credit>> chosen =
                bestWritten(excerpts.values().stream().map(Excerpt::lead).toList());
        boolean unexplained = chosen.isEmpty();

        List<Candidate<Credit>> messages = new ArrayList<>();
        for (WhyEvidence.Message message : evidence.commits()) {
            messages.addAll(
                    allowed(new CommitReasons(splitter, terms, message).find(!evidence.ofLines(), byFamily.isEmpty())));
        }
        bestBeside(chosen, messages, 1).forEach(message -> addMessage(message, chosen));

        if (withRelated) {
            RelatedReasons related = RelatedReasons.of(snapshot, splitter, terms, evidence, !unexplained);
            if (unexplained) {
                chosen.addAll(bestBeside(chosen, allowed(related.discussed()), MOST - chosen.size()));
            }
            bestBeside(chosen, allowed(related.later()), 1).forEach(objection -> addOrReplaceLast(objection, chosen));
        }
        // Lines of the past are explained by what was said of them, whatever has replaced them since.
        boolean ofPastLines = evidence.ofLines() && !evidence.current();
        return filledUp(chosen, excerpts, judge).stream()
                .sorted(Comparator.comparing(
                        reason -> !ofPastLines && reason.standing().isDead()))
                .toList();
    }

    /** The best quotes of one family that wrote the code, each of another turn. Empty for any other family. */
    public List<Quote> quotesOf(int family) {
        List<Candidate<Credit>> close = within(byFamily.getOrDefault(family, List.of()), Threshold.CLOSE_TO_BEST);
        return bestBeside(List.of(), close, MOST).stream().map(Candidate::quote).toList();
    }

    private List<Candidate<Credit>> allowed(List<Candidate<Credit>> candidates) {
        return candidates.stream()
                .filter(each -> allowed.test(each.quote().turn()))
                .toList();
    }

    /** The best excerpts, by their leads. A dead quote never joins one that stands. */
    private Map<Quote, Excerpt> excerptsOf(List<Candidate<Credit>> written, ReasonJudge judge) throws IOException {
        Set<Quote> likely = Excerpt.ofEachTurn(written, relevance::tells).stream()
                .limit(MOST_JUDGED)
                .flatMap(Excerpt::quotes)
                .collect(Collectors.toSet());
        List<Candidate<Credit>> standing = new ArrayList<>();
        List<Candidate<Credit>> dead = new ArrayList<>();
        for (Candidate<Credit> each : judge.reranked(
                written.stream().filter(each -> likely.contains(each.quote())).toList())) {
            (judge.of(each).isDead() ? dead : standing).add(each);
        }
        Map<Quote, Excerpt> excerpts = new LinkedHashMap<>();
        Stream.of(standing, dead)
                .flatMap(quotes -> Excerpt.ofEachTurn(quotes, relevance::tells).stream())
                .forEach(excerpt -> excerpts.put(excerpt.lead().quote(), excerpt));
        return excerpts;
    }

    private List<Candidate<Credit>> bestWritten(List<Candidate<Credit>> leads) {
        List<Candidate<Credit>> chosen = new ArrayList<>(bestBeside(List.of(), leads, 1));
        chosen.addAll(bestBeside(
                chosen,
                within(leads, Threshold.BEHIND_BEST).stream()
                        .filter(lead -> relevance.addsTo(chosen.getFirst(), lead))
                        .toList(),
                MOST - 1));
        return chosen;
    }

    private static List<Candidate<Credit>> within(List<Candidate<Credit>> candidates, Threshold distance) {
        double least = Candidate.bestScore(candidates) - Ranker.WHY.threshold(distance);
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

    /** Adds the other quotes of their excerpts, while there is room and they repeat nothing. */
    private List<Reason> filledUp(List<Candidate<Credit>> chosen, Map<Quote, Excerpt> excerpts, ReasonJudge judge)
            throws IOException {
        Selector<Credit> selector = having(chosen);
        List<Reason> reasons = new ArrayList<>();
        for (Candidate<Credit> lead : chosen) {
            Excerpt excerpt = excerpts.getOrDefault(lead.quote(), new Excerpt(lead, List.of()));
            selector.takeBest(
                    excerpt.others(),
                    excerpt.others().size(),
                    other -> Excerpt.lengthOf(selector.chosen()) + other.quote().length() <= ROOM);
            String text = Quote.joined(selector.chosenOf(lead.quote().turn()));
            reasons.add(Credit.reason(lead, text, terms.marks(text), judge.of(lead)));
        }
        return reasons;
    }
}
