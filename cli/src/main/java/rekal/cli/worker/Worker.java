package rekal.cli.worker;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import rekal.capture.CacheScope;
import rekal.capture.Environment;
import rekal.capture.RekalException;
import rekal.capture.store.FileMutex;
import rekal.engine.Background;
import rekal.engine.Installation;
import rekal.engine.core.Engine;

/** The life of one repository's worker: it sleeps on the file system's events, and leaves when it is unwanted or out of date, or when its store has moved. When it is idle, a {@link Dozer} takes its place. */
final class Worker implements Resident {
    /**
     * @param caches what an earlier worker has learnt from git, which spares this one running it
     * @param isAwaited whether a question waits, which then has the processor to itself before the worker sees to anything else
     */
    record Start(Environment environment, CacheScope caches, boolean isAwaited) {
        static Start afresh(Environment environment) {
            return new Start(environment, new CacheScope(), false);
        }
    }

    /**
     * @param hasLeftovers whether it has used files and a model, in a process that goes on
     * @param dozer what takes its place, if it was only idle
     */
    record Ending(boolean hasLeftovers, Optional<Dozer> dozer) {}

    static final String STOPPED = "it was stopped";
    static final String UPGRADED = "rekal was upgraded or removed";

    private static final Duration IDLE = Duration.ofMinutes(10);
    /** The commits of a rebase come faster than this, and so share one pass. A command that reads does not wait for it. */
    private static final Duration QUIET = Duration.ofMillis(500);

    private static final Duration LONGEST_BURST = Duration.ofSeconds(10);
    private static final Duration RETRY = Duration.ofSeconds(5);
    private static final Duration FIRST_ANSWER = Duration.ofSeconds(1);
    private static final String UNUSED = "it was idle";
    private static final String MOVED = "the store was moved or deleted";
    private static final String UNWANTED = "the store is gone, or wants no worker";

    private final Host host;
    private final Environment environment;
    private final Engine engine;
    private final StoreFolder folder;
    private final Background background;
    private final Build build;
    private final Duration idle;
    private final StoreWatcher watcher;
    private final IndexingThread indexing;
    private final SharingThread sharing = new SharingThread();
    private final NotesThread notes;
    private final CountDownLatch answered = new CountDownLatch(1);
    private volatile @Nullable Server server;
    private volatile long lastActive = System.nanoTime();
    private volatile boolean resting;
    private volatile @Nullable String reasonToLeave;

    private Worker(Host host, Environment environment, Engine engine, StoreFolder folder, WatchService events) {
        this.host = host;
        this.environment = environment;
        this.engine = engine;
        this.folder = folder;
        watcher = new StoreWatcher(events, engine.store());
        background = new Background(engine);
        build = Build.of(environment);
        idle = Host.number(environment, "REKAL_IDLE_SECONDS")
                .map(Duration::ofSeconds)
                .orElse(IDLE);
        indexing = new IndexingThread(background, host.embedding, folder::isInPlace, this::noteActivity);
        notes = new NotesThread(background.notes(), folder::isInPlace);
    }

    /** Serves a store until it is time to go, unless another worker does. {@code onStart} hears when one of them does. */
    static Ending run(Host host, Start start, Runnable onStart) {
        Environment environment = start.environment();
        Engine engine = host.open(start);
        try (StoreFolder folder = new StoreFolder(engine.store().folder())) {
            Background background = new Background(engine);
            Optional<FileMutex.Held> claim = background.claim(host.pid());
            if (claim.isEmpty()) {
                onStart.run();
                engine.close();
                return new Ending(false, Optional.empty());
            }
            try (WatchService events = FileSystems.getDefault().newWatchService()) {
                return new Worker(host, environment, engine, folder, events).work(claim.get(), start, onStart);
            } catch (IOException
                    | InterruptedException
                    | RuntimeException
                    | LinkageError
                    | VirtualMachineError failure) {
                onStart.run();
                // Such as a system with no file watches left. The commits are captured all the same.
                Optional<Background> store = locateStore(folder, background, environment);
                try (FileMutex.Held _ = claim.get()) {
                    store.ifPresent(own -> own.log("the worker cannot stay: " + RekalException.reason(failure)));
                    store.ifPresent(Background::withdraw);
                }
                store.ifPresent(Background::drain);
                engine.close();
                return new Ending(true, Optional.empty());
            }
        } catch (RuntimeException failure) {
            engine.close();
            throw failure;
        }
    }

    /** The worker's own store, also if that has moved. A store that has taken its path must not be touched. */
    private static Optional<Background> locateStore(
            StoreFolder folder, Background background, Environment environment) {
        if (folder.isInPlace()) {
            return Optional.of(background);
        }
        try {
            return folder.location().map(path -> {
                try (Engine moved = Engine.open(environment.in(path))) {
                    return new Background(moved);
                }
            });
        } catch (RekalException _) {
            // It is on its way again, or is being deleted.
            return Optional.empty();
        }
    }

    private Ending work(FileMutex.Held claim, Start start, Runnable onStart) throws IOException, InterruptedException {
        String reason = "it failed";
        Optional<Background> store;
        Optional<Dozer> dozer = Optional.empty();
        boolean stopped;
        boolean last;
        if (!start.isAwaited()) {
            background.repair();
        }
        try (Server listening = Server.start(background.socket(), this::answer, background::log, this::fail)) {
            server = listening;
            host.enter(this);
            onStart.run();
            if (start.isAwaited()) {
                // The question may itself be waiting for the queue.
                boolean _ = background.hasQueue() || answered.await(FIRST_ANSWER.toMillis(), TimeUnit.MILLISECONDS);
                background.repair();
            }
            reason = serve();
        } finally {
            notes.cancel();
            store = locateStore(folder, background, environment);
            stopped = store.filter(Background::isStopped).isPresent();
            store.ifPresent(Background::withdraw);
            if (reason.equals(UNUSED) && !stopped && folder.isInPlace()) {
                dozer = Dozer.begin(
                        host, this, new Start(environment, start.caches().light(), false), build);
            }
            // A new log in a store that is being deleted would make 'rm -r' fail.
            if (store.isPresent() && (new Installation(engine).isSetUp() || !folder.isInPlace())) {
                store.get().log(dozer.isPresent() ? "the worker dozes" : "the worker ends: " + reason);
            }
            dozer.ifPresent(host::enter);
            last = dozer.isEmpty() && host.retire(this);
            // The last worker need not clean up: the process ends next.
            if (!last) {
                background.cutShort();
                indexing.end();
                sharing.end();
                notes.join();
                engine.close();
            }
        }
        // The last worker keeps its lock until the process ends, so that 'rekal stop' waits for that.
        if (!last || !stopped) {
            claim.close();
        }
        if (!stopped) {
            store.ifPresent(Background::handOver);
        }
        return new Ending(!last, dozer);
    }

    private String serve() throws IOException, InterruptedException {
        for (Path watched : Stream.concat(
                        Stream.of(background.queue(), engine.store().folder()), build.folders())
                .toList()) {
            watcher.watch(watched);
        }
        indexing.start(this::fail);
        sharing.start(background.shareRequests(), indexing::wake, this::fail);
        notes.start(this::fail);
        try {
            while (true) {
                if (!folder.isInPlace()) {
                    return MOVED;
                }
                if (background.isStopped()) {
                    return STOPPED;
                }
                if (!background.isWanted()) {
                    return UNWANTED;
                }
                if (build.isReplaced()) {
                    return UPGRADED;
                }
                Duration left = idle.minus(unusedFor());
                if (background.hasQueue()) {
                    drain();
                } else if (left.isPositive()) {
                    sleep(left);
                } else if (notes.isBusy() || indexing.isBusy() || sharing.isBusy()) {
                    await(QUIET);
                } else {
                    return UNUSED;
                }
            }
        } catch (ClosedWatchServiceException _) {
            return requireNonNullElse(reasonToLeave, "it was told to");
        }
    }

    private void drain() throws InterruptedException {
        long deadline = System.nanoTime() + LONGEST_BURST.toNanos();
        while (await(background.isReplaying() ? QUIET : Duration.ZERO)
                && System.nanoTime() - deadline < 0
                && !background.isStopped()) {
            noteActivity();
        }
        if (!folder.isInPlace()) {
            return;
        }
        boolean drained = background.drain();
        noteActivity();
        indexing.wake();
        notes.wake();
        for (long retry = System.nanoTime() + RETRY.toNanos();
                !drained && System.nanoTime() - retry < 0 && !background.isStopped() && folder.isInPlace(); ) {
            await(QUIET);
        }
    }

    private void sleep(Duration left) throws InterruptedException {
        if (!resting && System.nanoTime() - lastActive > Host.QUIET_BEFORE_REST.toNanos()) {
            resting = true;
            host.rest();
        }
        await(resting || left.compareTo(Host.QUIET_BEFORE_REST) < 0 ? left : Host.QUIET_BEFORE_REST);
    }

    /** Returns whether anything happened in that time. */
    private boolean await(Duration patience) throws InterruptedException {
        Set<StoreWatcher.Change> changes = watcher.await(patience);
        if (changes.isEmpty() || !folder.isInPlace()) {
            return false;
        }
        if (changes.contains(StoreWatcher.Change.TURNS)) {
            indexing.wake();
            notes.wake();
        }
        if (changes.contains(StoreWatcher.Change.SHARE_REQUEST)) {
            noteActivity();
            sharing.wake();
        }
        return true;
    }

    private void noteActivity() {
        lastActive = System.nanoTime();
        resting = false;
        host.noteActivity();
    }

    @Override
    public Path folder() {
        return engine.store().folder();
    }

    @Override
    public Optional<Reply> take(Request request) {
        try {
            return requireNonNull(server).take(request);
        } finally {
            answered.countDown();
        }
    }

    @Override
    public Duration unusedFor() {
        return Duration.ofNanos(System.nanoTime() - lastActive);
    }

    /** Empty if the caller must run the command itself. */
    private Optional<Reply> answer(Request request) {
        // Checked before any command runs: the launcher repeats a declined one, and a write must not happen twice.
        if (!folder.isInPlace()) {
            leave(MOVED);
            return Optional.empty();
        }
        if (request.asksForWorker()) {
            return Optional.of(Reply.ending(0));
        }
        if (request.asksToWake()) {
            noteActivity();
        }
        if (!request.isCommandFor(build)) {
            return Optional.empty();
        }
        noteActivity();
        if (!background.isWanted()) {
            leave(UNWANTED);
            return Optional.empty();
        }
        return Optional.of(Reply.of(request, engine::in));
    }

    /** A worker with a dead thread would take requests and never answer. The next command starts a whole one. */
    private void fail(Thread thread, Throwable failure) {
        leave("its thread '" + thread.getName() + "' failed: " + RekalException.reason(failure));
    }

    @Override
    public void leave(String reason) {
        reasonToLeave = reason;
        try {
            watcher.events().close();
        } catch (IOException failure) {
            background.log("cannot stop watching: " + RekalException.reason(failure));
        }
    }
}
