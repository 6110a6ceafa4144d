package rekal.bench.speed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import rekal.capture.RekalException;
import rekal.capture.json.JsonText;
import rekal.capture.store.SafeFiles;
import rekal.capture.store.Store;
import rekal.index.lucene.IndexFolder;
import rekal.index.lucene.Segment;
import rekal.index.lucene.Snapshot;
import rekal.index.passage.Passage;
import rekal.models.LocalModel;
import rekal.models.ModelSpec;
import rekal.models.hub.Hub;
import rekal.models.hub.HubSettings;
import rekal.testkit.Sandbox;

/** How fast Python's onnxruntime embeds the very passages of a store, with the same model. */
final class PythonBaseline {
    private PythonBaseline() {}

    static double tokensPerSecond(Driver driver, Path python) throws IOException {
        Set<String> texts = new LinkedHashSet<>();
        try (Snapshot snapshot = Snapshot.open(new IndexFolder(new Store(driver.store())))) {
            for (Snapshot.Leaf leaf : snapshot.leaves()) {
                for (int doc = 0; doc < leaf.segment().size(); doc++) {
                    if (snapshot.passages().get(leaf.base() + doc)
                            && leaf.segment().key(doc) != Segment.NO_KEY) {
                        texts.add(JsonText.write(Passage.text(snapshot.pieces(leaf.base() + doc))));
                    }
                }
            }
        }
        Path folder = driver.corpus().folder();
        LocalModel model = new Hub(
                        new HubSettings(Map.of("HF_HOME", Sandbox.modelHome().toString()), folder))
                .find(ModelSpec.MINILM)
                .orElseThrow();
        Path script =
                Sandbox.write(folder.resolve("baseline.py"), SafeFiles.resource(PythonBaseline.class, "baseline.py"));
        String speed = driver.run(
                        python.toString(),
                        script.toString(),
                        model.weights().toString(),
                        model.tokenizer().toString(),
                        Integer.toString(model.recipe().maxTokens()),
                        Files.write(folder.resolve("passages.jsonl"), texts).toString())
                .output();
        if (speed.isBlank()) {
            throw new RekalException(python + " did not run the baseline. It needs onnxruntime, tokenizers and numpy.");
        }
        return Double.parseDouble(speed);
    }
}
