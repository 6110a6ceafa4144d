package rekal.engine.integrity;

import static rekal.capture.session.Titles.oneLine;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import rekal.agents.Agents;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Survey;
import rekal.capture.ledger.Erasure;
import rekal.capture.ledger.FileState;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.SessionNames;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.Ulid;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Titles;

/** Finds the rows that hold what is unwanted, and what is to be left of each. */
record ErasurePlanner(Repository repository, Ledger ledger) {
    /** A title, a command or an error is cut short, perhaps inside a secret. So much of its start counts as the secret there. */
    private static final int CUT_SECRET = 6;

    /** A cut falls one short where it would split a surrogate pair. */
    private static final Set<Integer> CUT_LENGTHS = Set.of(
            LedgerRow.COMMAND_PREFIX - 1, LedgerRow.COMMAND_PREFIX, LedgerRow.SHORT_TEXT - 1, LedgerRow.SHORT_TEXT);

    /** Empty when no session has the name. */
    Optional<Erasure> of(Unwanted unwanted) {
        return switch (unwanted) {
            case Unwanted.Session(String name, Integer turn) ->
                new SessionNames(ledger).resolve(name).map(id -> turn == null ? session(id) : turn(id, turn));
            case Unwanted.Secret(String secret) ->
                Optional.of(everywhere(
                        UnaryOperator.identity(), text -> without(secret, text), text -> withoutCutOff(secret, text)));
            case Unwanted.Patterns() -> Optional.of(matches(Redactor.of(repository)));
        };
    }

    /** No pattern matches half a secret, so the whole ones are gathered first. */
    private Erasure matches(Redactor redactor) {
        Set<String> secrets = new HashSet<>();
        SealedRows.byBatch(
                ledger,
                Receipt.all(ledger),
                (_, rows) -> rows.forEach(row -> row.record().mapWords(text -> {
                    secrets.addAll(redactor.secretsIn(text));
                    return text;
                })));
        secrets.removeIf(secret -> secret.contains(Redactor.MARK));
        return everywhere(
                new Leftovers(repository, ledger).withoutMisreadText(),
                redactor::redact,
                text -> secrets.stream()
                        .map(secret -> withoutCutOff(secret, text))
                        .filter(changed -> !changed.equals(text))
                        .findFirst()
                        .orElse(text));
    }

    private Erasure everywhere(
            UnaryOperator<LedgerRow> first, UnaryOperator<String> change, UnaryOperator<String> ofShortened) {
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
                    LedgerRow changed = first.apply(row.record())
                            .mapWords(change)
                            .withoutLines(
                                    row.record().recordKey().map(lines::get).orElse(Set.of()));
                    erasure.replace(
                            row, changed.table() == Table.TURN_RECORDS ? changed : changed.mapWords(ofShortened));
                }));
        states.forEach(state -> erasure.replace(state, change));
        return erasure;
    }

    private static String without(String secret, String text) {
        return text.replace(secret, Redactor.MARK).replace(oneLine(secret), Redactor.MARK);
    }

    private static String withoutCutOff(String secret, String text) {
        String kept = text.endsWith("…") ? text.substring(0, text.length() - 1) : text;
        for (String spelling : !text.endsWith("…") && !CUT_LENGTHS.contains(text.length())
                ? List.<String>of()
                : List.of(secret, oneLine(secret))) {
            for (int length = Math.min(spelling.length(), kept.length()); length >= CUT_SECRET; length--) {
                if (kept.regionMatches(kept.length() - length, spelling, 0, length)) {
                    return kept.substring(0, kept.length() - length) + Redactor.MARK;
                }
            }
        }
        return text;
    }

    private Erasure session(String id) {
        Set<String> family = new LinkedHashSet<>(List.of(id));
        for (Deque<String> open = new ArrayDeque<>(family); !open.isEmpty(); ) {
            new Sessions(ledger)
                    .subagents(open.remove()).stream().filter(family::add).forEach(open::add);
        }
        Erasure erasure = new Erasure();
        for (Table table : Table.values()) {
            SealedRows.ofSessions(ledger, table, family)
                    .forEach(row -> erasure.replace(row, row.record().forgotten()));
        }
        // What a cursor holds beside prompts is ids and paths.
        statesOf(Set.of(id))
                .forEach(state ->
                        erasure.replace(state, text -> text.matches("(?s)[^/~].*\\s.*") ? Redactor.FORGOTTEN : text));
        return erasure;
    }

    private Erasure turn(String id, int index) {
        List<SealedRow> revisions = SealedRows.ofTurn(ledger, Table.TURN_RECORDS, id, index);
        if (revisions.isEmpty()) {
            throw new RekalException("session " + Ulid.shorten(id) + " has no turn " + index + ". 'rekal show "
                    + Ulid.shorten(id) + "' lists them.");
        }
        Erasure erasure = new Erasure();
        revisions.forEach(row -> erasure.replace(row, row.record().forgotten()));

        List<SealedRow> calls = SealedRows.ofTurn(ledger, Table.CALL_RECORDS, id, index);
        calls.forEach(row -> erasure.replace(row, row.record().withoutCommand()));
        SealedRows.ofSessions(ledger, Table.DIAGNOSTIC_RECORDS, List.of(id)).stream()
                .filter(row -> calls.stream()
                        .anyMatch(
                                call -> call.record().callRef() == row.record().callRef()))
                .forEach(row -> erasure.replace(row, row.record().forgotten()));
        List<String> texts =
                revisions.stream().map(row -> oneLine(row.record().content())).toList();
        SealedRows.ofSessions(ledger, Table.TITLE_RECORDS, List.of(id)).stream()
                .filter(row -> Titles.quotes(row.record().title(), texts))
                .forEach(row -> erasure.replace(row, row.record().forgotten()));
        statesOf(Set.of(id))
                .forEach(state ->
                        erasure.replace(state, text -> texts.contains(oneLine(text)) ? Redactor.FORGOTTEN : text));
        return erasure;
    }

    /** The transcripts that some sessions were captured from. */
    List<FileState> statesOf(Set<String> sessions) {
        Set<String> families = new SessionNames(ledger).familiesOf(sessions);
        return FileState.all(ledger).stream()
                .filter(state -> state.family() != null && families.contains(state.family()))
                .toList();
    }
}
