package rekal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rekal.agents.Agent;
import rekal.agents.Agents;
import rekal.capture.Environment;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.CommitPoint;
import rekal.capture.git.Git;
import rekal.capture.git.KnownWorkTrees;
import rekal.capture.git.Repository;
import rekal.capture.git.Revisions;
import rekal.capture.git.Settings;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.ingest.Imported;
import rekal.capture.ingest.Survey;
import rekal.capture.ledger.CallDetail;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.Ulid;
import rekal.capture.ledger.UserQuery;
import rekal.capture.reader.FileStamp;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.agents.Registrar;
import rekal.engine.agents.Registration;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.copy.Copy;
import rekal.engine.copy.CopyWriter;
import rekal.engine.copy.DataFolder;
import rekal.engine.digest.Digests;
import rekal.engine.hook.HookAnswers;
import rekal.engine.hook.RecallHistory;
import rekal.engine.hook.RecallLog;
import rekal.engine.index.Embedding;
import rekal.engine.index.Freshness;
import rekal.engine.index.IndexUpdater;
import rekal.engine.index.LinkSource;
import rekal.engine.index.StoreCaches;
import rekal.engine.integrity.Forgetting;
import rekal.engine.integrity.Verification;
import rekal.engine.integrity.Verifier;
import rekal.engine.log.CommitLog;
import rekal.engine.log.LogEntry;
import rekal.engine.model.LoadedModels;
import rekal.engine.model.ModelStatus;
import rekal.engine.model.Models;
import rekal.engine.report.Reports;
import rekal.engine.resume.Handover;
import rekal.engine.resume.Resumer;
import rekal.engine.search.GivenPath;
import rekal.engine.search.JointSearch;
import rekal.engine.search.Searcher;
import rekal.engine.setup.HookState;
import rekal.engine.setup.KnownRepositories;
import rekal.engine.share.Exports;
import rekal.engine.share.Importer;
import rekal.engine.share.Restored;
import rekal.engine.share.Restorer;
import rekal.engine.share.Sharing;
import rekal.engine.show.Conversation;
import rekal.engine.show.ConversationReader;
import rekal.engine.show.ShowRequest;
import rekal.engine.snapshot.Snapshots;
import rekal.engine.source.Sources;
import rekal.engine.why.Blamer;
import rekal.engine.why.DroppedWork;
import rekal.engine.why.Explainer;
import rekal.index.link.Code;
import rekal.search.Days;
import rekal.search.Filters;
import rekal.search.SearchRequest;
import rekal.search.SearchResult;
import rekal.search.digest.Digest;
import rekal.search.digest.DigestPage;
import rekal.search.digest.DigestRequest;
import rekal.search.why.BlameRequest;
import rekal.search.why.Explanation;
import rekal.search.why.FileBlame;
import rekal.search.why.WhyAnswer;
import rekal.search.why.WhyRequest;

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

    /** The newest format of the ledger that this build reads and writes. */
    public static final int LEDGER_FORMAT = Ledger.FORMAT;

    private final Repository repository;
    private final StoreCaches caches;
    private final KnownWorkTrees workTrees;
    private final boolean ownsCaches;
    private @Nullable Consumer<String> meanwhile;

    private Rekal(Repository repository, StoreCaches caches, KnownWorkTrees workTrees, boolean ownsCaches) {
        this.repository = repository;
        this.caches = caches;
        this.workTrees = workTrees;
        this.ownsCaches = ownsCaches;
    }

    private Rekal(Repository repository, LoadedModels models) {
        this(repository, StoreCaches.of(Store.of(repository), models), new KnownWorkTrees(), true);
    }

    /** Opens the repository that holds the environment's folder. */
    public static Rekal open(Environment environment) {
        return new Rekal(Repository.open(environment), new LoadedModels(environment));
    }

    /** For another caller. In the same repository it shares what this instance has loaded, and must be closed before it. In another it shares the model. */
    public Rekal in(Environment environment) {
        Repository other = workTrees.open(environment);
        return other.commonDir().equals(repository.commonDir())
                ? new Rekal(other, caches, workTrees, false)
                : new Rekal(other, caches.models().shared());
    }

    /** Opens any repository anew, and shares only the model with this instance. Either may be closed first. */
    public Rekal beside(Environment environment) {
        return new Rekal(Repository.open(environment), caches.models().shared());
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
        return Demo.run(user, folder, committed);
    }

    /** The agents whose transcripts are read, as {@link Filters#source} names them. */
    public static List<String> agents() {
        return Agents.sources();
    }

    /** The agents that {@link #register} takes. */
    public static List<String> registrableAgents() {
        return Agents.withSettings();
    }

    /** The twelve characters of an id that output shows. */
    public static String shortId(String id) {
        return Ulid.shorten(id);
    }

    /** The days that a text names, such as "last week". */
    public static Optional<Days> days(String text, ZonedDateTime now) {
        return Days.named(text, now);
    }

    /** Where the background process of the repository around a folder listens, if this user runs one. It starts no git. */
    public static Optional<Path> workerSocket(Path folder) {
        return WorkerFiles.socketAround(folder);
    }

    /** The model that this repository uses. */
    public ModelStatus modelStatus() {
        return Models.of(repository).status(List.of());
    }

    /** The folder that holds the ledger and its caches, or will after {@link #init}. */
    public Path store() {
        return caches.store().folder();
    }

    /** Creates the store, installs the hooks, brings back this repository's copies and captures what is there. Safe to repeat. Vectors are left pending. */
    public Setup init(Progress progress) {
        return init(progress, _ -> {}, _ -> {});
    }

    /** {@code restored} hears of each copy that was read, and {@code problems} of those that could not be read or written. */
    public Setup init(Progress progress, Consumer<Restored> restored, Consumer<String> problems) {
        return new Installation(repository, caches).init(progress, restored, problems);
    }

    /** The copies with turns that the ledger lacks, whose repository has this one's address or its first commit, but not both. */
    public List<Copy> relatedCopies() {
        return new Restorer(ready(), _ -> {}).related();
    }

    /** Adds the conversations of any copy, named by the start of its id. They are searchable as after {@link #importFrom}. */
    public Restored restore(String copy, Progress progress) {
        return new Restorer(ready(), _ -> {}).named(copy, progress);
    }

    /** The copies whose clone is no longer where rekal last saw it. {@code problems} hears of those that cannot be read. */
    public static List<Copy> goneCopies(Environment environment, Consumer<String> problems) {
        Installation.noteIfMoved(environment);
        return new DataFolder(environment).gone(problems);
    }

    /** Deletes one of the {@link #goneCopies} for good, if {@code approved} agrees; empty if it does not. */
    public static Optional<Copy> deleteCopy(Environment environment, String copy, Predicate<Copy> approved) {
        Optional<Copy> deleted = new DataFolder(environment).delete(copy, approved);
        deleted.map(Copy::repository).ifPresent(new KnownRepositories(environment.home())::removeGone);
        return deleted;
    }

    /** Captures and indexes what is new, at HEAD. Empty when capture is paused. Vectors are left pending. */
    public Optional<CaptureReport> checkpoint(Progress progress) {
        return new Checkpointer(ready()).atHead(progress);
    }

    /** As {@link #checkpoint}, at no commit. */
    public Optional<CaptureReport> capture(Progress progress) {
        return new Checkpointer(ready()).ifEnabled("watch", progress);
    }

    /** The transcripts that may belong here, as they are now. A stamp that has changed means that there is something to capture. */
    public Map<Path, FileStamp> transcripts() {
        return Survey.of(ready(), Agents.ALL).stamps();
    }

    /** Adds the conversations in a file of any known format. They are searchable at the next search, or after {@link #updateIndex}. */
    public Imported importFrom(Path file) {
        return importFrom(file, _ -> {});
    }

    /** {@code warnings} hears of each message or time that had to be left out. */
    public Imported importFrom(Path file, Consumer<String> warnings) {
        return importFrom(file, UTF_8, warnings);
    }

    /** {@code encoding} is that of a text with no byte order mark. A text that is not valid in it is refused. */
    public Imported importFrom(Path file, Charset encoding, Consumer<String> warnings) {
        return copying(() -> new Importer(ready(), encoding, warnings).run(file), warnings);
    }

    /** As for a file. The stream is read to its end. */
    public Imported importFrom(InputStream input) {
        return importFrom(input, _ -> {});
    }

    /** As for a file. The stream is read to its end. */
    public Imported importFrom(InputStream input, Consumer<String> warnings) {
        return importFrom(input, UTF_8, warnings);
    }

    /** As for a file. The stream is read to its end. */
    public Imported importFrom(InputStream input, Charset encoding, Consumer<String> warnings) {
        return copying(() -> new Importer(ready(), encoding, warnings).run(input), warnings);
    }

    /** An import that fails may have written some batches. */
    private Imported copying(Supplier<Imported> importing, Consumer<String> warnings) {
        try {
            return importing.get();
        } finally {
            new CopyWriter(repository).catchUp().ifPresent(warnings);
        }
    }

    /** Brings the index up to the ledger now, so that the next search need not. */
    public void updateIndex(Progress progress) {
        IndexUpdater.lockAndCatchUp(ready(), progress);
    }

    /** Tells one of the {@link #registrableAgents} about rekal. Without {@code shared}, no tracked file changes. */
    public Registration register(String agent, boolean shared) {
        return new Registrar(ready()).add(agent, shared);
    }

    /** Gives worktrees that are new the agents' private settings. */
    public void refreshAgents() {
        new Registrar(ready()).refresh();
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

    /** Whether there is a ledger to read. {@link #clean} may leave one. */
    public boolean hasLedger() {
        return caches.store().exists();
    }

    /** Whether {@link #init} has been run, and {@link #clean} has not since. */
    public boolean isSetUp() {
        return new Installation(repository, caches).isSetUp();
    }

    /** Rebuilds the index, the links and the topics from the ledger; searches go on meanwhile. A model's vectors are kept. */
    public void reindex(Progress progress) {
        caches.rebuild(ready(), progress);
    }

    /** Returns when every commit is linked. Commands do this by themselves when they need it. */
    public void link(Progress progress) {
        caches.links().prepare(ready(), progress);
    }

    /** Returns when every passage has its vector, or at once when there are neither a model nor topics. */
    public Embedding.Work embed(Progress progress) {
        return caches.vectors().all(Models.of(ready()).find(), progress);
    }

    /** The work that follows a commit, for a long-lived process. */
    public Background background() {
        return new Background(ready(), caches);
    }

    /** Starts the background process, or has it look for work, if the settings allow one. Returns whether they do. */
    public boolean wakeWorker() {
        return new Installation(repository, caches).allowsWorker(ownsCaches);
    }

    /** Ends the background process. Returns whether there was one. */
    public boolean stop() {
        return new WorkerFiles(caches.store()).stop();
    }

    /** Finds sessions by words and by meaning. It sees the commit just made, or says in a note that it does not. */
    public SearchResult search(SearchRequest request, Progress progress) {
        return new Searcher(ready(), caches).search(request, progress);
    }

    /**
     * Searches several repositories, and ranks their sessions as if they were in one. A hit names the folder that its instance was opened in.
     *
     * @param requests for each repository; they may differ in their filters alone
     * @param failures hears of each repository that cannot be searched. The result is empty if none can
     */
    public static Optional<SearchResult> searchTogether(
            Map<Rekal, SearchRequest> requests, BiConsumer<Path, RekalException> failures, Progress progress) {
        Map<Searcher, SearchRequest> searchers = new LinkedHashMap<>();
        requests.forEach((rekal, request) -> searchers.put(new Searcher(rekal.ready(), rekal.caches), request));
        return searchers.isEmpty() ? Optional.empty() : new JointSearch(searchers, failures, progress).run();
    }

    /** The folders in which this user has run {@link #init}, and not {@link #clean} since. Some may have moved or gone. */
    public static List<Path> repositories(Environment environment) {
        return new KnownRepositories(environment.home()).list();
    }

    /** A result with its sessions and commits as they were at a moment. */
    public SearchResult asOf(SearchResult result, Instant moment) {
        return new Searcher(repository, caches).asOf(result, moment);
    }

    /** The full hash of a revision, for {@link Filters#commit}. */
    public String commit(String revision) {
        return new Revisions(repository).requireCommit(revision);
    }

    /** A path or glob as {@link Filters#file} takes it. It starts at the caller's folder if it names something there, else at the root. */
    public String path(String given) {
        return GivenPath.fromRoot(repository, given);
    }

    /** Gives queued commits a moment to be captured, as {@link #search} does by itself. Returns a note on those that are not. */
    public Optional<String> settle() {
        return Freshness.awaitQueue(ready());
    }

    /** Empty when no session has that name. */
    public Optional<Conversation> show(ShowRequest request, Progress progress) {
        return new ConversationReader(ready()).show(request, links(), progress);
    }

    /** How each tool call of a session ended, by its order. It takes the whole id. */
    public Map<Integer, CallDetail> callDetails(String sessionId) {
        return Ledger.read(caches.store().require(), ledger -> new Sessions(ledger).details(sessionId));
    }

    /**
     * The digest of a session, or of the turns that led to a commit. Empty when there is no such session.
     *
     * @param budget in tokens; null for 600 in each 10,000
     */
    public Optional<Digest> digest(String target, @Nullable Integer budget, Progress progress) {
        return digest(DigestRequest.of(target, budget), progress).asDigest();
    }

    /** One page for a session, some commits, a time, a file or a topic. */
    public DigestPage digest(DigestRequest request, Progress progress) {
        return new Digests(ready(), caches).of(request, progress);
    }

    /** How to go on with a session, from its end or from a turn. Empty when no session has that name. */
    public Optional<Handover> resume(String session, @Nullable Integer turn, boolean briefOnly) {
        return new Resumer(ready()).resume(session, turn, briefOnly);
    }

    /** The newest commits that a session made or was captured at, newest first. With {@code asOf}, those up to then. */
    public List<LogEntry> log(int limit, @Nullable Instant asOf, Progress progress) {
        return log(Filters.NONE.between(null, asOf), limit, progress);
    }

    /** Those whose sessions pass some filters. The file and the times are the commit's own. */
    public List<LogEntry> log(Filters filters, int limit, Progress progress) {
        return new CommitLog(ready(), caches).newest(limit, filters, progress);
    }

    /**
     * The sessions behind some code, at most {@code limit} of them.
     *
     * @param target {@code FILE:LINE}, {@code FILE:FIRST-LAST}, {@code FILE}, a commit or a range
     */
    public Explanation why(String target, int limit, Progress progress) {
        return new Explainer(links(), null).explain(target, limit, progress);
    }

    /** The reasons for some code, with the sessions behind it. */
    public WhyAnswer why(WhyRequest request, Progress progress) {
        return new Explainer(links(), null).answer(request, _ -> true, progress);
    }

    /** As for a saved file, of the text that an editor has. The target is {@code FILE} or some of its lines. git's answers are kept for the next line. */
    public WhyAnswer whyUnsaved(WhyRequest request, String contents, Progress progress) {
        return new Explainer(links(), contents).answer(request, _ -> true, progress);
    }

    /** The session behind each line of a file, without the reasons. */
    public FileBlame blame(BlameRequest request, Progress progress) {
        return new Blamer(links()).blame(request, progress);
    }

    /** Puts a conversation's text into the store for an editor to open, where {@code forget} and {@code clean} delete it. Returns the file. */
    public Path keepForReading(String sessionId, String text) {
        Path file = caches.store().require().opened(shortId(sessionId));
        SafeFiles.createFolder(caches.store().opened());
        SafeFiles.replace(file, text.getBytes(UTF_8), PosixFilePermissions.fromString("r--------"));
        return file;
    }

    /** For a session whose code is {@link Code.State#ABANDONED}: whether it was dropped here, and is not just on a branch that this clone lacks. */
    public boolean wasDropped(StoredSession session) {
        return new DroppedWork(ready(), caches).isOf(session);
    }

    /**
     * Answers an event of an agent's hook, in that agent's dialect. Empty for silence. Where the settings allow a background process, only that
     * process speaks, and any other caller starts it.
     */
    public Optional<String> hook(String agent, String event) {
        return new HookAnswers(ready(), caches, !ownsCaches).to(agent, event);
    }

    /** Whether agents' hooks have fired, and what they said lately. */
    public RecallHistory recallHistory() {
        return new RecallLog(caches.store()).history();
    }

    /** What the user must still approve in one of the {@link #registrableAgents}, before it takes rekal's settings. */
    public static Optional<String> approvalIn(String agent) {
        return Agents.named(agent).flatMap(Agent::approval);
    }

    /** Runs one SELECT. Captures wait while it runs, so {@code results} should not dawdle. */
    public void query(String sql, UserQuery.Results results) {
        UserQuery.run(caches.store().require(), sql, results);
    }

    /** Checks the ledger, the snapshots and the index. With {@code accept}, a ledger that is sound in itself becomes the one that the receipt ref names. */
    public Verification verify(boolean accept, Progress progress) {
        Verification verification =
                Verifier.verify(repository, accept, () -> sharing().startOver(), progress);
        if (verification.problems().isEmpty()) {
            new CopyWriter(repository).repair();
        }
        return verification;
    }

    /** Captures first, or what is still in a transcript would arrive after it was forgotten. */
    public Forgetting forgetting(Progress progress) {
        capture(progress);
        return new Forgetting(repository, sharing()::othersHold);
    }

    /** Pushes to teammates, and syncs from them. */
    public Sharing sharing() {
        return new Sharing(ready(), caches);
    }

    /** With no folder, their files are kept in the store. */
    public Reports reports(@Nullable Path folder) {
        return new Reports(
                ready(), caches, requireNonNullElse(folder, caches.store().reports()));
    }

    /** The repository's own commits and files. */
    public Sources sources() {
        return new Sources(repository);
    }

    /** Writes the ledger out, as JSON Lines, Markdown or Parquet. */
    public Exports exports() {
        return new Exports(ready(), caches);
    }

    /** Freezes and thaws the work tree. */
    public Snapshots snapshots() {
        return new Snapshots(ready());
    }

    /** The committer's time of a revision, if it names a commit. */
    public Optional<Instant> committedAt(String revision) {
        return repository.committedAt(revision).map(CommitPoint::time);
    }

    /** What is captured, what is pending, and what needs attention. */
    public Status status() {
        return new StatusCheck(ready(), caches).run();
    }

    /** Restores the hooks and deletes the caches. The ledger and its copy stay, unless {@code purge} is set. Returns whether they stay. */
    public boolean clean(boolean purge) {
        return new Installation(repository, caches).clean(purge);
    }

    /**
     * A view whose {@code why}, {@code blame} and {@code show} do not wait until a long history is linked. They read the commits in
     * question, and pass on a note that the answer may be incomplete. It needs no closing.
     */
    public Rekal meanwhile(Consumer<String> notes) {
        Rekal view = new Rekal(repository, caches, workTrees, false);
        view.meanwhile = notes;
        return view;
    }

    private LinkSource links() {
        return new LinkSource(ready(), caches, meanwhile);
    }

    /** The repository, for work that needs a ledger. */
    private Repository ready() {
        caches.store().require();
        return repository;
    }

    @Override
    public void close() {
        if (ownsCaches) {
            caches.close();
        }
    }
}
