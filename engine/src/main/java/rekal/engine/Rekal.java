package rekal.engine;

import static java.util.Objects.requireNonNullElse;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Git;
import rekal.capture.git.KnownWorkTrees;
import rekal.capture.git.Repository;
import rekal.capture.git.Settings;
import rekal.capture.imports.Formats;
import rekal.capture.ingest.Agents;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.ingest.Imported;
import rekal.capture.ingest.Survey;
import rekal.capture.ledger.ChainHead;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.UserQuery;
import rekal.capture.reader.AgentReader;
import rekal.capture.reader.FileStamp;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.agents.Registrar;
import rekal.engine.agents.Registration;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.checkpoint.Indexing;
import rekal.engine.checkpoint.UnreportedCommits;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.demo.DemoRepository;
import rekal.engine.integrity.Forgetting;
import rekal.engine.integrity.Verification;
import rekal.engine.model.Embedders;
import rekal.engine.model.ModelStatus;
import rekal.engine.model.Models;
import rekal.engine.recall.Conversation;
import rekal.engine.recall.DigestScope;
import rekal.engine.recall.Embedding;
import rekal.engine.recall.Explainer;
import rekal.engine.recall.Freshness;
import rekal.engine.recall.GivenPath;
import rekal.engine.recall.Handover;
import rekal.engine.recall.IndexAccess;
import rekal.engine.recall.Linking;
import rekal.engine.recall.LogEntry;
import rekal.engine.recall.Searcher;
import rekal.engine.recall.ShowRequest;
import rekal.engine.recall.Sources;
import rekal.engine.recall.Stories;
import rekal.engine.report.Reports;
import rekal.engine.setup.HookScript;
import rekal.engine.setup.HookState;
import rekal.engine.setup.Hooks;
import rekal.engine.share.Exports;
import rekal.engine.share.Importer;
import rekal.engine.share.Sharing;
import rekal.engine.snapshot.Snapshots;
import rekal.index.link.Footprint;
import rekal.search.Filters;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.digest.Digest;
import rekal.search.why.Explanation;

/**
 * rekal, for one repository as seen from one folder.
 *
 * <pre>{@code
 * try (Rekal rekal = Rekal.open(new Environment(folder, System.getenv()))) {
 *     SearchResult result = rekal.search(SearchRequest.of("why not a fixed retry delay"), Progress.NONE);
 * }
 * }</pre>
 *
 * <p>An instance is safe for many threads, and beside any number of other processes. It keeps the index open and the model
 * loaded until it is closed, and the ledger open only during a call. Nothing here prints. Every failure that a user can
 * act on is a {@link RekalException}.
 */
public final class Rekal implements AutoCloseable {
    /** What {@link #init} did. {@code capture} is null when capture is paused. */
    public record Setup(
            Path store, List<HookState> hooks, @Nullable CaptureReport capture) {}

    /** What is costly to open, and shared by all callers of one store. */
    private record Warm(
            Embedders embedders,
            IndexAccess index,
            Linking linking,
            Searcher searcher,
            Embedding embedding,
            KnownWorkTrees repositories) {}

    private final Repository repository;
    private final Store store;
    private final Warm warm;
    private final boolean owner;

    private Rekal(Repository repository, Warm warm, boolean owner) {
        this.repository = repository;
        this.store = Store.of(repository);
        this.warm = warm;
        this.owner = owner;
    }

    /** Opens the repository that holds the environment's folder. */
    public static Rekal open(Environment environment) {
        return open(Repository.open(environment));
    }

    private static Rekal open(Repository repository) {
        Store store = Store.of(repository);
        Embedders embedders = new Embedders();
        IndexAccess index = new IndexAccess(store);
        Linking linking = new Linking(store, index);
        return new Rekal(
                repository,
                new Warm(
                        embedders,
                        index,
                        linking,
                        new Searcher(index, linking, embedders),
                        new Embedding(store, embedders),
                        new KnownWorkTrees()),
                true);
    }

    /** For another caller. In the same repository it shares what this instance has loaded, and must be closed before it. */
    public Rekal in(Environment environment) {
        Repository other = warm.repositories().open(environment);
        return other.commonDir().equals(repository.commonDir()) ? new Rekal(other, warm, false) : open(other);
    }

    /** Shows, downloads and switches models. Needs no repository. */
    public static Models models(Environment environment) {
        return new Models(environment, Settings.read(new Git(environment)));
    }

    /**
     * Makes the demo's repository, with every commit captured and embedded.
     *
     * @param committed hears the subject of each commit
     * @return the environment to open it with
     */
    public static Environment demo(Environment user, Optional<Path> folder, Consumer<String> committed) {
        DemoRepository demo = DemoRepository.create(user, folder, models(user).status(List.of()));
        try (Rekal rekal = open(demo.environment())) {
            rekal.init(Progress.NONE);
            demo.replay(subject -> {
                rekal.checkpoint(Progress.NONE);
                committed.accept(subject);
            });
            rekal.stop();
            rekal.embed(Progress.NONE);
        }
        return demo.environment();
    }

    /** The agents whose transcripts are read, as {@link Filters#source} names them. */
    public static List<String> agents() {
        return Stream.concat(Agents.ALL.stream().map(AgentReader::source), Stream.of(Formats.SOURCE))
                .toList();
    }

    public ModelStatus modelStatus() {
        return models().status(List.of());
    }

    public Path store() {
        return store.folder();
    }

    /** Creates the store, installs the hooks and captures what is there. Safe to repeat. Vectors are left pending. */
    public Setup init(Progress progress) {
        Settings settings = repository.settings();
        boolean isNew = !isSetUp();
        store.create();
        List<HookState> hooks;
        try (FileMutex.Held _ = store.lock().exclusive()) {
            if (!store.exists()) {
                Ledger.create(store);
                sharing().startOver();
            }
            hooks = new Hooks(repository).install();
            if (isNew) {
                new UnreportedCommits(repository).startHere();
            } else {
                // Opening it for writing restores its views.
                Ledger.forWriting(store).close();
            }
        }
        return new Setup(
                store.folder(),
                hooks,
                settings.enabled() ? new Checkpointer(repository).withoutCommit("init", progress) : null);
    }

    /** Captures and indexes what is new, at HEAD. Empty when capture is paused. Vectors are left pending. */
    public Optional<CaptureReport> checkpoint(Progress progress) {
        requireStore();
        Settings settings = repository.settings();
        return settings.enabled() ? Optional.of(new Checkpointer(repository).atHead(progress)) : Optional.empty();
    }

    /** As {@link #checkpoint}, at no commit. */
    public Optional<CaptureReport> capture(Progress progress) {
        requireStore();
        return repository.settings().enabled()
                ? Optional.of(new Checkpointer(repository).withoutCommit("watch", progress))
                : Optional.empty();
    }

    /** The transcripts that may belong here, as they are now, for a {@link Watch}. */
    public Map<Path, FileStamp> transcripts() {
        requireStore();
        return Survey.of(repository).stamps();
    }

    /** Adds the conversations in a file of any known format. They are searchable at the next search, or after {@link #updateIndex}. */
    public Imported importFrom(Path file) {
        return importFrom(file, _ -> {});
    }

    /** {@code warnings} hears of each message or time that had to be left out. */
    public Imported importFrom(Path file, Consumer<String> warnings) {
        requireStore();
        return new Importer(repository, warnings).run(file);
    }

    public Imported importFrom(InputStream input) {
        return importFrom(input, _ -> {});
    }

    public Imported importFrom(InputStream input, Consumer<String> warnings) {
        requireStore();
        return new Importer(repository, warnings).run(input);
    }

    public void updateIndex(Progress progress) {
        requireStore();
        try (FileMutex.Held _ = store.lock().exclusive()) {
            Indexing.catchUp(repository, progress);
        }
    }

    /** Tells one of {@link Registrar#agents} about rekal. Without {@code shared}, no tracked file changes. */
    public Registration register(String agent, boolean shared) {
        requireStore();
        return new Registrar(repository).add(agent, shared);
    }

    /** Gives worktrees that are new the agents' private settings. */
    public void refreshAgents() {
        requireStore();
        new Registrar(repository).refresh();
    }

    /** The agents that seem to be in use on this machine, and have not been told about rekal. */
    public List<String> agentsToOffer() {
        return new Registrar(repository).toOffer();
    }

    /** Takes rekal out of the agents' settings, as {@link #clean} does by itself. Returns what has to be done by hand. */
    public List<String> unregister() {
        return new Registrar(repository).removeAll();
    }

    /** False while {@code rekal.enabled} pauses capture. */
    public boolean isEnabled() {
        return repository.settings().enabled();
    }

    /** Whether {@link #init} has been run, and {@link #clean} has not since. */
    public boolean isSetUp() {
        return store.exists() && Files.exists(new HookScript(store).file());
    }

    /** Rebuilds the index, the links and the topics from the ledger; searches go on meanwhile. A model's vectors are kept. */
    public void reindex(Progress progress) {
        requireStore();
        Freshness.awaitQueue(repository);
        try (FileMutex.Held _ = store.lock().exclusive()) {
            Indexing.rebuild(repository, progress);
        }
        warm.linking().discard();
        link(progress);
        warm.embedding().fitTopics();
    }

    /** Returns when every commit is linked. Commands do this by themselves when they need it. */
    public void link(Progress progress) {
        requireStore();
        warm.linking().prepare(repository, progress);
    }

    /** Returns when every passage has its vector, or at once when there are neither a model nor topics. */
    public Embedding.Work embed(Progress progress) {
        requireStore();
        return warm.embedding().all(models().find(), progress);
    }

    /** The work that follows a commit, for a long-lived process. */
    public Background background() {
        requireStore();
        return new Background(
                repository,
                warm.embedding(),
                warm.linking(),
                sharing(),
                this::models,
                () -> search(SearchRequest.of("why was this changed"), Progress.NONE));
    }

    /** Starts the background process, or has it look for work, if the settings allow one. Returns whether they do. */
    public boolean wakeWorker() {
        boolean allowed = repository.settings().background();
        if (allowed && owner && !WorkerFiles.of(store).nudge()) {
            new HookScript(store).wake(repository.environment());
        }
        return allowed;
    }

    /** Ends the background process. Returns whether there was one. */
    public boolean stop() {
        return WorkerFiles.of(store).stop();
    }

    public SearchResult search(SearchRequest request, Progress progress) {
        requireStore();
        return warm.searcher().search(repository, models(), request, progress);
    }

    /** A result with its sessions and commits as they were at a moment. */
    public SearchResult asOf(SearchResult result, Instant moment) {
        return Ledger.read(
                store,
                ledger -> result.asOf(
                        moment,
                        now -> new Sessions(ledger).family(now.id(), moment).session()));
    }

    /** The full hash of a revision, for {@link Filters#commit}. */
    public String commit(String revision) {
        String hash = repository.resolve(List.of(revision)).get(revision);
        if (hash == null) {
            throw new RekalException("'" + revision + "' is not a commit of this repository.");
        }
        return hash;
    }

    /** A path or glob as {@link Filters#file} takes it. It starts at the caller's folder if it names something there, else at the root. */
    public String path(String given) {
        return GivenPath.fromRoot(repository, given);
    }

    /** Gives queued commits a moment to be captured, as {@link #search} does by itself. Returns a note on those that are not. */
    public Optional<String> settle() {
        requireStore();
        return Freshness.awaitQueue(repository);
    }

    /** Empty when no session has that name. */
    public Optional<Conversation> show(ShowRequest request, Progress progress) {
        requireStore();
        return Ledger.read(store, ledger -> Conversation.read(ledger, request)).map(found -> {
            Footprint footprint = warm.searcher().footprint(repository, found.session(), progress);
            return found.with(request.asOf() == null ? footprint : footprint.asOf(request.asOf()));
        });
    }

    /**
     * The digest of a session, or of the turns that led to a commit. Empty when there is no such session.
     *
     * @param budget in tokens; null for 600 in each 10,000
     */
    public Optional<Digest> digest(String target, @Nullable Integer budget, Progress progress) {
        Optional<String> commit = DigestScope.commitNamed(repository, target);
        if (commit.isEmpty()) {
            return whole(target).map(found -> DigestScope.of(repository, found.session(), found.turns(), budget));
        }
        return why(commit.get(), 1, progress).sessions().stream()
                .findFirst()
                .flatMap(source -> whole(source.session().id())
                        .map(found -> DigestScope.of(
                                repository, found.session(), DigestScope.leadingTo(source, found.turns()), budget)));
    }

    /** How to go on with a session, from its end or from a turn. Empty when no session has that name. */
    public Optional<Handover> resume(String session, @Nullable Integer turn, boolean briefOnly) {
        return whole(session).map(found -> Handover.of(repository, found, turn, briefOnly));
    }

    private Optional<Conversation> whole(String session) {
        requireStore();
        return Ledger.read(store, ledger -> Conversation.read(ledger, ShowRequest.whole(session)));
    }

    /** The newest commits that a session made or was captured at, newest first. With {@code asOf}, those up to then. */
    public List<LogEntry> log(int limit, @Nullable Instant asOf, Progress progress) {
        requireStore();
        return LogEntry.newest(
                repository,
                warm.index(),
                warm.linking(),
                limit,
                asOf == null ? Long.MAX_VALUE : asOf.toEpochMilli(),
                progress);
    }

    /**
     * The sessions behind some code, at most {@code limit} of them.
     *
     * @param target {@code FILE:LINE}, {@code FILE:FIRST-LAST}, {@code FILE}, a commit or a range
     */
    public Explanation why(String target, int limit, Progress progress) {
        requireStore();
        return new Explainer(repository, warm.index(), warm.linking()).explain(target, limit, progress);
    }

    /** Runs one SELECT. Captures wait while it runs, so {@code results} should not dawdle. */
    public void query(String sql, UserQuery.Results results) {
        requireStore();
        try (FileMutex.Held _ = store.lock().shared()) {
            UserQuery.run(store, sql, results);
        }
    }

    /** Checks the ledger, the snapshots and the index. With {@code accept}, a ledger that is sound in itself becomes the one that the receipt ref names. */
    public Verification verify(boolean accept, Progress progress) {
        if (!store.exists() && new ChainHead(repository).read().isPresent()) {
            return Verification.failed("the ledger " + store.ledger()
                    + " is gone. Restore a copy, or run 'rekal init' and import an export.");
        }
        settle();
        if (accept) {
            sharing().startOver();
        }
        return Verification.of(repository, accept, progress);
    }

    /** Captures first, or what is still in a transcript would arrive after it was forgotten. */
    public Forgetting forgetting(Progress progress) {
        capture(progress);
        return new Forgetting(repository, sharing()::othersHold);
    }

    public Sharing sharing() {
        requireStore();
        return new Sharing(repository, this::stories);
    }

    /** With no folder, their files are kept in the store. */
    public Reports reports(@Nullable Path folder) {
        requireStore();
        return new Reports(
                repository,
                warm.index(),
                warm.linking(),
                requireNonNullElse(folder, store.folder().resolve("reports")));
    }

    public Sources sources() {
        return new Sources(repository);
    }

    public Exports exports() {
        requireStore();
        return new Exports(repository, this::stories);
    }

    /** Captures first, so that the last exchange is whole. */
    private Stories stories(Progress progress) {
        if (store.isWritable()) {
            capture(progress);
        }
        return new Stories(repository, warm.index(), warm.linking(), progress);
    }

    public Snapshots snapshots() {
        requireStore();
        return new Snapshots(repository);
    }

    /** The committer's time of a revision, if it names a commit. */
    public Optional<Instant> committedAt(String revision) {
        return repository.committedAt(revision).map(CommitPoint::time);
    }

    public Status status() {
        requireStore();
        return new StatusCheck(repository).run(repository.settings(), models(), warm.searcher(), sharing());
    }

    /** Restores the hooks and deletes the caches. The ledger stays, unless {@code purge} is set. Returns whether it stays. */
    public boolean clean(boolean purge) {
        unregister();
        new Hooks(repository).remove();
        if (!Files.isDirectory(store.folder())) {
            return false;
        }
        if (!purge && store.exists()) {
            Freshness.awaitQueue(repository);
        }
        stop();
        try (FileMutex.Held _ = store.lock().exclusive()) {
            List.of(store.index(), store.packs()).forEach(SafeFiles::discard);
            SafeFiles.delete(purge ? store.folder() : store.seen());
            if (purge) {
                new ChainHead(repository).delete();
            }
        }
        return store.exists();
    }

    private Models models() {
        return new Models(repository.environment().in(repository.root()), repository.settings());
    }

    private void requireStore() {
        if (!store.exists()) {
            throw new RekalException("rekal is not set up in this repository. Run 'rekal init'.");
        }
    }

    @Override
    public void close() {
        if (owner) {
            Freshness.finish(store);
            warm.index().close();
            warm.embedding().close();
            warm.embedders().close();
        }
    }
}
