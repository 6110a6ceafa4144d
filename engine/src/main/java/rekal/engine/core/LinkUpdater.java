package rekal.engine.core;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.git.History;
import rekal.capture.git.RefWatch;
import rekal.capture.git.Repository;
import rekal.capture.store.Store;
import rekal.index.link.EditCatalog;
import rekal.index.link.Links;
import rekal.index.link.LinksFile;
import rekal.index.link.Relinking;
import rekal.index.survival.CodeTracker;
import rekal.search.Provenance;

/** Keeps one store's links in step with its index and its refs. Safe for many threads, but not from within an {@link SharedIndex} reading. */
final class LinkUpdater {
    /** A search links at most this many commits by itself. More are left to the worker, or to a command that is about links. */
    private static final int AT_ONCE = 200;

    private static final long POLL_MILLIS = 20;

    /** A backlog is saved each second, unless that would take more than a twentieth of the time. */
    private static final long SAVING_NANOS = Duration.ofSeconds(1).toNanos();

    private static final int WORK_A_SAVING = 20;

    private final Store store;
    private final SharedIndex index;
    private final LinksFile file;
    private final RefWatch refs = new RefWatch();
    private final ReentrantLock updating = new ReentrantLock();
    private final AtomicReference<@Nullable CodeTracker> tracker = new AtomicReference<>();

    private SortedSet<String> tips = new TreeSet<>();
    private String stamp = "";
    private Links links = Links.none();
    private long nextSaving = System.nanoTime();
    private boolean unsaved;
    private volatile boolean longRun;
    private volatile @Nullable EditCatalog catalog;

    /** What others may use while a thread works off a backlog. */
    private volatile @Nullable Links partial;

    LinkUpdater(Store store, SharedIndex index) {
        this.store = store;
        this.index = index;
        file = new LinksFile(store);
    }

    /** Complete links, however long that takes. What is done is kept, even if the process is killed. */
    Provenance complete(Repository repository, Progress progress) {
        updating.lock();
        try {
            if (!catchUp(repository, progress)) {
                partial = Links.none();
                update(repository, Integer.MAX_VALUE, progress);
            }
            while (links.backlog().hasCommits()) {
                partial = links;
                links = relinking(repository).advance(links, progress);
                unsaved = true;
                if (System.nanoTime() - nextSaving > 0) {
                    save();
                }
                update(repository, Integer.MAX_VALUE, Progress.NONE);
            }
            return provenance(repository, links);
        } finally {
            if (unsaved) {
                save();
            }
            partial = null;
            longRun = false;
            updating.unlock();
        }
    }

    /** Complete links if at most {@link Relinking#STEP} commits have to be read, and else those there are so far. */
    Provenance withinOneStep(Repository repository, Progress progress) {
        while (!tryLock(POLL_MILLIS)) {
            Links some = partial;
            if (some != null || Thread.currentThread().isInterrupted()) {
                return provenance(repository, requireNonNullElse(some, Links.none()));
            }
        }
        try {
            return provenance(repository, catchUp(repository, progress) ? links : Links.none());
        } finally {
            longRun = false;
            updating.unlock();
        }
    }

    /** Complete links if at most {@link #AT_ONCE} commits have to be read, and else those there are so far. */
    Provenance withinFewCommits(Repository repository) {
        if (longRun
                || !(updating.tryLock()
                        || tryLock(repository.settings().patience().toMillis() / 4))) {
            return provenance(repository, requireNonNullElse(partial, Links.none()));
        }
        try {
            return provenance(repository, update(repository, AT_ONCE, Progress.NONE) ? links : Links.none());
        } finally {
            updating.unlock();
        }
    }

    private boolean tryLock(long millis) {
        try {
            return updating.tryLock(millis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Links every commit and counts every session's lines, so that later commands find both ready. */
    void prepare(Repository repository, Progress progress) {
        Provenance provenance = complete(repository, progress);
        provenance.tracker().prepare(repository, provenance.links(), catalog(repository));
    }

    /** Forgets what was derived, on disk too. */
    void discard() {
        updating.lock();
        try {
            file.delete();
            links = Links.none();
            catalog = null;
            unsaved = false;
            tracker.set(null);
        } finally {
            updating.unlock();
        }
    }

    EditCatalog catalog(Repository repository) {
        return index.read(repository, Progress.NONE, (snapshot, _) -> {
            EditCatalog known = catalog;
            if (known == null || !known.version().equals(snapshot.version())) {
                known = EditCatalog.of(snapshot);
                catalog = known;
            }
            return known;
        });
    }

    private Relinking relinking(Repository repository) {
        return new Relinking(new History(repository), catalog(repository));
    }

    private Provenance provenance(Repository repository, Links found) {
        return new Provenance(
                repository,
                found,
                requireNonNull(tracker.updateAndGet(known -> known == null ? new CodeTracker(store) : known)));
    }

    /** Reads what is new, unless that is more than one step. Searches stop waiting once it is more than a few commits. */
    private boolean catchUp(Repository repository, Progress progress) {
        boolean few = update(repository, AT_ONCE, Progress.NONE);
        longRun = !few || !links.isComplete();
        return few || update(repository, Relinking.STEP, progress);
    }

    private boolean update(Repository repository, int most, Progress progress) {
        History history = new History(repository);
        if (refs.hasChanged(repository)) {
            tips = history.tips();
        }
        String now = file.stamp();
        if (!now.equals(stamp)) {
            stamp = now;
            links = file.read();
            unsaved = false;
        }
        if (links.tips().equals(tips)
                && links.agreesWith(history)
                && links.version().equals(index.read(repository, Progress.NONE, (snapshot, _) -> snapshot.version()))) {
            return true;
        }
        Optional<Links> updated = relinking(repository).update(tips, links, most, progress);
        updated.ifPresent(current -> {
            // Where no commit had to be read, saving takes longer than working it out again, and can wait.
            unsaved = true;
            boolean read = !current.hasTheCommitsOf(links);
            links = current;
            if (read) {
                save();
            }
        });
        return updated.isPresent();
    }

    /** Does nothing if another process has changed the file, since it may have deleted the links of a forgotten session. */
    private void save() {
        if (!file.stamp().equals(stamp)) {
            return;
        }
        long start = System.nanoTime();
        file.write(links);
        unsaved = false;
        stamp = file.stamp();
        nextSaving = start + Math.max(SAVING_NANOS, WORK_A_SAVING * (System.nanoTime() - start));
    }
}
