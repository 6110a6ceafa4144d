package rekal.search.standing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import rekal.index.link.TestFiles;
import rekal.index.lucene.Prompt;
import rekal.index.survival.TracedEdit;

/** A family's edits, by the exchange of its first session in which each was made. Exchanges are counted from 0. */
final class SessionWork {
    private final int head;
    private final List<Prompt> prompts;
    private final List<Prompt> requests;
    private final List<TracedEdit> edits;
    private final NavigableMap<Integer, List<TracedEdit>> byExchange = new TreeMap<>();
    private final Map<String, Boolean> tests = new HashMap<>();

    SessionWork(int head, List<Prompt> prompts, List<TracedEdit> edits) {
        this.head = head;
        this.prompts = prompts;
        this.edits = edits;
        requests = prompts.stream().filter(prompt -> !prompt.isPlan()).toList();
        for (TracedEdit traced : edits) {
            int exchange = exchangeOf(
                    traced.member(), traced.edit().turn(), traced.edit().time());
            byExchange.computeIfAbsent(exchange, _ -> new ArrayList<>()).add(traced);
        }
    }

    /** Only then are the words of any of their lines known. */
    static boolean anyLanded(List<TracedEdit> edits) {
        return edits.stream().flatMap(traced -> traced.lines().stream()).anyMatch(line -> line.landedIn() != null);
    }

    /** Many edits are of one file, and many quotes ask. */
    boolean isOfATest(TracedEdit traced) {
        return tests.computeIfAbsent(traced.edit().path(), TestFiles::has);
    }

    int head() {
        return head;
    }

    List<TracedEdit> edits() {
        return edits;
    }

    /** The exchanges that have an edit. */
    NavigableMap<Integer, List<TracedEdit>> byExchange() {
        return byExchange;
    }

    /** Only its time ties a subagent's turn to the session that it works for. */
    int exchangeOf(int member, int turn, long time) {
        int count = 0;
        for (Prompt request : requests) {
            count += (member == head ? request.turn() <= turn : request.time() <= time) ? 1 : 0;
        }
        return count;
    }

    /** The plans of an exchange and of the later ones, in order. */
    List<Prompt> plansFrom(int exchange) {
        return prompts.stream()
                .filter(prompt -> prompt.isPlan() && exchangeOf(head, prompt.turn(), prompt.time()) >= exchange)
                .toList();
    }

    /** The edits that a plan led to: those after it, up to the end of the first exchange that has any. */
    List<TracedEdit> carryingOut(int turn, long time) {
        return byExchange.tailMap(exchangeOf(head, turn, time), true).values().stream()
                .map(exchange -> exchange.stream()
                        .filter(traced ->
                                traced.member() != head || traced.edit().turn() >= turn)
                        .toList())
                .filter(after -> !after.isEmpty())
                .findFirst()
                .orElse(List.of());
    }
}
