package rekal.search.digest;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.search.reason.Remark;
import rekal.search.reason.Remarks;
import rekal.search.reason.Shortener;
import rekal.search.reason.Stance;
import rekal.search.reason.Topic;
import rekal.search.reason.Wording;

/** Finds what a person was answering, in the agent's turn before. */
final class Antecedent {
    private static final int LONGEST = 170;

    /** An interrupted agent's last words are often a few turns back. */
    private static final int TURNS_BACK = 3;

    private Antecedent() {}

    /** The item that the reply names by its label, or else the remark that shares most words with it, or else the last. */
    static Optional<String> of(List<StoredTurn> turns, int at, String reply) {
        StoredTurn person = turns.get(at);
        return IntStream.rangeClosed(1, Math.min(at, TURNS_BACK))
                .mapToObj(back -> turns.get(at - back))
                .filter(turn -> person.index() - turn.index() <= TURNS_BACK
                        && (turn.role() == Role.ASSISTANT || turn.role() == Role.PLAN))
                .findFirst()
                .flatMap(turn -> nearest(Remarks.of(turn.content()), reply).or(() -> Optional.of(turn.content())))
                .map(text -> Shortener.of(Stance.withoutAssent(text), LONGEST).replaceFirst(":$", "."));
    }

    private static Optional<String> nearest(List<Remark> remarks, String reply) {
        Set<String> labels = Wording.choices(reply);
        Set<String> words = Topic.termsOf(reply);
        return remarks.stream()
                .filter(remark -> labels.contains(remark.label()))
                .findFirst()
                .or(() -> remarks.reversed().stream()
                        .filter(remark -> Wording.readsAsProse(remark.text()))
                        .max(Comparator.comparingLong(remark -> Topic.termsOf(remark.text()).stream()
                                .filter(words::contains)
                                .count())))
                .map(Remark::text);
    }
}
