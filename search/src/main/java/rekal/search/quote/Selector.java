package rekal.search.quote;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import rekal.search.statement.TurnRef;

/**
 * Chooses quotes one by one: each time the best that is left, if it repeats none of those chosen and the budget allows it.
 * For one request and one thread.
 */
public final class Selector<T> {
    /** Similarity is divided by at least this many terms, so that two short quotes do not count as repeats. */
    private static final int FEWEST_TERMS = 5;

    /** {@code number} breaks ties, in the order in which the candidates were given. */
    private record Offer<T>(Candidate<T> candidate, double value, int number) implements Comparable<Offer<T>> {
        @Override
        public int compareTo(Offer<T> other) {
            return value == other.value ? Integer.compare(number, other.number) : Double.compare(other.value, value);
        }
    }

    private final Ranker ranker;
    private final Predicate<Candidate<T>> budget;
    private final List<Candidate<T>> chosen = new ArrayList<>();
    private final Map<TurnRef, List<Quote>> byTurn = new HashMap<>();
    private final Map<String, List<Quote>> byTerm = new HashMap<>();
    private final Set<String> texts = new HashSet<>();

    public Selector(Ranker ranker) {
        this(ranker, _ -> true);
    }

    /** @param budget is asked last. If a quote fits, it sets the room aside and returns true */
    public Selector(Ranker ranker, Predicate<Candidate<T>> budget) {
        this.ranker = ranker;
        this.budget = budget;
    }

    /** Some candidates, which are handed out best first. */
    public final class Queue {
        private final PriorityQueue<Offer<T>> offers = new PriorityQueue<>();

        private Queue(Collection<Candidate<T>> candidates) {
            candidates.forEach(candidate -> offers.add(new Offer<>(candidate, candidate.score(), offers.size())));
        }

        /**
         * Removes and returns the best that is wanted and repeats nothing. Those that are better and are not wanted are dropped.
         * A candidate's value only falls as others are chosen, so it is worked out again only when it comes to the front.
         */
        public Optional<Candidate<T>> poll(Predicate<Candidate<T>> wanted) {
            while (!offers.isEmpty()) {
                Offer<T> offer = offers.remove();
                Candidate<T> candidate = offer.candidate();
                OptionalDouble value = wanted.test(candidate) ? valueOf(candidate) : OptionalDouble.empty();
                if (value.isPresent() && value.getAsDouble() >= offer.value()) {
                    return Optional.of(candidate);
                }
                value.ifPresent(lower -> offers.add(new Offer<>(candidate, lower, offer.number())));
            }
            return Optional.empty();
        }
    }

    public Queue queue(Collection<Candidate<T>> candidates) {
        return new Queue(candidates);
    }

    /** Chooses at most so many of some candidates, and returns them. */
    public List<Candidate<T>> takeBest(Collection<Candidate<T>> candidates, int most, Predicate<Candidate<T>> wanted) {
        Queue queue = queue(candidates);
        List<Candidate<T>> taken = new ArrayList<>();
        while (taken.size() < most && !queue.offers.isEmpty()) {
            queue.poll(wanted).filter(this::take).ifPresent(taken::add);
        }
        return taken;
    }

    /** Chooses one candidate, unless it repeats a chosen one or does not fit. */
    public boolean take(Candidate<T> candidate) {
        if (valueOf(candidate).isEmpty() || !budget.test(candidate)) {
            return false;
        }
        Quote quote = candidate.quote();
        chosen.add(candidate);
        texts.add(fullText(quote));
        byTurn.computeIfAbsent(quote.turn(), _ -> new ArrayList<>()).add(quote);
        quote.terms()
                .forEach(term ->
                        byTerm.computeIfAbsent(term, _ -> new ArrayList<>()).add(quote));
        return true;
    }

    /** In the order in which they were chosen. */
    public List<Candidate<T>> chosen() {
        return Collections.unmodifiableList(chosen);
    }

    public List<Quote> chosenOf(TurnRef turn) {
        return byTurn.getOrDefault(turn, List.of());
    }

    public boolean isOfANewTurn(Candidate<T> candidate) {
        return !byTurn.containsKey(candidate.quote().turn());
    }

    /** Its score beside what is chosen already. Empty if it repeats any of that. */
    private OptionalDouble valueOf(Candidate<T> candidate) {
        Quote quote = candidate.quote();
        List<Quote> ofItsTurn = chosenOf(quote.turn());
        if (texts.contains(fullText(quote)) || ofItsTurn.stream().anyMatch(quote::overlaps)) {
            return OptionalDouble.empty();
        }
        double similarity = greatestSimilarity(quote.terms());
        if (similarity > ranker.threshold(Threshold.REPEATS)) {
            return OptionalDouble.empty();
        }
        FeatureVector context =
                FeatureVector.NONE.with(Feature.SAME_TURN, ofItsTurn.size()).with(Feature.REPETITION, similarity);
        return OptionalDouble.of(candidate.score() + ranker.score(context));
    }

    /** The overlap coefficient: the share of the shorter quote's terms that the other has too. */
    private double greatestSimilarity(Set<String> terms) {
        Map<Quote, Integer> shared = new HashMap<>();
        for (String term : terms) {
            byTerm.getOrDefault(term, List.of()).forEach(other -> shared.merge(other, 1, Integer::sum));
        }
        double greatest = 0;
        for (Map.Entry<Quote, Integer> other : shared.entrySet()) {
            int fewer = Math.min(terms.size(), other.getKey().terms().size());
            greatest = Math.max(greatest, (double) other.getValue() / Math.max(fewer, FEWEST_TERMS));
        }
        return greatest;
    }

    private static String fullText(Quote quote) {
        return quote.text() + quote.answered().map(Quote::text).orElse("");
    }
}
