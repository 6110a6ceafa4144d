package rekal.engine.integrity;

import static java.util.Objects.requireNonNull;
import static rekal.capture.session.Titles.oneLine;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.agents.Agents;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Survey;
import rekal.capture.json.Json;
import rekal.capture.ledger.DerivedRows;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SessionAuthors;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.Ulid;
import rekal.capture.redact.Redactor;
import rekal.engine.migration.Leftovers;

/** Finds the rows that hold what is unwanted, and what is to be left of each. */
record ErasurePlanner(Repository repository, Ledger ledger) {
    /** A title, a command or an error may be cut inside a secret. This many of its first characters count as the secret. */
    private static final int CUT_SECRET = 6;

    /** A cut falls one short where it would split a surrogate pair. */
    private static final Set<Integer> CUT_LENGTHS = Set.of(
            LedgerRow.COMMAND_PREFIX - 1, LedgerRow.COMMAND_PREFIX, LedgerRow.SHORT_TEXT - 1, LedgerRow.SHORT_TEXT);

    /** Empty when no session has the name, or the author. */
    Optional<Erasure> of(Unwanted unwanted) {
        Optional<Erasure> erasure = switch (unwanted) {
            case Unwanted.Session(String name, Integer turn) ->
                new SessionNames(ledger)
                        .resolve(name)
                        .map(id -> turn == null ? sessions(familyOf(id)) : turn(id, turn));
            case Unwanted.Talk(Instant until, String author) -> talk(until, author);
            case Unwanted.Secret(String secret) ->
                Optional.of(everywhere(
                        SealedRow::record, text -> without(secret, text), text -> withoutCutOff(secret, text)));
            case Unwanted.Patterns() -> Optional.of(matches(Redactor.of(repository)));
        };
        return erasure.map(found -> found.withNotes(ledger));
    }

    /** No pattern matches half a secret, so the whole ones are gathered first. */
    private Erasure matches(Redactor redactor) {
        Set<String> secrets = new HashSet<>();
        SealedRows.byBatch(
                ledger,
                Receipt.all(ledger),
                (_, rows) -> rows.stream()
                        .flatMap(row -> row.record().words().stream())
                        .forEach(text -> secrets.addAll(redactor.secretsIn(text))));
        secrets.removeIf(secret -> secret.contains(Redactor.MARK));
        return everywhere(
                new Leftovers(repository, ledger).remains(),
                redactor::redact,
                text -> secrets.stream()
                        .map(secret -> withoutCutOff(secret, text))
                        .filter(changed -> !changed.equals(text))
                        .findFirst()
                        .orElse(text));
    }

    private Erasure everywhere(
            Function<SealedRow, LedgerRow> first, UnaryOperator<String> change, UnaryOperator<String> ofShortened) {
        Erasure erasure = new Erasure();
        Collection<FileState> states = FileState.all(ledger);
        Map<UUID, Set<Long>> lines = Survey.of(repository, Agents.ALL)
                .linesAlteredBy(
                        change,
                        states.stream()
                                .filter(state -> state.family() != null)
                                .map(FileState::path)
                                .collect(Collectors.toSet()));
        SealedRows.byBatch(
                ledger,
                Receipt.all(ledger),
                (_, rows) -> rows.forEach(row -> {
                    LedgerRow changed = first.apply(row)
                            .mapWords(change)
                            .withoutLines(
                                    row.record().recordKey().map(lines::get).orElse(Set.of()));
                    erasure.replace(
                            row, changed.table() == Table.TURN_RECORDS ? changed : changed.mapWords(ofShortened));
                }));
        states.forEach(state -> erasure.replace(state, change));
        return erasure;
    }

    /** What is left of a row that is in no ledger. */
    static LedgerRow without(String secret, LedgerRow row) {
        LedgerRow changed = row.mapWords(text -> without(secret, text));
        return row.table() == Table.TURN_RECORDS ? changed : changed.mapWords(text -> withoutCutOff(secret, text));
    }

    private static String without(String secret, String text) {
        return text.replace(secret, Redactor.MARK).replace(oneLine(secret), Redactor.MARK);
    }

    private static String withoutCutOff(String secret, String text) {
        if (!text.endsWith("…") && !CUT_LENGTHS.contains(text.length())) {
            return text;
        }
        String kept = text.endsWith("…") ? text.substring(0, text.length() - 1) : text;
        for (String spelling : List.of(secret, oneLine(secret))) {
            for (int length = Math.min(spelling.length(), kept.length()); length >= CUT_SECRET; length--) {
                if (kept.regionMatches(kept.length() - length, spelling, 0, length)) {
                    return kept.substring(0, kept.length() - length) + Redactor.MARK;
                }
            }
        }
        return text;
    }

    private Optional<Erasure> talk(@Nullable Instant until, @Nullable String author) {
        if (author == null) {
            return Optional.of(new OldTalk(ledger, requireNonNull(until)).forgetting());
        }
        return Optional.of(new SessionAuthors(ledger).sessionsOf(author))
                .filter(ids -> !ids.isEmpty())
                .map(ids -> until == null ? sessions(ids) : new OldTalk(ledger, until).forgettingIn(ids));
    }

    private Erasure sessions(Collection<String> ids) {
        Erasure erasure = new Erasure();
        forgetWhole(ids, erasure);
        for (FileState state : statesOf(ids)) {
            // Apart from waiting prompts, a cursor holds ids, paths and commits' subjects. Only a subject has spaces
            // and
            // does not start like a path.
            Json cursor = state.position()
                    .cursor()
                    .mapTexts(text -> text.matches("(?s)[^/~].*\\s.*") ? Redactor.FORGOTTEN : text);
            erasure.replaceCursor(state, WaitingPrompts.replace(cursor, _ -> true, Redactor.FORGOTTEN));
        }
        return erasure;
    }

    private Set<String> familyOf(String id) {
        Set<String> family = new LinkedHashSet<>(List.of(id));
        for (Deque<String> open = new ArrayDeque<>(family); !open.isEmpty(); ) {
            new Sessions(ledger)
                    .subagents(open.remove()).stream().filter(family::add).forEach(open::add);
        }
        return family;
    }

    private void forgetWhole(Collection<String> ids, Erasure erasure) {
        SealedRows.bySession(ledger, ids, rows -> rows.forEach(erasure::forget));
    }

    private Erasure turn(String id, int index) {
        List<SealedRow> stored = SealedRows.ofSession(ledger, id);
        List<LedgerRow> turns = stored.stream()
                .map(SealedRow::record)
                .filter(row -> row.table() == Table.TURN_RECORDS)
                .toList();
        List<String> texts = turns.stream()
                .filter(turn -> turn.turnIndex() == index)
                .map(turn -> oneLine(turn.content()))
                .toList();
        if (texts.isEmpty()) {
            throw new RekalException("session " + Ulid.shorten(id) + " has no turn " + index + ". 'rekal show "
                    + Ulid.shorten(id) + "' lists them.");
        }
        Erasure erasure = new Erasure();
        forgetWithDerived(stored, row -> row.turnIndex() == index, erasure);
        subagentsStartedAfter(index, id, turns).forEach(subagent -> forgetWhole(familyOf(subagent), erasure));
        statesOf(Set.of(id))
                .forEach(state ->
                        erasure.replace(state, text -> texts.contains(oneLine(text)) ? Redactor.FORGOTTEN : text));
        return erasure;
    }

    /** Forgets the turns and calls of one session that are {@code unwanted}, and all that came from them. */
    static void forgetWithDerived(List<SealedRow> stored, Predicate<LedgerRow> unwanted, Erasure erasure) {
        List<LedgerRow> rows = stored.stream().map(SealedRow::record).toList();
        List<LedgerRow> remains = DerivedRows.forget(rows, unwanted);
        for (int at = 0; at < rows.size(); at++) {
            if (rows.get(at).table() == Table.CALL_RECORDS && unwanted.test(rows.get(at))) {
                erasure.forget(stored.get(at));
            } else {
                erasure.replace(stored.get(at), remains.get(at));
            }
        }
    }

    /** No record ties a subagent to the call that started it, so its turn is the last one before its start. */
    private List<String> subagentsStartedAfter(int index, String id, List<LedgerRow> turns) {
        return SealedRows.ofSessions(ledger, Table.SESSION_RECORDS, new Sessions(ledger).subagents(id)).stream()
                .map(SealedRow::record)
                .filter(subagent -> turns.stream()
                        .filter(turn -> turn.time().isPresent() && turn.epochMillis() <= subagent.startedMillis())
                        .mapToInt(LedgerRow::turnIndex)
                        .max()
                        .equals(OptionalInt.of(index)))
                .map(LedgerRow::sessionId)
                .toList();
    }

    /** The transcripts that some sessions were captured from. */
    List<FileState> statesOf(Collection<String> sessions) {
        Set<String> families = new SessionNames(ledger).familiesOf(sessions);
        return FileState.all(ledger).stream()
                .filter(state -> state.family() != null && families.contains(state.family()))
                .toList();
    }
}
