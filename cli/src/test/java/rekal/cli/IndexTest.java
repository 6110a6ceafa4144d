package rekal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import rekal.capture.store.SafeFiles;
import rekal.testkit.LoopbackHub;
import rekal.testkit.Sandbox;
import rekal.testkit.TinyModel;

class IndexTest extends InRepository {
    private String session;

    @BeforeEach
    void capture() {
        session = repository.claude().human("why does the login test fail " + "and fail ".repeat(300)).id;
        repository.claude().human("bake a cake");
        repository.checkpoint();
    }

    @Test
    void aMissingDamagedOrOutdatedIndexIsRebuiltByTheNextSearch() throws IOException {
        Path index = repository.store().resolve("index");
        String expected = repository.rekal("search", "login").succeeded().out();
        SafeFiles.delete(index);
        assertThat(repository.rekal("search", "login").out()).isEqualTo(expected);

        Random random = new Random(1);
        for (int round = 0; round < 16; round++) {
            List<Path> files = Sandbox.filesIn(index);
            Path file = files.get(round % files.size());
            byte[] bytes = Files.readAllBytes(file);
            bytes[random.nextInt(bytes.length)] ^= 0x55;
            Files.delete(file);
            if (round % 3 > 0) {
                Files.write(file, round % 3 == 1 ? bytes : Arrays.copyOf(bytes, bytes.length / 2));
            }
            assertThat(repository.rekal("search", "login").out())
                    .as("round %d, %s", round, file)
                    .isEqualTo(expected);
        }
    }

    @Test
    void followsALedgerThatWasRestored() throws IOException {
        Path ledger = repository.store().resolve("data.db");
        byte[] backup = Files.readAllBytes(ledger);
        repository.claude().human("pelican");
        repository.checkpoint();
        Files.write(ledger, backup);

        assertThat(repository.found("pelican")).isEmpty();
        repository.checkpoint();
        assertThat(repository.found("pelican")).hasSize(1);
    }

    @Test
    void anIndexThatCannotBeWrittenIsAWarningAndTheNextRunCatchesUp() {
        Path index = repository.store().resolve("index");
        SafeFiles.delete(index);
        Sandbox.unchecked(() -> Files.createSymbolicLink(index, index));
        repository.claude().human("pelican");

        assertThat(repository.checkpoint()).contains("1 session(s) captured");
        assertThat(repository.found("pelican")).hasSize(1);
    }

    @Test
    void embedsNothingTwiceAcrossRebuildsTornFilesAndModels() throws IOException {
        repository.useRealModel();
        long passages = repository.json("index").number("new_vectors");
        assertThat(passages).isGreaterThan(2);
        assertThat(repository.json("index").number("new_vectors")).isZero();

        try (RandomAccessFile vectors = new RandomAccessFile(
                Sandbox.filesIn(repository.store().resolve("vectors"))
                        .getFirst()
                        .toFile(),
                "rw")) {
            vectors.setLength(vectors.length() - 5);
            vectors.seek(100);
            vectors.writeLong(0x0123456789ABCDEFL);
        }
        assertThat(repository.json("index").number("new_vectors")).isEqualTo(2);

        repository
                .rekal(
                        "model",
                        "use",
                        new TinyModel(1, 1).writeTo(directory.resolve("tiny")).toString())
                .succeeded();
        assertThat(repository.json("status").number("embedded")).isZero();
        assertThat(repository.json("index").number("new_vectors")).isEqualTo(passages);
        assertThat(repository.found("and fail ".repeat(10), "--mode", "semantic"))
                .first()
                .isEqualTo(session);

        repository.useRealModel();
        assertThat(repository.json("index").number("new_vectors")).isZero();
    }

    @Test
    void aRefusedModelLeavesTheChoiceAsItWas() throws IOException {
        try (LoopbackHub hub = new LoopbackHub()) {
            repository.variables.putAll(Map.of(
                    "HF_ENDPOINT",
                    hub.endpoint(),
                    "HF_HOME",
                    directory.resolve("empty").toString()));

            assertThat(repository.rekal("model", "use", "nomic").err()).contains("does not serve nomic", "403");
            assertThat(repository.rekal("model", "use", "no/such").err()).contains("neither a folder nor a model");
            assertThat(repository.git("config", "rekal.model")).isEqualTo("none");

            hub.requests.clear();
            repository.git("config", "rekal.model", "minilm");
            assertThat(repository.rekal("index").succeeded().err()).contains("rekal model download");
            assertThat(repository.rekal("search", "login").succeeded().err())
                    .contains("rekal model download")
                    .hasLineCount(1);
            assertThat(hub.requests).isEmpty();
        }
    }
}
