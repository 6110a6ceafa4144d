package rekal.search.digest;

import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import rekal.capture.session.Role;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.statement.TextTerms;

/**
 * What came of some turns. Among several sessions, a digest prefers what was done to what was only talked of.
 *
 * @param messages those of their commits, oldest first
 * @param edited the turns after which the session edited a file
 */
public record WorkDone(List<String> messages, Set<Integer> edited) {
    public TurnRange addedTo(TurnRange range) {
        NavigableSet<Integer> exchanges = range.exchanges();
        Set<Integer> working = edited.stream().map(exchanges::floor).collect(Collectors.toSet());
        Set<String> committed = TextTerms.of(String.join("\n", messages));
        Focus focus = quote -> {
            boolean worked = quote.turn().role() == Role.PLAN
                    || working.contains(exchanges.floor(quote.turn().index()));
            // Two more terms keep a very short quote from matching fully.
            double retold = (double) TextTerms.shared(quote.terms(), committed)
                    / (quote.terms().size() + 2);
            return Optional.of(
                    FeatureVector.NONE.with(Feature.ONLY_TALK, !worked).with(Feature.COMMIT_MESSAGE, retold));
        };
        List<String> subjects = messages.stream()
                .map(message -> message.lines().findFirst().orElse(""))
                .toList();
        return new TurnRange(
                range.session(),
                range.title(),
                range.turns(),
                subjects,
                range.focus().and(focus));
    }
}
