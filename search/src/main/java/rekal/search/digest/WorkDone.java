package rekal.search.digest;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.quote.Quote;
import rekal.search.statement.TextTerms;

/**
 * What came of some turns. A digest files them under their commits, and among several sessions it prefers what was done to what
 * was only talked of.
 *
 * @param messages those of their commits
 */
public record WorkDone(List<String> messages, List<Step> steps) {
    /** An edit or a commit command after a turn, and the commit that has it, if any does. */
    public record Step(int turn, @Nullable String commit) {}

    public TurnRange addedTo(TurnRange range) {
        NavigableSet<Integer> exchanges = range.exchanges();
        NavigableMap<Integer, List<Step>> working = steps.stream()
                .sorted(Comparator.comparingInt(Step::turn))
                .collect(Collectors.groupingBy(
                        step -> Objects.requireNonNull(exchanges.floor(step.turn())),
                        TreeMap::new,
                        Collectors.toList()));
        Set<String> committed = TextTerms.of(String.join("\n", messages));
        Focus focus = quote -> {
            boolean worked = quote.turn().role() == Role.PLAN
                    || working.containsKey(exchanges.floor(quote.turn().index()));
            return Optional.of(FeatureVector.NONE
                    .with(Feature.ONLY_TALK, !worked)
                    .with(Feature.COMMIT_MESSAGE, retold(quote, committed)));
        };
        Map<Integer, TurnRange.Leads> leads = new HashMap<>();
        for (StoredTurn turn : range.turns()) {
            int exchange = Objects.requireNonNull(exchanges.floor(turn.index()));
            List<Step> own = working.get(exchange);
            leads.put(turn.index(), own == null ? ofTalk(exchange, working) : ofWork(turn.index(), own));
        }
        return new TurnRange(
                range.session(),
                range.title(),
                range.turns(),
                leads,
                range.focus().and(focus),
                range.notes(),
                range.noted());
    }

    /** The share of a quote's terms that some messages have. Two more terms keep a very short quote from matching fully. */
    static double retold(Quote quote, Set<String> terms) {
        return (double) TextTerms.shared(quote.terms(), terms) / (quote.terms().size() + 2);
    }

    /** An exchange may make several commits. A turn leads to the next, and the closing words are likeliest about the last. */
    private static TurnRange.Leads ofWork(int turn, List<Step> steps) {
        List<Step> committed =
                steps.stream().filter(step -> step.commit() != null).toList();
        String likeliest = committed.stream()
                .filter(step -> step.turn() >= turn)
                .findFirst()
                .or(() -> committed.reversed().stream().findFirst())
                .map(Step::commit)
                .orElse(null);
        return new TurnRange.Leads(likeliest, commitsOf(committed), false);
    }

    /** Talk leads to the work that follows it, unless its words show that it looks back. */
    private static TurnRange.Leads ofTalk(int exchange, NavigableMap<Integer, List<Step>> working) {
        List<String> next = commitsOf(stepsOf(working.higherEntry(exchange)));
        List<String> before = commitsOf(stepsOf(working.lowerEntry(exchange)));
        return new TurnRange.Leads(
                next.isEmpty() ? null : next.getFirst(),
                Stream.concat(next.stream(), before.stream()).toList(),
                true);
    }

    private static List<Step> stepsOf(Map.@Nullable Entry<Integer, List<Step>> exchange) {
        return exchange == null ? List.of() : exchange.getValue();
    }

    private static List<String> commitsOf(List<Step> steps) {
        return steps.stream()
                .flatMap(step -> Stream.ofNullable(step.commit()))
                .distinct()
                .toList();
    }
}
