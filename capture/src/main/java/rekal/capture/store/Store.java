package rekal.capture.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import rekal.capture.CacheScope;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.session.Hashes;

/**
 * The layout of {@code <git common dir>/rekal}. Every path in it is named here, and every lock is had from here.
 *
 * <p>The shell scripts {@code hook.sh} and {@code rekal} know some of these names too. docs/architecture.md says what each file holds, and
 * what its loss costs.
 *
 * @param caches those of the repository through which the store was reached
 */
public record Store(Path folder, CacheScope caches) {
    /** How the names of the files start by which a hook asks the worker to push or sync. */
    public static final String SHARE_REQUEST = "share.wanted-";

    private static final String NAME = "rekal";
    private static final String SNAPSHOT_INDEX = "index-";

    /** The store's locks. A thread that holds one may take only those below it, so no two threads wait for each other. */
    public enum Lock {
        /** Held by the one worker, for as long as it runs. */
        WORKER("worker.lock"),
        /** Held during a call of a writer, so that no two processes send the same work. */
        NOTES("notes.lock"),
        /** Orders pushes and syncs. */
        SHARING("share.lock"),
        /** Orders the writers of reports. */
        REPORTS("report.lock"),
        /** Orders all who write snapshots or the work tree. */
        SNAPSHOTS("snapshots.lock"),
        /** Orders all who write the ledger or the index, and lets readers of the ledger in between. */
        LEDGER("lock"),
        /** Held by the one process that writes vectors. Captures and searches go on meanwhile. */
        VECTORS("embedding.lock"),
        /** Orders the writers of the index of commit messages, step by step. */
        MESSAGES("messages.lock"),
        /** The same for the index of the commits' lines. */
        LINES("lines.lock"),
        /** Orders the readers who have all found a ledger of an earlier format. */
        MIGRATION("migration.lock"),
        /** Orders all who change hooks, agents' settings or {@code info/exclude}. */
        SETUP("setup.lock"),
        /** Orders the hooks that are about to tell a session something, so that only one does. */
        RECALL("recall.lock");

        private final String file;

        Lock(String file) {
            this.file = file;
        }
    }

    public Store(Path folder) {
        this(folder, CacheScope.none());
    }

    public static Store of(Repository repository) {
        return new Store(repository.commonDir().resolve(NAME), repository.caches());
    }

    public static Store in(Path gitCommonDir) {
        return new Store(gitCommonDir.resolve(NAME));
    }

    public FileMutex lock(Lock lock) {
        return new FileMutex(folder.resolve(lock.file), lock.ordinal());
    }

    public boolean exists() {
        return Files.exists(ledger());
    }

    /** Fails with the advice to run {@code init}, unless there is a ledger. */
    public Store require() {
        if (!exists()) {
            throw new RekalException("rekal is not set up in this repository. Run 'rekal init'.");
        }
        return this;
    }

    public void create() {
        try {
            Files.createDirectories(folder);
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
            Files.createDirectories(queue());
        } catch (IOException cause) {
            throw RekalException.cannot("create " + folder, cause);
        }
    }

    public boolean isWritable() {
        // Asks the kernel, so a read-only mount counts; a sandbox may still refuse a write.
        return Files.isWritable(folder);
    }

    /** Changes whenever the ledger does, and can be had without opening it. */
    public String ledgerStamp() {
        return stamp(ledger()) + '+' + stamp(writeAheadLog(ledger()));
    }

    /** A file's size and time. */
    public static String stamp(Path file) {
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.size() + "@" + attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS);
        } catch (IOException _) {
            return "none";
        }
    }

    public Path ledger() {
        return folder.resolve("data.db");
    }

    /** A ledger that is being written, to take the other's place. */
    public Path nextLedger() {
        return folder.resolve("data.new");
    }

    /** Where the log of a ledger that was moved away is kept. */
    public Path orphanedLog(long epochMillis) {
        return folder.resolve("orphan-" + epochMillis + ".wal");
    }

    public Path queue() {
        return folder.resolve("queue");
    }

    /** The entries that were given up on. */
    public Path failedQueue() {
        return queue().resolve("failed");
    }

    /** A new name at each call. */
    public Path unfinishedQueueEntry() {
        return folder.resolve(".entry-" + UUID.randomUUID());
    }

    public Path reflogPositions() {
        return folder.resolve("reflogs");
    }

    /** Every work tree and agent folder seen so far. */
    public Path places() {
        return folder.resolve("places");
    }

    /** Hard links to the {@code .git} files of worktrees, which tell when each was removed. */
    public Path workTreeLinks() {
        return folder.resolve("worktrees");
    }

    public Path workTreeLink(String id) {
        return workTreeLinks().resolve(id);
    }

    /** What is known of each transcript without reading it. */
    public Path seen() {
        return folder.resolve("seen");
    }

    public Path forgottenSecrets() {
        return folder.resolve("forgotten");
    }

    /** The sessions that hold what today's rules would keep out. */
    public Path leftovers() {
        return folder.resolve("leftovers");
    }

    /** Names this clone's copy in the user's data folder. */
    public Path copyId() {
        return folder.resolve("copy");
    }

    /** The {@link #ledgerStamp} and the last receipt when that copy was last caught up. */
    public Path copied() {
        return folder.resolve("copied");
    }

    public Path registeredAgents() {
        return folder.resolve("agents");
    }

    public Path hookScript() {
        return folder.resolve("hook");
    }

    /** The folders outside git's own in which hooks were installed. */
    public Path hookFolders() {
        return folder.resolve("hook-folders");
    }

    public Path log() {
        return folder.resolve("log");
    }

    public Path oldLog() {
        return folder.resolve("log.old");
    }

    public Path captureProblems() {
        return folder.resolve("problems");
    }

    public Path captureFailure() {
        return folder.resolve("failure");
    }

    public Path index() {
        return folder.resolve("index");
    }

    public Path indexStamp() {
        return index().resolve("stamp");
    }

    public Path links() {
        return index().resolve("links");
    }

    public Path survival() {
        return index().resolve("survival");
    }

    /** A file for each commit of each session, with the words of the lines that it landed. */
    public Path landed() {
        return index().resolve("landed");
    }

    /** The commits that reports have walked. */
    public Path commitGraph() {
        return index().resolve("commits");
    }

    /** The counts of a report's profile, which may lie anywhere. */
    public Path tally(Path profile) {
        return index().resolve("tally-"
                + Long.toHexString(
                        Hashes.text(profile.toAbsolutePath().normalize().toString())));
    }

    /** The index of commit messages. It lies beside the index of sessions, since each is replaced under its own lock. */
    public Path messages() {
        return folder.resolve("messages");
    }

    /** The index of the lines that commits added and removed. */
    public Path lines() {
        return folder.resolve("lines");
    }

    public Path vectors() {
        return folder.resolve("vectors");
    }

    /** Those of one model, or of one fit of the topics. */
    public Path vectors(String space) {
        return vectors().resolve(space);
    }

    /** A file of vectors that is being written without those that were forgotten. */
    public Path retainedVectors() {
        return vectors().resolve(".retained");
    }

    public Path topics() {
        return vectors().resolve("topics");
    }

    /** The git repository that holds the snapshots. */
    public Path snapshots() {
        return folder.resolve("snapshots");
    }

    /** A git index, by which a snapshot skips the files that have not changed. */
    public Path snapshotIndex(Path workTree) {
        return snapshots().resolve(SNAPSHOT_INDEX + Long.toHexString(Hashes.text(workTree.toString())));
    }

    public Path thawIndex() {
        return snapshots().resolve("thawing");
    }

    /** Where a thaw prepares its files. One that was killed leaves some. */
    public Path thawStage() {
        return snapshots().resolve("stage");
    }

    public Path thawIgnoreRules() {
        return snapshots().resolve("rules");
    }

    /** The git repository that caches shared packs. */
    public Path packs() {
        return folder.resolve("packs");
    }

    /** A folder for each remote, with what was sent to it and read from it. */
    public Path shares() {
        return folder.resolve("shares");
    }

    public Path share(String remote) {
        return shares().resolve(remote);
    }

    public Path shareRequest(String action) {
        return folder.resolve(SHARE_REQUEST + action);
    }

    public Path shareFailure() {
        return folder.resolve("share.failure");
    }

    /** Why the worker did not share, for git's hook to tell once. */
    public Path shareHold() {
        return folder.resolve("share.held");
    }

    /** When the user said yes to notes. */
    public Path noteConsent() {
        return folder.resolve("notes.since");
    }

    /** What the worker last found due. */
    public Path noteBacklog() {
        return folder.resolve("notes.due");
    }

    public Path writerFailures() {
        return folder.resolve("notes.failures");
    }

    /** The period for which the user has agreed that talk expires. */
    public Path expiryConsent() {
        return folder.resolve("keep.agreed");
    }

    public Path expiryFailure() {
        return folder.resolve("keep.failure");
    }

    public Path reports() {
        return folder.resolve("reports");
    }

    public Path workerSocket() {
        return folder.resolve("worker.sock");
    }

    public Path workerPid() {
        return folder.resolve("worker.pid");
    }

    /** The path at which the worker serves this store, which may have moved since. */
    public Path workerPath() {
        return folder.resolve("worker.path");
    }

    /** The id of the process in which the worker dozes. It then holds no lock, and its socket is a link. */
    public Path workerDozing() {
        return folder.resolve("worker.dozing");
    }

    /** The worker leaves when this is written. */
    public Path workerStop() {
        return folder.resolve("worker.stop");
    }

    /** The launcher writes the id of a process that is to become the worker here, and the time. */
    public Path workerStarting() {
        return folder.resolve("worker.starting");
    }

    /** An agent's hook leaves this when there is something to capture that no commit brings. */
    public Path captureRequest() {
        return folder.resolve("capture.wanted");
    }

    /** Which agents' hooks have fired, and what each session was told. */
    public Path recall() {
        return folder.resolve("recall");
    }

    public Path recall(String name) {
        return recall().resolve(name);
    }

    /** Copies of the conversations that an editor has open. */
    public Path opened() {
        return folder.resolve("opened");
    }

    public Path opened(String session) {
        return opened().resolve(session + ".rekal.txt");
    }

    /** The worker looks for work when this is written. */
    public Path workerNudge() {
        return folder.resolve("worker.nudge");
    }

    /** DuckDB's, beside a ledger. */
    public static Path writeAheadLog(Path ledger) {
        return ledger.resolveSibling(ledger.getFileName() + ".wal");
    }

    /** Every {@link #snapshotIndex} that there is. */
    public List<Path> snapshotIndexes() {
        return named(snapshots(), SNAPSHOT_INDEX + ".*");
    }

    /** What killed processes, failed writers and lost ledgers have left, and may quote a transcript. */
    public List<Path> remnants() {
        return named(folder, "\\.(seen|problems|failure)\\..*|orphan-\\d+\\.wal|keys|\\.?notes\\.failures.*");
    }

    private static List<Path> named(Path parent, String pattern) {
        return SafeFiles.list(parent).stream()
                .filter(file -> file.getFileName().toString().matches(pattern))
                .toList();
    }
}
