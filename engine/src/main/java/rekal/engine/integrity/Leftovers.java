package rekal.engine.integrity;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apiguardian.api.API;
import rekal.agents.MisreadRows;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerCounts;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.Ulid;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Hashes;
import rekal.capture.session.Titles;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/**
 * Finds stored rows that today's rules would not have kept: secrets that a newer pattern knows, text that a client injected into a
 * prompt, and the sessions of helpers that replay tool output. Each batch is looked over once for each state of the rules.
 */
@API(status = INTERNAL)
public record Leftovers(Repository repository, Ledger ledger) {

    private static final int NAMED = 3;

    /** One for each kind that there is, with the command that forgets it. */
    public List<String> problems() {
        Store store = Store.of(repository);
        Path note = store.leftovers();
        String rules = Redactor.RULES_VERSION + " "
                + Hashes.text(repository.settings().redactions().toString()) + " "
                + new ForgottenSecrets(store, repository.environment().home()).stamp() + " "
                + new LedgerCounts(ledger).erasures();
        Json saved = JsonText.parse(SafeFiles.read(note));
        boolean holds = saved.text("rules").equals(rules)
                && ledger.fingerprint(saved.number("batch")).equals(saved.text("receipt"));
        Json before = holds ? saved : Json.ABSENT;
        Set<String> secrets = new TreeSet<>(before.get("secrets").texts());
        Set<String> injected = new TreeSet<>(before.get("injected").texts());
        Set<String> helpers = new TreeSet<>(before.get("helpers").texts());
        long last = ledger.lastBatch();
        if (last > before.number("batch")) {
            Redactor redactor = Redactor.of(repository);
            forEachRow(before.number("batch"), (session, row) -> {
                LedgerRow record = row.record();
                if (MisreadRows.replaysToolOutput(session, record)) {
                    helpers.add(record.sessionId());
                } else if (!MisreadRows.typed(session, record).equals(record.content())) {
                    injected.add(record.sessionId());
                } else if (!record.mapWords(
                                text -> redactor.secretsIn(text).stream().allMatch(Leftovers::isMark) ? text : "")
                        .isSameAs(record)) {
                    secrets.add(record.sessionId());
                }
            });
            save(
                    note,
                    Json.object(
                            "rules",
                            rules,
                            "batch",
                            last,
                            "receipt",
                            ledger.fingerprint(last),
                            "secrets",
                            secrets,
                            "injected",
                            injected,
                            "helpers",
                            helpers));
        }
        List<String> problems = new ArrayList<>();
        describe(
                secrets,
                "a secret that today's patterns would have kept out. 'rekal forget --redact' takes it out.",
                problems);
        describe(
                injected,
                "a client's own text as if a person had typed it. 'rekal forget --redact' takes it out, and keeps what was typed.",
                problems);
        describe(
                helpers,
                "tool output, which an agent replayed to a helper, such as its reviewer of approvals. 'rekal forget SESSION' takes out one, and 'rekal forget --redact' all.",
                problems);
        return problems;
    }

    /** A pattern may match what is left of a secret, or the start of its mark where a command was cut. */
    private static boolean isMark(String secret) {
        return secret.contains(Redactor.MARK)
                || Redactor.MARK.startsWith(secret)
                || secret.contains(Redactor.FORGOTTEN);
    }

    private static void save(Path note, Object found) {
        try {
            SafeFiles.replaceCache(note, JsonText.write(found));
        } catch (RekalException _) {
            // A read-only store is looked over each time.
        }
    }

    private static void describe(Set<String> sessions, String what, List<String> problems) {
        if (!sessions.isEmpty()) {
            String named = sessions.stream().limit(NAMED).map(Ulid::shorten).collect(Collectors.joining(", "));
            problems.add(sessions.size() + " session(s) (" + named + (sessions.size() > NAMED ? ", …" : "") + ") hold "
                    + what);
        }
    }

    /** Passes each row after a batch that is about a session, with that session's row. */
    private void forEachRow(long after, BiConsumer<LedgerRow, SealedRow> reader) {
        Map<String, LedgerRow> sessions = new HashMap<>();
        SealedRows.all(ledger, Table.SESSION_RECORDS)
                .forEach(row -> sessions.put(row.record().sessionId(), row.record()));
        SealedRows.byBatch(
                ledger,
                Receipt.all(ledger).stream()
                        .filter(receipt -> receipt.batch() > after)
                        .toList(),
                (_, rows) -> {
                    for (SealedRow row : rows) {
                        LedgerRow session = sessions.get(row.record().sessionId());
                        if (session != null) {
                            reader.accept(session, row);
                        }
                    }
                });
    }

    /** What is to be left of each row, once the injected text and the helpers' sessions are gone. */
    UnaryOperator<LedgerRow> withoutMisreadText() {
        Set<String> helpers = new HashSet<>();
        Map<String, Map<String, String>> typedBySession = new HashMap<>();
        forEachRow(0, (session, row) -> {
            LedgerRow record = row.record();
            String typed = MisreadRows.typed(session, record);
            if (MisreadRows.replaysToolOutput(session, record)) {
                helpers.add(record.sessionId());
            } else if (!typed.equals(record.content())) {
                typedBySession
                        .computeIfAbsent(record.sessionId(), _ -> new HashMap<>())
                        .put(record.content(), typed);
            }
        });
        return record -> helpers.contains(record.sessionId())
                ? record.forgotten()
                : asTyped(record, typedBySession.getOrDefault(record.sessionId(), Map.of()));
    }

    /** {@code typed} has what was typed of each text that has more. The mark tells a teammate's copy to lose the same. */
    private static LedgerRow asTyped(LedgerRow record, Map<String, String> typed) {
        String own = typed.get(record.content());
        if (own != null) {
            return record.withContent(own.isEmpty() ? Redactor.FORGOTTEN : Redactor.MARK + "\n\n" + own);
        }
        for (Map.Entry<String, String> turn :
                record.table() == Table.TITLE_RECORDS ? typed.entrySet() : Set.<Map.Entry<String, String>>of()) {
            String title = record.title();
            if (Titles.quotes(title, List.of(Titles.oneLine(turn.getKey())))
                    && !Titles.quotes(title, List.of(Titles.oneLine(turn.getValue())))) {
                return record.withTitle(turn.getValue().isEmpty() ? Redactor.MARK : Titles.shorten(turn.getValue()));
            }
        }
        return record;
    }
}
