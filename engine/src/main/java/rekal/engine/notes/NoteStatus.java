package rekal.engine.notes;

import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.git.Repository;
import rekal.capture.ledger.LedgerCounts;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.Ulid;
import rekal.capture.store.Store;
import rekal.engine.core.ReadView;

/**
 * The state of the notes. What is due is what the worker last found, since finding out is slow.
 *
 * @param since when the user said yes; null while notes are off
 * @param kept how many notes there are, and {@code dropped} how many more failed the checks
 * @param nextTry when the first of the due calls is made, if they all have to wait
 * @param failedCalls those whose last attempt failed, of which the worker has {@code givenUp} some
 * @param spentToday tokens, in all of the user's repositories
 * @param withheld by agent, why its conversations are not sent
 */
public record NoteStatus(
        boolean auto,
        @Nullable Instant since,
        long kept,
        long dropped,
        int dueCalls,
        long dueTokens,
        @Nullable Instant nextTry,
        int failedCalls,
        int givenUp,
        long spentToday,
        long budget,
        Map<String, String> withheld) {
    /** For a store or settings that cannot be read. */
    public static final NoteStatus UNKNOWN = new NoteStatus(false, null, 0, 0, 0, 0, null, 0, 0, 0, 0, Map.of());

    /** An older failure is no longer told. */
    private static final Duration FAILURES_OF = Duration.ofDays(7);

    /** {@code problems} hears of one failure for each writer. Throws if a setting is wrong. */
    public static NoteStatus of(ReadView view, Consumer<String> problems) {
        Repository repository = view.repository();
        Store store = Store.of(repository);
        Optional<Instant> since = new NoteConsent(repository).period().map(ConsentPeriod::since);
        Map<String, NoteBacklog.Look> looks = since.isPresent() ? new NoteBacklog(store).looks() : new HashMap<>();
        looks.values().removeIf(look -> look.due().isEmpty() && look.withheld().isEmpty());
        Map<UUID, WriterFailures.Attempts> failures = new WriterFailures(repository).tasks();
        failures.values()
                .removeIf(
                        task -> task.failed() < Instant.now().minus(FAILURES_OF).toEpochMilli());

        // A command may have written them since.
        List<String> sessions = Stream.concat(
                        looks.keySet().stream(), failures.values().stream().map(WriterFailures.Attempts::sessionId))
                .toList();
        Set<UUID> noted =
                sessions.isEmpty() ? Set.of() : view.ledger(ledger -> new LedgerNotes(ledger).notedTurns(sessions));
        failures.keySet().removeAll(noted);
        List<NoteBacklog.Due> due = looks.values().stream()
                .flatMap(look -> look.due().stream())
                .filter(call -> !noted.contains(call.key()))
                .toList();

        lastOfEachWriter(failures.values()).forEach(problems);
        if (since.isPresent() && !repository.settings().background()) {
            problems.accept(
                    "rekal.notes does nothing while rekal.background is false. Run 'rekal notes --write' yourself.");
        }
        Map<String, String> withheld = new TreeMap<>();
        looks.values().stream()
                .filter(look -> !look.withheld().isEmpty())
                .forEach(look -> withheld.put(look.source(), look.withheld()));
        NoteBudget budget = new NoteBudget(repository);
        return view.ledger(ledger -> new NoteStatus(
                since.isPresent(),
                since.orElse(null),
                new LedgerCounts(ledger).notes(),
                new LedgerCounts(ledger).droppedNotes(),
                due.size(),
                due.stream().mapToLong(NoteBacklog.Due::tokens).sum(),
                nextTry(due).orElse(null),
                failures.size(),
                (int) due.stream()
                        .filter(call -> call.notBefore() == Long.MAX_VALUE)
                        .count(),
                budget.spent(),
                budget.limit(),
                withheld));
    }

    private static Optional<Instant> nextTry(List<NoteBacklog.Due> due) {
        return due.stream()
                .map(NoteBacklog.Due::notBefore)
                .min(Long::compare)
                .filter(time -> time > System.currentTimeMillis() && time < Long.MAX_VALUE)
                .map(Instant::ofEpochMilli);
    }

    private static Collection<String> lastOfEachWriter(Collection<WriterFailures.Attempts> failures) {
        Map<String, String> last = new TreeMap<>();
        failures.stream()
                .sorted(Comparator.comparingLong(WriterFailures.Attempts::failed))
                .forEach(task -> last.put(
                        task.writer(),
                        "notes were not written: " + task.reason().replaceFirst("\\.$", "")
                                + ". To try now: rekal notes --write " + Ulid.shorten(task.sessionId())));
        return last.values();
    }
}
