package rekal.engine.migration;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.json.Json;
import rekal.capture.json.JsonText;
import rekal.capture.ledger.DerivedRows;
import rekal.capture.ledger.Failures;
import rekal.capture.ledger.ForgottenHere;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerCounts;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.ledger.Receipt;
import rekal.capture.ledger.SealedRow;
import rekal.capture.ledger.SealedRows;
import rekal.capture.ledger.StoredCopies;
import rekal.capture.ledger.Table;
import rekal.capture.ledger.Ulid;
import rekal.capture.reader.KeptOutput;
import rekal.capture.redact.ForgottenRecords;
import rekal.capture.redact.ForgottenSecrets;
import rekal.capture.redact.Redactor;
import rekal.capture.session.Hashes;
import rekal.capture.session.Titles;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;

/** Finds stored rows that today's rules would not have kept. Each batch is looked over once for each state of the rules. */
public record Leftovers(Repository repository, Ledger ledger) {
    private static final int NAMED = 3;
    /** Changes when a kind is added or finds more, so that what is stored is looked over again. */
    private static final int VERSION = 3;

    private enum Kind {
        SECRET("a secret that today's patterns would have kept out. 'rekal forget --redact' takes it out."),
        INJECTED(
                "a client's own text or tool output, as if a person or the agent had said it. 'rekal forget --redact' takes it out, and keeps what was said."),
        HELPER(
                "tool output, which an agent replayed to a helper, such as its reviewer of approvals. 'rekal forget SESSION' takes out one, and 'rekal forget --redact' all."),
        DOUBLED(
                "turns or tool calls twice, which a fork or a compression had copied. 'rekal forget --redact' takes out the copies, and keeps the originals."),
        OUTPUT(
                "a line of a failed command's output that is no error message, and may be from a file. 'rekal forget --redact' takes it out."),
        FORGOTTEN(
                "text that you have forgotten in another clone, or that came from a forgotten turn. 'rekal forget --redact' takes it out.");

        final String problem;

        Kind(String problem) {
            this.problem = problem;
        }
    }

    /** One for each kind that there is, with the command that forgets it. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        sessionsByKind().forEach((kind, sessions) -> {
            if (!sessions.isEmpty()) {
                String named = sessions.stream().limit(NAMED).map(Ulid::shorten).collect(Collectors.joining(", "));
                problems.add(sessions.size() + " session(s) (" + named + (sessions.size() > NAMED ? ", …" : "")
                        + ") hold " + kind.problem);
            }
        });
        return problems;
    }

    private Map<Kind, Set<String>> sessionsByKind() {
        Path note = Store.of(repository).leftovers();
        String rules = rules();
        Json saved = JsonText.parse(SafeFiles.read(note));
        boolean holds = saved.text("rules").equals(rules)
                && ledger.fingerprint(saved.number("batch")).equals(saved.text("receipt"));
        Json before = holds ? saved : Json.ABSENT;
        Map<Kind, Set<String>> found = new EnumMap<>(Kind.class);
        for (Kind kind : Kind.values()) {
            found.put(kind, new TreeSet<>(before.get(kind.name()).texts()));
        }
        long last = ledger.lastBatch();
        if (last > before.number("batch")) {
            if (!holds) {
                // A row that is written while the rules stay the same has passed this already.
                ForgottenHere.of(repository).remainsIn(ledger).values().stream()
                        .map(LedgerRow::sessionId)
                        .forEach(requireNonNull(found.get(Kind.FORGOTTEN))::add);
            }
            requireNonNull(found.get(Kind.DOUBLED))
                    .addAll(new StoredCopies(ledger).doubled().values());
            Redactor redactor = Redactor.of(repository);
            Map<Failures.Call, String> commands = new Failures(ledger).failedCommands();
            forEachRow(
                    before.number("batch"),
                    (session, row) -> kindOf(session, row, redactor, commands)
                            .map(found::get)
                            .ifPresent(sessions -> sessions.add(row.sessionId())));
            Map<String, @Nullable Object> fields =
                    Json.object("rules", rules, "batch", last, "receipt", ledger.fingerprint(last));
            found.forEach((kind, sessions) -> fields.put(kind.name(), sessions));
            save(note, fields);
        }
        return found;
    }

    private String rules() {
        Path home = repository.environment().home();
        return VERSION + " " + Redactor.RULES_VERSION + " "
                + Hashes.text(repository.settings().redactions().toString()) + " "
                + ForgottenSecrets.of(repository).stamp() + " "
                + new ForgottenRecords(home).stamp() + " "
                + new LedgerCounts(ledger).erasures();
    }

    private static Optional<Kind> kindOf(
            LedgerRow session, LedgerRow row, Redactor redactor, Map<Failures.Call, String> commands) {
        if (MisreadRows.replaysToolOutput(session, row)) {
            return Optional.of(Kind.HELPER);
        }
        if (!MisreadRows.typed(session, row).equals(row.content())) {
            return Optional.of(Kind.INJECTED);
        }
        if (!row.words().stream()
                .flatMap(text -> redactor.secretsIn(text).stream())
                .allMatch(Leftovers::isMark)) {
            return Optional.of(Kind.SECRET);
        }
        return Optional.of(Kind.OUTPUT)
                .filter(_ -> !withKeptOutput(row, commands).isSameAs(row));
    }

    /** A pattern may match what is left of a secret, or the start of its mark where a command was cut. */
    private static boolean isMark(String secret) {
        return secret.contains(Redactor.MARK)
                || Redactor.MARK.startsWith(secret)
                || secret.contains(Redactor.FORGOTTEN);
    }

    private static LedgerRow withKeptOutput(LedgerRow row, Map<Failures.Call, String> commands) {
        if (row.error().isEmpty()) {
            return row;
        }
        String command = commands.getOrDefault(new Failures.Call(row.sessionId(), row.callRef()), "");
        if (command.length() >= LedgerRow.COMMAND_PREFIX - 1) {
            // Where it was cut after "cat", it may have gone on to write a file, and not to show one.
            command = command.replaceFirst("\\S*\\z", ">");
        }
        return row.withError(KeptOutput.ofStored(command, row.error()));
    }

    private static void save(Path note, Object found) {
        try {
            SafeFiles.replaceCache(note, JsonText.write(found));
        } catch (RekalException _) {
            // A read-only store is looked over each time.
        }
    }

    /** Passes each row after a batch that is about a session, with that session's row. */
    private void forEachRow(long after, BiConsumer<LedgerRow, LedgerRow> reader) {
        Map<String, LedgerRow> sessions = new HashMap<>();
        SealedRows.all(ledger, Table.SESSION_RECORDS)
                .forEach(row -> sessions.put(row.record().sessionId(), row.record()));
        SealedRows.byBatch(ledger, Receipt.after(ledger, after), (_, rows) -> {
            for (SealedRow row : rows) {
                LedgerRow session = sessions.get(row.record().sessionId());
                if (session != null) {
                    reader.accept(session, row.record());
                }
            }
        });
    }

    /** What {@code forget --redact} leaves of each row, apart from secrets, which the caller redacts. */
    public Function<SealedRow, LedgerRow> remains() {
        Set<String> helpers = new HashSet<>();
        Map<String, Map<String, String>> typedBySession = new HashMap<>();
        forEachRow(0, (session, row) -> {
            String typed = MisreadRows.typed(session, row);
            if (MisreadRows.replaysToolOutput(session, row)) {
                helpers.add(row.sessionId());
            } else if (!typed.equals(row.content())) {
                typedBySession
                        .computeIfAbsent(row.sessionId(), _ -> new HashMap<>())
                        .put(row.content(), typed);
            }
        });
        Map<SealedRow.Place, LedgerRow> forgotten =
                new HashMap<>(ForgottenHere.of(repository).remainsIn(ledger));
        forgotten.putAll(withoutDoubled());
        Map<Failures.Call, String> commands = new Failures(ledger).failedCommands();
        return stored -> {
            LedgerRow row = forgotten.getOrDefault(stored.place(), stored.record());
            return helpers.contains(row.sessionId())
                    ? row.forgotten()
                    : asTyped(withKeptOutput(row, commands), typedBySession.getOrDefault(row.sessionId(), Map.of()));
        };
    }

    /** By place, what is left of the doubled turns and calls, and of those calls' results. Titles and summaries stay, since the originals do. */
    private Map<SealedRow.Place, LedgerRow> withoutDoubled() {
        Map<UUID, String> doubled = new StoredCopies(ledger).doubled();
        Predicate<LedgerRow> isDoubled =
                row -> row.recordKey().filter(doubled::containsKey).isPresent();
        Map<SealedRow.Place, LedgerRow> remains = new HashMap<>();
        SealedRows.bySession(ledger, Set.copyOf(doubled.values()), stored -> {
            List<LedgerRow> left = DerivedRows.forget(
                    stored.stream().map(SealedRow::record).toList(),
                    row -> row.table() == Table.CALL_RECORDS && isDoubled.test(row));
            for (int at = 0; at < stored.size(); at++) {
                LedgerRow row = stored.get(at).record();
                if (!left.get(at).isSameAs(row) || (row.table() == Table.TURN_RECORDS && isDoubled.test(row))) {
                    remains.put(stored.get(at).place(), row.forgotten());
                }
            }
        });
        return remains;
    }

    /**
     * {@code typed} maps each stored text with injected parts to the part that was typed. The mark is what makes a
     * teammate's ledger drop the same text.
     */
    private static LedgerRow asTyped(LedgerRow row, Map<String, String> typed) {
        String own = typed.get(row.content());
        if (own != null) {
            return row.withContent(own.isEmpty() ? Redactor.FORGOTTEN : Redactor.MARK + "\n\n" + own);
        }
        if (row.table() != Table.TITLE_RECORDS) {
            return row;
        }
        String title = Titles.following(row.title(), typed);
        return row.withTitle(title.isEmpty() ? Redactor.MARK : title);
    }
}
