package rekal.index.vector;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.lucene.util.IOUtils;
import rekal.capture.Progress;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.Segment;
import rekal.index.passage.Passage;

/** The passages of a snapshot that still lack a vector: each text once, newest first. */
public final class EmbeddingBacklog {
    private static final String TASK = "Embedding";

    private record Pending(int doc, long key, long time) {}

    private final IndexSnapshot snapshot;
    private final List<Pending> pending = new ArrayList<>();

    public EmbeddingBacklog(IndexSnapshot snapshot, Vectors vectors) {
        this.snapshot = snapshot;
        LongHashSet keys = new LongHashSet();
        for (IndexSnapshot.Leaf leaf : snapshot.leaves()) {
            Segment segment = leaf.segment();
            int[] slots = vectors.slots(segment);
            for (int doc = 0; doc < segment.size(); doc++) {
                if (slots[doc] == Vectors.MISSING
                        && segment.wantsVector(doc)
                        && snapshot.passages().get(leaf.base() + doc)
                        && keys.add(segment.key(doc))) {
                    pending.add(new Pending(leaf.base() + doc, segment.key(doc), segment.last(doc)));
                }
            }
        }
        pending.sort(Comparator.comparingLong(Pending::time).reversed());
    }

    public boolean isEmpty() {
        return pending.isEmpty();
    }

    /**
     * Embeds until all is done or {@code shouldContinue}, which is asked before each passage, says no.
     *
     * @return how many texts were embedded
     */
    public int embed(
            Function<String, float[]> embedder,
            VectorWriter writer,
            int threads,
            ThreadFactory factory,
            BooleanSupplier shouldContinue,
            Progress progress)
            throws IOException {
        AtomicInteger next = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();
        Callable<Void> work = () -> {
            try {
                for (int at = next.getAndIncrement();
                        at < pending.size() && shouldContinue.getAsBoolean();
                        at = next.getAndIncrement()) {
                    Pending passage = pending.get(at);
                    writer.append(passage.key(), embedder.apply(Passage.text(snapshot.pieces(passage.doc()))));
                    progress.report(TASK, done.incrementAndGet(), pending.size());
                }
                return null;
            } finally {
                next.set(pending.size());
            }
        };
        try (ExecutorService pool = Executors.newFixedThreadPool(threads, factory)) {
            for (Future<Void> result : pool.invokeAll(Collections.nCopies(threads, work))) {
                result.get();
            }
        } catch (ExecutionException failure) {
            throw IOUtils.rethrowAlways(failure.getCause());
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        return done.get();
    }
}
