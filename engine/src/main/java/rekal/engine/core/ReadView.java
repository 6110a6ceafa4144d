package rekal.engine.core;

import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.History;
import rekal.capture.git.Repository;
import rekal.capture.ingest.CaptureReport;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.UserQuery;
import rekal.engine.checkpoint.Checkpointer;
import rekal.engine.checkpoint.WorkerFiles;
import rekal.engine.model.LoadedModels;
import rekal.index.line.LineSnapshot;
import rekal.index.link.EditCatalog;
import rekal.index.link.Linker;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.message.MessageSnapshot;
import rekal.search.Provenance;
import rekal.search.statement.Splitter;

/**
 * What one request reads: the ledger, the index and the links. Every read gets them here, so that it sees the commit
 * just made, or has a note that says what is missing.
 *
 * <p>A view waits for each part when that is first read: for the queued commits before anything, and for the index
 * before the index or the links. So a request pays only for what it reads, and can start other work first.
 *
 * <p>Open one with {@link Engine#read} for each request, since it waits only once. It holds no lock and needs no closing.
 * The threads of one request may share it. Ask for links outside a reading of the index or the ledger.
 */
public final class ReadView {
    /** How long a view waits. */
    public enum Wait {
        /** For an agent's hook: the ledger and the index are read as they are. */
        NEVER,
        /** For someone who can be told what is missing: at most {@code rekal.wait} for each capture. */
        BRIEFLY,
        /** Until every commit is captured and linked. */
        FULLY
    }

    /** What to do with a snapshot of the index. It may be run twice, and must not keep the snapshot. */
    public interface IndexReading<T> {
        T from(IndexSnapshot snapshot, IndexView vectors) throws IOException;
    }

    private static final String LOG_WAITS = " 'rekal log' waits for them.";

    private final Repository repository;
    private final StoreCaches caches;
    private final Splitter splitter;
    private final Wait wait;
    private final Progress progress;
    private final Consumer<String> listener;
    private final Set<String> notes = new LinkedHashSet<>();
    private boolean awaitedCaptures;
    private boolean awaitedIndex;
    private boolean lacksCommits;

    ReadView(
            Repository repository,
            StoreCaches caches,
            Splitter splitter,
            Wait wait,
            Progress progress,
            Consumer<String> listener) {
        this.repository = repository;
        this.caches = caches;
        this.splitter = splitter;
        this.wait = wait;
        this.progress = progress;
        this.listener = listener;
    }

    public Repository repository() {
        return repository;
    }

    /** For an editor, which asks about one file again and again: the repository, with git's answers kept. */
    public Repository memoizedRepository() {
        return repository.remembering(caches.gitAnswers());
    }

    public LoadedModels models() {
        return caches.models();
    }

    public Splitter splitter() {
        return splitter;
    }

    public Progress progress() {
        return progress;
    }

    /** The ledger has one lock: this waits for a capture that is writing, and captures wait while the reading runs. */
    public <T> T ledger(Function<Ledger, T> reading) {
        awaitCaptures();
        return Ledger.read(caches.store(), reading);
    }

    /** Runs a user's SELECT. Captures wait while it runs, so {@code results} should be quick. */
    public void query(String sql, UserQuery.Results results) {
        awaitCaptures();
        UserQuery.run(caches.store(), sql, results);
    }

    public <T> T index(IndexReading<T> reading) {
        awaitIndex();
        return caches.index().read(repository, progress, reading);
    }

    /** The messages of all commits, for the caller to close. Of a long history it may lack the oldest, and a note says so. */
    public MessageSnapshot commitMessages() {
        try {
            MessageSnapshot messages = caches.messages().current(repository);
            if (!messages.isComplete()) {
                note("only the newest " + messages.size()
                        + " commit messages are indexed so far. 'rekal index' waits for the rest.");
            }
            return messages;
        } catch (RekalException failure) {
            note("commit messages were not searched: " + RekalException.reason(failure));
            return MessageSnapshot.empty();
        }
    }

    /** The lines that commits added and removed, for the caller to close. A view that never waits may lack some commits. */
    public LineSnapshot commitLines() {
        try {
            return wait == Wait.NEVER
                    ? caches.lines().withinFewCommits(repository)
                    : caches.lines().current(repository, progress);
        } catch (RekalException failure) {
            note("the lines of earlier commits were not searched: " + RekalException.reason(failure));
            return LineSnapshot.empty();
        }
    }

    /** The edits of all sessions, by which commits are linked. */
    public EditCatalog catalog() {
        awaitIndex();
        return caches.links().catalog(repository);
    }

    /** The links of every commit, however long a new history takes. */
    public Provenance allLinks() {
        awaitIndex();
        return caches.links().complete(repository, progress);
    }

    /** The same, and those of some commits that no branch may have. A pull request is often fetched so. */
    public Provenance allLinksWith(List<String> commits) {
        Provenance all = allLinks();
        History history = new History(repository);
        List<String> unexamined = all.links()
                .unexamined(commits, history)
                .orElseGet(() -> history.inOrder(all.links().unlinked(commits)));
        return new Provenance(repository, Linker.including(history, catalog(), all.links(), unexamined), all.tracker());
    }

    /**
     * Links that include some commits. While a long history is being linked, they may lack the others, and a note
     * says so. Only then are the commits asked for, so the caller can still be looking for them.
     */
    public Provenance linksOf(Supplier<? extends Collection<String>> commits) {
        if (wait == Wait.FULLY) {
            return allLinks();
        }
        awaitIndex();
        Provenance found = wait == Wait.NEVER
                ? caches.links().withinFewCommits(repository)
                : caches.links().withinOneStep(repository, progress);
        if (found.links().isComplete()) {
            return found;
        }
        note("commits are still being linked, so this answer may be incomplete." + LOG_WAITS);
        History history = new History(repository);
        return new Provenance(
                repository,
                Linker.including(history, catalog(), found.links(), history.inOrder(commits.get())),
                found.tracker());
    }

    /** For an answer that is good without links: those that cost next to nothing, with a note if that is not all. */
    public Provenance linksIfReady() {
        if (caches.captures().hasQueue() && new WorkerFiles(caches.store()).isAnnounced()) {
            // Read the new commit from git while the worker captures it.
            caches.links().withinFewCommits(repository);
        }
        awaitIndex();
        Provenance found = caches.links().withinFewCommits(repository);
        if (!found.links().isComplete()) {
            note("commits are still being linked, so it is not yet known what became of code that HEAD lacks."
                    + LOG_WAITS);
        }
        return found;
    }

    /**
     * Captures what was said since the last commit, for a request that is about work in progress. Later reads of this
     * view see it. Empty while capture is paused, and in a store that is read-only.
     *
     * @param kind what the ledger records as the cause of the batch
     */
    public Optional<CaptureReport> captureNewTurns(String kind) {
        awaitCaptures();
        return caches.store().isWritable() ? new Checkpointer(repository).ifEnabled(kind, progress) : Optional.empty();
    }

    /** As {@link #captureNewTurns}, for an editor: it does nothing if one has asked in the last seconds. */
    public Optional<CaptureReport> captureNewTurnsThrottled(String kind) {
        return caches.editorCaptures().isDue() ? captureNewTurns(kind) : Optional.empty();
    }

    /** What the reads so far had to do without. The listener has heard each of these once. */
    public synchronized List<String> notes() {
        return List.copyOf(notes);
    }

    /** Whether some commits were not captured when this view was read, so that finding nothing proves nothing. */
    public synchronized boolean lacksCommits() {
        return lacksCommits;
    }

    /** Every read calls this by itself. It is public for the few writes that must come after the queued commits. */
    public synchronized void awaitCaptures() {
        if (awaitedCaptures) {
            return;
        }
        Optional<String> missing = switch (wait) {
            case NEVER -> Optional.empty();
            case BRIEFLY -> caches.captures().awaitQueue(repository);
            case FULLY -> caches.captures().drainQueue(repository);
        };
        awaitedCaptures = true;
        lacksCommits = missing.isPresent();
        missing.ifPresent(this::note);
    }

    private synchronized void awaitIndex() {
        awaitCaptures();
        // If the queue did not drain in time, whoever has the lock is busy. That has been waited for once, and noted.
        boolean busy = wait == Wait.BRIEFLY && lacksCommits && caches.captures().hasQueue();
        if (!awaitedIndex && wait != Wait.NEVER && !busy) {
            caches.captures().awaitIndex(repository, progress).ifPresent(this::note);
        }
        awaitedIndex = true;
    }

    private synchronized void note(String note) {
        if (notes.add(note)) {
            listener.accept(note);
        }
    }
}
