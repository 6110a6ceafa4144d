package rekal.search.why;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apiguardian.api.API;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.session.Role;
import rekal.index.passage.Voice;
import rekal.search.query.ParsedQuery;
import rekal.search.reason.Scorer;
import rekal.search.reason.Shortener;
import rekal.search.reason.Wording;

/** Chooses the turns that explain an edit: the request, the reasoning that led to it, and the closing explanation. */
@API(status = INTERNAL)
public final class Quotes {
    /** A session's turns. */
    public record Dialogue(String sessionId, List<StoredTurn> turns) {}

    private record Weighed(StoredTurn turn, double merit) {}

    private static final int LENGTH = 420;

    /** A closing remark shorter than this, such as "All tests pass now", gives way to an earlier, fuller one. */
    private static final int FULL = 100;

    private final Set<String> terms;
    private final List<Explanation.Quote> quotes = new ArrayList<>();

    private Quotes(String words) {
        terms = Set.copyOf(ParsedQuery.parse(words.replace('"', ' ')).terms());
    }

    /** {@code member} made the edit, and may be a subagent of {@code family}. */
    public static List<Explanation.Quote> of(Finding finding, Dialogue family, Dialogue member) {
        Quotes chosen = new Quotes(finding.words());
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
        request.ifPresent(turn -> quote(dialogue, turn, Set.of()));
        int from = request.map(StoredTurn::index).orElse(-1);
        live.stream()
                .filter(turn -> turn.index() > from
                        && (turn.role() == Role.PLAN
                                || (turn.role() == Role.ASSISTANT && Wording.explains(turn.content()))))
                .map(turn -> new Weighed(turn, merit(turn)))
                .max(Comparator.comparingDouble(Weighed::merit)
                        .thenComparingInt(weighed -> weighed.turn().index()))
                .ifPresent(best -> quote(dialogue, best.turn(), terms));
    }

    private double merit(StoredTurn turn) {
        return Scorer.forCode(terms).weigh(Shortener.of(turn.content(), terms, LENGTH), Voice.of(turn.role()))
                + (turn.content().length() >= FULL ? 0.5 : 0);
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
                .ifPresent(turn -> quote(dialogue, turn, terms));
        return !answers.isEmpty();
    }

    private void quote(Dialogue dialogue, StoredTurn turn, Set<String> about) {
        quotes.add(new Explanation.Quote(
                new Explanation.Place(dialogue.sessionId(), turn.index(), turn.time()),
                turn.role(),
                Shortener.of(turn.content(), about, LENGTH)));
    }
}
