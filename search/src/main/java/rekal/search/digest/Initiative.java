package rekal.search.digest;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import rekal.capture.session.Role;
import rekal.search.quote.Candidate;
import rekal.search.quote.Neighbours;
import rekal.search.quote.Quote;
import rekal.search.quote.Ranker;
import rekal.search.quote.Threshold;
import rekal.search.statement.Label;
import rekal.search.statement.Splitter;
import rekal.search.statement.TextTerms;

/**
 * Tells whose choice a statement is. A person is behind what they typed or pasted, behind a plan, which an agent carries out only
 * once it is approved, and behind a proposal that the agent waited for their answer to. Many statements are clearly neither's.
 */
final class Initiative {
    private final Map<String, TurnRange> ranges = new HashMap<>();

    /** Each paragraph that a person is behind, in all the sessions: a plan may be carried out in another. */
    private final List<Quote> agreed;

    Initiative(List<TurnRange> all, Splitter splitter) {
        all.forEach(range -> ranges.put(range.session().id(), range));
        agreed = all.stream()
                .flatMap(range -> range.turns().stream()
                        .filter(turn ->
                                turn.role() == Role.HUMAN || turn.role() == Role.PLAN || range.isOnlyTalk(turn.index()))
                        .flatMap(turn ->
                                Neighbours.quotes(range.statementsOf(turn, splitter), Neighbours.Reach.BLOCK).stream()))
                .toList();
    }

    /** The note of a decision that cites both sides may tell how the agent answered. So it must also say that the person chose. */
    boolean isOfAPerson(Candidate<Said> candidate) {
        Point point = candidate.detail().point();
        boolean citesOne = point.sources().stream().anyMatch(this::isAPersons);
        boolean mayOnlyAnswer = point.isANote()
                && point.kind() == Point.Kind.DECISION
                && point.sources().stream().anyMatch(source -> source.role() != Role.HUMAN);
        return citesOne && (!mayOnlyAnswer || candidate.quote().is(Label.PERSON));
    }

    boolean isOfTheAgent(Candidate<Said> candidate) {
        Quote quote = candidate.quote();
        double most =
                Ranker.DIGEST.threshold(Threshold.SAME_MATTER) * quote.terms().size();
        return candidate.detail().point().sources().stream().allMatch(this::isSaidAtWork)
                && !quote.is(Label.PERSON)
                && agreed.stream()
                        // To ask about a choice afterwards is not to have made it.
                        .filter(other -> !requireNonNullElse(other.turn().time(), Instant.MIN)
                                .isAfter(candidate.detail().time()))
                        .noneMatch(other -> TextTerms.shared(quote.terms(), other.terms()) > most);
    }

    private boolean isAPersons(Point.Source source) {
        TurnRange range = ranges.get(source.sessionId());
        return range != null && range.isWithAPerson() && (source.role() == Role.HUMAN || source.role() == Role.PLAN);
    }

    /** A subagent has no range of its own, and no person to ask. */
    private boolean isSaidAtWork(Point.Source source) {
        TurnRange range = ranges.get(source.sessionId());
        return source.role() == Role.ASSISTANT && (range == null || !range.isOnlyTalk(source.turn()));
    }
}
