package rekal.engine.index;

import static org.apiguardian.api.API.Status.INTERNAL;

import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apiguardian.api.API;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.git.History;
import rekal.capture.git.RefWatch;
import rekal.capture.git.Repository;
import rekal.capture.store.Store;
import rekal.index.link.EditCatalog;
import rekal.index.link.FootprintCounter;
import rekal.index.link.Linker;
import rekal.index.link.Links;
import rekal.index.link.LinksFile;
import rekal.search.Provenance;

/** Keeps one store's links in step with its index and its refs. Safe for many threads, but not from within an {@link SharedIndex} reading. */
@API(status = INTERNAL)
public final class LinkUpdater {
    /** A search reads so many commits by itself. More are left to the worker, or to a command that is about links. */
    private static final int AT_ONCE = 200;

    private final Store store;
    private final SharedIndex index;
    private final LinksFile file;
    private final RefWatch refs = new RefWatch();
    private final ReentrantLock updating = new ReentrantLock();
    private SortedSet<String> tips = new TreeSet<>();
    private String stamp = "";
    private Links links = Links.none();
    private @Nullable FootprintCounter counter;
    private volatile boolean longRun;

    public LinkUpdater(Store store, SharedIndex index) {
        this.store = store;
        this.index = index;
        file = new LinksFile(store);
    }

    /** Current links, however long that takes. */
    public Provenance complete(Repository repository, Progress progress) {
        updating.lock();
        try {
            if (!update(repository, AT_ONCE, Progress.NONE)) {
                longRun = true;
                update(repository, Integer.MAX_VALUE, progress);
            }
            return provenance(repository);
        } finally {
            longRun = false;
            updating.unlock();
        }
    }

    /** Current links, unless they are far behind. */
    public Optional<Provenance> quickly(Repository repository) {
        try {
            if (longRun
                    || !(updating.tryLock()
                            || updating.tryLock(
                                    repository.settings().patience().toMillis() / 4, TimeUnit.MILLISECONDS))) {
                return Optional.empty();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return Optional.empty();
        }
        try {
            return update(repository, AT_ONCE, Progress.NONE) ? Optional.of(provenance(repository)) : Optional.empty();
        } finally {
            updating.unlock();
        }
    }

    /** Links every commit and counts every session's lines, so that later commands find both ready. */
    public void prepare(Repository repository, Progress progress) {
        Provenance provenance = complete(repository, progress);
        provenance.counter().prepare(repository, provenance.links(), catalog(repository));
    }

    /** Forgets what was derived, on disk too. */
    public void discard() {
        updating.lock();
        try {
            file.delete();
            links = Links.none();
            counter = null;
        } finally {
            updating.unlock();
        }
    }

    public EditCatalog catalog(Repository repository) {
        return index.read(repository, Progress.NONE, (snapshot, _) -> EditCatalog.of(snapshot));
    }

    private Provenance provenance(Repository repository) {
        counter = counter == null ? new FootprintCounter(store) : counter;
        return new Provenance(repository, links, counter);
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
        }
        if (links.tips().equals(tips)
                && links.cutOff().equals(history.cutOff())
                && links.version().equals(index.read(repository, Progress.NONE, (snapshot, _) -> snapshot.version()))) {
            return true;
        }
        Optional<Links> updated = Linker.update(history, catalog(repository), tips, links, most, progress);
        updated.ifPresent(current -> {
            links = current;
            file.write(current);
            stamp = file.stamp();
        });
        return updated.isPresent();
    }
}
