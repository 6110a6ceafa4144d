package rekal.search.digest;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.search.reason.Topic;

/**
 * What came of a stretch. Among several sessions, a digest prefers what was done to what was only talked of.
 *
 * @param messages those of its commits, oldest first
 * @param edited the turns after which the session edited a file
 */
@API(status = INTERNAL)
public record WorkDone(List<String> messages, Set<Integer> edited) {
    private static final double ONLY_TALK = 0.4;
    private static final double PLAN = 1.5;
    private static final double NOT_IN_A_MESSAGE = 0.5;
    private static final double RETOLD = 3;

    /** A subject alone is too short to tell what did not matter. */
    private static final int FEWEST_TERMS = 15;

    public TurnRange weigh(TurnRange stretch) {
        NavigableSet<Integer> prompts = stretch.turns().stream()
                .filter(turn -> turn.role() == Role.HUMAN)
                .map(StoredTurn::index)
                .collect(Collectors.toCollection(TreeSet::new));
        prompts.add(-1);
        Set<Integer> working = edited.stream().map(prompts::floor).collect(Collectors.toSet());
        Set<String> said = Topic.termsOf(String.join("\n", messages));
        Focus weight = (turn, _, terms) -> {
            double retold = terms.stream().filter(said::contains).count() / (terms.size() + 2.0);
            double done = working.contains(prompts.floor(turn.index())) ? 1 : ONLY_TALK;
            return (turn.role() == Role.PLAN ? PLAN : done)
                    * ((said.size() < FEWEST_TERMS ? 1 : NOT_IN_A_MESSAGE) + RETOLD * retold * retold);
        };
        List<String> subjects = messages.stream()
                .map(message -> message.lines().findFirst().orElse(""))
                .toList();
        return new TurnRange(stretch.session(), stretch.title(), stretch.turns(), subjects, stretch.focus(), weight);
    }
}
