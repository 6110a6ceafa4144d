package rekal.bench.corpus;

import java.time.Instant;
import java.util.Set;

/**
 * A question and what answers it.
 *
 * @param sessions the agents' own ids, any one of which counts; none if nothing answers it
 * @param turns the times of the answering turns
 */
public record Question(String text, String kind, Set<String> sessions, Set<Instant> turns) {
    public boolean isAnswerable() {
        return !sessions.isEmpty();
    }

    public Question reworded(String other) {
        return new Question(other, kind, sessions, turns);
    }
}
