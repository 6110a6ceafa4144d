package rekal.index.vector;

import com.carrotsearch.hppc.LongHashSet;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import rekal.capture.Progress;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.Segment;
import rekal.index.passage.Passage;

/** The passages of a snapshot that still lack a vector: each text once, by its worth, and of equal ones the newest first. */
public final class EmbeddingBacklog {
    private static final String TASK = "Embedding";

    private record Pending(int doc, long key, long appraisal, long time) {}

    private final IndexSnapshot snapshot;
    private List<Pending> pending = new ArrayList<>();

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
                        && keys.add(Appraisals.key(segment, doc))) {
                    pending.add(new Pending(
                            leaf.base() + doc, segment.key(doc), Appraisals.key(segment, doc), segment.last(doc)));
                }
            }
        }
        pending.sort(Comparator.comparingLong(Pending::time).reversed());
    }

    public boolean isEmpty() {
        return pending.isEmpty();
    }

    /**
     * Puts the passages in the order of their worth, and marks those that have none in the file. If the crew stops before all are
     * appraised, the others stay for the next backlog.
     *
     * @param dimensions those of the file's vectors
     */
    public void appraise(Appraisals appraisals, IntSupplier dimensions, VectorWriter writer, Crew crew)
            throws IOException {
        crew.forEach(
                pending.stream()
                        .filter(passage -> appraisals.of(passage.appraisal()) == Appraisals.UNKNOWN)
                        .toList(),
                passage -> appraisals.add(passage.appraisal(), snapshot.pieces(passage.doc())));
        NavigableMap<Integer, List<Pending>> byWorth = pending.stream()
                .collect(Collectors.groupingBy(
                        passage -> appraisals.of(passage.appraisal()), TreeMap::new, Collectors.toList()));
        List<Pending> worthless = byWorth.getOrDefault(0, List.of());
        float[] nothing = new float[worthless.isEmpty() ? 0 : dimensions.getAsInt()];
        for (Pending passage : worthless) {
            writer.append(passage.appraisal(), nothing);
        }
        pending = byWorth.tailMap(0, false).descendingMap().values().stream()
                .flatMap(List::stream)
                .toList();
    }

    /** Embeds until all is done or the crew stops. Returns how many texts that was. */
    public int embed(Function<String, float[]> embedder, VectorWriter writer, Crew crew, Progress progress)
            throws IOException {
        AtomicInteger done = new AtomicInteger();
        LongHashSet keys = new LongHashSet();
        List<Pending> texts =
                pending.stream().filter(passage -> keys.add(passage.key())).toList();
        crew.forEach(texts, passage -> {
            writer.append(passage.key(), embedder.apply(Passage.text(snapshot.pieces(passage.doc()))));
            progress.report(TASK, done.incrementAndGet(), texts.size());
        });
        return done.get();
    }
}
