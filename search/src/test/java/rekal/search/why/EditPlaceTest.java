package rekal.search.why;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.search.quote.Ranker;

class EditPlaceTest {
    private static final List<StoredTurn> TURNS = List.of(
            turn(0, Role.HUMAN, "Deliveries get lost", false),
            turn(1, Role.ASSISTANT, "a) Queue them. b) Retry them.", false),
            turn(2, Role.HUMAN, "Drop them all", true),
            turn(3, Role.ASSISTANT, "a) Queue them. b) Retry them.", false),
            turn(4, Role.HUMAN, "do b", false),
            turn(5, Role.ASSISTANT, "Writing the class.", false),
            turn(6, Role.ASSISTANT, "They are retried now.", false),
            turn(7, Role.HUMAN, "Rename the module", false));

    private final EditPlace place =
            new EditPlace(TURNS, 5, turn -> !turn.content().equals("do b"));

    private static StoredTurn turn(int index, Role role, String text, boolean rewound) {
        return new StoredTurn(index, role, text, null, rewound);
    }

    private List<Integer> turnsWith(String feature) {
        return IntStream.range(0, TURNS.size())
                .filter(at -> Ranker.WHY.explain(place.features(at)).containsKey(feature))
                .boxed()
                .toList();
    }

    @Test
    void theRequestIsTheLastLiveTurnThatAsksForSomething() {
        assertThat(turnsWith("request")).containsExactly(0);
        assertThat(place.isLive(2)).isFalse();
    }

    @Test
    void theExchangeEndsWhenThePersonSpeaksAgain() {
        assertThat(turnsWith("same_exchange")).containsExactly(0, 1, 2, 3, 4, 5, 6);
        assertThat(turnsWith("closing")).containsExactly(6);
    }

    @Test
    void aShortReplyPicksOnlyFromTheTurnThatItAnswers() {
        assertThat(turnsWith("agreed_to")).containsExactly(3);
        assertThat(place.pickedFrom(3)).containsExactly("b");
        assertThat(place.pickedFrom(1)).isEmpty();
    }
}
