package rekal.engine;

import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.agents.Registrar;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.checkpoint.UnreportedCommits;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.copy.CopyWriter;
import rekal.engine.index.Freshness;
import rekal.engine.index.StoreCaches;
import rekal.engine.setup.HookScript;
import rekal.engine.setup.HookState;
import rekal.engine.setup.Hooks;
import rekal.engine.setup.KnownRepositories;
import rekal.engine.share.Restored;
import rekal.engine.share.Restorer;
import rekal.engine.share.Sharing;

/** Puts rekal into a repository, and takes it out again. */
record Installation(Repository repository, StoreCaches caches) {
    boolean isSetUp() {
        return caches.store().exists() && Files.exists(caches.store().hookScript());
    }

    Rekal.Setup init(Progress progress, Consumer<Restored> restored, Consumer<String> problems) {
        Store store = caches.store();
        // Settings that cannot be read end it before anything is written.
        repository.settings();
        boolean isNew = !isSetUp();
        store.create();
        List<HookState> hooks;
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            if (!store.exists()) {
                Ledger.create(store);
                new Sharing(repository, caches).startOver();
            }
            hooks = new Hooks(repository).install();
            if (isNew) {
                new UnreportedCommits(repository).startHere();
            } else {
                // Opening it for writing restores its views.
                Ledger.forWriting(store).close();
            }
        }
        KnownRepositories.add(repository);
        // Before the capture, so that restored sessions keep their ids, and their turns their commits.
        new Restorer(repository, problems).ofThisRepository(progress).forEach(restored);
        Optional<CaptureReport> capture = new Checkpointer(repository).ifEnabled("init", progress);
        new CopyWriter(repository).catchUp().ifPresent(problems);
        return new Rekal.Setup(store.folder(), hooks, capture.orElse(null));
    }

    /** A clone that was moved cannot be told from one that is gone, until rekal runs in its new place. */
    static void noteIfMoved(Environment environment) {
        try {
            new CopyWriter(Repository.open(environment)).catchUp();
        } catch (RekalException _) {
            // The caller is in no repository.
        }
    }

    /** Returns whether the ledger stays. */
    boolean clean(boolean purge) {
        Store store = caches.store();
        new Registrar(repository).removeAll();
        new Hooks(repository).remove();
        if (!Files.isDirectory(store.folder())) {
            return false;
        }
        if (!purge && store.exists()) {
            Freshness.awaitQueue(repository);
            new CopyWriter(repository).catchUp();
        }
        new WorkerFiles(store).stop();
        KnownRepositories.remove(repository);
        try (FileMutex.Held _ = store.lock(Store.Lock.LEDGER).exclusive()) {
            List.of(store.index(), store.packs(), store.recall(), store.opened())
                    .forEach(SafeFiles::discard);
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

    /** With {@code wake} it starts the worker, or has it look for work. Returns whether the settings allow one. */
    boolean allowsWorker(boolean wake) {
        boolean allowed = repository.settings().background();
        if (allowed && wake && !new WorkerFiles(caches.store()).nudge()) {
            new HookScript(caches.store()).wake(repository.environment());
        }
        return allowed;
    }
}
