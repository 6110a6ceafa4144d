package rekal.engine.integrity;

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
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ingest.Misread;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.Fact;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.Rows;
import rekal.capture.ledger.Sealed;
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
public record Leftovers(Repository repository, Ledger ledger) {
    private static final String FILE = "leftovers";
    private static final int NAMED = 3;

    /** One for each kind that there is, with the command that forgets it. */
    public List<String> problems() {
        Store store = Store.of(repository);
        Path note = store.folder().resolve(FILE);
        String rules = Redactor.RULES_VERSION + " "
                + Hashes.text(repository.settings().redactions().toString()) + " "
                + new ForgottenSecrets(store, repository.environment().home()).stamp() + " "
                + ledger.number("SELECT count(*) FROM erasures");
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
                Fact fact = row.fact();
                if (Misread.replaysToolOutput(session, fact)) {
                    helpers.add(fact.sessionId());
                } else if (!Misread.typed(session, fact).equals(fact.text("content"))) {
                    injected.add(fact.sessionId());
                } else if (!fact.mapWords(
                                text -> redactor.secretsIn(text).stream().allMatch(Leftovers::isMark) ? text : "")
                        .isSameAs(fact)) {
                    secrets.add(fact.sessionId());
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
                "tool output, which Codex replayed to its reviewer of approvals. 'rekal forget SESSION' takes out one, and 'rekal forget --redact' all.",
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
    private void forEachRow(long after, BiConsumer<Fact, Sealed> reader) {
        Map<String, Fact> sessions = new HashMap<>();
        Rows.where(ledger, Table.SESSION_RECORDS, "true")
                .forEach(row -> sessions.put(row.fact().sessionId(), row.fact()));
        Rows.byBatch(
                ledger,
                Receipt.all(ledger).stream()
                        .filter(receipt -> receipt.batch() > after)
                        .toList(),
                (_, rows) -> {
                    for (Sealed row : rows) {
                        Fact session = sessions.get(row.fact().sessionId());
                        if (session != null) {
                            reader.accept(session, row);
                        }
                    }
                });
    }

    /** What is to be left of each row, once the injected text and the helpers' sessions are gone. */
    UnaryOperator<Fact> withoutMisreadText() {
        Set<String> helpers = new HashSet<>();
        Map<String, Map<String, String>> typedBySession = new HashMap<>();
        forEachRow(0, (session, row) -> {
            Fact fact = row.fact();
            String typed = Misread.typed(session, fact);
            if (Misread.replaysToolOutput(session, fact)) {
                helpers.add(fact.sessionId());
            } else if (!typed.equals(fact.text("content"))) {
                typedBySession
                        .computeIfAbsent(fact.sessionId(), _ -> new HashMap<>())
                        .put(fact.text("content"), typed);
            }
        });
        return fact -> helpers.contains(fact.sessionId())
                ? fact.forgotten()
                : asTyped(fact, typedBySession.getOrDefault(fact.sessionId(), Map.of()));
    }

    /** {@code typed} has what was typed of each text that has more. The mark tells a teammate's copy to lose the same. */
    private static Fact asTyped(Fact fact, Map<String, String> typed) {
        String own = typed.get(fact.text("content"));
        if (own != null) {
            return fact.with("content", own.isEmpty() ? Redactor.FORGOTTEN : Redactor.MARK + "\n\n" + own);
        }
        for (Map.Entry<String, String> turn :
                fact.table() == Table.TITLE_RECORDS ? typed.entrySet() : Set.<Map.Entry<String, String>>of()) {
            String title = fact.text("title");
            if (Titles.quotes(title, List.of(Titles.oneLine(turn.getKey())))
                    && !Titles.quotes(title, List.of(Titles.oneLine(turn.getValue())))) {
                return fact.with("title", turn.getValue().isEmpty() ? Redactor.MARK : Titles.shorten(turn.getValue()));
            }
        }
        return fact;
    }
}
