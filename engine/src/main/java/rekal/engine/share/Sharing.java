package rekal.engine.share;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerRow;
import rekal.capture.store.FileMutex;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.engine.core.Engine;

/** Sends this clone's packs to the remote, and takes its teammates'. Nothing else in rekal reaches a remote. */
public final class Sharing {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Repository repository;
    private final Engine engine;
    private final Consumer<String> notes;

    public Sharing(Engine engine) {
        this(engine, _ -> {});
    }

    /** {@code notes} hears what a push has to do without, such as commits that are not captured yet. */
    public Sharing(Engine engine, Consumer<String> notes) {
        this.notes = notes;
        this.engine = engine;
        repository = engine.requireLedger();
    }

    /** Sends what is new, if {@code approved} agrees; empty if it does not. With nothing to send, nobody is asked. */
    public Optional<Outgoing> push(Predicate<Outgoing> approved, Progress progress) {
        return push(List.of(), approved, progress);
    }

    /** Given some {@code sessions}, it sends those alone, with their talk that led to no commit. */
    public Optional<Outgoing> push(List<String> sessions, Predicate<Outgoing> approved, Progress progress) {
        if (PolicyHold.isOn(repository)) {
            // Taking back waits for no yes.
            retract(
                    done -> notes.accept("took back from " + done.remote() + " what should not be there."),
                    failure -> notes.accept(RekalException.reason(failure)));
        }
        PolicyHold.check(repository);
        Remote remote = Remote.require(repository);
        Set<String> named = NamedSessions.of(sessions, engine.read(progress, notes));
        try (FileMutex.Held _ = lock()) {
            Pusher pusher = notingFailure(() -> Pusher.prepare(remote, () -> stories(progress), named));
            Outgoing outgoing = pusher.outgoing();
            return outgoing.sessions().isEmpty() || approved.test(outgoing)
                    ? Optional.of(sendAndKeepAdopted(pusher, remote, progress))
                    : Optional.empty();
        }
    }

    /** This clone's own packs have left by the time that an adopted ref fails, so that failure is only told. */
    private Outgoing sendAndKeepAdopted(Pusher pusher, Remote remote, Progress progress) {
        Outgoing sent = notingFailure(pusher::send);
        try {
            notingFailure(() -> keepAdopted(remote, progress));
        } catch (RekalException failure) {
            notes.accept(RekalException.reason(failure));
        }
        return sent;
    }

    private Remote keepAdopted(Remote remote, Progress progress) {
        new Adoptions(remote, notes, progress).keepTrue();
        return remote;
    }

    /**
     * Syncs, and takes over the refs of another clone or of an author's clones, if {@code approved} agrees; empty if it does
     * not. From then on each push writes them again if they are gone, or hold text that this ledger has lost.
     */
    public Optional<List<Adoption>> adopt(String who, Predicate<List<Adoption>> approved, Progress progress) {
        PolicyHold.check(repository);
        Remote remote = Remote.require(repository);
        try (FileMutex.Held _ = lock()) {
            List<Adopter> adopters = new Adoptions(remote, notes, progress).prepare(who);
            List<Adoption> adoptions = adopters.stream().map(Adopter::adoption).toList();
            if (!approved.test(adoptions)) {
                return Optional.empty();
            }
            adopters.forEach(Adopter::send);
            return Optional.of(adoptions);
        }
    }

    /** Syncs, and tells what {@link #adopt} would take over. */
    public List<Adoption> previewAdoption(String who, Progress progress) {
        PolicyHold.check(repository);
        Remote remote = Remote.require(repository);
        try (FileMutex.Held _ = lock()) {
            return new Adoptions(remote, notes, progress)
                    .prepare(who).stream().map(Adopter::adoption).toList();
        }
    }

    /** A sentence for each ref that this clone has read, and that the remote has lost lately. */
    public List<String> goneRefs() {
        return Remote.find(repository).stream()
                .flatMap(remote -> new GoneRefs(ShareState.of(remote))
                        .recent(Instant.now()).stream()
                                .map(clone -> Remote.PACKS + clone + " is gone from " + remote.label()
                                        + ", so a new clone gets none of its sessions. 'rekal push --adopt " + clone
                                        + "' writes it again from this ledger."))
                .toList();
    }

    /** What {@link #push} would send now. {@code lines} gets every line of its packs, as it is before compression. */
    public Outgoing preview(Consumer<String> lines, Progress progress) {
        return preview(List.of(), lines, progress);
    }

    public Outgoing preview(List<String> sessions, Consumer<String> lines, Progress progress) {
        PolicyHold.check(repository);
        Remote remote = Remote.require(repository);
        Set<String> named = NamedSessions.of(sessions, engine.read(progress, notes));
        Pusher pusher = locked(() -> Pusher.prepare(remote, () -> stories(progress), named));
        pusher.lines().forEach(lines);
        return pusher.outgoing();
    }

    private CommitStories stories(Progress progress) {
        return new CommitStories(engine.read(progress, notes));
    }

    /** Adds the packs that the ledger lacks. Vectors are left pending. */
    public Incoming sync(Progress progress) {
        Remote remote = Remote.require(repository);
        return locked(() -> new Syncer(remote).run(progress));
    }

    /** The remote that would be used, if there is one. */
    public Optional<String> remote() {
        return Remote.find(repository).map(Remote::label);
    }

    /** The remote that the caller's branch goes to, if {@link #push} does not look at that one. */
    public Optional<String> overlookedRemote() {
        return Remote.find(repository).flatMap(Remote::otherOfBranch);
    }

    public Optional<Instant> lastSync() {
        return Remote.find(repository)
                .map(remote -> ShareState.of(remote).syncedAt)
                .filter(millis -> millis > 0)
                .map(Instant::ofEpochMilli);
    }

    /** Whether a commit is by someone else, whose sessions only a sync can bring. */
    public boolean isTeammates(String commit) {
        if (remote().isEmpty()) {
            return false;
        }
        String author = repository
                .git()
                .run("log", "-1", "--no-show-signature", "--format=%ae", commit, "--")
                .output()
                .strip();
        return !author.equalsIgnoreCase(repository.settings().email().orElse(""));
    }

    /** What the code's remote was last seen to hold. It changes when a push of the user's has gone through. */
    Map<String, String> trackedTips() {
        return Remote.find(repository).map(Remote::trackedTips).orElse(Map.of());
    }

    /** The remotes on which this clone's ref, or one that it has adopted, still has text that was forgotten since. */
    public List<String> awaitingRetraction() {
        return Stream.concat(
                        remotesWhere(Withdrawals::mayHoldForgottenText).stream(),
                        Adoptions.awaitingRetraction(repository).stream())
                .map(Remote::label)
                .distinct()
                .toList();
    }

    private List<Remote> remotesWhere(Predicate<Withdrawals> holds) {
        List<ShareState> states = ShareState.withAddress(repository);
        return states.isEmpty()
                ? List.of()
                : Ledger.read(
                        Store.of(repository),
                        ledger -> states.stream()
                                .filter(state -> holds.test(new Withdrawals(repository, ledger, state)))
                                .map(state -> Remote.at(repository, state.url))
                                .toList());
    }

    /**
     * Writes this clone's ref anew on each remote that has what should not be there, and sends nothing new. A remote
     * that fails does not stop the others.
     */
    public void retract(Consumer<Outgoing> done, Consumer<RekalException> failed) {
        for (Remote remote : remotesWhere(
                packs -> packs.mayHoldForgottenText() || packs.describe().isPresent())) {
            try {
                locked(() -> Pusher.prepareRetraction(remote, () -> stories(Progress.NONE))
                                .map(Pusher::send))
                        .ifPresent(done);
            } catch (RekalException failure) {
                failed.accept(failure);
            }
        }
        for (Remote remote : Adoptions.awaitingRetraction(repository)) {
            try {
                locked(() -> keepAdopted(remote, Progress.NONE));
            } catch (RekalException failure) {
                failed.accept(failure);
            }
        }
    }

    /** Whether another clone's packs are known to hold any of some rows. */
    public boolean othersHold(List<LedgerRow> records) {
        return ShareState.all(repository).stream()
                .map(state -> state.rows(ShareState.Rows.SEEN))
                .anyMatch(seen -> records.stream()
                        .anyMatch(record -> ShareState.isAmong(record, seen)
                                || ShareState.marksOf(record).anyMatch(seen::contains)));
    }

    /** For a ledger that was replaced: the next sync reads every pack, and the next push looks at every erasure. */
    public void startOver() {
        for (ShareState state : ShareState.all(repository)) {
            state.read.clear();
            state.batch = 0;
            state.judged = 0;
            state.save();
        }
    }

    /** Why the last push or sync failed, unless one has worked since. */
    public static Optional<String> failure(Store store) {
        return SafeFiles.read(store.shareFailure()).lines().findFirst();
    }

    private FileMutex.Held lock() {
        return Store.of(repository)
                .lock(Store.Lock.SHARING)
                .tryExclusive(PATIENCE)
                .orElseThrow(() -> new RekalException(
                        "another push or sync is still running. 'rekal stop' ends one in the background."));
    }

    private <T> T locked(Supplier<T> work) {
        try (FileMutex.Held _ = lock()) {
            return notingFailure(work);
        }
    }

    /** Keeps the reason of a failure for {@link #failure}, and deletes it on success. */
    private <T> T notingFailure(Supplier<T> work) {
        Path note = Store.of(repository).shareFailure();
        try {
            T outcome = work.get();
            SafeFiles.delete(note);
            return outcome;
        } catch (RekalException failure) {
            SafeFiles.replaceCache(note, RekalException.reason(failure) + "\n");
            throw failure;
        }
    }
}
