package rekal.bench.speed;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import rekal.bench.measure.Driver;
import rekal.capture.RekalException;
import rekal.capture.json.JsonText;
import rekal.capture.store.Store;
import rekal.capture.text.Resources;
import rekal.models.LocalModel;
import rekal.testkit.Sandbox;

/** How fast Python's onnxruntime embeds the very passages of a store, with the same model. */
final class PythonBaseline {
    private PythonBaseline() {}

    static double tokensPerSecond(Driver driver, Path python) throws IOException {
        List<String> texts = new Passages(new Store(driver.store()))
                .texts().stream().map(JsonText::write).toList();
        Path folder = driver.corpus().folder();
        LocalModel model = Passages.miniLm();
        Path script = Sandbox.write(folder.resolve("baseline.py"), Resources.text(PythonBaseline.class, "baseline.py"));
        String speed = driver.run(
                        python.toString(),
                        script.toString(),
                        model.weights().toString(),
                        model.tokenizer().toString(),
                        Integer.toString(model.recipe().maxTokens()),
                        Files.write(folder.resolve("passages.jsonl"), texts).toString())
                .output();
        if (speed.isBlank()) {
            throw new RekalException(
                    python + " did not run the baseline. It needs onnxruntime, numpy and tokenizers<1.");
        }
        return Double.parseDouble(speed);
    }
}
