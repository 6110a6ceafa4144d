package rekal.search.digest;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.HashSet;
import java.util.Set;
import org.apiguardian.api.API;
import rekal.capture.session.Role;
import rekal.search.reason.Topic;

/**
 * Lets through the statements that have most of a topic's words, and those that have some in a turn which is about it.
 *
 * @param matched the turns that a search for the topic quoted
 */
@API(status = INTERNAL)
public record TopicFocus(Topic topic, Set<Integer> matched) {
    private static final double MOST = 0.6;
    private static final double SOME = 0.3;
    private static final double FULLY = 4;

    /** What a statement counts for that only its turn's meaning ties to the topic. */
    private static final double BY_MEANING = 0.25;

    public TurnRange narrow(TurnRange stretch) {
        Set<Integer> about = new HashSet<>(matched);
        stretch.turns().stream()
                .filter(turn -> shareIn(Topic.termsOf(turn.content())) >= MOST)
                .forEach(turn -> about.add(turn.index()));
        return stretch.keeping(turn -> about.contains(turn.index())
                        || (turn.role() == Role.HUMAN
                                && (about.contains(turn.index() - 1) || about.contains(turn.index() + 1))))
                .focusedOn((turn, _, terms) -> {
                    double share = shareIn(terms);
                    return share >= SOME
                            ? FULLY * share * share
                            : matched.contains(turn.index()) && turn.content().length() < Candidates.TYPED_LENGTH
                                    ? BY_MEANING
                                    : 0;
                });
    }

    private double shareIn(Set<String> terms) {
        return topic.whole() == 0 ? 0 : topic.shared(terms) / topic.whole();
    }
}
