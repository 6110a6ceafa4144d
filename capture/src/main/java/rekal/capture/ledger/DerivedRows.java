package rekal.capture.ledger;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import rekal.capture.session.Titles;

/**
 * The rule that what is forgotten takes along every row that came from it: a call its result, its errors and its
 * commits, and a turn the titles that were made from it.
 */
@API(status = INTERNAL)
public final class DerivedRows {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]{4,}+");

    /** The turns of one session, each as one line. */
    private static final class Turns {
        final List<String> kept = new ArrayList<>();
        final List<String> forgotten = new ArrayList<>();
        boolean lostTheFirst;
    }

    private final Map<String, Turns> turns = new HashMap<>();
    private final Set<Failures.Call> calls = new HashSet<>();

    private DerivedRows() {}

    /** What is left of some rows, in their order, when the turns and calls among them that are {@code unwanted} go. */
    public static List<LedgerRow> forget(List<LedgerRow> rows, Predicate<LedgerRow> unwanted) {
        DerivedRows derived = new DerivedRows();
        rows.forEach(row -> derived.note(row, unwanted));
        return rows.stream()
                .map(row -> derived.goes(row, unwanted) ? row.forgotten() : row)
                .toList();
    }

    private void note(LedgerRow row, Predicate<LedgerRow> unwanted) {
        if (row.table() == Table.CALL_RECORDS && unwanted.test(row)) {
            calls.add(callOf(row));
        } else if (row.table() == Table.TURN_RECORDS && !row.isForgotten()) {
            Turns own = turns.computeIfAbsent(row.sessionId(), _ -> new Turns());
            boolean goes = unwanted.test(row);
            (goes ? own.forgotten : own.kept).add(Titles.oneLine(row.content()));
            own.lostTheFirst |= goes && row.turnIndex() == 0;
        }
    }

    /** With no default, a new table does not compile until it is known what forgetting means for it. */
    private boolean goes(LedgerRow row, Predicate<LedgerRow> unwanted) {
        return switch (row.table()) {
            case TURN_RECORDS, CALL_RECORDS -> unwanted.test(row);
            case RESULT_RECORDS, DIAGNOSTIC_RECORDS, SESSION_COMMITS -> calls.contains(callOf(row));
            case TITLE_RECORDS -> isMadeFromForgottenTurn(row);
            // These hold ids, numbers and what git says, and nothing of the conversation.
            case SESSION_RECORDS,
                    USAGE_RECORDS,
                    REWINDS,
                    REPEATS,
                    CHECKPOINTS,
                    CHECKPOINT_SESSIONS,
                    FILES_TOUCHED,
                    ERASURES -> false;
        };
    }

    private static Failures.Call callOf(LedgerRow row) {
        return new Failures.Call(row.sessionId(), row.callRef());
    }

    /** An agent words a title freely, mostly from the first turn. A word that only forgotten turns have shows another source. */
    private boolean isMadeFromForgottenTurn(LedgerRow title) {
        Turns own = turns.get(title.sessionId());
        if (own == null || own.forgotten.isEmpty()) {
            return false;
        }
        Set<String> telling = wordsOf(List.of(title.title()));
        telling.retainAll(wordsOf(own.forgotten));
        return own.lostTheFirst
                || Titles.quotes(title.title(), own.forgotten)
                || !wordsOf(own.kept).containsAll(telling);
    }

    private static Set<String> wordsOf(List<String> texts) {
        return texts.stream()
                .flatMap(text -> WORD.matcher(text.toLowerCase(Locale.ROOT)).results())
                .map(MatchResult::group)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
