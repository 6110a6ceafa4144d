package rekal.engine;

import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.agents.Registrar;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.checkpoint.Journal;
import rekal.engine.checkpoint.UnreportedCommits;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.copy.CopyWriter;
import rekal.engine.core.Engine;
import rekal.engine.notes.NoteConsent;
import rekal.engine.restore.Restored;
import rekal.engine.restore.Restorer;
import rekal.engine.setup.HookScript;
import rekal.engine.setup.HookState;
import rekal.engine.setup.Hooks;
import rekal.engine.setup.KnownRepositories;
import rekal.engine.share.Sharing;
import rekal.index.line.LineIndex;
import rekal.index.message.MessageIndex;

/** Puts rekal into a repository, and takes it out again. */
public final class Installation {
    /** The copy of fewer sessions is written in a moment, and then {@code init} itself can tell if that fails. */
    private static final int SESSIONS_FOR_THE_WORKER = 20;

    private final Engine engine;
    private final Repository repository;
    private final Store store;

    public Installation(Engine engine) {
        this.engine = engine;
        repository = engine.repository();
        store = engine.store();
    }

    /** Whether {@link #init} has been run, and {@link #clean} has not since. */
    public boolean isSetUp() {
        return store.exists() && Files.exists(store.hookScript());
    }

    /**
     * Creates the store, installs the hooks, brings back this repository's copies and captures what is there.
     *
     * @param restored hears of each copy that was read
     * @param problems hears of the copies that could not be read or written
     */
    public Setup init(Progress progress, Consumer<Restored> restored, Consumer<String> problems) {
        return init(progress, restored, problems, false);
    }

    /**
     * As {@link #init}, for a caller that calls {@link #wakeWorker} if sessions were captured. The copy of a large first capture is then left to the
     * worker, which catches it up when it starts. No search needs it, and its rows are still in the transcripts.
     */
    public Setup initBeforeWorker(Progress progress, Consumer<Restored> restored, Consumer<String> problems) {
        return init(
                progress,
                restored,
                problems,
                !isSetUp() && repository.settings().background());
    }

    private Setup init(
            Progress progress, Consumer<Restored> restored, Consumer<String> problems, boolean workerCopies) {
        // Settings that cannot be read end it before anything is written.
        repository.settings();
        boolean isNew = !isSetUp();
        store.create();
        List<HookState> hooks;
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            if (!store.exists()) {
                Ledger.create(store);
                new Sharing(engine).startOver();
            }
            hooks = new Hooks(repository).install();
            if (isNew) {
                new UnreportedCommits(repository).startHere();
                new NoteConsent(repository).startHere();
            } else {
                // Opening it for writing restores its views.
                Ledger.forWriting(store).close();
            }
        }
        KnownRepositories.add(repository);
        // Before the capture, so that restored sessions keep their ids, and their turns their commits.
        new Restorer(repository, problems).ofThisRepository(progress).forEach(restored);
        Optional<CaptureReport> capture = new Checkpointer(repository, !workerCopies).ifEnabled("init", progress);
        if (!workerCopies || capture.map(CaptureReport::sessions).orElse(0) < SESSIONS_FOR_THE_WORKER) {
            new CopyWriter(repository).catchUp().ifPresent(problems);
        }
        return new Setup(store.folder(), hooks, capture.orElse(null));
    }

    /** Restores the hooks and deletes the caches, and with {@code purge} the ledger too. Returns whether that stays. */
    public boolean clean(boolean purge) {
        new Registrar(repository).removeAll();
        new Hooks(repository).remove();
        if (!Files.isDirectory(store.folder())) {
            return false;
        }
        if (!purge && store.exists()) {
            engine.read(Progress.NONE).awaitCaptures();
            new CopyWriter(repository).catchUp();
        }
        new WorkerFiles(store).stop();
        KnownRepositories.remove(repository);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            List.of(store.index(), store.packs(), store.recall(), store.opened())
                    .forEach(SafeFiles::discard);
            MessageIndex.discard(store);
            LineIndex.discard(store);
            if (purge) {
                // First, since only the store tells which copy is its own.
                new CopyWriter(repository).delete();
            }
            SafeFiles.delete(purge ? store.folder() : store.seen());
            if (purge) {
                new ChainHead(repository).delete();
            }
        }
        return store.exists();
    }

    /** Ends the worker, and writes what it had still to add to the copy, unless the ledger is in use. Returns whether there was one. */
    public boolean stopWorker() {
        boolean stopped = new WorkerFiles(store).stop();
        if (stopped && store.exists() && store.isWritable()) {
            store.lock(Store.Lock.LEDGER).tryExclusive(Duration.ZERO).ifPresent(lock -> {
                try (lock) {
                    new CopyWriter(repository).catchUp().ifPresent(new Journal(store)::log);
                }
            });
        }
        return stopped;
    }

    /** Starts the worker, or has it look for work, if the settings allow one. Returns whether they do. */
    public boolean wakeWorker() {
        boolean allowed = repository.settings().background();
        if (allowed && !engine.inWorker() && !new WorkerFiles(store).nudge()) {
            new HookScript(store).wake(repository.environment());
        }
        return allowed;
    }
}
