package rekal.capture.reader;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import rekal.capture.session.Event;
import rekal.capture.session.Hashes;
import rekal.capture.session.TurnPrint;

/**
 * Tells apart imported conversations that have no ids and open alike. Two are the same only if one is the other with more at its end.
 * Otherwise the later one is named after the turn at which they part, so that a longer copy of it finds the same name again.
 */
public final class Namesakes {
    /** Emits a conversation's events as those of the session with an id. */
    public interface Telling<E extends Exception> {
        void tell(String id, EventSink sink) throws E;
    }

    private final Predicate<String> isStored;
    private final Function<String, Map<String, List<TurnPrint>>> storedOfSource;

    /** By source and native id: what is stored, and what this import has named so far. */
    private final Map<String, Map<String, List<TurnPrint>>> known = new HashMap<>();

    public Namesakes(Predicate<String> isStored, Function<String, Map<String, List<TurnPrint>>> storedOfSource) {
        this.isStored = isStored;
        this.storedOfSource = storedOfSource;
    }

    /** Whether some stored session has this native id. */
    public boolean isTaken(String id) {
        return isStored.test(id);
    }

    /** The id for a conversation. {@code opening} is the one made from how it opens. */
    public <E extends Exception> String idFor(String opening, Telling<E> conversation) throws E {
        String id = opening;
        while (true) {
            List<Event.Turn> turns = turnsOf(id, conversation);
            if (turns.isEmpty()) {
                return id;
            }
            List<TurnPrint> earlier = known.computeIfAbsent(
                            turns.getFirst().session().source(), source -> new HashMap<>(storedOfSource.apply(source)))
                    .computeIfAbsent(id, _ -> new ArrayList<>());
            Optional<UUID> parting = extend(earlier, turns);
            if (parting.isEmpty()) {
                return id;
            }
            id = Hashes.key(id, parting.get().toString()).toString();
        }
    }

    private static <E extends Exception> List<Event.Turn> turnsOf(String id, Telling<E> conversation) throws E {
        List<Event.Turn> turns = new ArrayList<>();
        Set<UUID> keys = new HashSet<>();
        conversation.tell(id, event -> {
            if (event instanceof Event.Turn turn && turn.session().nativeId().equals(id) && keys.add(turn.key())) {
                turns.add(turn);
            }
        });
        return turns;
    }

    /** Adds the turns that go on where the earlier ones end. If the two part before that, returns the key of the turn that differs. */
    private static Optional<UUID> extend(List<TurnPrint> earlier, List<Event.Turn> turns) {
        int next = 0;
        for (int at = 0; at < earlier.size() && next < turns.size(); at++) {
            Event.Turn turn = turns.get(next);
            if (earlier.get(at).key().equals(turn.key())) {
                next++;
            } else if (!wasCutShort(earlier, at, turn)) {
                return Optional.of(turn.key());
            }
        }
        turns.subList(next, turns.size()).forEach(turn -> earlier.add(TurnPrint.of(turn.key(), turn.text())));
        return Optional.empty();
    }

    /** A log may be saved while its last turn is still being written. The whole turn then follows its start. */
    private static boolean wasCutShort(List<TurnPrint> earlier, int at, Event.Turn whole) {
        return earlier.get(at).isStartOf(whole.text())
                && (at + 1 == earlier.size() || earlier.get(at + 1).key().equals(whole.key()));
    }
}
