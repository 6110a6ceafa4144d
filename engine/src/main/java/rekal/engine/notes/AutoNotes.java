package rekal.engine.notes;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.engine.checkpoint.Journal;
import rekal.engine.core.Engine;
import rekal.engine.core.ReadView;

/** Writes the notes of {@code rekal.notes=auto}, for the worker. One thread steps, and any other may {@link #cancel}. */
public final class AutoNotes {
    private static final Duration POLL = Duration.ofSeconds(2);

    /** The pause before a look for what is left of a call that became obsolete. */
    private static final Duration AFTER_A_CHANGE = Duration.ofMinutes(1);

    /** After so long, an agent that could not be a writer is asked about again, unless the session is old by then. */
    private static final Duration WITHHELD_FOR = Duration.ofHours(1);

    private static final Duration OLD = Duration.ofDays(3);

    private final Engine engine;
    private final Repository repository;
    private final NoteConsent consent;
    private final NoteBudget budget;
    private final NoteSender sender;
    private final Journal journal;

    /** By the id of each family that is to be looked at. */
    private final Map<String, ExchangeWait> waits = new HashMap<>();

    public AutoNotes(Engine engine) {
        this.engine = engine;
        repository = engine.requireLedger();
        consent = new NoteConsent(repository);
        budget = new NoteBudget(repository);
        sender = new NoteSender(repository, () -> {});
        journal = new Journal(engine.store());
    }

    /**
     * Writes what is due. A failure is logged. Returns how soon to step again, if at all before the next commit.
     *
     * @param woken whether there may be new work. If not, a family that has only talked on is left alone
     */
    public Optional<Duration> step(boolean woken) {
        try {
            Optional<ConsentPeriod> yes = yes();
            if (yes.isPresent()) {
                return step(yes.get(), woken);
            }
        } catch (CancellationException _) {
            // The worker is leaving, or notes were turned off.
        } catch (RuntimeException failure) {
            journal.log("cannot write notes: " + RekalException.reason(failure));
        }
        waits.clear();
        return Optional.empty();
    }

    /** Reads the setting, and so dates a new yes. Ask soon after a commit, before git's configuration is written again. */
    public boolean isOn() {
        try {
            return yes().isPresent();
        } catch (RekalException _) {
            // 'status' names a wrong setting.
            return false;
        }
    }

    private Optional<ConsentPeriod> yes() {
        return consent.period().filter(_ -> repository.settings().enabled());
    }

    /** Whether it waits for an exchange to end. */
    public boolean isWaiting() {
        return !waits.isEmpty();
    }

    /** Ends a call that is under way, and makes no other. */
    public void cancel() {
        sender.cancel();
    }

    private Optional<Duration> step(ConsentPeriod yes, boolean woken) {
        ReadView view = engine.read((_, _, _) -> sender.requireUncancelled());
        view.captureNewTurns("watch");
        Map<String, RecentFamily> recent = RecentFamily.since(yes.scope().since(), view).stream()
                .collect(Collectors.toMap(family -> family.root().id(), family -> family));
        NoteBacklog backlog = new NoteBacklog(engine.store());
        backlog.retain(recent.keySet());
        waits.keySet().retainAll(recent.keySet());
        List<RecentFamily> ready = recent.values().stream()
                .filter(family -> isReady(family, backlog, woken, view))
                .toList();
        if (!ready.isEmpty()) {
            Set<String> ids = ready.stream().map(family -> family.root().id()).collect(Collectors.toSet());
            long settings = settings();
            NotePlan plan = NotePlan.ofTasks(
                    view,
                    new DueWork(view, yes.scope())
                            .findAmong(ids::contains).stream()
                                    .filter(task -> yes.covers(task, view))
                                    .toList());
            // A look that is cut off must be repeated, so until the end it is recorded as overdue.
            record(ready, plan, _ -> 0, backlog);
            Map<UUID, Long> left = send(plan, yes.since(), settings, view);
            record(
                    ready,
                    new NotePlan(
                            plan.calls().stream()
                                    .filter(call -> left.containsKey(call.key()))
                                    .toList(),
                            plan.withheld()),
                    call -> requireNonNull(left.get(call.key())),
                    backlog);
        }
        return isWaiting() ? Optional.of(POLL) : backlog.untilNextLook();
    }

    private boolean isReady(RecentFamily family, NoteBacklog backlog, boolean woken, ReadView view) {
        String id = family.root().id();
        Instant now = Instant.now();
        if (backlog.isOverdue(family) || (woken && backlog.hasChanged(family))) {
            waits.putIfAbsent(id, ExchangeWait.of(family, now));
        }
        ExchangeWait wait = waits.computeIfPresent(id, (_, earlier) -> earlier.seeing(family, now));
        return wait != null && wait.isOver(family, now, view) && waits.remove(id, wait);
    }

    private long settings() {
        return repository.settings().fingerprint("rekal.");
    }

    /**
     * Returns the calls that are still due, each with its earliest time in epoch milliseconds. A plan holds only with the
     * {@code settings} that it was made with, since they chose its writers and redacted its prompts.
     */
    private Map<UUID, Long> send(NotePlan plan, Instant since, long settings, ReadView view) {
        Map<UUID, Long> left = new HashMap<>();
        for (NotePlan.Call call : plan.calls()) {
            if (!yes().map(ConsentPeriod::since).equals(Optional.of(since))) {
                throw new CancellationException();
            }
            OptionalLong next = settings() == settings ? send(call, view) : OptionalLong.of(0);
            next.ifPresent(time -> left.put(call.key(), time));
        }
        return left;
    }

    private OptionalLong send(NotePlan.Call call, ReadView view) {
        long notBefore = new WriterFailures(repository).notBefore(call);
        if (notBefore > System.currentTimeMillis()) {
            return OptionalLong.of(notBefore);
        }
        return switch (sender.send(view, call, budget.limit())) {
            case NoteSender.Outcome.Kept(int notes, int dropped) -> {
                journal.log("notes for " + call.task().name() + ": " + notes + " kept, " + dropped + " dropped");
                yield OptionalLong.empty();
            }
            case NoteSender.Outcome.Failed(String reason) -> {
                journal.log("no notes for " + call.task().name() + ": " + reason);
                yield OptionalLong.of(new WriterFailures(repository).notBefore(call));
            }
            case NoteSender.Outcome.Obsolete _ ->
                OptionalLong.of(Instant.now().plus(AFTER_A_CHANGE).toEpochMilli());
            case NoteSender.Outcome.OverBudget _ ->
                OptionalLong.of(budget.renewal().toEpochMilli());
        };
    }

    private static void record(
            List<RecentFamily> families, NotePlan plan, ToLongFunction<NotePlan.Call> notBefore, NoteBacklog backlog) {
        for (RecentFamily family : families) {
            String id = family.root().id();
            List<NoteBacklog.Due> due = plan.calls().stream()
                    .filter(call -> call.task().session().id().equals(id))
                    .map(call -> new NoteBacklog.Due(call.key(), call.tokens(), notBefore.applyAsLong(call)))
                    .toList();
            Optional<String> withheld = plan.withheld().stream()
                    .filter(session -> session.sessionId().equals(id))
                    .map(NotePlan.Withheld::reason)
                    .findFirst();
            long next = withheld.isPresent() && family.ended().plus(OLD).isAfter(Instant.now())
                    ? Instant.now().plus(WITHHELD_FOR).toEpochMilli()
                    : due.stream().mapToLong(NoteBacklog.Due::notBefore).min().orElse(Long.MAX_VALUE);
            backlog.looks()
                    .put(
                            id,
                            new NoteBacklog.Look(
                                    family.state(), family.root().source(), due, withheld.orElse(""), next));
        }
        backlog.save();
    }
}
