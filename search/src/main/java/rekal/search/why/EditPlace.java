package rekal.search.why;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.search.reason.Wording;

/** Where the turns of a session stand to one edit. A turn is given by its place in the list. */
final class EditPlace {
    /** What a turn may be to the edit, and what that is worth. */
    enum Standing {
        /** From 1 for the turns just before and after the edit, down to 0 far from it. */
        NEAR(1.7),
        /** Between the request for the edit and the next request. */
        EXCHANGE(1.5),
        /** The request for the edit, and less so the few before it. */
        REQUEST(2.7),
        /** What a short reply, such as "yes" or "do b", answered. */
        AGREED(1.7),
        /** The last answer of the exchange. */
        CLOSING(1),
        /** The plan that was being carried out. */
        PLAN(1.8),
        /** After the exchange. */
        LATER(-0.7),
        SUMMARY(-0.9),
        /** A person's turn. */
        HUMAN(1.1),
        /** Grows with the logarithm of its length: a long turn is about many things. */
        LONG(-0.7);

        final double weight;

        Standing(double weight) {
            this.weight = weight;
        }
    }

    private static final double HALF_NEAR = 4;
    private static final double ONE_STATEMENT = 120;
    private static final int SHORT_REPLY = 100;
    private static final int LEAD_LENGTH = 400;
    private static final int REQUESTS = 5;

    private final List<StoredTurn> turns;
    private final int edit;
    private final int request;
    private final List<Integer> requests;
    private final int end;
    private final int closing;
    private final int plan;
    private final int reply;

    EditPlace(List<StoredTurn> turns, int editTurn) {
        this.turns = turns;
        edit = Math.max(
                0, (int) turns.stream().filter(turn -> turn.index() <= editTurn).count() - 1);
        request = last(edit, EditPlace::asks);
        requests = IntStream.iterate(request, at -> at >= 0, at -> last(at - 1, EditPlace::asks))
                .limit(REQUESTS)
                .boxed()
                .toList();
        plan = last(edit, turn -> turn.role() == Role.PLAN);
        reply = last(edit, turn -> turn.role() == Role.HUMAN);
        end = IntStream.range(edit + 1, turns.size())
                .filter(at -> turns.get(at).role() == Role.HUMAN)
                .findFirst()
                .orElse(turns.size());
        closing = last(end - 1, turn -> turn.role() == Role.ASSISTANT);
    }

    private int last(int from, Predicate<StoredTurn> wanted) {
        int at = from;
        while (at >= 0 && !(isLive(at) && wanted.test(turns.get(at)))) {
            at--;
        }
        return at;
    }

    private static boolean asks(StoredTurn turn) {
        return turn.role() == Role.HUMAN && Wording.isRequest(turn.content());
    }

    /** A rewound turn explains only an edit that was rewound with it. */
    boolean isLive(int at) {
        return !turns.get(at).abandoned() || turns.get(edit).abandoned();
    }

    double worth(int at) {
        double sum = 0;
        for (Standing standing : Standing.values()) {
            sum += standing.weight * share(standing, at);
        }
        return sum;
    }

    double share(Standing standing, int at) {
        return switch (standing) {
            case NEAR -> HALF_NEAR / (HALF_NEAR + (at <= edit ? edit - at : at - edit - 1));
            case EXCHANGE -> at >= request && at < end ? 1 : 0;
            case REQUEST -> requests.contains(at) ? 1.0 / (1 + requests.indexOf(at)) : 0;
            case AGREED -> isAgreedTo(at) ? 1 : 0;
            case CLOSING -> at == closing && at > edit ? 1 : 0;
            case PLAN -> at == plan ? 1 : 0;
            case LATER -> at >= end ? 1 : 0;
            case HUMAN -> turns.get(at).role() == Role.HUMAN ? 1 : 0;
            case LONG -> Math.log1p(turns.get(at).content().length() / ONE_STATEMENT);
            case SUMMARY -> turns.get(at).role() == Role.SUMMARY ? 1 : 0;
        };
    }

    private boolean isAgreedTo(int at) {
        return at == reply - 1 && turns.get(reply).content().length() <= SHORT_REPLY;
    }

    /** The labels of the items that the reply to a turn chose from it. */
    Set<String> chosenFrom(int at) {
        return isAgreedTo(at) ? Wording.choices(turns.get(reply).content()) : Set.of();
    }

    /** The start of what was said last before the edit. */
    String lead() {
        return Titles.cut(turns.get(edit).content(), LEAD_LENGTH);
    }

    /** The turn that names the task cannot vouch for itself. */
    boolean isLead(int at) {
        return at == edit;
    }
}
