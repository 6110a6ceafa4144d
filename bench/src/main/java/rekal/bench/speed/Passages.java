package rekal.bench.speed;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import rekal.capture.RekalException;
import rekal.capture.store.Store;
import rekal.index.lucene.IndexFolder;
import rekal.index.lucene.IndexSnapshot;
import rekal.index.lucene.Segment;
import rekal.index.passage.Passage;
import rekal.index.vector.VectorWriter;
import rekal.models.LocalModel;
import rekal.models.ModelSpec;
import rekal.models.hub.Hub;
import rekal.models.hub.HubSettings;
import rekal.testkit.Sandbox;

/** The passages of a store that want a vector. */
record Passages(Store store) {
    private interface Visitor {
        void visit(IndexSnapshot snapshot, int doc, long key) throws IOException;
    }

    static LocalModel miniLm() {
        return new Hub(new HubSettings(Map.of("HF_HOME", Sandbox.modelHome().toString()), Sandbox.modelHome()))
                .find(ModelSpec.MINILM)
                .orElseThrow(() ->
                        new RekalException("the figures are for MiniLM. Run 'rekal model download minilm' first."));
    }

    List<String> texts() throws IOException {
        List<String> texts = new ArrayList<>();
        forEach((snapshot, doc, _) -> texts.add(Passage.text(snapshot.pieces(doc))));
        return texts;
    }

    /** Gives each a random vector. A search does the same work whatever the values, and the model would take hours. */
    void generateVectors(LocalModel model, int dimensions) throws IOException {
        try (VectorWriter writer = new VectorWriter(store, model.id())) {
            forEach((_, _, key) -> {
                SplittableRandom random = new SplittableRandom(key);
                float[] vector = new float[dimensions];
                for (int i = 0; i < dimensions; i++) {
                    vector[i] = (float) (random.nextGaussian() / Math.sqrt(dimensions));
                }
                writer.append(key, vector);
            });
        }
    }

    private void forEach(Visitor visitor) throws IOException {
        Set<Long> keys = new HashSet<>();
        try (IndexSnapshot snapshot = IndexSnapshot.open(new IndexFolder(store))) {
            for (IndexSnapshot.Leaf leaf : snapshot.leaves()) {
                for (int doc = 0; doc < leaf.segment().size(); doc++) {
                    long key = leaf.segment().key(doc);
                    if (snapshot.passages().get(leaf.base() + doc) && key != Segment.NO_KEY && keys.add(key)) {
                        visitor.visit(snapshot, leaf.base() + doc, key);
                    }
                }
            }
        }
    }
}
