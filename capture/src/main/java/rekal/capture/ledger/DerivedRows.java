package rekal.capture.ledger;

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
import org.jspecify.annotations.Nullable;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Role;
import rekal.capture.session.Titles;

/**
 * The rule that what is forgotten takes along every row that came from it: a call its result, its errors and its
 * commits, and a turn the titles and summaries that were made from it.
 */
public final class DerivedRows {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]{4,}+");

    /** The turns of one session, each as one line. */
    private static final class Turns {
        final List<String> kept = new ArrayList<>();
        final List<String> forgotten = new ArrayList<>();
        int firstForgotten = Integer.MAX_VALUE;

        /** The first forgotten turn that had expired. Its words are not known. */
        int firstUnknown = Integer.MAX_VALUE;

        private @Nullable Set<String> wordsOfForgottenAlone;

        /** Call it once all turns are there. */
        Set<String> wordsOfForgottenAlone() {
            if (wordsOfForgottenAlone == null) {
                wordsOfForgottenAlone = wordsOf(forgotten);
                if (!wordsOfForgottenAlone.isEmpty()) {
                    wordsOfForgottenAlone.removeAll(wordsOf(kept));
                }
            }
            return wordsOfForgottenAlone;
        }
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
            boolean hasWords = !Redactor.isPlaceholder(row.content());
            if (unwanted.test(row)) {
                own.firstForgotten = Math.min(own.firstForgotten, row.turnIndex());
                if (hasWords) {
                    own.forgotten.add(Titles.oneLine(row.content()));
                } else if (row.isExpired()) {
                    own.firstUnknown = Math.min(own.firstUnknown, row.turnIndex());
                }
            } else if (hasWords && !row.hasRole(Role.SUMMARY)) {
                own.kept.add(Titles.oneLine(row.content()));
            }
        }
    }

    /** With no default, a new table does not compile until it is known what forgetting means for it. */
    private boolean goes(LedgerRow row, Predicate<LedgerRow> unwanted) {
        return switch (row.table()) {
            case TURN_RECORDS -> unwanted.test(row) || retellsForgottenTurn(row);
            case CALL_RECORDS -> unwanted.test(row);
            case RESULT_RECORDS, DIAGNOSTIC_RECORDS, SESSION_COMMITS -> calls.contains(callOf(row));
            case TITLE_RECORDS -> isMadeFromForgottenTurn(row);
            // A note may have come from other sessions too. NoteErasure has the rule for those.
            case NOTE_CALLS, NOTE_SOURCES, NOTE_RECORDS, NOTE_CITATIONS, NOTE_LINES, NOTE_CORRECTIONS -> false;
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

    /** An agent words a title freely, mostly from the first turn. */
    private boolean isMadeFromForgottenTurn(LedgerRow title) {
        Turns own = turns.get(title.sessionId());
        return own != null
                && (own.firstForgotten == 0
                        || Titles.quotes(title.title(), own.forgotten)
                        || hasWordOfForgottenTurnsAlone(title.title(), own));
    }

    private boolean retellsForgottenTurn(LedgerRow turn) {
        Turns own = turns.get(turn.sessionId());
        return own != null
                && turn.hasRole(Role.SUMMARY)
                && turn.turnIndex() > own.firstForgotten
                && (turn.turnIndex() > own.firstUnknown || hasWordOfForgottenTurnsAlone(turn.content(), own));
    }

    private static boolean hasWordOfForgottenTurnsAlone(String text, Turns own) {
        return wordsOf(List.of(text)).stream().anyMatch(own.wordsOfForgottenAlone()::contains);
    }

    private static Set<String> wordsOf(List<String> texts) {
        return texts.stream()
                .flatMap(text -> WORD.matcher(text.toLowerCase(Locale.ROOT)).results())
                .map(MatchResult::group)
                .collect(Collectors.toCollection(HashSet::new));
    }
}
