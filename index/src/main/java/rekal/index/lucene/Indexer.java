package rekal.index.lucene;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.TieredMergePolicy;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.Directory;
import org.jspecify.annotations.Nullable;
import rekal.capture.Progress;
import rekal.capture.RekalException;
import rekal.capture.git.Repository;
import rekal.capture.ledger.Failures;
import rekal.capture.ledger.Ledger;
import rekal.capture.ledger.LedgerNotes;
import rekal.capture.ledger.Sessions;
import rekal.capture.ledger.StoredCall;
import rekal.capture.ledger.StoredNote;
import rekal.capture.ledger.StoredSession;
import rekal.capture.ledger.StoredTurn;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.index.passage.ErrorFix;
import rekal.index.passage.Packer;
import rekal.index.passage.Passage;

/**
 * Brings the index up to date with the ledger, under the store's exclusive lock.
 *
 * <p>Everything becomes visible in one Lucene commit, which records the batch it reaches. Until then searches read the
 * index as it was, also during a rebuild, and a run that dies leaves it so.
 */
public final class Indexer {
    private static final String TASK = "Indexing";
    private static final int SESSIONS_AT_A_TIME = 150;
    private static final int FIRST_SESSIONS = 25;
    private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());
    private static final double SMALLEST_MERGE_MB = 1;

    private final IndexFolder folder;
    private final Ledger ledger;

    private final Sessions sessions;

    public Indexer(Repository repository, Ledger ledger) {
        this.folder = new IndexFolder(Store.of(repository));
        this.ledger = ledger;

        this.sessions = new Sessions(ledger);
    }

    /** Adds what is new, or rebuilds an index that is missing, damaged or outdated. */
    public void catchUp(Progress progress) {
        try (Directory directory = folder.open();
                DirectoryReader reader = DirectoryReader.open(directory)) {
            Map<String, String> reached = reader.getIndexCommit().getUserData();
            long batch = Long.parseLong(reached.getOrDefault("batch", ""));
            if (reached.equals(commitData(batch))) {
                if (batch < ledger.lastBatch()) {
                    write(directory, reader, batch, progress);
                }
                return;
            }
        } catch (IOException
                | IllegalArgumentException
                | IllegalStateException
                | IndexOutOfBoundsException
                | CompletionException _) {
            // Lucene reports damage in all these ways. If the cause is the disk, the rebuild will say so.
        }
        rebuild(progress);
    }

    public void rebuild(Progress progress) {
        try {
            if (!isReadable()) {
                SafeFiles.delete(folder.store().index());
            }
            try (Directory directory = folder.open()) {
                write(directory, null, 0, progress);
            }
        } catch (IOException | CompletionException cause) {
            throw RekalException.cannot("write the search index", cause);
        }
    }

    /** Lucene reads the old commits even when it creates a new index, so unreadable ones must be deleted first. */
    private boolean isReadable() {
        try (Directory directory = folder.open();
                DirectoryReader _ = DirectoryReader.open(directory)) {
            return !DirectoryReader.listCommits(directory).isEmpty();
        } catch (IOException | RuntimeException _) {
            return false;
        }
    }

    private Map<String, String> commitData(long batch) {
        return Map.of("format", Documents.FORMAT, "batch", Long.toString(batch), "ledger", ledger.fingerprint(batch));
    }

    private void write(Directory directory, @Nullable DirectoryReader before, long batch, Progress progress)
            throws IOException {
        IndexWriterConfig config = new IndexWriterConfig(CodeAnalyzer.INSTANCE)
                .setOpenMode(before == null ? IndexWriterConfig.OpenMode.CREATE : IndexWriterConfig.OpenMode.APPEND)
                .setCommitOnClose(false)
                .setMergeScheduler(new SerialMergeScheduler())
                .setMergePolicy(new TieredMergePolicy().setFloorSegmentMB(SMALLEST_MERGE_MB));
        List<String> ids = sessions.changedSince(batch);
        Set<String> revised = before == null ? Set.of() : sessions.revisedSince(batch);
        try (IndexWriter writer = new IndexWriter(directory, config);
                ExecutorService threads = Executors.newFixedThreadPool(THREADS)) {
            CompletableFuture<Void> writing = CompletableFuture.allOf();
            for (int done = 0, end = 0; done < ids.size(); done = end) {
                progress.report(TASK, done, ids.size());
                // The next sessions are read while the last ones are analysed. Nothing is analysed meanwhile at first,
                // so those are few.
                end = Math.min(ids.size(), done + Math.min(SESSIONS_AT_A_TIME, FIRST_SESSIONS + 2 * done));
                List<Update> updates = read(ids.subList(done, end), before, revised);
                if (ids.size() > SESSIONS_AT_A_TIME) {
                    ledger.trim();
                }
                writing.join();
                writing = CompletableFuture.allOf(updates.stream()
                        .map(update -> CompletableFuture.runAsync(
                                () -> update.writeTo(writer), updates.size() < THREADS * 2 ? Runnable::run : threads))
                        .toArray(CompletableFuture<?>[]::new));
            }
            writing.join();
            if (ids.size() > FIRST_SESSIONS) {
                flushSideBySide(writer, threads);
            }
            writer.setLiveCommitData(commitData(ledger.lastBatch()).entrySet());
            writer.commit();
        }
        progress.report(TASK, ids.size(), ids.size());
    }

    /** Each thread has filled a buffer, and the commit would write them one after another. */
    private static void flushSideBySide(IndexWriter writer, ExecutorService threads) {
        Runnable flush = () -> {
            try {
                writer.flushNextBuffer();
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        };
        CompletableFuture.allOf(Stream.generate(() -> CompletableFuture.runAsync(flush, threads))
                        .limit(THREADS)
                        .toArray(CompletableFuture<?>[]::new))
                .join();
    }

    private List<Update> read(List<String> ids, @Nullable DirectoryReader before, Set<String> revised)
            throws IOException {
        Map<String, Documents.Entry> indexed = new HashMap<>();
        Map<String, Integer> firstTurns = new LinkedHashMap<>();
        Map<String, Integer> firstCalls = new LinkedHashMap<>();
        for (String id : ids) {
            Documents.Entry entry = before == null || revised.contains(id) ? null : find(before, id);
            if (entry != null) {
                indexed.put(id, entry);
            }
            firstTurns.put(id, entry == null ? 0 : entry.turns().item());
            firstCalls.put(id, entry == null ? 0 : entry.calls().item());
        }
        Map<String, List<StoredTurn>> turns = sessions.turns(firstTurns);

        Map<String, List<StoredCall>> calls = sessions.calls(firstCalls);
        Map<String, List<Failures.Step>> steps = new Failures(ledger).stepsOf(ids);
        Map<String, List<StoredNote>> notes = new LedgerNotes(ledger).of(ids);
        Set<String> synced = sessions.synced(ids);
        return sessions.describe(ids).stream()
                .map(described -> new Update(
                        described,
                        indexed.get(described.session().id()),
                        before != null,
                        turns.getOrDefault(described.session().id(), List.of()),
                        calls.getOrDefault(described.session().id(), List.of()),
                        steps.getOrDefault(described.session().id(), List.of()),
                        notes.getOrDefault(described.session().id(), List.of()),
                        synced.contains(described.session().id())))
                .toList();
    }

    private static Documents.@Nullable Entry find(DirectoryReader reader, String id) throws IOException {
        ScoreDoc[] hits = new IndexSearcher(reader).search(new TermQuery(Documents.sessionId(id)), 1).scoreDocs;
        return hits.length == 0 ? null : Documents.entry(reader.storedFields().document(hits[0].doc));
    }

    /** The turns and calls of a session from the start of its last indexed passages, or from its beginning. */
    private record Update(
            Sessions.Described described,
            Documents.@Nullable Entry indexed,
            boolean replaces,
            List<StoredTurn> turns,
            List<StoredCall> calls,
            List<Failures.Step> steps,
            List<StoredNote> notes,
            boolean synced) {
        void writeTo(IndexWriter writer) {
            StoredSession session = described.session();
            try {
                if (replaces && indexed == null) {
                    writer.deleteDocuments(Documents.passagesOf(session.id()));
                }
                Passage.Start lastTurns =
                        add(Packer.turns(turns, indexed == null ? Passage.Start.FIRST : indexed.turns()), writer);
                Passage.Start lastCalls = add(Packer.calls(calls), writer);
                replace(Documents.diagnosticsOf(session.id()), Packer.diagnostics(steps), writer);
                replace(Documents.notesOf(session.id()), Packer.notes(notes), writer);
                Document document = Documents.of(
                        new Documents.Entry(session, lastTurns, lastCalls, described.rewinds(), prompts()),
                        described.work());
                RecallIndex.describe(session, synced, ErrorFix.among(steps), document);
                NoteIndex.describe(notes, document);
                writer.updateDocument(replaces ? Documents.sessionId(session.id()) : null, document);
            } catch (IOException cause) {
                throw new UncheckedIOException(cause);
            }
        }

        private List<Prompt> prompts() {
            Stream<Prompt> earlier = indexed == null
                    ? Stream.empty()
                    : indexed.prompts().stream()
                            .filter(prompt -> prompt.turn() < indexed.turns().item());
            return Stream.concat(earlier, turns.stream().flatMap(turn -> Prompt.of(turn).stream()))
                    .toList();
        }

        private void replace(Term id, List<Passage> passages, IndexWriter writer) throws IOException {
            if (indexed != null) {
                writer.deleteDocuments(id);
            }
            for (Passage passage : passages) {
                writer.addDocument(Documents.of(described.session(), passage, id));
            }
        }

        private Passage.Start add(List<Passage> passages, IndexWriter writer) throws IOException {
            StoredSession session = described.session();
            for (int i = 0; i < passages.size(); i++) {
                Passage passage = passages.get(i);
                writer.updateDocument(
                        i == 0 && indexed != null ? Documents.passageId(session.id(), passage) : null,
                        Documents.of(session, passage));
            }
            return passages.isEmpty() ? Passage.Start.FIRST : passages.getLast().start();
        }
    }
}
