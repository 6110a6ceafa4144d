package rekal.engine.core;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import rekal.capture.CacheScope;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.git.Repository;
import rekal.capture.store.Store;
import rekal.engine.model.LoadedModels;
import rekal.index.lucene.IndexFolder;
import rekal.search.statement.Cues;
import rekal.search.statement.Labeller;
import rekal.search.statement.Splitter;

/**
 * An open repository, as one caller sees it: its git, and the caches of its store. A caller makes the service of each
 * feature from this, or from a {@link ReadView} that it opens.
 *
 * <p>Safe for many threads, and beside any number of other processes. The index stays open and the model loaded until
 * the engine is closed. The ledger is open only during a call.
 */
public final class Engine implements AutoCloseable {
    /** How long the process that holds an engine lives. */
    private enum Lifetime {
        ONE_COMMAND,
        UNKNOWN,
        WORKER
    }

    private final Repository repository;
    private final StoreCaches caches;
    private final Labeller labeller;

    /** The repository's scope if this engine made it, and else one that holds nothing. */
    private final CacheScope ownScope;

    private final boolean ownsCaches;
    private final Lifetime lifetime;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Engine(
            Repository repository, LoadedModels models, CacheScope ownScope, Labeller labeller, Lifetime lifetime) {
        this.labeller = labeller;
        this.repository = repository;
        this.caches = StoreCaches.of(
                new IndexFolder(Store.of(repository), lifetime != Lifetime.ONE_COMMAND),
                models,
                new Splitter(labeller));
        this.ownScope = ownScope;
        this.ownsCaches = true;
        this.lifetime = lifetime;
    }

    private Engine(Repository repository, Engine owner) {
        this.repository = repository;
        this.caches = owner.caches;
        this.labeller = owner.labeller;
        this.ownScope = CacheScope.none();
        this.ownsCaches = false;
        this.lifetime = owner.lifetime;
    }

    /** Opens the repository that holds the environment's folder. */
    public static Engine open(Environment environment) {
        return open(environment, Lifetime.UNKNOWN);
    }

    /** For a process that answers one question and ends. It does not map the index, which takes longer to set up than it saves. */
    public static Engine openForOneCommand(Environment environment) {
        return open(environment, Lifetime.ONE_COMMAND);
    }

    private static Engine open(Environment environment, Lifetime lifetime) {
        CacheScope scope = new CacheScope();
        return new Engine(
                Repository.open(environment, scope), new LoadedModels(environment), scope, Cues.ENGLISH, lifetime);
    }

    /** As {@link #open(Environment)}, with any labeller, and with caches that the caller closes and may share among engines. */
    public static Engine open(Environment environment, CacheScope scope, Labeller labeller) {
        return new Engine(
                Repository.open(environment, scope),
                new LoadedModels(environment),
                CacheScope.none(),
                labeller,
                Lifetime.UNKNOWN);
    }

    /** Opens a repository for its worker, which shares the models with the others in its process. It closes the scope. */
    public static Engine openAsWorker(Environment environment, LoadedModels models, CacheScope scope) {
        return new Engine(Repository.open(environment, scope), models.shared(), scope, Cues.ENGLISH, Lifetime.WORKER);
    }

    /**
     * Opens a repository for another caller. In this engine's repository it shares the caches, and must be closed
     * first. In any other it shares only the model and the {@link CacheScope}.
     */
    public Engine in(Environment environment) {
        Repository other = Repository.open(environment, repository.caches());
        return other.commonDir().equals(repository.commonDir())
                ? new Engine(other, this)
                : new Engine(other, caches.models().shared(), CacheScope.none(), labeller, Lifetime.UNKNOWN);
    }

    /** Opens a view for one request of a command or a server. {@code notes} hears what it has to do without. */
    public ReadView read(Progress progress, Consumer<String> notes) {
        return read(ReadView.Wait.BRIEFLY, progress, notes);
    }

    /** Opens a view for one request whose caller takes the notes from the view or the answer, if it wants them. */
    public ReadView read(Progress progress) {
        return read(progress, _ -> {});
    }

    public ReadView read(ReadView.Wait wait, Progress progress, Consumer<String> notes) {
        return new ReadView(requireLedger(), caches, new Splitter(labeller), wait, progress, notes);
    }

    /** The repository, whether or not rekal is set up in it. */
    public Repository repository() {
        return repository;
    }

    /** The repository, for work that needs a ledger. Without one it fails, and tells the user to run {@code init}. */
    public Repository requireLedger() {
        store().require();
        return repository;
    }

    /** The store, which exists only after {@code init}. */
    public Store store() {
        return caches.store();
    }

    /** Whether this process is the worker of this store. */
    public boolean inWorker() {
        return lifetime == Lifetime.WORKER;
    }

    StoreCaches caches() {
        return caches;
    }

    @Override
    public void close() {
        if (ownsCaches && !closed.getAndSet(true)) {
            caches.close();
            ownScope.close();
        }
    }
}
