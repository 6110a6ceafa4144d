package rekal.search.why;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apiguardian.api.API;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.IndexedTurns;
import rekal.search.reason.Scorer;
import rekal.search.reason.Shortener;
import rekal.search.reason.Topic;
import rekal.search.reason.Wording;

/** Chooses the turns that explain an edit: the request, the reasoning that led to it, and the closing explanation. */
@API(status = INTERNAL)
public final class Quotes {
    /** A session's turns. */
    private record Dialogue(String sessionId, List<StoredTurn> turns) {
        static Dialogue of(IndexSnapshot snapshot, int session, long time) throws IOException {
            return new Dialogue(snapshot.session(session).id(), new IndexedTurns(snapshot).of(session, time));
        }
    }

    private static final int LENGTH = 420;
    private static final int LOOKED_BACK = 20;

    /** A closing remark shorter than this, such as "All tests pass now", gives way to an earlier, fuller one. */
    private static final int FULL = 100;

    private final Scorer scorer;
    private final List<Explanation.Quote> quotes = new ArrayList<>();

    private Quotes(Scorer scorer) {
        this.scorer = scorer;
    }

    public static List<Explanation.Quote> of(IndexSnapshot snapshot, Finding finding, CodeContext context)
            throws IOException {
        Quotes chosen = new Quotes(CodeTopics.of(context, snapshot).scorer(""));
        Dialogue family =
                Dialogue.of(snapshot, finding.link().family(), finding.link().time());
        Dialogue member = finding.link().member() == finding.link().family()
                ? family
                : Dialogue.of(snapshot, finding.link().member(), finding.link().time());
        int turn = finding.link().turn();
        if (member.sessionId().equals(family.sessionId())) {
            chosen.lead(family, turn);
            chosen.close(family, turn);
        } else {
            int meanwhile = family.turns().stream()
                    .filter(own -> own.time() != null
                            && own.time().toEpochMilli() <= finding.link().time())
                    .mapToInt(StoredTurn::index)
                    .max()
                    .orElse(0);
            chosen.lead(family, meanwhile);
            if (!chosen.close(member, turn)) {
                chosen.close(family, meanwhile);
            }
        }
        return chosen.quotes;
    }

    private void lead(Dialogue dialogue, int edit) {
        // A rewound turn explains only an edit that was rewound with it.
        List<StoredTurn> before =
                dialogue.turns().stream().filter(turn -> turn.index() <= edit).toList();
        List<StoredTurn> live = before.stream()
                .filter(turn -> !turn.abandoned() || before.getLast().abandoned())
                .toList();
        List<StoredTurn> prompts = live.reversed().stream()
                .filter(turn -> turn.role() == Role.HUMAN)
                .toList();
        int plan = live.stream()
                .filter(turn -> turn.role() == Role.PLAN)
                .mapToInt(StoredTurn::index)
                .max()
                .orElse(-1);
        Optional<StoredTurn> request = prompts.stream()
                .filter(turn -> Wording.isRequest(turn.content()))
                .findFirst()
                .or(() -> plan < 0 && !prompts.isEmpty() ? Optional.of(prompts.getLast()) : Optional.empty());
        request.ifPresent(turn -> quote(dialogue, turn, Shortener.of(turn.content(), LENGTH)));
        int from = request.map(StoredTurn::index).orElse(-1);
        live.reversed().stream()
                .filter(turn -> turn.index() > from
                        && (turn.role() == Role.PLAN
                                || (turn.role() == Role.ASSISTANT && Wording.explains(turn.content()))))
                .limit(LOOKED_BACK)
                .map(turn -> Map.entry(turn, merit(turn)))
                .max(Map.Entry.comparingByValue())
                .ifPresent(best -> quote(
                        dialogue, best.getKey(), scorer.bestOf(best.getKey().content(), LENGTH)));
    }

    private double merit(StoredTurn turn) {
        return scorer.relevance(Topic.termsOf(turn.content()))
                + (turn.role() == Role.PLAN ? 1 : 0)
                + (Wording.givesReason(Titles.cut(turn.content(), LENGTH)) ? 1 : 0);
    }

    /** Returns whether there was a closing explanation. */
    private boolean close(Dialogue dialogue, int edit) {
        List<StoredTurn> answers = new ArrayList<>();
        for (StoredTurn turn :
                dialogue.turns().stream().filter(turn -> turn.index() > edit).toList()) {
            if (turn.role() == Role.HUMAN && (!answers.isEmpty() || Wording.isRequest(turn.content()))) {
                break;
            }
            if (turn.role() == Role.ASSISTANT && Wording.explains(turn.content())) {
                answers.add(turn);
            }
        }
        answers.stream()
                .max(Comparator.<StoredTurn>comparingInt(
                                turn -> Math.min(FULL, turn.content().length()))
                        .thenComparingInt(StoredTurn::index))
                .ifPresent(turn -> quote(dialogue, turn, scorer.bestOf(turn.content(), LENGTH)));
        return !answers.isEmpty();
    }

    private void quote(Dialogue dialogue, StoredTurn turn, String text) {
        quotes.add(new Explanation.Quote(
                new Explanation.Place(dialogue.sessionId(), turn.index(), turn.time()), turn.role(), text));
    }
}
