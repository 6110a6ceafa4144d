package rekal.search.why;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.search.quote.Feature;
import rekal.search.quote.FeatureVector;
import rekal.search.statement.Options;

/** Says where each turn of a session stands to one edit. A turn is given by its place in the list. */
final class EditPlace {
    /** A turn that is so many turns from the edit is half as near as the one next to it. */
    private static final int HALF_NEAR = 4;

    private static final int USUAL_STATEMENT = 120;
    private static final int SHORT_REPLY = 100;
    private static final int TASK_LENGTH = 400;
    private static final int MOST_REQUESTS = 5;

    private final List<StoredTurn> turns;

    /** The last turn before the edit. */
    private final int edit;

    /** The person's last turns before the edit that ask for something, the latest first. */
    private final List<Integer> requests = new ArrayList<>();

    /** The person's last turn before the edit, whatever it says. */
    private final int reply;

    /** The person's first turn after the edit. */
    private final int end;

    private final int closing;
    private final int plan;

    /** {@code asks} tests whether a person's turn says more than "yes". */
    EditPlace(List<StoredTurn> turns, int editTurn, Predicate<StoredTurn> asks) {
        this.turns = turns;
        edit = Math.max(
                0, (int) turns.stream().filter(turn -> turn.index() <= editTurn).count() - 1);
        reply = last(Role.HUMAN, edit);
        for (int at = reply; at >= 0 && requests.size() < MOST_REQUESTS; at = last(Role.HUMAN, at - 1)) {
            if (asks.test(turns.get(at))) {
                requests.add(at);
            }
        }
        plan = last(Role.PLAN, edit);
        end = IntStream.range(edit + 1, turns.size())
                .filter(at -> turns.get(at).role() == Role.HUMAN)
                .findFirst()
                .orElse(turns.size());
        closing = last(Role.ASSISTANT, end - 1);
    }

    /** -1 if there is none up to that place. */
    private int last(Role role, int upTo) {
        int at = upTo;
        while (at >= 0 && !(isLive(at) && turns.get(at).role() == role)) {
            at--;
        }
        return at;
    }

    /** A rewound turn explains only an edit that was rewound with it. */
    boolean isLive(int at) {
        return !turns.get(at).abandoned() || turns.get(edit).abandoned();
    }

    FeatureVector features(int at) {
        StoredTurn turn = turns.get(at);
        int distance = at <= edit ? edit - at : at - edit - 1;
        int request = requests.indexOf(at);
        return FeatureVector.NONE
                .with(Feature.NEAR_EDIT, (double) HALF_NEAR / (HALF_NEAR + distance))
                .with(Feature.SAME_EXCHANGE, at < end && (requests.isEmpty() || at >= requests.getFirst()))
                .with(Feature.REQUEST, request < 0 ? 0 : 1 / (double) (1 + request))
                .with(Feature.AGREED_TO, isAgreedTo(at))
                .with(Feature.CLOSING, at == closing && at > edit)
                .with(Feature.PLAN, at == plan)
                .with(Feature.HUMAN, turn.role() == Role.HUMAN)
                .with(Feature.LONG_TURN, Math.log1p((double) turn.content().length() / USUAL_STATEMENT));
    }

    /** Whether no turn of the person lies between it and the edit. Even a short reply may have overturned what came before. */
    boolean belongsToTheEdit(int at) {
        return at >= reply && at < end;
    }

    private boolean isAgreedTo(int at) {
        return at == reply - 1 && turns.get(reply).content().length() <= SHORT_REPLY;
    }

    /** The options of a turn that the reply to it picked. */
    Set<String> pickedFrom(int at) {
        return isAgreedTo(at) ? Options.pickedBy(turns.get(reply).content()) : Set.of();
    }

    /** The start of what was said last before the edit, which mostly names the task. */
    String task() {
        return Titles.cut(turns.get(edit).content(), TASK_LENGTH);
    }

    boolean namesTheTask(int at) {
        return at == edit;
    }
}
