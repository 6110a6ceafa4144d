package rekal.engine.notes;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.NoteCall;
import rekal.capture.ledger.StoredNote;
import rekal.capture.redact.Redactor;
import rekal.capture.store.FileMutex;
import rekal.capture.store.Store;
import rekal.capture.text.Tokens;
import rekal.engine.core.ReadView;

/**
 * Makes calls, and keeps their notes. Nothing else calls a writer.
 *
 * <p>During a call it holds only {@link Store.Lock#NOTES}, so no two processes send the same work, and no capture or question waits. A
 * process that is killed loses that one call. One thread sends, and any other may {@link #cancel}.
 */
final class NoteSender {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration TO_END_A_WRITER = Duration.ofSeconds(2);

    /** What became of a call. */
    sealed interface Outcome {
        /** {@code dropped} notes failed the checks. */
        record Kept(int notes, int dropped) implements Outcome {}

        record Failed(String reason) implements Outcome {}

        /** Some of its turns have been noted or forgotten since the plan was made. */
        record Obsolete() implements Outcome {}

        record OverBudget() implements Outcome {}
    }

    private final Repository repository;
    private final Store store;
    private final Runnable onWait;
    private volatile boolean cancelled;
    private @Nullable Thread calling;

    /** {@code onWait} is run several times a second during a call, and during the wait for another's. */
    NoteSender(Repository repository, Runnable onWait) {
        this.onWait = onWait;
        this.repository = repository;
        store = Store.of(repository);
    }

    /**
     * Waits for a call that another process is making.
     *
     * @param limit the most tokens that the day may have with this prompt
     * @throws CancellationException after {@link #cancel}
     */
    Outcome send(ReadView view, NotePlan.Call call, long limit) {
        try (FileMutex.Held _ = awaitLock()) {
            if (isObsolete(call.task(), view)) {
                return new Outcome.Obsolete();
            }
            if (!new NoteBudget(repository).spend(call.tokens(), limit)) {
                return new Outcome.OverBudget();
            }
            WriterFailures failures = new WriterFailures(repository);
            failures.begin(call);
            Redactor redactor = Redactor.of(repository);
            try {
                NoteCall notes = notesOf(call, redactor);
                if (new NoteKeeper(repository).keep(List.of(notes)).isEmpty()) {
                    return new Outcome.Obsolete();
                }
                failures.answered(call);
                return new Outcome.Kept(notes.notes().size(), notes.dropped());
            } catch (RekalException failure) {
                String reason = redactor.redact(RekalException.reason(failure));
                failures.failed(call, reason);
                return new Outcome.Failed(reason);
            }
        }
    }

    private FileMutex.Held awaitLock() {
        Optional<FileMutex.Held> held = Optional.empty();
        while (held.isEmpty()) {
            requireUncancelled();
            onWait.run();
            held = store.lock(Store.Lock.NOTES).tryExclusive(POLL);
        }
        return held.get();
    }

    private static boolean isObsolete(NoteTask task, ReadView view) {
        List<UUID> sources = Stream.concat(
                        task.turns().stream(), task.earlier().stream().map(StoredNote::call))
                .toList();
        return view.ledger(ledger -> {
            LedgerNotes notes = new LedgerNotes(ledger);
            return !Collections.disjoint(notes.notedTurns(List.of(task.session().id())), task.turns())
                    || notes.isOutdated(sources, task.basis());
        });
    }

    private NoteCall notesOf(NotePlan.Call call, Redactor redactor) {
        String reply = ask(call.writer(), NotePrompt.of(call.task()));
        new NoteBudget(repository).spend(Tokens.of(reply.length()), Long.MAX_VALUE);
        ReplyCheck.Verdict verdict =
                new ReplyCheck(call.task(), redactor, call.writer().name()).of(reply);
        return verdict.call()
                .orElseThrow(() -> new RekalException(
                        verdict.faults().isEmpty()
                                ? "the writer's reply has no notes in it."
                                : "the writer's reply has no sound note. "
                                        + verdict.faults().size() + " dropped, the first because "
                                        + verdict.faults().getFirst() + "."));
    }

    /** The writer runs on a thread of its own, because an interrupt would close the files that this one uses. */
    private String ask(Writer writer, String prompt) {
        FutureTask<String> reply = new FutureTask<>(() -> writer.answer(prompt));
        Thread thread = start(reply);
        try {
            while (!thread.join(POLL)) {
                onWait.run();
            }
            return reply.get();
        } catch (ExecutionException failure) {
            requireUncancelled();
            throw new RekalException(RekalException.reason(requireNonNullElse(failure.getCause(), failure)), failure);
        } catch (InterruptedException _) {
            cancel();
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private synchronized Thread start(Runnable call) {
        requireUncancelled();
        calling = Thread.ofPlatform().daemon().name("writer").start(call);
        return calling;
    }

    /** Ends the writer's program, and refuses all further calls. */
    synchronized void cancel() {
        cancelled = true;
        try {
            if (calling != null) {
                calling.interrupt();
                calling.join(TO_END_A_WRITER);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    void requireUncancelled() {
        if (cancelled) {
            throw new CancellationException();
        }
    }
}
